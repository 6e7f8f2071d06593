//! Evidence for the failed tests of a command suite, of which Greenroom sees only the services' side.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use greenroom_core::Source;
use greenroom_core::event::{CaseId, Event, Kind, Outcome};
use greenroom_core::evidence::Evidence;

use super::logs::{self, Printed};
use super::spans::{self, Span};
use super::{LOG_DELAY, World, diagnose};
use crate::run::Stage;

/// Between looks at the lengths of the logs, whose lines have no times of their own.
const PAUSE: Duration = Duration::from_millis(20);

pub(in crate::run) struct Witness<'a> {
    stage: &'a Stage<'a>,
    /// The first is from before the command.
    growths: Vec<Growth>,
    last_look: SystemTime,
    /// Gathered at the first failure, for all of them: the logs, and the rest.
    gathered: Option<(Vec<Printed<'a>>, Evidence)>,
}

/// The logs came to these lengths between two looks.
struct Growth {
    after: SystemTime,
    by: SystemTime,
    lengths: Vec<u64>,
}

impl<'a> World<'a> {
    /// What stands in for a world where another runner performs the steps.
    pub(in crate::run) fn witness(stage: &'a Stage<'a>) -> Witness<'a> {
        let now = SystemTime::now();
        Witness {
            stage,
            growths: vec![Growth {
                after: now,
                by: now,
                lengths: logs::lengths(stage),
            }],
            last_look: now,
            gathered: None,
        }
    }
}

impl<'a> Witness<'a> {
    pub(in crate::run) async fn watch<T>(&mut self, command: impl Future<Output = T>) -> T {
        let mut command = std::pin::pin!(command);
        loop {
            match tokio::time::timeout(PAUSE, &mut command).await {
                Ok(output) => return output,
                Err(_) => self.look(),
            }
        }
    }

    /// Gives evidence to each failed attempt among the events of a report, whose cases are numbered from `first`.
    pub(in crate::run) async fn testify(
        &mut self,
        report: &Source,
        first: CaseId,
        events: &mut [Event],
    ) {
        let (mut spans, mut last_step) = (None, 0);
        for event in events {
            match &mut event.kind {
                Kind::AttemptStarted { .. } => last_step = 0,
                Kind::StepFinished { index, .. } => last_step = *index,
                Kind::AttemptFinished {
                    attempt,
                    outcome: Outcome::Failed(_),
                    evidence,
                    ..
                } => {
                    let spans = spans.get_or_insert_with(|| spans::read(&report.text, first));
                    *evidence = Some(Arc::new(self.evidence(spans.get(attempt), last_step).await));
                }
                _ => {}
            }
        }
    }

    async fn evidence(&mut self, span: Option<&Span>, step: usize) -> Evidence {
        let gathered = match self.gathered.take() {
            Some(gathered) => gathered,
            None => self.gather().await,
        };
        let (from, to) = self.lengths_around(span);
        let mut evidence = gathered.1.clone();
        for printed in &gathered.0 {
            printed.add_between(from, to, step, &mut evidence);
        }
        self.gathered = Some(gathered);
        evidence
    }

    async fn gather(&mut self) -> (Vec<Printed<'a>>, Evidence) {
        tokio::time::sleep(LOG_DELAY).await;
        self.look();
        let (stage, mut evidence) = (self.stage, Evidence::default());
        stage.project.learn_secrets(&stage.values());
        let redactor = stage.project.secrets.redactor();
        let printed = logs::read(stage, &self.growths[0].lengths, &redactor, &mut evidence);
        diagnose::run(stage, None, &mut evidence).await;
        (printed, evidence)
    }

    /// Those before and after the span, or else the whole run. A span outside the run is by some other clock.
    fn lengths_around(&self, span: Option<&Span>) -> (&[u64], &[u64]) {
        let (began, ended) = (self.growths[0].by, self.last_look);
        let span = span.filter(|span| began <= span.start && span.end <= ended);
        let span = span.cloned().unwrap_or(began..ended);
        let last = |holds: &dyn Fn(&Growth) -> bool| {
            &self.growths[self.growths.partition_point(holds).saturating_sub(1)].lengths
        };
        (
            last(&|growth| growth.by <= span.start),
            last(&|growth| growth.after <= span.end + LOG_DELAY),
        )
    }

    fn look(&mut self) {
        let after = std::mem::replace(&mut self.last_look, SystemTime::now());
        let lengths = logs::lengths(self.stage);
        if self.growths.last().is_none_or(|it| it.lengths != lengths) {
            let by = SystemTime::now();
            self.growths.push(Growth { after, by, lengths });
        }
    }
}
