//! `messages.ndjson`: the run as Cucumber Messages, one envelope to a line.

use std::collections::{BTreeMap, HashSet};
use std::env::consts;
use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use greenroom_core::event::{Case, Outcome};
use greenroom_core::{Diagnostic, Verdict};
use serde::Serialize;
use serde_json::{Value, json};

use crate::run::between;
use crate::{Attempt, CaseResult, Run, Status, StepResult, wording};

const PROTOCOL_VERSION: &str = "35.0.0";
const RUN_ID: &str = "run";

/// Messages give a result only to steps, so a hook carries what happened to a case outside its own.
const HOOK_ID: &str = "outside-steps";

pub(crate) fn write(run: &Run, out: impl Write) -> io::Result<()> {
    let mut stream = Stream(out);
    stream.send("meta", meta())?;
    stream.sources(run)?;
    let hook = json!({ "id": HOOK_ID, "type": "AFTER_TEST_CASE", "name": "outside the steps", "sourceReference": {} });
    stream.send("hook", hook)?;
    stream.send(
        "testRunStarted",
        json!({ "id": RUN_ID, "timestamp": timestamp(run.started) }),
    )?;
    for result in &run.cases {
        stream.send("testCase", test_case(result))?;
    }
    for result in &run.cases {
        if result.attempts.is_empty() {
            stream.attempt(result, &unattempted(run))?;
        }
        for attempt in &result.attempts {
            stream.attempt(result, attempt)?;
        }
    }
    if !run.problems.is_empty() {
        stream.problems(run)?;
    }
    stream.send("testRunFinished", run_finished(run))
}

struct Stream<W>(W);

/// A test step of one attempt.
struct Step {
    /// A `TestStepResult`, less its duration.
    result: Value,
    elapsed: Duration,
    finished: SystemTime,
}

impl<W: Write> Stream<W> {
    fn send(&mut self, kind: &str, message: impl Serialize) -> io::Result<()> {
        serde_json::to_writer(&mut self.0, &BTreeMap::from([(kind, message)]))?;
        self.0.write_all(b"\n")
    }

    /// Each once, though two suites may share it. A command suite brings its own reading of a file, with ids of its own.
    fn sources(&mut self, run: &Run) -> io::Result<()> {
        let mut documents = HashSet::new();
        for feature in run
            .features
            .iter()
            .filter(|feature| documents.insert(feature.document.text()))
        {
            let media_type = "text/x.cucumber.gherkin+plain";
            self.send(
                "source",
                json!({ "uri": feature.path, "data": feature.source, "mediaType": media_type }),
            )?;
            self.send("gherkinDocument", &feature.document)?;
        }
        let mut written = HashSet::new();
        let pickles = run.cases.iter().map(|result| &result.case.pickle);
        for pickle in pickles.filter(|pickle| written.insert(pickle.text())) {
            self.send("pickle", pickle)?;
        }
        Ok(())
    }

    /// As a hook of the run, which is where formatters show a failure that belongs to no scenario.
    fn problems(&mut self, run: &Run) -> io::Result<()> {
        let (hook, started, at) = ("outside-scenarios", "problems", timestamp(run.finished));
        let mut result = failed(&run.problems);
        result["duration"] = duration(Duration::ZERO);
        self.send("hook", json!({ "id": hook, "type": "AFTER_TEST_RUN", "name": "outside the scenarios", "sourceReference": {} }))?;
        self.send(
            "testRunHookStarted",
            json!({ "id": started, "testRunStartedId": RUN_ID, "hookId": hook, "timestamp": at }),
        )?;
        self.send(
            "testRunHookFinished",
            json!({ "testRunHookStartedId": started, "result": result, "timestamp": at }),
        )
    }

    fn attempt(&mut self, result: &CaseResult, attempt: &Attempt) -> io::Result<()> {
        let case = &result.case;
        let id = format!("{}-attempt-{}", case_id(case), attempt.number);
        let mut started = json!({
            "id": id,
            "testCaseId": case_id(case),
            "attempt": attempt.number.saturating_sub(1),
            "timestamp": timestamp(attempt.started),
        });
        if !result.attempts.is_empty() {
            started["workerId"] = attempt.worker.to_string().into();
        }
        self.send("testCaseStarted", started)?;

        let steps = steps(result, attempt);
        let failed = steps
            .iter()
            .position(|step| step.result["status"] == "FAILED");
        let holder_of_attachments = failed.or(steps.len().checked_sub(1));
        for (
            index,
            Step {
                mut result,
                elapsed,
                finished,
            },
        ) in steps.into_iter().enumerate()
        {
            let about_step = |at: SystemTime| json!({ "testCaseStartedId": id, "testStepId": step_id(case, index), "timestamp": timestamp(at) });
            self.send(
                "testStepStarted",
                about_step(finished.checked_sub(elapsed).unwrap_or(finished)),
            )?;
            if holder_of_attachments == Some(index) {
                for attachment in &attempt.attachments {
                    let mut message = about_step(finished);
                    message["fileName"] = attachment.name.as_str().into();
                    message["mediaType"] = attachment.media_type.as_str().into();
                    message["contentEncoding"] = "BASE64".into();
                    message["body"] = BASE64_STANDARD.encode(&attachment.bytes).into();
                    self.send("attachment", message)?;
                }
            }
            result["duration"] = duration(elapsed);
            let mut message = about_step(finished);
            message["testStepResult"] = result;
            self.send("testStepFinished", message)?;
        }

        let retried = result
            .attempts
            .last()
            .is_some_and(|last| last.number != attempt.number);
        let finished = json!({ "testCaseStartedId": id, "timestamp": timestamp(attempt.finished), "willBeRetried": retried });
        self.send("testCaseFinished", finished)
    }
}

