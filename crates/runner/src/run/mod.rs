//! A run from its first process to its last: prepare, run the scenarios, stop, report.

mod attempt;
mod cookies;
mod folders;
mod journal;
mod schedule;
mod sessions;
mod signals;
mod stage;
mod warm_up;
mod world;

use greenroom_core::event::{CaseId, Kind};
use greenroom_core::{Diagnostic, Verdict};

pub(crate) use folders::Folders;
use journal::Journal;
use signals::Signals;
use stage::Stage;
pub(crate) use stage::no_base_url;

use crate::RunOptions;
use crate::plan::Plan;
use crate::project::Project;

pub(crate) fn test(
    project: &Project,
    plan: &Plan,
    options: &RunOptions,
    folders: &Folders,
) -> Verdict {
    let journal = Journal::new(project.secrets.clone());
    let events = journal.emitter();
    events.emit(plan.announcement());
    for (index, _) in plan
        .scenarios
        .iter()
        .enumerate()
        .filter(|(_, scenario)| scenario.skipped)
    {
        events.emit(Kind::Skipped(CaseId(index)));
    }
    if plan.to_run().next().is_none() {
        return journal.close(Verdict::NothingRan, folders);
    }
    let verdict = block_on(async {
        let mut signals = Signals::listen()?;
        let stage = Stage::new(project, plan, options, folders, events.clone())?;
        let verdict = supervise(&stage, &mut signals).await;
        Ok(verdict.max(stage.strike().await).max(signals.received()))
    });
    let verdict = verdict.unwrap_or_else(|problem| {
        events.emit(Kind::Problem(problem));
        Verdict::Environment
    });
    journal.close(verdict, folders)
}

/// Runs the plan, and stops it early if a service dies or a signal arrives.
async fn supervise(stage: &Stage<'_>, signals: &mut Signals) -> Verdict {
    let mut work = std::pin::pin!(perform(stage));
    let stopped_by = tokio::select! {
        // A scenario that fails because its service died is not the news.
        biased;
        death = stage.supervisor.died() => stage.abandon(death),
        signal = signals.next() => {
            stage.events.emit(Kind::Notice("Stopping. A second signal skips the scenarios' cleanup.".into()));
            stage.cancel.cancel();
            signal
        }
        verdict = &mut work => return verdict,
    };
    tokio::select! {
        _ = work => stopped_by,
        signal = signals.next() => stopped_by.max(signal),
    }
}

async fn perform(stage: &Stage<'_>) -> Verdict {
    let prepared = stage.cancel.run_until_cancelled(async {
        stage.prepare().await?;
        warm_up::open_pages(stage).await
    });
    match prepared.await {
        Some(Ok(())) => schedule::run_all(stage).await,
        Some(Err(problem)) => stage.abandon(problem),
        None => Verdict::NothingRan,
    }
}

fn block_on<T>(work: impl Future<Output = Result<T, Diagnostic>>) -> Result<T, Diagnostic> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .enable_all()
        .build();
    let runtime =
        runtime.map_err(|error| Diagnostic::new(format!("cannot start threads: {error}")))?;
    let result = runtime.block_on(work);
    // A name lookup that hangs must not keep the process alive.
    runtime.shutdown_background();
    result
}
