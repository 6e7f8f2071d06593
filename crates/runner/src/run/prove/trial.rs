//! One more run of a scenario, with a fault or as a control. It is in no report, and no guard has a say in it.

use greenroom_core::{Diagnostic, duration};
use tokio::time::{Instant, timeout_at};

use crate::plan::Scenario;
use crate::run::Stage;
use crate::run::world::{Fault, Record, Trial, World};
use crate::steps::Meaning;

pub(super) struct Ended {
    /// The index of the step that failed, with its error.
    pub failure: Option<(usize, Diagnostic)>,
    pub has_struck: bool,
    /// Whether a step failed that may have missed only the body of a reply. The run then went on.
    pub has_doubt: bool,
    pub record: Record,
    pub of_cleanup: Vec<Diagnostic>,
}

/// `None` if the run was stopped. An error is a problem with the environment.
pub(super) async fn run<'a>(
    stage: &'a Stage<'a>,
    scenario: &'a Scenario<'a>,
    worker: usize,
    trial: Trial<'a>,
) -> Result<Option<Ended>, Diagnostic> {
    let mut world = World::new(stage, &scenario.routine, worker);
    world.trial = Some(trial);
    let mut has_doubt = false;
    let played = stage.cancel.run_until_cancelled(async {
        world.sign_in().await?;
        if let Some(models) = &stage.models {
            world.model_mark = models.handle.control.mark().await?;
        }
        play(scenario, &mut world, &mut has_doubt).await
    });
    let played = played.await;
    let has_struck = world.adjourn().await;
    if let Some(Ok(Some((index, _)))) = &played {
        // What it has made so far may have its cleanup further down.
        let rest = scenario.routine.steps[index + 1..].iter();
        for step in rest.filter(|step| matches!(step.meaning, Meaning::Afterwards(_))) {
            _ = world.perform(step).await;
        }
    }
    let record = world.take_record().await;
    if let (Some(models), Ok(record)) = (&stage.models, &record) {
        // The step that would have let a held reply go on may never have come.
        for dialogue in record.dialogues.intersection(&scenario.routine.dialogues) {
            _ = models.handle.control.release(dialogue).await;
        }
    }
    world.excuse_violations();
    let of_cleanup = world.clean_up().await;
    world.close().await;
    let Some(failure) = played.transpose()? else {
        return Ok(None);
    };
    Ok(Some(Ended {
        failure,
        has_struck: has_struck?,
        has_doubt,
        record: record?,
        of_cleanup,
    }))
}

async fn play<'a>(
    scenario: &'a Scenario<'a>,
    world: &mut World<'a>,
    has_doubt: &mut bool,
) -> Result<Option<(usize, Diagnostic)>, Diagnostic> {
    let deadline = Instant::now() + scenario.timeout;
    for (index, step) in scenario.routine.steps.iter().enumerate() {
        let error = match timeout_at(deadline, world.perform(step)).await {
            Ok(Ok(())) => continue,
            // That must not pass for noticing a fault.
            Ok(Err(Fault::Scenario(error))) if world.has_lost_a_browser() => return Err(error),
            Ok(Err(Fault::Scenario(_))) if world.trial.as_ref().is_some_and(Trial::is_in_doubt) => {
                *has_doubt = true;
                continue;
            }
            Ok(Err(Fault::Scenario(error))) => error,
            Ok(Err(Fault::Environment(problem))) => return Err(problem),
            Err(_) => Diagnostic::new(format!(
                "the scenario timed out after {}",
                duration::show(scenario.timeout)
            )),
        };
        return Ok(Some((index, error)));
    }
    // The last action's write may still be on its way.
    match world.settle_briefly().await {
        Err(Fault::Environment(problem)) => Err(problem),
        _ => Ok(None),
    }
}
