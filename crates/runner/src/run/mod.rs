//! A command from its first process to its last: prepare, run the scenarios, stop, report.

mod app;
mod attempt;
mod audit;
mod browsers;
mod command_suite;
mod cookies;
mod folders;
mod github;
pub(crate) mod held;
mod inspect;
mod journal;
mod lock;
mod models;
mod parity;
mod prepare;
mod prove;
mod schedule;
mod seeds;
mod serve;
mod sessions;
mod signals;
mod stage;
mod warm_up;
mod world;

use std::io;
use std::sync::LazyLock;

use greenroom_core::event::Kind;
use greenroom_core::{Diagnostic, Verdict};
use tokio::runtime::{Builder, Runtime};

pub(crate) use app::no_base_url;
use audit::Audit;
pub(crate) use browsers::Kept;
pub(crate) use folders::{Folders, PRIVATE, results_folder};
pub(crate) use github::Github;
use held::holder::Holder;
use held::{Link, starter};
use journal::Journal;
pub(crate) use models::start_mock;
pub(crate) use signals::Signals;
use stage::Stage;

use crate::plan::{Plan, Purpose};
use crate::project::Project;
use crate::shard::Share;

pub(crate) fn carry_out(
    project: &Project,
    plan: &Plan,
    share: Option<Share>,
    folders: &Folders,
) -> Verdict {
    let mut audit = Audit::default();
    let verdict = run(project, plan, share, folders, &mut audit);
    audit.conclude(project, plan, verdict)
}

fn run<'p>(
    project: &Project,
    plan: &Plan<'p>,
    share: Option<Share>,
    folders: &Folders,
    audit: &mut Audit<'p>,
) -> Verdict {
    let journal = Journal::new(project, plan.purpose);
    let events = journal.emitter();
    if plan.purpose.runs_scenarios() {
        events.emit(Kind::Invoked(project.options.invocation.clone().into()));
        events.emit(plan.announcement());
        for reason in &plan.why_empty {
            events.emit(Kind::Notice(reason.clone()));
        }
        let others_run = share.is_some_and(|share| {
            events.emit(Kind::Sharded(share.shard));
            share.is_of_something
        });
        for (case, _) in plan.cases().filter(|(_, scenario)| scenario.skipped) {
            events.emit(Kind::Skipped(case));
        }
        if plan.to_run().next().is_none() && plan.command_suites.is_empty() {
            return journal.close(
                if others_run {
                    Verdict::Passed
                } else {
                    Verdict::NothingRan
                },
                folders,
            );
        }
    }
    let verdict = block_on(async {
        let mut signals = Signals::listen()?;
        let link = find_stack(project, plan, folders, &journal).await?;
        let stage = Stage::new(project, plan, folders, events.clone(), link).await?;
        let work = async {
            let verdict = perform(&stage).await;
            if verdict == Verdict::Passed {
                audit.hold(&stage, plan, &journal).await;
            }
            verdict.max(stage.verdict())
        };
        let mut verdict = supervise(&stage, &mut signals, work).await;
        if plan.purpose == Purpose::Up && verdict == Verdict::Passed {
            match Holder::listen(&stage) {
                Ok(holder) => return Ok(hold(holder, &stage, &journal, &mut signals).await),
                Err(problem) => verdict = stage.abandon(problem),
            }
        }
        let stopped = stage
            .strike()
            .await
            .into_iter()
            .map(|problem| stage.abandon(problem));
        Ok(journal.close(
            stopped.fold(verdict.max(signals.received()), Ord::max),
            folders,
        ))
    });
    verdict.unwrap_or_else(|problem| {
        events.emit(Kind::Problem(problem));
        journal.close(Verdict::Environment, folders)
    })
}

/// Stops the stack that is up. `None` if there is none; otherwise what went wrong.
pub(crate) fn down(folders: &Folders) -> Result<Option<Vec<Diagnostic>>, Diagnostic> {
    block_on(async {
        match Link::connect(folders).await? {
            Some(link) => Ok(Some(link.stop().await)),
            None => Ok(None),
        }
    })
}

