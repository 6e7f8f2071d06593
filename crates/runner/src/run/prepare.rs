//! Gets the stack ready, always in one order: reset, services and jobs, seeds, warm-up.

use std::time::Instant;

use greenroom_core::Diagnostic;
use greenroom_core::event::{Kind, Task};

use super::stage::command;
use super::{Stage, held, seeds, warm_up};
use crate::plan::{Purpose, Reset};

pub(super) async fn all(stage: &Stage<'_>) -> Result<(), Diagnostic> {
    let plan = stage.plan;
    let browser = async {
        let mut routines = plan.to_run().map(|(_, scenario)| &scenario.routine);
        match routines.find(|routine| plan.purpose.runs_scenarios() && !routine.browsers.is_empty())
        {
            Some(routine) => stage.browsers.get(routine).await.map(drop),
            None => Ok(()),
        }
    };
    stage.load_dialogues().await?;
    tokio::try_join!(stack(stage), browser)?;
    if matches!(plan.purpose, Purpose::Reset | Purpose::Build) {
        return Ok(());
    }
    stage.meet_app().await?;
    stage.load_dialogues().await?;
    seeds::prepare(stage).await?;
    stage.load_dialogues().await?;
    if matches!(
        plan.purpose,
        Purpose::Test | Purpose::Up | Purpose::Prove { .. }
    ) {
        warm_up::open_pages(stage).await?;
    }
    Ok(())
}

async fn stack(stage: &Stage<'_>) -> Result<(), Diagnostic> {
    let plan = stage.plan;
    if stage.is_attached() {
        return stage
            .supervisor
            .verify(&plan.nodes)
            .await
            .map_err(held::not_prepared);
    }
    match (plan.purpose, &plan.reset) {
        (_, Some(planned)) => reset(stage, planned).await?,
        (Purpose::Reset, None) => stage.events.emit(Kind::Notice(
            "There is no [reset] in greenroom.toml.".into(),
        )),
        (Purpose::Build, _) if plan.nodes.is_empty() => {
            stage.events.emit(Kind::Notice(
                "There is nothing to build: no job has `inputs` and `outputs`.".into(),
            ));
        }
        _ => {}
    }
    stage.supervisor.start(&plan.nodes).await?;
    stage.project.learn_secrets(&stage.values());
    Ok(())
}

async fn reset(stage: &Stage<'_>, planned: &Reset) -> Result<(), Diagnostic> {
    let settings = &stage.project.config.reset;
    let started = Instant::now();
    stage.events.emit(Kind::TaskStarted(Task::Reset));
    stage.seeds.forget(stage.folders)?;
    // This waits for what a killed run has left, which may still be writing there.
    stage.supervisor.start(&[] as &[String]).await?;
    planned.paths.clear()?;
    if let Some(script) = &settings.command {
        stage.supervisor.start(&planned.nodes).await?;
        let command = command(script, &None, &settings.env, &stage.values())?;
        stage
            .run_to_success("the reset command", "reset".into(), command, script)
            .await?;
    }
    stage.events.emit(Kind::TaskFinished {
        task: Task::Reset,
        elapsed: started.elapsed(),
        note: None,
    });
    Ok(())
}

/// What `up` says last.
pub(super) fn announcement(stage: &Stage) -> String {
    let urls = stage
        .project
        .graph
        .urls(&stage.values())
        .into_iter()
        .filter(|(name, _)| stage.plan.nodes.contains(name) && stage.supervisor.has_port(name));
    let lines = urls.map(|(name, url)| format!("{name}: {url}\n"));
    let advice = if held::starter::is_tied() {
        ""
    } else {
        " `greenroom run` tests it, and `greenroom down` stops it."
    };
    lines.chain([format!("The stack is up.{advice}")]).collect()
}
