//! Using the pointer.

use greenroom_browser::Action;

use super::{Phrase, phrase};
use crate::steps::InBrowser::Act;

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "I click E",
        "Clicks it, once it is visible, still, enabled and under the pointer.",
        |step| Ok(Act(step.element()?, Action::Click).into()),
    ),
    phrase(
        "I check|uncheck E",
        "Clicks a checkbox, radio or switch, unless it already is so.",
        |step| Ok(Act(step.element()?, Action::Check(step.says("check"))).into()),
    ),
    phrase(
        "I select \"option\" from E",
        "Chooses the option with that label.",
        |step| {
            let option = step.text()?;
            Ok(Act(step.element()?, Action::Select(option)).into())
        },
    ),
];
