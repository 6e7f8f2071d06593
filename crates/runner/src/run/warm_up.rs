//! Opens the `warm_up` pages once, so that no scenario pays for a cold server.

use std::time::{Duration, Instant};

use greenroom_core::Diagnostic;
use greenroom_core::event::{Kind, Task};

use super::Stage;
use super::world::World;
use crate::plan::Routine;

/// A development server may compile the whole app at the first request.
pub(super) const PATIENCE: Duration = Duration::from_secs(120);

pub(super) async fn open_pages(stage: &Stage<'_>) -> Result<(), Diagnostic> {
    let pages = &stage.project.config.warm_up;
    let scenarios = || {
        stage
            .plan
            .to_run()
            .map(|(_, scenario)| scenario)
            .filter(|scenario| scenario.opens_the_app())
    };
    if pages.is_empty() || scenarios().next().is_none() {
        return Ok(());
    }
    let seeded =
        scenarios().filter(|scenario| stage.seeds.require(&scenario.routine.needs.seeds).is_ok());
    let actor = seeded
        .flat_map(|scenario| &scenario.routine.browsers)
        .find_map(|actor| *actor);
    let routine = Routine {
        actor,
        browsers: [actor].into(),
        ..Routine::default()
    };
    let mut world = World::new(stage, &routine, 1);
    world.sign_in().await?;
    let started = Instant::now();
    stage.events.emit(Kind::TaskStarted(Task::WarmUp));
    for page in pages {
        let opened = world.open(&page.url(&world.values)?, PATIENCE).await;
        let place = stage.project.source.place(page.span.clone());
        opened.map_err(|fault| {
            fault
                .map(|error| error.at(place))
                .of_preparation("warm-up failed")
        })?;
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
