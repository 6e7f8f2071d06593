//! The run's time, by what it was spent on.

use std::time::{Duration, SystemTime};

use greenroom_core::event::Task;
use indexmap::IndexMap;
use serde::Serialize;

use crate::run::between;
use crate::{Run, wording};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Phase<'a> {
    pub name: String,
    note: Option<&'a str>,
    is_blocked: bool,
    /// When it began and how long it took, for each time: an actor may sign in before every scenario.
    pub spans: Vec<(u128, u128)>,
}

/// In the order in which they began.
pub(crate) fn of(run: &Run) -> Vec<Phase<'_>> {
    let span = |finished: SystemTime, elapsed: Duration| {
        let began = between(run.started, finished).saturating_sub(elapsed);
        (began.as_millis(), elapsed.as_millis())
    };
    let mut by_task = IndexMap::<_, Phase>::new();
    for done in &run.tasks {
        let phase = by_task.entry(&done.task).or_default();
        phase.name = name(&done.task);
        phase.note = done.note.as_deref();
        phase.is_blocked |= wording::is_blocked(&done.task, phase.note);
        phase.spans.push(span(done.finished, done.elapsed));
    }
    let mut phases: Vec<_> = by_task.into_values().collect();

    let own = run.cases.iter().filter(|result| !result.imported);
    let attempts = own.flat_map(|result| &result.attempts);
    let first = attempts.clone().map(|attempt| attempt.started).min();
    if let Some((first, last)) = first.zip(attempts.map(|attempt| attempt.finished).max()) {
        phases.push(Phase {
            name: "Scenarios".into(),
            spans: vec![span(last, between(first, last))],
            ..Phase::default()
        });
    }
    phases.sort_by_key(|phase| phase.spans[0].0);
    phases
}

fn name(task: &Task) -> String {
    match task {
        Task::Job(name) => format!("Job {name}"),
        Task::Service(name) => format!("Start {name}"),
        Task::SignIn(actor) => format!("Sign in as {actor}"),
        Task::WarmUp => "Warm-up".into(),
        Task::Reset => "Reset".into(),
        Task::Seed(name) => format!("Seed {name}"),
        Task::Suite(name) => format!("Suite {name}"),
        Task::Stop(name) => format!("Stop {name}"),
    }
}
