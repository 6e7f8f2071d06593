//! Dialogues with the model mock.

use greenroom_core::Diagnostic;

use super::{Phrase, phrase};
use crate::steps::arguments::Arguments;
use crate::steps::{ModelStep, Operation};

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "I should see the outcome of the \"id\" dialogue",
        "It has finished, and the page has what it `shows`.",
        |step| on(ModelStep::Outcome, step),
    ),
    phrase(
        "the \"id\" dialogue should have finished",
        "A last turn of it has been sent.",
        |step| on(ModelStep::Finished, step),
    ),
    phrase(
        "the \"id\" dialogue should be held",
        "A reply of it is waiting to be released.",
        |step| on(ModelStep::Held, step),
    ),
    phrase(
        "I release the \"id\" dialogue",
        "Waits for a reply of it to be held, and lets that go on.",
        |step| on(ModelStep::Release, step),
    ),
    phrase(
        "the \"id\" dialogue should have been abandoned",
        "The app has hung up on a reply of it, as \"stop generating\" should.",
        |step| on(ModelStep::Abandoned, step),
    ),
];

fn on(what: ModelStep, step: &mut Arguments) -> Result<Operation, Diagnostic> {
    Ok(Operation::Model(what, step.name()?))
}
