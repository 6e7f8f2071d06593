//! `afterwards`: steps that are put off until the scenario has ended, however it ended.

use greenroom_core::{Diagnostic, Values};

use super::{Cast, Fault, World};
use crate::steps::Step;

/// A step, with the world as it was when the step was registered.
pub(super) struct Cleanup<'a> {
    step: &'a Step,
    callers: Vec<&'a Step>,
    values: Values,
    cast: Cast,
}

impl<'a> World<'a> {
    pub(super) fn register(&mut self, step: &'a Step) {
        let callers = self.chain[..self.chain.len() - 1].to_vec();
        self.cleanup.push(Cleanup {
            step,
            callers,
            values: self.values.clone(),
            cast: self.cast.clone(),
        });
    }

    /// Tries every entry, the last first, and gives what went wrong.
    pub(in crate::run) async fn clean_up(&mut self) -> Vec<Diagnostic> {
        self.is_cleaning_up = true;
        let mut errors = Vec::new();
        while let Some(Cleanup {
            step,
            callers,
            values,
            cast,
        }) = self.cleanup.pop()
        {
            (self.chain, self.values, self.cast) = (callers, values, cast);
            let acted = self.browser_operations;
            let mut done = self.perform(step).await;
            if done.is_ok() && self.browser_operations > acted {
                // Closing the context would cancel a request that is still on its way.
                done = self.settle().await;
            }
            if let Err(Fault::Scenario(error) | Fault::Environment(error)) = done {
                errors.push(Diagnostic {
                    message: format!("cleanup failed: {}", error.message),
                    ..error
                });
            }
        }
        errors.append(&mut self.violations);
        errors
    }
}
