//! Opens the `warm_up` pages once, so that no scenario pays for a cold server.

use std::time::{Duration, Instant};

use greenroom_core::Diagnostic;
use greenroom_core::event::{Kind, Task};

use super::Stage;
use super::world::World;
use crate::steps::InBrowser;

/// A development server may compile the whole app at the first request.
const PATIENCE: Duration = Duration::from_secs(120);

pub(super) async fn open_pages(stage: &Stage<'_>) -> Result<(), Diagnostic> {
    let pages = &stage.project.config.warm_up;
    if pages.is_empty() || !stage.plan.uses_a_browser() {
        return Ok(());
    }
    let actor = stage
        .plan
        .to_run()
        .find_map(|(_, scenario)| scenario.routine.browsers.iter().find_map(|actor| *actor));
    let mut world = World::new(stage, actor);
    if let Some(actor) = actor {
        world.admit(stage.sessions.get(stage, actor, 1).await?);
    }
    let started = Instant::now();
    stage.events.emit(Kind::TaskStarted(Task::WarmUp));
    for page in pages {
        let opened = world
            .in_browser(InBrowser::Open(page.url(&stage.values())?), Some(PATIENCE))
            .await;
        let place = || stage.project.source.place(page.span.clone());
        opened.map_err(|fault| fault.at(place()).of_preparation("warm-up failed"))?;
        // The page's own requests warm the server too. One that never ends is for a scenario to report.
        _ = world.settle().await;
    }
    world.close().await;
    stage.events.emit(Kind::TaskFinished {
        task: Task::WarmUp,
        elapsed: started.elapsed(),
        note: None,
    });
    Ok(())
}
