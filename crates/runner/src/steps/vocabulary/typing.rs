//! Using the keyboard.

use greenroom_browser::{Action, Element, Kind};
use greenroom_core::Diagnostic;

use super::{Phrase, phrase};
use crate::steps::InBrowser::{Act, FillForm, Press};
use crate::steps::arguments::Arguments;

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "I fill E with \"text\"",
        "Replaces what the field or editor holds, in one go.",
        |step| Ok(Act(step.element()?, Action::Fill(step.text()?)).into()),
    ),
    phrase("I fill E with:", "Likewise, with the doc string.", |step| {
        let text = step
            .doc_string()?
            .ok_or_else(|| Diagnostic::new("this step needs a string, or a doc string under it"))?;
        Ok(Act(step.element()?, Action::Fill(text)).into())
    }),
    phrase(
        "I fill in the fields [of E]:",
        "Each row is a label and a value: text, an option's label, or `checked` or `unchecked`.",
        |step| {
            let within = step.after("of", Arguments::element)?.map(Box::new);
            let field = |label| Element {
                within: within.clone(),
                ..Element::named(label, Kind::FIELD)
            };
            let fields: Vec<_> = step
                .table()
                .and_then(|_| step.pairs())?
                .into_iter()
                .map(|(label, value)| (field(label), value))
                .collect();
            Ok(FillForm(fields).into())
        },
    ),
    phrase("I clear E", "Empties the field or editor.", |step| {
        Ok(Act(step.element()?, Action::Fill(String::new())).into())
    }),
    phrase(
        "I type \"text\" [into E]",
        "Adds the text, key by key. With no element, wherever the focus is.",
        |step| {
            let text = step.text()?;
            let element = step.after("into", Arguments::element)?;
            Ok(Act(element.unwrap_or_else(Element::focus), Action::Type(text)).into())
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
        "I press \"Control+Enter\" [N times]",
        "Presses a key, with any modifiers, wherever the focus is.",
        |step| {
            let keys = step.text_if_known()?.unwrap_or("Enter".into()).parse()?;
            Ok(Press(keys, step.after("times", Arguments::number)?.unwrap_or(1)).into())
        },
    ),
];
