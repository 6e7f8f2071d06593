//! Using the pointer, and answering dialogs.

use greenroom_browser::{Action, Dialog};

use super::{Phrase, phrase};
use crate::steps::InBrowser::{Act, AnswerDialog};
use crate::steps::arguments::Arguments;

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "I click|double-click|right-click E",
        "Once it is visible, still, enabled and under the pointer.",
        |step| {
            let action = step.choice(&[
                ("click", Action::Click),
                ("double-click", Action::DoubleClick),
                ("right-click", Action::RightClick),
            ]);
            Ok(Act(step.element()?, action).into())
        },
    ),
    phrase(
        "I click outside E",
        "Where there is neither it nor any control, as one does to close a menu.",
        |step| Ok(Act(step.element()?, Action::ClickOutside).into()),
    ),
    phrase("I hover over E", "Moves the pointer onto it.", |step| {
        Ok(Act(step.element()?, Action::Hover).into())
    }),
    phrase("I scroll to E", "Brings it into view.", |step| {
        Ok(Act(step.element()?, Action::ScrollTo).into())
    }),
    phrase(
        "I drag E to E",
        "For HTML drag and drop, and for widgets that follow the pointer.",
        |step| Ok(Act(step.element()?, Action::DragTo(step.element()?)).into()),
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
    phrase(
        "I select these options from E:",
        "One in each row of the table.",
        |step| Ok(Act(step.element()?, Action::SelectMany(step.list()?)).into()),
    ),
    phrase(
        "I upload \"file\" to E",
        "To a file input, to what opens a file chooser, or to a drop zone.",
        |step| {
            let file = step.text()?.into();
            Ok(Act(step.element()?, Action::Upload(vec![file])).into())
        },
    ),
    phrase(
        "I upload these files to E:",
        "One in each row of the table.",
        |step| {
            Ok(Act(
                step.element()?,
                Action::Upload(step.list()?.into_iter().map(Into::into).collect()),
            )
            .into())
        },
    ),
    phrase(
        "I accept the next dialog [with \"text\"]",
        "Before the step that opens an `alert`, `confirm` or `prompt`. One that nobody expects fails the scenario.",
        |step| Ok(AnswerDialog(Dialog::Accept(step.after("with", Arguments::text)?)).into()),
    ),
    phrase(
        "I dismiss the next dialog",
        "Likewise, with Cancel.",
        |_| Ok(AnswerDialog(Dialog::Dismiss).into()),
    ),
];
