//! Steps outside the browser.

use super::{Phrase, phrase};
use crate::steps::Operation;

pub(super) const PHRASES: &[Phrase] = &[phrase(
    "I run \"command\"",
    "Runs it with `sh -c` in the config's folder. Any exit status but 0 fails the step.",
    |step| Ok(Operation::Run(step.script()?)),
)];
