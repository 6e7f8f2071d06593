//! Runs another test runner, and believes its report only if that is fresh, not empty and agrees with the exit status.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use greenroom_core::event::{CaseId, Event, Kind, Task};
use greenroom_core::{Diagnostic, Source, Values};
use greenroom_report::{Run, Status};
use greenroom_stack::Output;
use tempfile::NamedTempFile;

use super::Stage;
use super::folders::cannot_write;
use super::schedule::Ending;
use super::sessions::Session;
use super::stage::command;
use super::world::World;
use crate::config::Lane;
use crate::files;
use crate::plan::{CommandSuite, miscount};
use crate::shard::shards_itself;

/// File systems round the time of a change down, some by this much.
const CLOCK_GRAIN: Duration = Duration::from_secs(2);

/// The report files that a path stands for, with the time of each one's last change.
type Reports = HashMap<PathBuf, SystemTime>;

/// Its cases are numbered from `next`. An error is a problem with the environment.
pub(super) async fn run(
    stage: &Stage<'_>,
    planned: &CommandSuite<'_>,
    next: &mut CaseId,
) -> Result<Ending, Diagnostic> {
    let CommandSuite { name, suite, .. } = *planned;
    let (Some(script), Some(results)) = (&suite.command, &suite.results) else {
        return Ok(Ending::NotRun);
    };
    let fail = |problem: Diagnostic| {
        let place = problem.place.clone().map_or_else(
            || stage.project.source.place(script.span.clone()),
            |place| *place,
        );
        stage.events.emit(Kind::Problem(problem.at(place)));
        Ending::Failed
    };
    if let Err(blocked) = stage.seeds.require(&planned.needs.seeds) {
        return Ok(fail(blocked));
    }
    let mut values = stage.values();
    let _state_files = hand_over_sign_ins(stage, planned, &mut values).await?;
    let mut command = command(script, &suite.cwd, &suite.env, &values)?;
    command.env.splice(
        ..0,
        addresses(stage, name, &values).filter(|_| suite.lane != Lane::Integration),
    );
    command.timeout = suite.timeout.map(|timeout| timeout.0);
    command.log = Some(format!("suite-{name}"));

    let folder = stage
        .project
        .root
        .join(command.cwd.as_deref().unwrap_or(Path::new("")));
    let results = results.text(&values)?;
    let before = reports(&folder, &results);
    let (task, started, clock) = (
        Task::Suite(name.to_owned()),
        SystemTime::now(),
        Instant::now(),
    );
    stage.events.emit(Kind::TaskStarted(task.clone()));
    let mut witness = World::witness(stage);
    let output = witness.watch(stage.supervisor.run(command)).await?;
    stage.events.emit(Kind::TaskFinished {
        task,
        elapsed: clock.elapsed(),
        note: None,
    });

    let mut fresh: Vec<_> = reports(&folder, &results).into_iter().collect();
    fresh.retain(|(path, changed)| {
        before.get(path) != Some(changed) && *changed + CLOCK_GRAIN >= started
    });
    fresh.sort();
    if fresh.is_empty() {
        let problem = match before.is_empty() {
            true => format!("the suite `{name}` wrote no report to {results}"),
            false => format!(
                "the report of the suite `{name}` is stale: {results} is from an earlier run"
            ),
        };
        return Ok(fail(with_output(Diagnostic::new(problem), &output)));
    }
    let mut events = Vec::new();
    for (path, _) in fresh {
        let first = *next;
        match import(stage, name, &path, next, started) {
            Ok((report, mut imported)) => {
                witness.testify(&report, first, &mut imported).await;
                events.extend(imported);
            }
            Err(problem) => events.push(Event {
                at: SystemTime::now(),
                kind: Kind::Problem(problem),
            }),
        }
    }
    for event in &mut events {
        if let Kind::Problem(problem) = &mut event.kind {
            *problem = with_output(problem.clone(), &output);
        }
    }
    let run = Run::from_events(&events);
    events
        .into_iter()
        .for_each(|event| stage.events.send(event));
    Ok(judge(stage, planned, &run, &output).unwrap_or_else(fail))
}

