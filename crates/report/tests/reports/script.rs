//! Writes the events that a runner would emit, on a clock of its own.

use std::fs;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use greenroom_core::event::{
    Attachment, AttemptId, Case, CaseId, Event, Feature, Kind, Message, Outcome, Task,
};
use greenroom_core::{Diagnostic, Source, Verdict};
use greenroom_gherkin::Ids;
use greenroom_report::Run;
use tempfile::TempDir;

const TICK: Duration = Duration::from_millis(100);
const ONE_PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

#[derive(Default)]
pub(crate) struct Script {
    pub(crate) events: Vec<Event>,
}

pub(crate) fn source() -> Source {
    Source::new("features/pages.feature", include_str!("pages.feature"))
}

/// The feature, and a case for each of its seven scenarios.
pub(crate) fn plan() -> (Feature, Vec<Case>) {
    let (source, mut ids) = (source(), Ids::default());
    let document = greenroom_gherkin::parse(&source, &mut ids).unwrap();
    let pickles = greenroom_gherkin::compile(&document, &mut ids);
    let cases = pickles.iter().enumerate().map(|(id, pickle)| Case {
        id: CaseId(id),
        suite: if id == 0 { "auth" } else { "smoke" }.into(),
        path: source.path.clone(),
        line: pickle.line(),
        name: pickle.name.clone(),
        tags: pickle.tags.iter().map(|tag| tag.name.to_string()).collect(),
        steps: pickle
            .steps
            .iter()
            .map(|step| format!("{}{}", step.keyword, step.text))
            .collect(),
        pickle: Message::of(pickle),
    });
    let cases = cases.collect();
    (
        Feature {
            path: source.path,
            source: source.text,
            document: Message::of(&document),
        },
        cases,
    )
}

pub(crate) fn failure(message: &str) -> Outcome {
    Outcome::Failed(vec![Diagnostic::new(message)])
}

pub(crate) fn picture(name: &str) -> Attachment {
    let bytes = BASE64_STANDARD.decode(ONE_PIXEL).unwrap().into();
    Attachment {
        name: name.into(),
        media_type: "image/png".into(),
        bytes,
    }
}

impl Script {
    /// With the first `count` scenarios planned, each after a change.
    pub(crate) fn planning(count: usize, change: impl FnMut(&mut Case)) -> Self {
        let (feature, mut cases) = plan();
        cases.truncate(count);
        cases.iter_mut().for_each(change);
        Self::default().plan(feature, cases)
    }

    pub(crate) fn of(count: usize) -> Self {
        Self::planning(count, |_| {})
    }

    /// A run with a scenario in every status, which a dying service cuts short.
    pub(crate) fn of_every_status() -> Self {
        let no_button = Diagnostic::new("no \"Save\" button after 10s")
            .at(source().line(9).narrowed_to("the \"Save\" button"))
            .note("nearest: the \"Save draft\" button");
        let no_cleanup = Diagnostic::new("cleanup failed: DELETE /api/pages/7 answered 500");
        Self::of(7)
            .task(Task::Job("bundle".into()), None)
            .task(Task::Service("web".into()), Some("http://127.0.0.1:4100"))
            .task(Task::SignIn("admin".into()), None)
            .emit(Kind::Notice("the browser runs without its sandbox".into()))
            .attempt(0, &[true, true], Outcome::Passed)
            .retried(1, &[true, false], Outcome::Failed(vec![no_button.clone()]))
            .attempt(
                1,
                &[true, false],
                Outcome::Failed(vec![no_button, no_cleanup]),
            )
            .retried(2, &[false], failure("/pages answered 502"))
            .attempt(2, &[true, true], Outcome::Passed)
            .emit(Kind::Skipped(CaseId(3)))
            .attempt(
                4,
                &[true, true],
                failure("the page threw TypeError: page is null"),
            )
            .emit(Kind::Problem(
                Diagnostic::new("service web exited with status 1").note("out of memory"),
            ))
            .attempt(5, &[true], Outcome::Cancelled)
            .task(Task::Stop("web".into()), None)
            .finish(Verdict::Environment)
    }

    pub(crate) fn plan(self, feature: Feature, cases: Vec<Case>) -> Self {
        self.emit(Kind::Planned {
            features: vec![feature],
            cases,
        })
    }

    pub(crate) fn emit(mut self, kind: Kind) -> Self {
        let start = SystemTime::UNIX_EPOCH + Duration::from_secs(1_800_000_000);
        let at = self.events.last().map_or(start, |last| last.at + TICK);
        self.events.push(Event { at, kind });
        self
    }

    pub(crate) fn task(self, task: Task, note: Option<&str>) -> Self {
        let note = note.map(String::from);
        self.emit(Kind::TaskStarted(task.clone()))
            .emit(Kind::TaskFinished {
                task,
                elapsed: TICK,
                note,
            })
    }

    /// The last attempt of a case. `steps` says of each step that ran whether it passed.
    pub(crate) fn attempt(self, case: usize, steps: &[bool], outcome: Outcome) -> Self {
        self.play(case, steps, outcome, false)
    }

    pub(crate) fn retried(self, case: usize, steps: &[bool], outcome: Outcome) -> Self {
        self.play(case, steps, outcome, true)
    }

    fn play(mut self, case: usize, steps: &[bool], outcome: Outcome, will_retry: bool) -> Self {
        let number = match self.events.last().map(|event| &event.kind) {
            Some(Kind::AttemptFinished {
                attempt,
                will_retry: true,
                ..
            }) => attempt.number + 1,
            _ => 1,
        };
        let attempt = AttemptId {
            case: CaseId(case),
            number,
        };
        self = self.emit(Kind::AttemptStarted { attempt, worker: 1 });
        for (index, &passed) in steps.iter().enumerate() {
            self = self.emit(Kind::StepFinished {
                attempt,
                index,
                elapsed: TICK,
                passed,
            });
        }
        let attachments = match outcome {
            Outcome::Failed(_) => vec![picture("screenshot.png")],
            _ => Vec::new(),
        };
        self.emit(Kind::AttemptFinished {
            attempt,
            outcome,
            will_retry,
            attachments,
            evidence: None,
        })
    }

    pub(crate) fn finish(self, verdict: Verdict) -> Self {
        self.emit(Kind::Finished(verdict))
    }

    pub(crate) fn run(&self) -> Run {
        Run::from_events(&self.events)
    }

    pub(crate) fn results(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        greenroom_report::write(&self.run(), folder.path()).unwrap();
        folder
    }

    pub(crate) fn result_file(&self, name: &str) -> String {
        fs::read_to_string(self.results().path().join(name)).unwrap()
    }
}
