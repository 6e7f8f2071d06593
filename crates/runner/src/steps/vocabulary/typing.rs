//! Using the keyboard.

use greenroom_browser::Action;

use super::{Phrase, phrase};
use crate::steps::InBrowser::{Act, Press};

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "I fill E with \"text\"",
        "Replaces what the field or editor holds, in one go.",
        |step| Ok(Act(step.element()?, Action::Fill(step.text()?)).into()),
    ),
    phrase(
        "I type \"text\" into E",
        "Adds the text, key by key.",
        |step| {
            let text = step.text()?;
            Ok(Act(step.element()?, Action::Type(text)).into())
        },
    ),
    phrase(
        "I compose \"text\" into E",
        "Enters it as an IME does, committing with an Enter that has `isComposing` set.",
        |step| {
            let text = step.text()?;
            Ok(Act(step.element()?, Action::Compose(text)).into())
        },
    ),
    phrase(
        "I press \"Control+Enter\"",
        "Presses a key, with any modifiers, wherever the focus is.",
        |step| Ok(Press(step.name()?.parse()?).into()),
    ),
];
