//! What an attempt has seen. Little is noted as it goes, and the rest is gathered if it fails.
//!
//! Trouble while gathering is noted, and never replaces the failure.

mod cause;
mod diagnose;
mod logs;
mod pages;
mod requests;
mod spans;
mod witness;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use greenroom_browser::Exchange;
use greenroom_core::Diagnostic;
use greenroom_core::event::Attachment;
use greenroom_core::evidence::{Evidence, ModelCall};

use super::World;
use super::trace::Trace;
use crate::options::Recording;

/// A server often logs a request just after it has answered.
const LOG_DELAY: Duration = Duration::from_millis(50);

#[derive(Default)]
pub(in crate::run) struct Recorder {
    pub(super) trace: Option<Trace>,
    pub(super) video: Option<Recording>,
    /// Whether a `capture` may want the body of any reply.
    pub(super) keeps_bodies: bool,
    /// Of API steps.
    calls: Vec<Exchange>,
    /// When each step began, with the length of each service's log.
    steps: Vec<(SystemTime, Vec<u64>)>,
}

impl Recorder {
    pub(super) fn call(&mut self, exchange: &Exchange) {
        self.calls
            .push(requests::without_bulk(exchange, self.keeps_bodies));
    }

    /// The index of the last step that had begun by then.
    pub(super) fn step_at(&self, time: SystemTime) -> usize {
        let begun = self.steps.partition_point(|(began, _)| *began <= time);
        begun.saturating_sub(1)
    }
}

impl World<'_> {
    /// Starts what the options and the config ask for on an attempt of this number.
    pub(in crate::run) fn record(&mut self, attempt: usize) {
        let options = &self.stage.project.options;
        let asked = |when: Option<Recording>| when.filter(|when| when.records(attempt));
        self.recorder.trace = asked(options.trace).map(Trace::new);
        self.recorder.video = asked(options.video);
        let mut diagnoses = self.stage.project.config.diagnose.values();
        self.recorder.keeps_bodies = diagnoses.any(|it| it.capture.is_some());
    }

    pub(in crate::run) fn begin_step(&mut self) {
        let lengths = logs::lengths(self.stage);
        self.recorder.steps.push((SystemTime::now(), lengths));
    }

    /// With the screenshots. `errors` is empty if the attempt passed, which has evidence only if it was recorded.
    pub(in crate::run) async fn evidence(
        &mut self,
        errors: &[Diagnostic],
    ) -> (Vec<Attachment>, Option<Arc<Evidence>>) {
        let (mut evidence, mut screenshots) = (Evidence::default(), Vec::new());
        let has_failed = !errors.is_empty();
        self.keep_recordings(has_failed, &mut evidence).await;
        if has_failed {
            let pages = self.snapshots(&mut evidence);
            (screenshots, ()) = tokio::join!(pages, tokio::time::sleep(LOG_DELAY));
        } else if evidence.trace.is_empty() && evidence.videos.is_empty() {
            return (screenshots, None);
        }
        let exchanges = self.exchanges().await;
        self.stage.project.learn_secrets(&self.values);
        let redactor = self.stage.project.secrets.redactor();
        evidence.requests = requests::summaries(&exchanges, self.stage.app(), &redactor);
        evidence.console = self.complaints(&redactor);
        logs::gather(self.stage, &self.recorder.steps, &redactor, &mut evidence);
        self.model_calls(&mut evidence).await;
        if has_failed {
            diagnose::run(self.stage, Some(&exchanges), &mut evidence).await;
            evidence.cause = Some(cause::likely(errors, &evidence, &self.recorder));
        }
        (screenshots, Some(Arc::new(evidence)))
    }

    /// All since it began, but for those of a dialogue that only its neighbours name.
    async fn model_calls(&self, evidence: &mut Evidence) {
        let Some(models) = &self.stage.models else {
            return;
        };
        let is_named_elsewhere = |id: &String| {
            self.stage.project.options.workers() > 1
                && self
                    .stage
                    .plan
                    .scenarios
                    .iter()
                    .any(|other| other.routine.dialogues.contains(id))
        };
        let is_own = |id: &String| self.routine.dialogues.contains(id) || !is_named_elsewhere(id);
        match models.handle.control.calls_since(self.model_mark).await {
            Ok(calls) => {
                let calls = calls
                    .iter()
                    .filter(|call| call.dialogue.as_ref().is_none_or(is_own));
                evidence.model_calls.extend(calls.map(|call| ModelCall {
                    at: call.time,
                    summary: call.to_string(),
                    failed: call.failed || call.error.is_some(),
                }));
            }
            Err(problem) => evidence.trouble.push(problem.message),
        }
    }
}
