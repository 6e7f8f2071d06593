//! When the attempts of another runner ran. Cucumber Messages say so, and JUnit says only for how long.

use std::collections::HashMap;
use std::ops::Range;
use std::time::{Duration, SystemTime};

use greenroom_core::event::{AttemptId, CaseId};
use serde::Deserialize;

pub(super) type Span = Range<SystemTime>;

#[derive(Deserialize)]
#[serde(rename_all_fields = "camelCase")]
enum Message {
    #[serde(rename = "testCase")]
    Planned { id: String },
    #[serde(rename = "testCaseStarted")]
    Started {
        id: String,
        test_case_id: String,
        timestamp: Timestamp,
    },
    #[serde(rename = "testCaseFinished")]
    Finished {
        test_case_started_id: String,
        timestamp: Timestamp,
    },
}

#[derive(Deserialize)]
struct Timestamp {
    seconds: u32,
    nanos: u32,
}

impl Timestamp {
    fn time(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::new(self.seconds.into(), self.nanos)
    }
}

/// Cases are numbered from `first` in the report's order, as they are when it is imported.
pub(super) fn read(report: &str, first: CaseId) -> HashMap<AttemptId, Span> {
    let mut next = first;
    let (mut latest, mut begun, mut spans) = (HashMap::new(), HashMap::new(), HashMap::new());
    for message in report.lines().flat_map(serde_json::from_str) {
        match message {
            Message::Planned { id } => {
                let (case, number) = (next, 0);
                latest.insert(id, AttemptId { case, number });
                next.0 += 1;
            }
            Message::Started {
                id,
                test_case_id,
                timestamp,
            } => {
                if let Some(attempt) = latest.get_mut(&test_case_id) {
                    attempt.number += 1;
                    begun.insert(id, (*attempt, timestamp.time()));
                }
            }
            Message::Finished {
                test_case_started_id,
                timestamp,
            } => {
                if let Some((attempt, began)) = begun.remove(&test_case_started_id) {
                    spans.insert(attempt, began..timestamp.time());
                }
            }
        }
    }
    spans
}
