//! Remembering values, for later steps to use as `{{name}}`.

use greenroom_browser::{Element, Reading};
use greenroom_core::Diagnostic;
use greenroom_core::template::is_name;

use super::{Phrase, phrase};
use crate::steps::arguments::Arguments;
use crate::steps::{Operation, Recall};

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "I remember \"$.path\" from the response as \"name\"",
        "The one value that the JSONPath finds. An object's fields are `{{name.field}}`.",
        |step| remember(Recall::Reply(step.json_path()?), step),
    ),
    phrase(
        "I remember \"$.path\" from the response to METHOD \"/path/*\" as \"name\"",
        "Likewise from the reply to the page's latest such request, which is waited for.",
        |step| {
            let path = step.json_path()?;
            remember(Recall::PageReply(step.request_pattern()?, path), step)
        },
    ),
    phrase(
        "I remember the response header \"Location\" as \"name\"",
        "The header's value.",
        |step| remember(Recall::ReplyHeader(step.text()?), step),
    ),
    phrase(
        "I remember the text|value of E as \"name\"",
        "Its visible text, or what the field holds.",
        |step| {
            let reading = if step.says("text") {
                Reading::Text
            } else {
                Reading::Value
            };
            remember(Recall::Page(step.element()?, reading), step)
        },
    ),
    phrase(
        "I remember the attribute \"href\" of E as \"name\"",
        "The attribute's value.",
        |step| {
            let attribute = step.text()?;
            remember(
                Recall::Page(step.element()?, Reading::Attribute(attribute)),
                step,
            )
        },
    ),
    phrase(
        "I remember [/regex/ from] the URL as \"name\"",
        "The whole URL, or the expression's first group or its match in what follows the origin.",
        |step| {
            let reading = Reading::Url(step.after("from", Arguments::regex)?);
            remember(Recall::Page(Element::root(), reading), step)
        },
    ),
    phrase(
        "I remember the stored \"key\" as \"name\"",
        "What localStorage, sessionStorage or a cookie holds under that key.",
        |step| remember(Recall::Stored(step.text()?), step),
    ),
    phrase(
        "I remember the output of \"command\" as \"name\"",
        "The last line that it prints.",
        |step| remember(Recall::Output(step.script()?), step),
    ),
    phrase(
        "I remember \"text\" as \"name\"",
        "The text itself.",
        |step| remember(Recall::Value(step.value()?), step),
    ),
    phrase(
        "the value \"{{name}}\" should [not] be \"text\"",
        "Compares the two as text.",
        |step| {
            Ok(Operation::Compare {
                found: step.text()?,
                expected: step.text()?,
                wanted: !step.negated(),
            })
        },
    ),
];

fn remember(recall: Recall, step: &mut Arguments) -> Result<Operation, Diagnostic> {
    let name = step.name()?;
    if !is_name(&name) || name.contains('.') {
        return Err(
            Diagnostic::new(format!("\"{name}\" cannot be a value's name"))
                .note("use letters, digits, `-` and `_`"),
        );
    }
    Ok(Operation::Remember(recall, name))
}
