//! Another runner's words, as Greenroom's errors.

use std::sync::LazyLock;

use greenroom_core::Diagnostic;
use regex::Regex;

/// XML cannot hold an escape character, so pytest, Surefire and Go each write something else in its place.
static ANSI_CODE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:\x1b|#x1B|&amp#27;|\x{fffd})\[[0-9;]*[A-Za-z]")
        .expect("the pattern is a constant")
});

/// Without colour codes, and without the blank lines around it. Indentation stays: code frames depend on it.
pub(super) fn plain(text: &str) -> String {
    let text = ANSI_CODE.replace_all(text, "");
    let lines = text.trim_end().lines();
    let lines: Vec<_> = lines.skip_while(|line| line.trim().is_empty()).collect();
    lines.join("\n")
}

/// Runners give a summary, a detail, both or neither, and the detail usually repeats the summary.
pub(super) fn error(summary: &str, detail: &str, otherwise: &str) -> Diagnostic {
    let (summary, detail) = (plain(summary), plain(detail));
    let mut lines = summary.lines().chain(detail.lines());
    let headline = lines.next().unwrap_or(otherwise).trim().to_owned();
    let repeated = detail.contains(summary.lines().last().unwrap_or_default().trim());
    let notes = [(!repeated).then_some(summary), Some(detail)];
    let notes = notes.into_iter().flatten();
    Diagnostic::new(&headline)
        .notes(notes.filter(|note| !note.is_empty() && note.trim() != headline))
}

/// A note of what a test printed or attached, unless that is blank.
pub(super) fn output(title: &str, text: &str) -> Option<String> {
    let text = plain(text);
    (!text.is_empty()).then(|| format!("{title}:\n{text}"))
}
