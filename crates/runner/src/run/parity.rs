//! `parity`: takes each case through each route, one at a time, since a probe may see all of the app's state.

use std::time::Duration;

use greenroom_core::Diagnostic;
use greenroom_proof::parity::{Axis, Case, Comparison, Parity, Passage, Route, Seen, report};
use tokio::time::{Instant, sleep};

use super::Stage;
use super::journal::Journal;
use super::world::{Fault, World};
use crate::plan::{Routes, Routine};

/// Between the probe's looks.
const PAUSE: Duration = Duration::from_millis(50);

/// The cases of a run that is stopped are missing.
pub(super) async fn all<'p>(
    stage: &Stage<'_>,
    routes: &Routes<'p>,
    journal: &Journal,
) -> Vec<Comparison<'p>> {
    let parity = routes.parity;
    journal.say(&report::opening(parity, &stage.project.secrets.redactor()));
    let mut comparisons = Vec::new();
    for (case, routines) in parity.cases.iter().zip(&routes.routines) {
        let mut passages = Vec::new();
        for ((_, route), routine) in parity.routes().zip(routines) {
            match pass(stage, parity, case, route, routine).await {
                Ok(Some(passage)) => passages.push(passage),
                Ok(None) => return comparisons,
                Err(problem) => {
                    stage.give_up(problem);
                    return comparisons;
                }
            }
        }
        let redactor = stage.project.secrets.redactor();
        let comparison = Comparison::new(parity, case, passages);
        journal.say(&report::case(&comparison, &redactor));
        comparisons.push(comparison);
    }
    comparisons
}

/// `None` if the run was stopped. An error is a problem with the environment.
async fn pass<'a>(
    stage: &'a Stage<'a>,
    parity: &Parity,
    case: &Case,
    route: &Route,
    routine: &'a Routine<'a>,
) -> Result<Option<Passage>, Diagnostic> {
    let mut world = World::new(stage, routine, 1);
    let seen = stage.cancel.run_until_cancelled(async {
        stage.seeds.require(&routine.needs.seeds)?;
        world.sign_in().await.map_err(Fault::Environment)?;
        observe(&mut world, parity, case, route, routine).await
    });
    let seen = seen.await;
    world.excuse_violations();
    world
        .clean_up()
        .await
        .into_iter()
        .for_each(|error| stage.fail(error));
    world.close().await;
    match seen {
        None => Ok(None),
        Some(Ok(seen)) => Ok(Some(Ok(seen))),
        Some(Err(Fault::Scenario(error))) => Ok(Some(Err(error))),
        Some(Err(Fault::Environment(problem))) => Err(problem),
    }
}

async fn observe<'a>(
    world: &mut World<'a>,
    parity: &Parity,
    case: &Case,
    route: &Route,
    routine: &'a Routine<'a>,
) -> Result<Seen, Fault> {
    let (setup, rest) = routine
        .steps
        .split_at(parity.setup.len() + case.setup.len());
    let (steps, refusal) = rest.split_at(route.steps.len());
    for (name, value) in &case.values {
        world.values.insert_with_fields(name, value.clone());
    }
    for step in setup {
        world.perform(step).await?;
    }
    world.settle().await?;
    let (probe, fixtures) = (parity.probe.get_ref(), world.remembered.clone());
    let _input = world.lay_out(case)?;

    let before = world.probe(probe, &fixtures).await?;
    let answer = world.take_route(route.way(), steps, refusal).await?;
    let after = world.probe(probe, &fixtures).await?;
    let (deadline, mut settled) = (Instant::now() + probe.settle(), after.clone());
    let is_awaited =
        |state: &_| case.axis == Axis::Order || (answer.is_accepted && *state == before);
    while is_awaited(&settled) && Instant::now() < deadline {
        sleep(PAUSE).await;
        settled = world.probe(probe, &fixtures).await?;
    }
    Ok(Seen {
        answer,
        before,
        after,
        settled,
    })
}
