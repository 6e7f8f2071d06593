//! The reports of other runners.

mod cucumber;
mod junit;

use std::time::SystemTime;

use greenroom_core::event::{CaseId, Event, Kind, Task};
use greenroom_core::{Diagnostic, Source};
use greenroom_report::{CaseResult, Run};

use crate::script::Script;

fn import(text: &str, first: usize) -> Result<Vec<Event>, Diagnostic> {
    let report = Source::new("out", text);
    greenroom_report::import(&report, "legacy", CaseId(first), SystemTime::UNIX_EPOCH)
}

#[track_caller]
fn run(text: &str) -> Run {
    Run::from_events(&import(text, 0).unwrap())
}

/// A line for each case and each problem, with the headline of every error.
fn outline(run: &Run) -> Vec<String> {
    let case = |result: &CaseResult| {
        let errors = result.attempts.iter().flat_map(|attempt| attempt.errors());
        let errors: String = errors
            .map(|error| format!(" | {}", error.message))
            .collect();
        format!("{:?} {}{errors}", result.status(), result.case.name)
    };
    let problems = run
        .problems
        .iter()
        .map(|problem| format!("Problem {}", problem.message));
    run.cases.iter().map(case).chain(problems).collect()
}

impl Script {
    /// Runs the command suite `legacy`, which leaves this report.
    fn importing(self, text: &str) -> Self {
        let suite = Task::Suite("legacy".into());
        let mut script = self.emit(Kind::TaskStarted(suite));
        let so_far = script.run();
        let (report, first) = (Source::new("out", text), CaseId(so_far.cases.len()));
        let events = greenroom_report::import(&report, "legacy", first, so_far.finished);
        script.events.extend(events.unwrap());
        script
    }
}

#[test]
fn a_file_that_is_no_report_is_refused_by_name() {
    let unknown = "out is neither JUnit XML nor Cucumber Messages";
    for (text, message) in [
        ("", "out is empty"),
        ("\u{feff} \r\n", "out is empty"),
        ("ok 1 - adds\n", unknown),
        ("<html><body>502</body></html>", unknown),
        ("<?xml version=\"1.0\"?>", unknown),
        ("[{\"keyword\":\"Feature\",\"elements\":[]}]", unknown),
        ("{\"success\":true,\"numFailedTests\":0}", unknown),
        ("{\n  \"suites\": []\n}", unknown),
    ] {
        assert_eq!(import(text, 0).unwrap_err().message, message, "{text}");
    }
}