/// The held stack, if the command works on that. One that starts afresh stops it.
async fn find_stack(
    project: &Project,
    plan: &Plan<'_>,
    folders: &Folders,
    journal: &Journal,
) -> Result<Option<Link>, Diagnostic> {
    match (plan.purpose, Link::connect(folders).await?) {
        (Purpose::Build, None) => return Ok(None),
        // A build that has a port baked in would no longer fit the stack that is up.
        (Purpose::Build, Some(_))
            if !plan
                .placeholders
                .iter()
                .any(|name| project.graph.behind(name).is_some()) =>
        {
            return Ok(None);
        }
        (Purpose::Run, None) => {
            return Err(held::not_prepared(Diagnostic::new("the stack is not up")));
        }
        (Purpose::Run | Purpose::Seed | Purpose::Inspect, Some(link)) => {
            link.serves(project, plan).map_err(held::not_prepared)?;
            journal.share_secrets(folders)?;
            return Ok(Some(link));
        }
        (purpose, Some(link)) => {
            let doing = if matches!(purpose, Purpose::Reset | Purpose::Build) {
                "Stopping"
            } else {
                "Restarting"
            };
            journal.emitter().emit(Kind::Notice(format!(
                "{doing} the stack that `greenroom up` left running."
            )));
            link.stop().await.into_iter().next().map_or(Ok(()), Err)?;
        }
        (_, None) => {}
    }
    folders::empty(&folders.held())?;
    if plan.purpose == Purpose::Up {
        journal.share_secrets(folders)?;
    }
    Ok(None)
}

/// Does the work, and stops it early if a service dies or a signal arrives.
async fn supervise(
    stage: &Stage<'_>,
    signals: &mut Signals,
    work: impl Future<Output = Verdict>,
) -> Verdict {
    let mut work = std::pin::pin!(work);
    let stopped_by = tokio::select! {
        // A scenario that fails because its service died is not the news.
        biased;
        death = stage.died() => stage.abandon(death),
        signal = signals.next() => {
            stage.events.emit(Kind::Notice("Stopping. A second signal skips the scenarios' cleanup.".into()));
            stage.cancel.cancel();
            signal
        }
        () = starter::gone(), if stage.plan.purpose == Purpose::Up => {
            stage.cancel.cancel();
            Verdict::Terminated
        }
        verdict = &mut work => return verdict,
    };
    tokio::select! {
        _ = work => stopped_by,
        signal = signals.next() => stopped_by.max(signal),
    }
}

async fn perform(stage: &Stage<'_>) -> Verdict {
    let mut verdict = match stage.cancel.run_until_cancelled(prepare::all(stage)).await {
        Some(Ok(())) => Verdict::Passed,
        Some(Err(problem)) => return stage.abandon(problem),
        None => return Verdict::NothingRan,
    };
    if let Some(visit) = &stage.plan.visit
        && let Some(Err(problem)) = stage
            .cancel
            .run_until_cancelled(inspect::print(stage, visit))
            .await
    {
        return stage.abandon(problem);
    }
    if stage.plan.purpose.runs_scenarios() {
        verdict = schedule::run_all(stage).await;
        seeds::verify_again(stage).await;
        stage.events.emit(Kind::Coverage(stage.app().coverage()));
    }
    if let Some(models) = &stage.models
        && let Some(Err(problem)) = stage
            .cancel
            .run_until_cancelled(models.finish(stage, verdict == Verdict::Passed))
            .await
    {
        return stage.abandon(problem);
    }
    verdict.max(stage.verdict())
}

/// The rest of the holder's life, once its stack is ready.
async fn hold(
    mut holder: Holder,
    stage: &Stage<'_>,
    journal: &Journal,
    signals: &mut Signals,
) -> Verdict {
    stage.browsers.close().await;
    stage
        .events
        .emit(Kind::Notice(prepare::announcement(stage)));
    let verdict = journal.close(Verdict::Passed, stage.folders);
    stage.folders.lock.release();
    if verdict == Verdict::Passed && starter::release().is_ok() {
        holder.hold(stage, signals).await;
    }
    let mut problems = stage.strike().await;
    // A project that has been deleted must not come back.
    if stage.folders.held().exists() {
        _ = journal.publish_held_logs(stage.folders);
    }
    let redactor = stage.project.secrets.redactor();
    problems
        .iter_mut()
        .for_each(|problem| redactor.diagnostic(problem));
    holder.stopped(problems).await;
    verdict
}

pub(crate) fn block_on<T>(
    work: impl Future<Output = Result<T, Diagnostic>>,
) -> Result<T, Diagnostic> {
    // It is never shut down: a browser may outlive one run, and a name lookup that hangs must not delay the exit.
    static RUNTIME: LazyLock<io::Result<Runtime>> = LazyLock::new(|| {
        Builder::new_multi_thread()
            .worker_threads(2)
            .enable_all()
            .build()
    });
    let runtime = RUNTIME
        .as_ref()
        .map_err(|error| Diagnostic::new(format!("cannot start threads: {error}")))?;
    runtime.block_on(work)
}
