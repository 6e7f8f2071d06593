//! What a trial does around each step and operation.

use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant, SystemTime};

use greenroom_core::Diagnostic;
use greenroom_gherkin::StepType;
use greenroom_llm::Mark;
use tokio::time::timeout;

use super::record::{Deed, Past};
use super::wire::Names;
use super::{Sabotage, changed};
use crate::run::world::{Fault, World};
use crate::steps::{InBrowser, ModelStep, Operation, Recall, Step};

/// The margin of a shortened wait.
const TO_SEE: Duration = Duration::from_millis(400);
/// Longer, since an action cannot be given a second try.
const TO_ACT: Duration = Duration::from_millis(1500);
const SECOND_LOOK: Duration = Duration::from_millis(150);
/// A page may be kept busy on purpose, so `prove`'s own waits for it to settle end here.
const SETTLING: Duration = Duration::from_secs(2);

impl<'a> World<'a> {
    pub(in crate::run::world) fn is_on_trial(&self) -> bool {
        self.trial.is_some()
    }

    /// Whether it is the next of the scenario's own steps, as opposed to one that a step, a hook or a cleanup calls.
    pub(in crate::run::world) fn is_next_on_trial(&self, step: &Step) -> bool {
        let next =
            (self.trial.as_ref()).and_then(|trial| self.routine.steps.get(trial.steps.len()));
        !self.is_cleaning_up && next.is_some_and(|next| std::ptr::eq(next, step))
    }

    pub(in crate::run::world) async fn try_step(&mut self, step: &'a Step) -> Result<(), Fault> {
        let (started, before) = (Instant::now(), self.remembered.clone());
        let is_left_out = self.enter_step(step).await.map_err(Fault::Environment)?;
        let done = if is_left_out {
            Ok(())
        } else {
            self.dispatch(step).await
        };
        if let Some(trial) = &mut self.trial
            && let Some(past) = trial.steps.last_mut()
        {
            past.elapsed = started.elapsed();
            past.remembered = changed(&before, &self.remembered)
                .map(String::from)
                .collect();
            (trial.kind, trial.patience) = (None, None);
        }
        done
    }

    /// Says whether the step is left out.
    async fn enter_step(&mut self, step: &Step) -> Result<bool, Diagnostic> {
        let Some(trial) = &mut self.trial else {
            return Ok(false);
        };
        let own = Some(step.kind()).filter(|kind| *kind != StepType::Unknown);
        trial.last_kind = own.or(trial.last_kind);
        trial.kind = trial.last_kind.or(Some(StepType::Context));
        let (index, is_when) = (trial.steps.len(), trial.is_in_when());
        trial.steps.push(Past {
            is_when,
            ..Past::default()
        });
        if !trial.has_struck() {
            trial.sound = self.remembered.clone();
        }
        if is_when && trial.first_when.is_none() {
            trial.first_when = Some(Mark::default());
            trial.tap.wire().has_delivered = false;
            if let Some(control) = self.stage.models.as_ref().map(|it| &it.handle.control) {
                trial.first_when = Some(control.mark().await?);
                if let Some(Sabotage::Answer(dialogue)) = &trial.sabotage {
                    control.sabotage(dialogue, true).await?;
                }
            }
        }
        let (Some(Sabotage::LeaveOut(actions)), Some(green)) = (&trial.sabotage, trial.green)
        else {
            return Ok(false);
        };
        let Some(past) = green.steps.get(index).filter(|_| actions.contains(&index)) else {
            return Ok(false);
        };
        trial.tap.wire().has_struck = true;
        // What an earlier step has left must not pass for this one's.
        past.remembered
            .iter()
            .for_each(|name| _ = self.values.take(name));
        self.reply.take_if(|_| past.calls_api);
        Ok(true)
    }

