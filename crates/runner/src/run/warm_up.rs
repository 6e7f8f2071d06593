//! Opens the `warm_up` pages once, so that no test pays for a cold server.

use std::time::{Duration, Instant};

use greenroom_core::event::{Kind, Task};
use greenroom_core::{Diagnostic, Template};

use super::world::{Fault, World};
use super::{Stage, seeds};
use crate::plan::Routine;

/// A development server may compile the whole app at the first request.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);

pub(super) async fn open_pages(stage: &Stage<'_>) -> Result<(), Diagnostic> {
    let (pages, visitors) = (&stage.project.config.warm_up, visitors(stage));
    if pages.is_empty() || visitors.is_empty() {
        return Ok(());
    }
    let actor = visitors.into_iter().flatten().next();
    let routine = Routine {
        actor,
        browsers: [actor].into(),
        ..Routine::default()
    };
    let mut world = World::new(stage, &routine, 1);
    world.sign_in().await?;
    let started = Instant::now();
    stage.events.emit(Kind::TaskStarted(Task::WarmUp));
    let opened = async {
        for page in pages {
            open(stage, &mut world, page).await.map_err(|fault| {
                let place = stage.project.source.place(page.span.clone());
                fault
                    .map(|error| error.at(place))
                    .of_preparation("warm-up failed")
            })?;
        }
        Ok(())
    };
    let opened: Result<(), Diagnostic> = opened.await;
    world.close().await;
    opened?;
    stage.events.emit(Kind::TaskFinished {
        task: Task::WarmUp,
        elapsed: started.elapsed(),
        note: None,
    });
    Ok(())
}

/// For each scenario and command suite that opens the app, its first actor, unless a blocked seed may keep that one out.
fn visitors<'a>(stage: &Stage<'a>) -> Vec<Option<&'a str>> {
    let scenarios = (stage.plan.to_run())
        .filter(|(_, scenario)| scenario.opens_the_app())
        .map(|(_, scenario)| &scenario.routine)
        .map(|routine| (routine.browsers.iter().flatten().next(), &routine.needs));
    let suites = (stage.plan.command_suites.iter())
        .filter(|planned| planned.opens_the_app())
        .map(|planned| (planned.actors.first(), &planned.needs));
    scenarios
        .chain(suites)
        .map(|(actor, needs)| {
            (actor.copied()).filter(|_| stage.seeds.require(&needs.seeds).is_ok())
        })
        .collect()
}

async fn open(stage: &Stage<'_>, world: &mut World<'_>, page: &Template) -> Result<(), Fault> {
    let url = page.url(&world.values)?;
    let load = world.load(&url, PATIENCE).await?;
    let status = load.and_then(|it| Some(it.response?.status));
    // Under --allow-blocked, the page may be one that a blocked seed would have made.
    if let Some(status @ (404 | 500..)) = status
        && seeds::require_all(stage).is_ok()
    {
        return Err(Diagnostic::new(format!("{url} answered {status}")).into());
    }
    // The page's own requests warm the server too. One that never ends is for a test to report.
    _ = world.settle().await;
    Ok(())
}
