//! Reads the report of another test runner. Where a report contradicts itself, what says "not green" wins.

mod cucumber;
mod ids;
mod junit;
mod text;

use std::time::{Duration, SystemTime};

use greenroom_core::duration::LONGEST;
use greenroom_core::event::{
    Attachment, AttemptId, Case, CaseId, Event, Feature, Kind, Message, Outcome,
};
use greenroom_core::{Diagnostic, Source};

pub(crate) use ids::{first_id, set_apart};

/// The events that `report`, a JUnit XML or Cucumber Messages file, tells of: one `Planned`, whose cases are numbered
/// from `first`, then those cases one after another from the time `started`, then any `Problem`.
///
/// A sound report of no tests gives no cases: it may be one of many that a suite writes.
pub fn import(
    report: &Source,
    suite: &str,
    first: CaseId,
    started: SystemTime,
) -> Result<Vec<Event>, Diagnostic> {
    // Messages ids must not meet those of another report, nor Greenroom's own.
    let id_prefix = format!("{}-{}", ids::IMPORTED, first.0);
    let imported = match report.text.trim_start().chars().next() {
        Some('<') => junit::read(report, &id_prefix),
        Some('{') => cucumber::read(report, &id_prefix),
        Some(_) => Err(unknown_format(report)),
        None => Err(Diagnostic::new(format!("{} is empty", report.path))
            .note("its runner may have stopped before it wrote the report")),
    };
    Ok(imported?.into_events(suite, first, started))
}

fn unknown_format(report: &Source) -> Diagnostic {
    Diagnostic::new(format!("{} is neither JUnit XML nor Cucumber Messages", report.path))
        .note("have the runner write one of them to a file of its own; for Cucumber, that is the format `message`, not `json`")
}

fn unreadable(report: &Source, at: usize, why: impl Into<String>) -> Diagnostic {
    Diagnostic::new(format!("{} is cut short or damaged", report.path))
        .at(report.place(at..at))
        .note(why)
        .note("its runner may have stopped while writing it, or something else wrote to the same file")
}

/// What a report of either format says.
#[derive(Default)]
struct Report {
    features: Vec<Feature>,
    tests: Vec<Test>,
    problems: Vec<Diagnostic>,
}

/// A [`Case`], and what became of it.
struct Test {
    path: String,
    /// 0 where the report gives none.
    line: usize,
    name: String,
    tags: Vec<String>,
    steps: Vec<String>,
    pickle: Message,
    /// Empty if it was never reached.
    attempts: Vec<Attempt>,
}

struct Attempt {
    ending: Ending,
    elapsed: Duration,
    /// The first steps of the test: how long each took, and whether it passed.
    steps: Vec<(Duration, bool)>,
    attachments: Vec<Attachment>,
}

enum Ending {
    Passed,
    Failed(Vec<Diagnostic>),
    Skipped,
    Unfinished,
}

impl Report {
    fn into_events(self, suite: &str, first: CaseId, started: SystemTime) -> Vec<Event> {
        let mut timeline = Timeline {
            now: started,
            events: Vec::new(),
        };
        let mut cases = Vec::new();
        for (test, id) in self.tests.into_iter().zip(first.0..) {
            timeline.play(CaseId(id), test.attempts);
            cases.push(Case {
                id: CaseId(id),
                suite: suite.into(),
                path: test.path,
                line: test.line,
                name: test.name,
                tags: test.tags,
                steps: test.steps,
                pickle: test.pickle,
            });
        }
        for problem in self.problems {
            timeline.emit(Kind::Problem(problem));
        }
        let kind = Kind::Planned {
            features: self.features,
            cases,
        };
        timeline.events.insert(0, Event { at: started, kind });
        timeline.events
    }
}

/// JUnit does not say when a test began, so only how long things took is kept.
struct Timeline {
    now: SystemTime,
    events: Vec<Event>,
}

impl Timeline {
    fn play(&mut self, case: CaseId, attempts: Vec<Attempt>) {
        let skipped = |attempt: &Attempt| matches!(attempt.ending, Ending::Skipped);
        if !attempts.is_empty() && attempts.iter().all(skipped) {
            return self.emit(Kind::Skipped(case));
        }
        let count = attempts.len();
        for (played, number) in attempts.into_iter().zip(1..) {
            let attempt = AttemptId { case, number };
            let end = self.now + played.elapsed.min(LONGEST);
            self.emit(Kind::AttemptStarted { attempt, worker: 1 });
            for (index, (elapsed, passed)) in played.steps.into_iter().enumerate() {
                let elapsed = elapsed.min(LONGEST);
                self.now += elapsed;
                self.emit(Kind::StepFinished {
                    attempt,
                    index,
                    elapsed,
                    passed,
                });
            }
            self.now = self.now.max(end);
            self.emit(Kind::AttemptFinished {
                attempt,
                outcome: match played.ending {
                    Ending::Passed => Outcome::Passed,
                    Ending::Failed(errors) => Outcome::Failed(errors),
                    // A retry that was skipped does not take back the failure before it.
                    Ending::Skipped | Ending::Unfinished => Outcome::Cancelled,
                },
                will_retry: number < count,
                attachments: played.attachments,
                evidence: None,
            });
        }
    }

    fn emit(&mut self, kind: Kind) {
        self.events.push(Event { at: self.now, kind });
    }
}