    /// Before an operation. Says whether it gets a second look if it fails.
    pub(in crate::run::world) async fn attend(
        &mut self,
        operation: &Operation,
    ) -> Result<bool, Fault> {
        let Some(trial) = self.trial.as_mut().filter(|it| it.kind.is_some()) else {
            return Ok(false);
        };
        let (deed, margin) = match operation {
            Operation::Browser(InBrowser::Open(..))
                if trial.arrived.insert(self.cast.browser.clone()) =>
            {
                (Deed::Arrives, None)
            }
            Operation::Browser(
                InBrowser::Act(..) | InBrowser::FillForm(_) | InBrowser::SwitchTo(_),
            ) => (Deed::Acts, Some(TO_ACT)),
            Operation::Browser(it) if it.acts() => (Deed::Acts, None),
            Operation::Run(_) => {
                trial.tap.wire().has_delivered = true;
                (Deed::Acts, None)
            }
            Operation::Send(_) => (Deed::Reads, None),
            Operation::Remember(
                Recall::Reply(_) | Recall::ReplyHeader(_) | Recall::PageReply(..),
                _,
            ) => (Deed::Recalls, Some(TO_SEE)),
            Operation::Remember(Recall::Output(_), _) => (Deed::Looks, None),
            Operation::Model(ModelStep::Release, _) => (Deed::Acts, Some(TO_ACT)),
            _ => (Deed::Looks, Some(TO_SEE)),
        };
        if asks_anew(operation) {
            trial.tap.wire().is_hollow = false;
        }
        trial.note(deed);
        trial.hurry(margin);
        let looks_again = trial.patience.is_some() && deed < Deed::Reads;
        let is_in_browser = operation.uses_the_browser() && deed >= Deed::Arrives;
        self.take_sides(is_in_browser).await.map(|()| looks_again)
    }

    /// There is no telling what code does, so its keyword is believed.
    pub(in crate::run::world) async fn attend_to_code(&mut self) -> Result<(), Fault> {
        let Some(trial) = self.trial.as_mut().filter(|it| it.kind.is_some()) else {
            return Ok(());
        };
        let acts = trial.kind != Some(StepType::Outcome);
        trial.note(Deed::Acts);
        trial.hurry(Some(TO_ACT));
        self.take_sides(acts).await
    }

    /// The page's requests belong to the latest action in it. It settles first, so that none can go to the wrong side.
    async fn take_sides(&mut self, acts_in_page: bool) -> Result<(), Fault> {
        let names = self.names();
        let Some(trial) = &self.trial else {
            return Ok(());
        };
        let (tap, is_when) = (trial.tap(), trial.is_in_when());
        tap.wire().names = names;
        if acts_in_page && tap.is_armed.load(Relaxed) != is_when {
            self.settle_briefly().await?;
            tap.is_armed.store(is_when, Relaxed);
            self.trial
                .iter_mut()
                .for_each(|it| it.turns.push(SystemTime::now()));
        }
        Ok(())
    }

    /// A short wait may have ended only because the machine was busy, and that must not pass for noticing a fault.
    pub(in crate::run::world) async fn look_again(
        &mut self,
        step: &Step,
        error: Diagnostic,
    ) -> Result<(), Fault> {
        let again = async {
            self.settle_briefly().await?;
            self.trial
                .iter_mut()
                .for_each(|it| it.patience = Some(SECOND_LOOK));
            self.operate(step.operation(&self.values)?).await
        };
        again.await.map_err(|fault| fault.map(|_| error))
    }

    pub(in crate::run) async fn settle_briefly(&self) -> Result<(), Fault> {
        let limit = SETTLING.min(self.stage.project.config.timeouts.expect() / 2);
        timeout(limit, self.settle()).await.unwrap_or(Ok(()))
    }

    /// Ends the sabotage, so that none of it reaches cleanup. Says whether it has happened.
    pub(in crate::run) async fn adjourn(&mut self) -> Result<bool, Diagnostic> {
        let Some(trial) = &mut self.trial else {
            return Ok(false);
        };
        (trial.kind, trial.patience) = (None, None);
        trial.tap.is_armed.store(false, Relaxed);
        let (has_struck, first_when) = (trial.has_struck(), trial.first_when);
        let (Some(Sabotage::Answer(dialogue)), Some(models)) =
            (trial.sabotage.take(), &self.stage.models)
        else {
            return Ok(has_struck);
        };
        models.handle.control.sabotage(&dialogue, false).await?;
        Ok(self
            .dialogues_since(first_when, false)
            .await?
            .contains(&dialogue))
    }

    pub(super) fn names(&self) -> Names {
        Names {
            suffix: self.suffix.clone(),
            remembered: self.remembered.clone(),
        }
    }
}

/// Whether it learns of the app's state by some other way than the replies so far.
fn asks_anew(operation: &Operation) -> bool {
    matches!(
        operation,
        Operation::Browser(InBrowser::Open(..) | InBrowser::Reload)
            | Operation::Send(_)
            | Operation::Poll(..)
            | Operation::Run(_)
            | Operation::Model(..)
    )
}
