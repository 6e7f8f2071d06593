//! What the page should have done beyond changing itself.

use greenroom_browser::Check;
use greenroom_core::Diagnostic;

use super::checks::expect;
use super::{Phrase, phrase};
use crate::steps::arguments::Arguments;
use crate::steps::{FileCheck, InBrowser, Operation, Scan};

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "the file \"report.csv\" should be downloaded",
        "Before this step or during it. `*` stands for any text.",
        |step| Ok(InBrowser::ExpectDownload(step.sought_text()?, None).into()),
    ),
    phrase(
        "the downloaded file \"report.csv\" should contain \"text\"",
        "Likewise, and it holds the text.",
        |step| {
            Ok(InBrowser::ExpectDownload(
                step.sought_text()?,
                Some(FileCheck::Contains(step.sought_text()?)),
            )
            .into())
        },
    ),
    phrase(
        "the downloaded file \"report.csv\" should be the file \"path\"",
        "Likewise, byte for byte.",
        |step| {
            Ok(InBrowser::ExpectDownload(
                step.sought_text()?,
                Some(FileCheck::SameAs(step.text()?)),
            )
            .into())
        },
    ),
    phrase(
        "a tab should have opened at \"/path\"",
        "Even if it has closed since.",
        |step| Ok(InBrowser::ExpectTab(step.url()?).into()),
    ),
    phrase(
        "a dialog should [not] have said \"text\"",
        "It is part of the message of an `alert`, `confirm` or `prompt`.",
        |step| expect(Check::Dialog(step.sought_text()?), step),
    ),
    phrase(
        "the clipboard should [not] hold \"text\"",
        "Its whole text.",
        |step| expect(Check::Clipboard(step.text()?), step),
    ),
    phrase(
        "the cookie \"name\" should [not] be set [to \"value\"]",
        "Looked at once the page has settled.",
        |step| {
            let (name, value) = (step.text()?, step.after("to", Arguments::text)?);
            Ok(InBrowser::ExpectCookie {
                name,
                value,
                wanted: !step.negated(),
            }
            .into())
        },
    ),
    phrase(
        "the page should meet WCAG A|AA [except]",
        "By axe-core, frames included. Each row of a table leaves out an element or a rule, and gives the reason.",
        scan,
    ),
];

fn scan(step: &mut Arguments) -> Result<Operation, Diagnostic> {
    let mut scan = Scan {
        level: step.choice(&[("A", "A"), ("AA", "AA")]),
        excluded_elements: Vec::new(),
        excluded_rules: Vec::new(),
    };
    step.after("except", Arguments::table)?;
    let needs_reason = || {
        Diagnostic::new("an exclusion needs a reason")
            .note("each row is: | the element, or the rule's id | why it is left out |")
    };
    for (row, (what, reason)) in step
        .pairs()
        .map_err(|_| needs_reason())?
        .into_iter()
        .enumerate()
    {
        let is_rule = what
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
        match step.element_in_row(row) {
            _ if reason.trim().is_empty() => return Err(needs_reason()),
            _ if row == 0
                && ["reason", "because", "why"].contains(&reason.to_lowercase().as_str()) => {}
            Some(element) => scan.excluded_elements.push(element?),
            None if is_rule => scan.excluded_rules.push(what),
            None => {
                return Err(Diagnostic::new(format!(
                    "`{what}` is neither an element nor the id of a rule, such as color-contrast"
                )));
            }
        }
    }
    Ok(InBrowser::Scan(scan).into())
}