fn judge(
    stage: &Stage,
    &CommandSuite { name, suite, .. }: &CommandSuite,
    run: &Run,
    output: &Output,
) -> Result<Ending, Diagnostic> {
    let endings = run.cases.iter().map(|case| match case.status() {
        Status::Skipped => Ending::NotRun,
        Status::Passed => Ending::Passed,
        Status::Flaky => Ending::Flaky,
        Status::Failed | Status::Cancelled | Status::NotRun => Ending::Failed,
    });
    let ending = endings
        .chain(run.problems.iter().map(|_| Ending::Failed))
        .max();
    // Its part may be empty, and has no count to pin. The merge requires that some shard ran a test of it.
    let is_a_part = shards_itself(suite)
        && stage
            .values()
            .get("shard.total")
            .is_some_and(|total| *total != 1);
    let problem = match (ending, output.success()) {
        (None | Some(Ending::NotRun), true) if is_a_part => return Ok(Ending::Passed),
        (None, _) => format!("the report of the suite `{name}` is empty: it has no tests"),
        (Some(Ending::Failed), true) if run.problems.is_empty() => {
            format!("the suite `{name}` exited with status 0, but its report has failures")
        }
        (Some(ending), false) if ending != Ending::Failed => {
            format!(
                "the suite `{name}` {}, but its report has no failure",
                output.exit
            )
        }
        (Some(ending), _) if is_a_part => return Ok(ending),
        (Some(ending), _) => {
            return miscount(stage.project, (name, suite), run.cases.len()).map_or(Ok(ending), Err);
        }
    };
    Err(with_output(Diagnostic::new(problem), output))
}

fn with_output(problem: Diagnostic, output: &Output) -> Diagnostic {
    problem
        .note(format!("its command {}", output.exit))
        .notes(output.tail())
}

fn import(
    stage: &Stage,
    suite: &str,
    path: &Path,
    next: &mut CaseId,
    started: SystemTime,
) -> Result<(Source, Vec<Event>), Diagnostic> {
    let report = Source::read(path, stage.project.shown(path))?;
    let events = greenroom_report::import(&report, suite, *next, started)?;
    for event in &events {
        if let Kind::Planned { cases, .. } = &event.kind {
            next.0 += cases.len();
        }
    }
    Ok((report, events))
}

fn reports(folder: &Path, written: &str) -> Reports {
    let found =
        files::find(folder, Path::new(written), &["xml", "ndjson", "jsonl"]).unwrap_or_default();
    let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
    found
        .into_iter()
        .filter_map(|path| changed(&path).map(|changed| (path, changed)))
        .collect()
}

/// Each actor signs in for this suite alone. The files are private, and go when they are dropped.
async fn hand_over_sign_ins(
    stage: &Stage<'_>,
    suite: &CommandSuite<'_>,
    values: &mut Values,
) -> Result<Vec<NamedTempFile>, Diagnostic> {
    let (folder, mut files) = (stage.folders.scratch(), Vec::new());
    for actor in &suite.actors {
        let state = Session::sign_in(stage, actor, 1).await?.state();
        let file =
            NamedTempFile::with_suffix_in(".json", &folder).map_err(cannot_write(&folder))?;
        std::fs::write(&file, serde_json::json!(state).to_string())
            .map_err(cannot_write(&folder))?;
        values.insert(
            format!("actors.{actor}.storage_state"),
            file.path().display().to_string(),
        );
        files.push(file);
    }
    Ok(files)
}

/// `GREENROOM_BASE_URL`, and `GREENROOM_NAME_URL` for each service.
fn addresses(
    stage: &Stage,
    suite: &str,
    values: &Values,
) -> impl Iterator<Item = (String, String)> {
    let base = stage.app().base(Some(suite)).map(|url| {
        (
            "base".to_owned(),
            url.as_str().trim_end_matches('/').to_owned(),
        )
    });
    let urls = stage.project.graph.urls(values).into_iter().chain(base);
    urls.map(|(name, url)| {
        (
            format!("GREENROOM_{}_URL", name.to_uppercase().replace('-', "_")),
            url,
        )
    })
}
