//! The events of a run, folded into what every report reads.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use greenroom_core::event::{
    Attachment, AttemptId, Case, CaseId, Covered, Event, Feature, Invocation, Kind, Outcome, Shard,
    Task,
};
use greenroom_core::evidence::{Cause, Evidence};
use greenroom_core::{Diagnostic, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub started: SystemTime,
    pub finished: SystemTime,
    pub features: Vec<Feature>,
    /// In the order in which they were planned.
    pub cases: Vec<CaseResult>,
    /// Whether the command set out to run scenarios, even if it found none. `up` does not.
    pub planned: bool,
    pub shard: Option<Shard>,
    /// Those that finished.
    pub tasks: Vec<TaskResult>,
    /// Every operation of the API's contract.
    pub coverage: Vec<Covered>,
    /// The failures that belong to no scenario.
    pub problems: Vec<Diagnostic>,
    /// `None` without a `Finished` event. No report shows such a run as green.
    pub verdict: Option<Verdict>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TaskResult {
    pub task: Task,
    pub note: Option<String>,
    pub finished: SystemTime,
    pub elapsed: Duration,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseResult {
    pub case: Case,
    pub attempts: Vec<Attempt>,
    /// Whether it was run by the command of its suite, and not by Greenroom.
    pub imported: bool,
    pub(crate) invocation: Arc<Invocation>,
    skipped: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// Counted from 1.
    pub number: usize,
    pub worker: usize,
    pub started: SystemTime,
    pub finished: SystemTime,
    /// The steps that ran.
    pub steps: Vec<StepResult>,
    /// An attempt that never finished is `Cancelled`.
    pub outcome: Outcome,
    pub attachments: Vec<Attachment>,
    pub evidence: Option<Arc<Evidence>>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct StepResult {
    /// Its place in [`Case::steps`].
    pub index: usize,
    pub finished: SystemTime,
    pub elapsed: Duration,
    pub passed: bool,
}

/// What became of a case, over all of its attempts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Passed,
    Failed,
    /// It failed, and then passed.
    Flaky,
    Skipped,
    /// The run was stopped under it.
    Cancelled,
    /// The run ended before its turn.
    NotRun,
}

impl Run {
    pub fn from_events(events: &[Event]) -> Self {
        let time = |event: Option<&Event>| event.map_or(SystemTime::UNIX_EPOCH, |event| event.at);
        let mut fold = Fold {
            positions: HashMap::new(),
            command_suites: HashSet::new(),
            invocation: Arc::default(),
            run: Self {
                started: time(events.first()),
                finished: time(events.last()),
                features: Vec::new(),
                cases: Vec::new(),
                planned: false,
                shard: None,
                tasks: Vec::new(),
                coverage: Vec::new(),
                problems: Vec::new(),
                verdict: None,
            },
        };
        for event in events {
            fold.add(event);
        }
        fold.run
    }

    /// How many cases ended so.
    pub fn count(&self, status: Status) -> usize {
        let statuses = self.cases.iter().map(CaseResult::status);
        statuses.filter(|&other| other == status).count()
    }

    pub fn elapsed(&self) -> Duration {
        between(self.started, self.finished)
    }
}

impl CaseResult {
    pub fn status(&self) -> Status {
        let failed = self.failures().next().is_some();
        match self.attempts.last().map(|attempt| &attempt.outcome) {
            Some(Outcome::Passed) if failed => Status::Flaky,
            Some(Outcome::Passed) => Status::Passed,
            // A retry that was cancelled does not take back the failure before it.
            Some(_) if failed => Status::Failed,
            Some(_) => Status::Cancelled,
            None if self.skipped => Status::Skipped,
            None => Status::NotRun,
        }
    }

    /// The attempts that failed, in order.
    pub fn failures(&self) -> impl DoubleEndedIterator<Item = &Attempt> {
        let attempts = self.attempts.iter();
        attempts.filter(|attempt| matches!(attempt.outcome, Outcome::Failed(_)))
    }
}

impl Attempt {
    pub fn elapsed(&self) -> Duration {
        between(self.started, self.finished)
    }

    pub fn cause(&self) -> Option<&Cause> {
        self.evidence.as_ref()?.cause.as_ref()
    }

    /// The cause first. Empty unless it failed.
    pub fn errors(&self) -> &[Diagnostic] {
        match &self.outcome {
            Outcome::Failed(errors) => errors,
            Outcome::Passed | Outcome::Cancelled => &[],
        }
    }
}

/// Zero where the clock was set back.
pub(crate) fn between(start: SystemTime, end: SystemTime) -> Duration {
    end.duration_since(start).unwrap_or_default()
}

struct Fold {
    run: Run,
    positions: HashMap<CaseId, usize>,
    command_suites: HashSet<String>,
    invocation: Arc<Invocation>,
}

impl Fold {
    fn add(&mut self, event: &Event) {
        match &event.kind {
            Kind::Planned { features, cases } => self.plan(features, cases),
            Kind::Skipped(id) => {
                if let Some(result) = self.case(*id) {
                    result.skipped = true;
                }
            }
            Kind::AttemptStarted { attempt, worker } => {
                if let Some(attempt) = self.attempt(*attempt, event.at) {
                    attempt.worker = *worker;
                }
            }
            &Kind::StepFinished {
                attempt,
                index,
                elapsed,
                passed,
            } => {
                if let Some(attempt) = self.attempt(attempt, event.at) {
                    attempt.steps.push(StepResult {
                        index,
                        finished: event.at,
                        elapsed,
                        passed,
                    });
                }
            }
            Kind::AttemptFinished {
                attempt,
                outcome,
                attachments,
                evidence,
                will_retry: _,
            } => {
                if let Some(attempt) = self.attempt(*attempt, event.at) {
                    attempt.outcome = outcome.clone();
                    attempt.attachments = attachments.clone();
                    attempt.evidence = evidence.clone();
                }
            }
            Kind::Problem(problem) => self.run.problems.push(problem.clone()),
            Kind::Finished(verdict) => self.run.verdict = Some(*verdict),
            Kind::TaskStarted(Task::Suite(name)) => _ = self.command_suites.insert(name.clone()),
            Kind::TaskFinished {
                task,
                note,
                elapsed,
            } => self.run.tasks.push(TaskResult {
                task: task.clone(),
                note: note.clone(),
                finished: event.at,
                elapsed: *elapsed,
            }),
            Kind::Invoked(invocation) => self.invocation = invocation.clone(),
            Kind::Sharded(shard) => self.run.shard = Some(shard.clone()),
            Kind::Coverage(operations) => self.run.coverage.clone_from(operations),
            Kind::TaskStarted(_) | Kind::Notice(_) => {}
        }
    }

    fn plan(&mut self, features: &[Feature], cases: &[Case]) {
        self.run.planned = true;
        self.run.features.extend_from_slice(features);
        for case in cases {
            self.positions.insert(case.id, self.run.cases.len());
            self.run.cases.push(CaseResult {
                case: case.clone(),
                attempts: Vec::new(),
                imported: self.command_suites.contains(&case.suite),
                invocation: self.invocation.clone(),
                skipped: false,
            });
        }
    }

    fn case(&mut self, id: CaseId) -> Option<&mut CaseResult> {
        self.run.cases.get_mut(*self.positions.get(&id)?)
    }

    /// An attempt lasts from the first event about it to the latest, which is the one `at`.
    fn attempt(&mut self, id: AttemptId, at: SystemTime) -> Option<&mut Attempt> {
        let attempts = &mut self.case(id.case)?.attempts;
        if attempts.last().is_none_or(|last| last.number != id.number) {
            attempts.push(Attempt {
                number: id.number,
                worker: 0,
                started: at,
                finished: at,
                steps: Vec::new(),
                outcome: Outcome::Cancelled,
                attachments: Vec::new(),
                evidence: None,
            });
        }
        let attempt = attempts.last_mut()?;
        attempt.finished = at;
        Some(attempt)
    }
}
