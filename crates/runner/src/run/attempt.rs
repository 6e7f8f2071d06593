//! One attempt at one scenario: sign in, steps, guards, evidence, cleanup.

use greenroom_core::event::{AttemptId, Kind, Outcome};
use greenroom_core::{Diagnostic, duration};
use tokio::time::{Instant, sleep_until};

use super::Stage;
use super::world::{Fault, Trial, World};
use crate::plan::{Purpose, Scenario};

/// An error is a problem with the environment, which ends the run.
pub(super) async fn run<'a>(
    stage: &'a Stage<'a>,
    scenario: &'a Scenario<'a>,
    id: AttemptId,
    worker: usize,
    may_retry: bool,
) -> Result<Outcome, Diagnostic> {
    let mut world = World::new(stage, &scenario.routine, worker);
    world.record(id.number);
    let is_watched = matches!(stage.plan.purpose, Purpose::Prove { .. });
    world.trial = is_watched.then(Trial::default);
    let seeded = stage.seeds.require(&scenario.routine.needs.seeds);
    // Signing in is not on the scenario's clock. It could not work without a seed that it needs.
    if seeded.is_ok()
        && stage
            .cancel
            .run_until_cancelled(world.sign_in())
            .await
            .transpose()?
            .is_none()
    {
        return Ok(Outcome::Cancelled);
    }

    if let Some(models) = &stage.models {
        world.model_mark = models
            .enter(stage, scenario, worker, world.alarm.clone())
            .await?;
    }
    stage.events.emit(Kind::AttemptStarted {
        attempt: id,
        worker,
    });
    let played = stage.cancel.run_until_cancelled(async {
        seeded?;
        play(stage, scenario, id, &mut world).await
    });
    let mut played = played.await;
    if let Some(models) = &stage.models
        && let Err(problem) = models.leave(stage, worker).await
    {
        played = Some(Err(Fault::Environment(problem)));
    }
    if is_watched && matches!(played, Some(Ok(()))) {
        match world.take_record().await {
            Ok(record) => _ = stage.records.borrow_mut().insert(id.case, record),
            Err(problem) => played = Some(Err(Fault::Environment(problem))),
        }
    }
    let (mut errors, problem) = match played {
        Some(Ok(())) => (Some(world.findings(true).await), None),
        Some(Err(Fault::Scenario(error))) => {
            let mut findings = world.findings(false).await;
            findings.retain(|finding| finding.message != error.message);
            (Some([vec![error], findings].concat()), None)
        }
        Some(Err(Fault::Environment(problem))) => (None, Some(problem)),
        None => (None, None),
    };
    // Cleanup would destroy the evidence of a failure, and may bring one about.
    let gathered = match &errors {
        Some(errors) if !errors.is_empty() => Some(world.evidence(errors).await),
        _ => None,
    };
    let of_cleanup = world.clean_up().await;
    match &mut errors {
        Some(errors) => errors.extend(of_cleanup),
        None => of_cleanup.into_iter().for_each(|error| stage.fail(error)),
    }
    let (attachments, evidence) = match (gathered, &errors) {
        (None, Some(errors)) => world.evidence(errors).await,
        (gathered, _) => gathered.unwrap_or_default(),
    };
    world
        .leave(errors.as_ref().is_some_and(Vec::is_empty))
        .await;

    let outcome = match errors {
        None => Outcome::Cancelled,
        Some(errors) if errors.is_empty() => Outcome::Passed,
        Some(mut errors) => {
            errors[0]
                .place
                .get_or_insert_with(|| scenario.pick.place().into());
            Outcome::Failed(errors)
        }
    };
    let will_retry = may_retry && matches!(outcome, Outcome::Failed(_));
    stage.events.emit(Kind::AttemptFinished {
        attempt: id,
        outcome: outcome.clone(),
        will_retry,
        attachments,
        evidence,
    });
    problem.map_or(Ok(outcome), Err)
}

async fn play<'a>(
    stage: &Stage<'_>,
    scenario: &'a Scenario<'a>,
    id: AttemptId,
    world: &mut World<'a>,
) -> Result<(), Fault> {
    let deadline = Instant::now() + scenario.timeout;
    let alarm = world.alarm.clone();
    let mut interruption = std::pin::pin!(async {
        tokio::select! {
            error = alarm.first() => error,
            () = sleep_until(deadline) => {
                Diagnostic::new(format!("the scenario timed out after {}", duration::show(scenario.timeout)))
                    .note("a tag such as @timeout-120s gives it longer, as does `timeouts.scenario`")
            }
        }
    });
    for (index, step) in scenario.routine.steps.iter().enumerate() {
        world.begin_step();
        let started = Instant::now();
        let result = tokio::select! {
            biased;
            error = &mut interruption => Err(world.blame(error).into()),
            result = world.perform(step) => result,
        };
        world.trace_after().await;
        stage.events.emit(Kind::StepFinished {
            attempt: id,
            index,
            elapsed: started.elapsed(),
            passed: result.is_ok(),
        });
        result?;
    }
    tokio::select! {
        biased;
        error = &mut interruption => Err(error.into()),
        ended = async { world.settle().await?; world.finish_dialogues().await } => ended,
    }
}
