//! What the page should show.

use greenroom_browser::{Check, State, Table};
use greenroom_core::Diagnostic;

use super::{Phrase, phrase};
use crate::steps::arguments::Arguments;
use crate::steps::{InBrowser, Operation};

pub(super) const SEE: &[Phrase] = &[
    phrase(
        "I should [not] see E",
        "Exactly one such element is rendered; with `not`, none is.",
        |step| expect(Check::Seen(step.element()?), step),
    ),
    phrase(
        "I should [not] see \"text\"",
        "It is part of the page's visible text.",
        |step| expect(Check::Text(step.sought_text()?), step),
    ),
    phrase(
        "I should [not] see \"text\" in E",
        "It is part of the element's visible text.",
        |step| {
            let text = step.sought_text()?;
            expect(Check::Contains(step.element()?, text), step)
        },
    ),
    phrase(
        "I should see N KINDS",
        "Exactly so many are rendered: `3 listitem elements in E`, `2 \"Edit\" buttons`.",
        |step| {
            let count = step.number()?;
            expect(Check::Count(step.element()?, count), step)
        },
    ),
    phrase(
        "I should [not] see these KINDS:",
        "Just these, in this order: one text in each row of the table.",
        |step| expect(Check::Texts(step.element()?, step.list()?), step),
    ),
    phrase(
        "E should [not] have|contain these rows:",
        "The first row names columns. `have` is all of its rows, in order; `contain` is some, in any.",
        |step| {
            let mut rows = step.table()?;
            let (headers, exact) = (rows.remove(0), step.says("have"));
            if rows.is_empty() && !exact {
                return Err(Diagnostic::new(
                    "the table has only its heading, so this step could not prove anything",
                ));
            }
            expect(
                Check::Rows(
                    step.element()?,
                    Table {
                        headers,
                        rows,
                        exact,
                    },
                ),
                step,
            )
        },
    ),
    phrase(
        "the URL should [not] contain \"text\"",
        "It is part of the URL, percent-encoded or not.",
        |step| expect(Check::UrlContains(step.sought_text()?), step),
    ),
    phrase(
        "the URL should [not] be \"/path\"",
        "The whole URL, with its query and fragment.",
        |step| {
            Ok(InBrowser::ExpectUrl {
                url: step.url()?,
                negated: step.negated(),
            }
            .into())
        },
    ),
    phrase(
        "the URL should [not] match /regex/",
        "It matches the whole URL, or what follows the origin.",
        |step| expect(Check::UrlMatches(step.regex()?), step),
    ),
    phrase(
        "the title should [not] be \"text\"",
        "The document's title.",
        |step| expect(Check::Title(step.text()?), step),
    ),
];

pub(super) const STATE: &[Phrase] = &[
    phrase(
        "E should [not] be enabled|disabled|checked|unchecked|focused|selected|expanded|collapsed|loaded|valid|invalid",
        "By its HTML or ARIA state. `loaded` means that an image has decoded.",
        |step| {
            let state = step.choice(&State::ALL.map(|state| (state.word(), state)));
            expect(Check::State(step.element()?, state), step)
        },
    ),
    phrase(
        "E should [not] be visible|hidden",
        "As `I should see E`, or its opposite.",
        |step| {
            let seen = Check::Seen(step.element()?);
            Ok(if step.says("visible") == step.negated() {
                !seen
            } else {
                seen
            }
            .into())
        },
    ),
    phrase(
        "E should [not] be empty",
        "The field or editor holds nothing.",
        |step| expect(Check::Value(step.element()?, String::new()), step),
    ),
    phrase(
        "E should [not] contain \"text\"",
        "It is part of the element's visible text.",
        |step| expect(Check::Contains(step.element()?, step.sought_text()?), step),
    ),
    phrase(
        "E should [not] have the value \"text\"",
        "What the field or editor holds, whole.",
        |step| expect(Check::Value(step.element()?, step.text()?), step),
    ),
    phrase(
        "E should [not] have the attribute \"name\" set to \"value\"",
        "The attribute's whole value.",
        |step| {
            expect(
                Check::Attribute(step.element()?, step.text()?, step.text()?),
                step,
            )
        },
    ),
    phrase(
        "E should [not] have the style \"property\" set to \"value\"",
        "The computed value, such as `16px`. A colour may be in any notation.",
        |step| {
            expect(
                Check::Style(step.element()?, step.text()?, step.text()?),
                step,
            )
        },
    ),
    phrase(
        "E should [not] be described as \"text\"",
        "It is part of the hint or error that ARIA ties to it, of its title, or of the browser's validation message.",
        |step| {
            expect(
                Check::Description(step.element()?, step.sought_text()?),
                step,
            )
        },
    ),
];

pub(super) fn expect(check: Check, step: &Arguments) -> Result<Operation, Diagnostic> {
    Ok(if step.negated() { !check } else { check }.into())
}
