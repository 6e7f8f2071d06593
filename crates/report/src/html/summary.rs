//! What the page reads when it opens: the run, and a little of every scenario. `page/shapes.d.ts` has the shapes.

use std::io::{self, Write};
use std::time::SystemTime;

use greenroom_core::Verdict;
use greenroom_core::event::Outcome;
use indexmap::IndexSet;
use serde_json::{Value, json};

use super::attempt::{cause, problem};
use super::store::Store;
use crate::cause::Group;
use crate::phases;
use crate::run::between;
use crate::{Attempt, CaseResult, Run, Status, wording};

/// A word, and the class that colours it. Only a run with nothing at all to look into is green.
pub(super) fn verdict(run: &Run) -> (&'static str, &'static str) {
    let is_blocked =
        (run.tasks.iter()).any(|done| wording::is_blocked(&done.task, done.note.as_deref()));
    match run.verdict {
        Some(Verdict::Passed) if !run.problems.is_empty() => ("Error", "bad"),
        Some(Verdict::Passed) if is_blocked || run.count(Status::Flaky) > 0 => ("Passed", "unsure"),
        Some(Verdict::Passed) => ("Passed", "good"),
        Some(Verdict::NothingRan) => ("Not run", "unsure"),
        Some(Verdict::Failed) => ("Failed", "bad"),
        Some(Verdict::Environment | Verdict::Invalid) | None => ("Error", "bad"),
        Some(Verdict::Interrupted | Verdict::Terminated) => ("Stopped", "unsure"),
    }
}

pub(super) fn write(run: &Run, groups: &[Group], store: &mut Store<impl Write>) -> io::Result<()> {
    let mut steps = IndexSet::new();
    let scenarios = run.cases.iter().map(|result| scenario(result, &mut steps));
    store.list("scenarios", scenarios)?;
    let summary = json!({
        "tone": verdict(run).1,
        "started": millis(SystemTime::UNIX_EPOCH, run.started),
        "elapsed": run.elapsed().as_millis(),
        "shard": run.shard.as_ref().map(|shard| json!({ "index": shard.index, "total": shard.total })),
        "problems": run.problems.iter().map(problem).collect::<Value>(),
        "groups": by_cause(groups),
        "phases": phases::of(run),
        "coverage": run.coverage,
        "steps": steps,
    });
    store.block("run", &summary)
}

pub(super) fn millis(start: SystemTime, end: SystemTime) -> u128 {
    between(start, end).as_millis()
}

/// As in the name of its folder in `failures/`.
pub(super) fn number(result: &CaseResult) -> usize {
    result.case.id.0 + 1
}

fn by_cause(groups: &[Group]) -> Vec<Value> {
    let ids = |group: &Group| -> Vec<_> { group.results.iter().copied().map(number).collect() };
    let known =
        |group: &Group| Some(json!({ "cause": cause(group.cause?), "scenarios": ids(group) }));
    let others: Vec<_> = (groups.iter().filter(|group| group.cause.is_none()))
        .flat_map(ids)
        .collect();
    let others = (!others.is_empty()).then(|| json!({ "cause": null, "scenarios": others }));
    groups.iter().filter_map(known).chain(others).collect()
}

fn scenario<'a>(result: &'a CaseResult, steps: &mut IndexSet<&'a str>) -> Value {
    let case = &result.case;
    let error = result
        .failures()
        .next()
        .and_then(|attempt| attempt.errors().first());
    let error = error.map(|error| error.headline());
    let (status, note) = match result.status() {
        Status::Passed => ("passed", None),
        Status::Failed => ("failed", error),
        Status::Flaky => ("flaky", error),
        Status::Skipped => ("skipped", Some(wording::why_skipped(result).into())),
        Status::Cancelled => ("cancelled", Some(wording::CANCELLED.into())),
        Status::NotRun => ("not run", Some(wording::NOT_RUN.into())),
    };
    json!({
        "id": number(result),
        "name": case.name,
        "status": status,
        "note": note,
        "suite": case.suite,
        "location": wording::location(case),
        "tags": case.tags,
        "rerun": wording::rerun(result),
        "steps": case.steps.iter().map(|step| steps.insert_full(step).0).collect::<Value>(),
        "attempts": result.attempts.iter().map(attempt).collect::<Value>(),
    })
}

fn attempt(attempt: &Attempt) -> Value {
    let steps = attempt.steps.iter().map(|step| {
        let began = between(attempt.started, step.finished).saturating_sub(step.elapsed);
        json!([
            step.index,
            began.as_millis(),
            step.elapsed.as_millis(),
            u8::from(step.passed)
        ])
    });
    json!({
        "number": attempt.number,
        "outcome": match attempt.outcome {
            Outcome::Passed => "passed",
            Outcome::Failed(_) => "failed",
            Outcome::Cancelled => "cancelled",
        },
        "elapsed": attempt.elapsed().as_millis(),
        "steps": steps.collect::<Value>(),
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use greenroom_core::Diagnostic;
    use greenroom_core::event::{Event, Kind, Task};

    use super::*;

    fn tone(kinds: impl IntoIterator<Item = Kind>) -> &'static str {
        let at = SystemTime::UNIX_EPOCH;
        let events: Vec<_> = kinds.into_iter().map(|kind| Event { at, kind }).collect();
        verdict(&Run::from_events(&events)).1
    }

    #[test]
    fn only_a_finished_run_with_nothing_amiss_is_green() {
        let passed = || Kind::Finished(Verdict::Passed);
        let blocked = Kind::TaskFinished {
            task: Task::Seed("paid".into()),
            elapsed: Duration::ZERO,
            note: Some("blocked: no KEY".into()),
        };
        assert_eq!(tone([passed()]), "good");
        assert_eq!(tone([]), "bad");
        assert_eq!(tone([Kind::Problem(Diagnostic::new("a")), passed()]), "bad");
        assert_eq!(tone([blocked, passed()]), "unsure");
        assert_eq!(tone([Kind::Finished(Verdict::Interrupted)]), "unsure");
        assert_eq!(tone([Kind::Finished(Verdict::NothingRan)]), "unsure");
    }
}
