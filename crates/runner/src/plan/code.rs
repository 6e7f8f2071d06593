//! What steps and hooks in code need, as far as their functions' parameters tell.

use greenroom_code::Use;
use greenroom_core::{Diagnostic, Values};
use greenroom_gherkin::StepType;

use super::planner::Planner;
use super::routine::Walk;
use crate::config::Lane;
use crate::steps::api::Request;
use crate::steps::{Operation, Step};

impl<'p> Planner<'p> {
    /// `chain` ends with the step that calls the function at `index`.
    pub(super) fn code(
        &mut self,
        index: usize,
        chain: &[&Step],
        walk: &mut Walk<'p>,
    ) -> Result<(), Diagnostic> {
        let definitions = self.definitions.clone();
        let signature = definitions.code().signature(index);
        let actor = walk.acting_as.unwrap_or(walk.routine.actor);
        match signature.page() {
            Use::No => {}
            Use::Yes if !walk.is_hook => _ = walk.routine.browsers.insert(actor),
            Use::Yes | Use::Maybe => walk.side_browsers.push(actor),
        }
        walk.routine.has_code |= signature.page() != Use::No;
        // There is no telling what code does, so it gets the benefit of the doubt.
        walk.has_other_action |= walk.kind == StepType::Action && !walk.is_cleanup;
        match &signature.values {
            Some(names) => {
                let own = names.iter().filter(|name| !self.is_of_the_config(name));
                for name in own {
                    walk.routine.remembered.insert(name.clone());
                }
            }
            None => walk.routine.may_remember_anything = true,
        }

        let lane = walk.routine.part.suite().map(|suite| suite.lane);
        match signature.api() {
            Use::No => Ok(()),
            Use::Maybe if lane == Some(Lane::Fixture) => Ok(()),
            Use::Yes | Use::Maybe => {
                let any_call = Operation::Send(Request::get(String::new()));
                self.operation(chain, &any_call, &Values::default(), walk)
            }
        }
    }
}
