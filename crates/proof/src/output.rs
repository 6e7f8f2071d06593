//! The terminal. A reader that has gone, as `head` does, is no error.

use std::io::Write;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use greenroom_core::{Diagnostic, Verdict, duration};
use serde_json::Value;

use crate::Surroundings;
use crate::text::count;

pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub(crate) const PLAIN: Style = AnsiColor::Green.on_default();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

pub(crate) fn say(text: &str) {
    _ = writeln!(anstream::stdout(), "{text}");
}

pub(crate) fn refuse(errors: Vec<Diagnostic>, surroundings: &Surroundings) -> Verdict {
    let redactor = surroundings.secrets.redactor();
    for mut error in errors {
        redactor.diagnostic(&mut error);
        _ = writeln!(anstream::stderr(), "{}\n", error.styled());
    }
    Verdict::Invalid
}

/// In the columns of the run that these lines follow.
pub(crate) fn labelled(style: Style, label: &str, text: &str) -> String {
    format!("{style}{label:>11}{style:#} {text}")
}

pub(crate) fn timed(style: Style, label: &str, elapsed: Duration, text: &str) -> String {
    let time = duration::show(elapsed);
    labelled(style, label, &format!("{FAINT}[{time:>7}]{FAINT:#} {text}"))
}

/// As in "3 faults: 2 noticed, 1 untried".
pub(crate) fn tally<const N: usize>(total: usize, noun: &str, parts: [(usize, &str); N]) -> String {
    let parts = parts.iter().filter(|(number, _)| *number > 0);
    let parts: Vec<_> = parts
        .map(|(number, what)| format!("{number} {what}"))
        .collect();
    let colon = if parts.is_empty() { "" } else { ": " };
    format!("{}{colon}{}", count(total, noun), parts.join(", "))
}

/// One to a line, so that `grep` and `diff` work on them.
pub(crate) fn rows(rows: impl Iterator<Item = Value>) -> String {
    let rows: Vec<_> = rows.map(|row| format!("\n {row}")).collect();
    format!("[{}]", rows.join(","))
}
