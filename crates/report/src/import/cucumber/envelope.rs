//! The messages that bear on a verdict, with only the fields that do.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

/// One of its fields is set, or none if the message is of no concern here.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Envelope {
    pub(super) meta: Option<Value>,
    pub(super) source: Option<Text>,
    pub(super) gherkin_document: Option<Value>,
    pub(super) parse_error: Option<ParseError>,
    pub(super) pickle: Option<Value>,
    pub(super) hook: Option<Hook>,
    pub(super) test_run_started: Option<Value>,
    pub(super) test_case: Option<TestCase>,
    pub(super) test_case_started: Option<CaseStarted>,
    pub(super) attachment: Option<Attached>,
    pub(super) test_step_finished: Option<StepFinished>,
    pub(super) test_case_finished: Option<CaseFinished>,
    pub(super) test_run_hook_finished: Option<RunHookFinished>,
    pub(super) test_run_finished: Option<RunFinished>,
}

impl Envelope {
    pub(super) fn may_open_a_stream(&self) -> bool {
        self.meta.is_some() || self.source.is_some() || self.test_run_started.is_some()
    }
}

#[derive(Deserialize)]
pub(super) struct Text {
    pub(super) uri: String,
    pub(super) data: String,
}

#[derive(Deserialize)]
pub(super) struct ParseError {
    pub(super) source: Reference,
    pub(super) message: String,
}

#[derive(Deserialize)]
pub(super) struct Reference {
    pub(super) uri: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Hook {
    pub(super) id: String,
    pub(super) name: Option<String>,
    pub(super) source_reference: Reference,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TestCase {
    pub(super) id: String,
    pub(super) pickle_id: String,
    pub(super) test_steps: Vec<TestStep>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct TestStep {
    pub(super) id: String,
    /// `None` for a step of the pickle.
    pub(super) hook_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CaseStarted {
    pub(super) id: String,
    pub(super) test_case_id: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Attached {
    pub(super) test_case_started_id: Option<String>,
    pub(super) body: String,
    pub(super) content_encoding: String,
    pub(super) media_type: String,
    pub(super) file_name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StepFinished {
    pub(super) test_case_started_id: String,
    pub(super) test_step_id: String,
    pub(super) test_step_result: StepResult,
}

#[derive(Deserialize)]
pub(super) struct StepResult {
    pub(super) status: String,
    pub(super) duration: Span,
    pub(super) message: Option<String>,
    pub(super) exception: Option<Exception>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Exception {
    pub(super) message: Option<String>,
    pub(super) stack_trace: Option<String>,
}

/// Signed, as a clock that was set back makes it.
#[derive(Deserialize)]
pub(super) struct Span {
    seconds: f64,
    nanos: f64,
}

impl Span {
    pub(super) fn elapsed(&self) -> Duration {
        let elapsed = Duration::try_from_secs_f64(self.seconds + self.nanos / 1e9);
        elapsed.unwrap_or_default()
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CaseFinished {
    pub(super) test_case_started_id: String,
}

#[derive(Deserialize)]
pub(super) struct RunHookFinished {
    pub(super) result: StepResult,
}

#[derive(Deserialize)]
pub(super) struct RunFinished {
    pub(super) success: bool,
    pub(super) message: Option<String>,
    pub(super) exception: Option<Exception>,
}
