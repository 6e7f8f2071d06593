//! One attempt at one scenario, from signing in to closing its browsers.

use greenroom_core::event::{AttemptId, Kind, Outcome};
use greenroom_core::{Diagnostic, duration};
use tokio::time::{Instant, timeout_at};

use super::Stage;
use super::world::{Fault, World};
use crate::plan::Scenario;

/// An error is a problem with the environment, which ends the run.
pub(super) async fn run(
    stage: &Stage<'_>,
    scenario: &Scenario<'_>,
    id: AttemptId,
    worker: usize,
    may_retry: bool,
) -> Result<Outcome, Diagnostic> {
    let mut world = World::new(stage, scenario.routine.actor);
    // Signing in is not on the scenario's clock. It could not work without a seed that it needs.
    if stage.seeds.require(&scenario.routine.needs.seeds).is_ok() {
        let signed_in = stage
            .cancel
            .run_until_cancelled(world.sign_in(&scenario.routine, worker));
        if signed_in.await.transpose()?.is_none() {
            return Ok(Outcome::Cancelled);
        }
    }

    stage.events.emit(Kind::AttemptStarted {
        attempt: id,
        worker,
    });
    let (outcome, problem) = match stage
        .cancel
        .run_until_cancelled(play(stage, scenario, id, &mut world))
        .await
    {
        Some(Ok(())) => (Outcome::Passed, None),
        Some(Err(Fault::Scenario(error))) => (Outcome::Failed(vec![error]), None),
        Some(Err(Fault::Environment(problem))) => (Outcome::Cancelled, Some(problem)),
        None => (Outcome::Cancelled, None),
    };
    let attachments = if matches!(outcome, Outcome::Failed(_)) {
        world.evidence().await
    } else {
        Vec::new()
    };
    world.close().await;
    stage.events.emit(Kind::AttemptFinished {
        attempt: id,
        outcome: outcome.clone(),
        will_retry: may_retry && matches!(outcome, Outcome::Failed(_)),
        attachments,
    });
    problem.map_or(Ok(outcome), Err)
}

async fn play(
    stage: &Stage<'_>,
    scenario: &Scenario<'_>,
    id: AttemptId,
    world: &mut World<'_>,
) -> Result<(), Fault> {
    stage
        .seeds
        .require(&scenario.routine.needs.seeds)
        .map_err(|blocked| blocked.at(scenario.pick.place()))?;
    let deadline = Instant::now() + scenario.timeout;
    let too_long = |_| {
        let message = format!(
            "the scenario timed out after {}",
            duration::show(scenario.timeout)
        );
        Diagnostic::new(message)
            .note("a tag such as @timeout-120s gives it longer, as does `timeouts.scenario`")
    };
    for (index, step) in scenario.routine.steps.iter().enumerate() {
        let started = Instant::now();
        let result = timeout_at(deadline, world.perform(step)).await;
        let result =
            result.unwrap_or_else(|elapsed| Err(too_long(elapsed).at(step.place()).into()));
        stage.events.emit(Kind::StepFinished {
            attempt: id,
            index,
            elapsed: started.elapsed(),
            passed: result.is_ok(),
        });
        result?;
    }
    let settled = timeout_at(deadline, world.settle())
        .await
        .unwrap_or_else(|elapsed| Err(too_long(elapsed).into()));
    settled.map_err(|fault| fault.at(scenario.pick.place()))
}
