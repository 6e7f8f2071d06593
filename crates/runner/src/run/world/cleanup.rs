//! What is put off until the scenario has ended, however it ended: `afterwards`, `cleanup` in code, and `After` hooks.

use greenroom_core::{Diagnostic, Values};

use super::code::Undo;
use super::{Cast, Fault, Trial, World};
use crate::steps::Step;

/// An errand, with the world as it was when that was registered.
pub(super) struct Cleanup<'a> {
    errand: Errand<'a>,
    callers: Vec<&'a Step>,
    /// A hook has those that the scenario ended with.
    values: Option<Values>,
    cast: Cast,
    /// It came after a fault of `prove`, so what it would undo may never have been done.
    may_fail: bool,
}

pub(super) enum Errand<'a> {
    Step(&'a Step),
    Hook(&'a Step),
    Code(Undo),
}

impl<'a> World<'a> {
    pub(super) fn put_off(&mut self, errand: Errand<'a>) {
        // A step that is put off takes the place of its `afterwards` in the chain.
        let callers = self.chain.len() - usize::from(matches!(errand, Errand::Step(_)));
        let mut values = self.values.clone();
        if let Some(trial) = &self.trial {
            trial.withhold_phantoms(&self.remembered, &mut values);
        }
        self.cleanup.push(Cleanup {
            may_fail: self.trial.as_ref().is_some_and(Trial::has_struck),
            callers: self.chain[..callers].to_vec(),
            values: (!matches!(errand, Errand::Hook(_))).then_some(values),
            cast: self.cast.clone(),
            errand,
        });
    }

    /// For steps that were given bad input, or a made-up reply, on purpose.
    pub(in crate::run) fn excuse_violations(&mut self) {
        self.violations.clear();
    }

    /// Tries every entry, the last first, and gives what went wrong.
    pub(in crate::run) async fn clean_up(&mut self) -> Vec<Diagnostic> {
        self.regain_node().await;
        self.is_cleaning_up = true;
        let (mut errors, last_values) = (Vec::new(), self.values.clone());
        while let Some(Cleanup {
            errand,
            callers,
            values,
            cast,
            may_fail,
        }) = self.cleanup.pop()
        {
            (self.chain, self.cast) = (callers, cast);
            self.values = values.unwrap_or_else(|| last_values.clone());
            let acted = self.browser_operations;
            let (what, mut done) = match errand {
                Errand::Step(step) => ("cleanup", self.perform(step).await),
                Errand::Hook(hook) => ("an After hook", self.perform(hook).await),
                Errand::Code(undo) => {
                    let done = self.undo(undo).await;
                    ("cleanup", done.map_err(|it| it.map(|it| self.blame(it))))
                }
            };
            if done.is_ok() && self.browser_operations > acted {
                // Closing the context would cancel a request that is still on its way.
                done = self.settle().await;
            }
            if let Err(Fault::Scenario(error) | Fault::Environment(error)) = done
                && !may_fail
            {
                errors.push(Diagnostic {
                    message: format!("{what} failed: {}", error.message),
                    ..error
                });
            }
        }
        if let Err(Fault::Scenario(error) | Fault::Environment(error)) = self.finish_code().await {
            errors.push(error);
        }
        errors.append(&mut self.violations);
        errors
    }
}