fn meta() -> Value {
    json!({
        "protocolVersion": PROTOCOL_VERSION,
        "implementation": { "name": "greenroom", "version": env!("CARGO_PKG_VERSION") },
        "runtime": { "name": "rust" },
        "os": { "name": consts::OS },
        "cpu": { "name": consts::ARCH },
    })
}

fn test_case(result: &CaseResult) -> Value {
    let (case, pickle) = (&result.case, result.case.pickle.tree());
    let mut steps: Vec<_> = (0..case.steps.len())
        .map(|index| json!({ "id": step_id(case, index), "pickleStepId": pickle["steps"][index]["id"] }))
        .collect();
    if has_hook(result) {
        steps.push(json!({ "id": step_id(case, steps.len()), "hookId": HOOK_ID }));
    }
    json!({ "id": case_id(case), "pickleId": pickle["id"], "testSteps": steps, "testRunStartedId": RUN_ID })
}

/// Whether the steps alone may not tell what became of the case.
fn has_hook(result: &CaseResult) -> bool {
    result.status() != Status::Passed || result.case.steps.is_empty()
}

/// A case that never began still needs an attempt to be counted, with each of its steps skipped.
fn unattempted(run: &Run) -> Attempt {
    Attempt {
        number: 1,
        worker: 0,
        started: run.finished,
        finished: run.finished,
        steps: Vec::new(),
        outcome: Outcome::Cancelled,
        attachments: Vec::new(),
        evidence: None,
    }
}

/// One for each test step of the case, the hook's last.
fn steps(result: &CaseResult, attempt: &Attempt) -> Vec<Step> {
    let step_failed = attempt.steps.iter().any(|step| !step.passed);
    let errors = attempt.errors();
    let (of_step, of_hook) = errors.split_at(errors.len().min(step_failed.into()));

    let mut clock = attempt.started;
    let mut steps = Vec::new();
    let mut ran = attempt.steps.iter().peekable();
    for index in 0..result.case.steps.len() {
        let ran: Option<&StepResult> = ran.next_if(|step| step.index == index);
        clock = ran.map_or(clock, |step| step.finished);
        let result = match ran {
            Some(step) if step.passed => json!({ "status": "PASSED" }),
            Some(_) if !of_step.is_empty() => failed(of_step),
            _ => json!({ "status": "SKIPPED" }),
        };
        steps.push(Step {
            result,
            elapsed: ran.map_or(Duration::ZERO, |step| step.elapsed),
            finished: clock,
        });
    }
    if has_hook(result) {
        let skipped = |reason| json!({ "status": "SKIPPED", "message": reason });
        let result = match (&attempt.outcome, result.status()) {
            (_, Status::Skipped) => skipped(wording::why_skipped(result)),
            (_, Status::NotRun) => skipped(wording::NOT_RUN),
            // Readers judge a case by its last attempt, and a cancelled retry must not hide the failure.
            (Outcome::Cancelled, Status::Failed) => {
                failed(result.failures().next_back().map_or(&[], Attempt::errors))
            }
            (Outcome::Cancelled, _) => skipped(wording::CANCELLED),
            (Outcome::Failed(_), _) if of_step.is_empty() || !of_hook.is_empty() => failed(of_hook),
            _ => json!({ "status": "PASSED" }),
        };
        steps.push(Step {
            result,
            elapsed: between(clock, attempt.finished),
            finished: attempt.finished,
        });
    }
    steps
}

fn failed(errors: &[Diagnostic]) -> Value {
    json!({ "status": "FAILED", "message": wording::errors(errors) })
}

fn run_finished(run: &Run) -> Value {
    json!({
        "testRunStartedId": RUN_ID,
        "timestamp": timestamp(run.finished),
        "success": run.verdict == Some(Verdict::Passed) && run.problems.is_empty(),
        "message": wording::verdict(run),
    })
}

fn case_id(case: &Case) -> String {
    format!("case-{}", case.id.0)
}

fn step_id(case: &Case, index: usize) -> String {
    format!("{}-step-{index}", case_id(case))
}

fn timestamp(at: SystemTime) -> Value {
    duration(between(SystemTime::UNIX_EPOCH, at))
}

fn duration(duration: Duration) -> Value {
    json!({ "seconds": duration.as_secs(), "nanos": duration.subsec_nanos() })
}
