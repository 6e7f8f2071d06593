//! A review for people, and as JSON.

use greenroom_core::diagnostic::{cut, inert};
use serde_json::json;

use super::{Finding, Review, Standing};
use crate::output::rows;
use crate::text::count;

/// More than this would push the findings off the screen.
const MOST_UNDECIDED: usize = 20;

pub(super) fn text(review: &Review) -> String {
    let tests: usize = review.files.iter().map(|file| file.tests.len()).sum();
    let mut lines = Vec::new();
    let undecided: Vec<_> = review.with(Standing::Undecided).collect();
    for Finding {
        rule,
        place,
        message,
        ..
    } in undecided.iter().take(MOST_UNDECIDED)
    {
        let (message, rule) = (cut(message, 300), rule.name());
        lines.push(inert(&format!(
            "undecided: {}:{}: {message} [{rule}]",
            place.path, place.line
        )));
    }
    if undecided.len() > MOST_UNDECIDED {
        lines.push(format!(
            "undecided: {} more, which --json lists",
            undecided.len() - MOST_UNDECIDED
        ));
    }
    if !lines.is_empty() {
        lines.push(String::new());
    }
    lines.extend(
        review
            .with(Standing::Open)
            .map(|it| it.diagnostic().styled() + "\n"),
    );

    let mut summary = match review.with(Standing::Open).count() {
        0 if tests == 0 => "No tests were found".into(),
        0 => "No findings".into(),
        open => count(open, "finding"),
    };
    if tests > 0 {
        summary += &format!(
            " in {} of {}",
            count(tests, "test"),
            count(review.files.len(), "file")
        );
    }
    for (number, what) in [
        (review.with(Standing::Waived).count(), "waived"),
        (undecided.len(), "undecided"),
    ] {
        if number > 0 {
            summary += &format!("; {number} {what}");
        }
    }
    lines.push(summary + ".");
    lines.join("\n")
}

pub(super) fn json(review: &Review) -> String {
    let tests = review.files.iter().flat_map(|file| {
        file.tests.iter().map(|test| {
            json!({ "path": file.path, "line": test.line, "name": test.name, "lane": test.lane, "pending": test.is_pending })
        })
    });
    let findings = |standing| {
        rows(review.with(standing).map(|it| {
            json!({ "rule": it.rule.name(), "path": it.place.path, "line": it.place.line, "message": it.message })
        }))
    };
    format!(
        "{{\"tests\": {},\n\"findings\": {},\n\"undecided\": {},\n\"waived\": {}}}",
        rows(tests),
        findings(Standing::Open),
        findings(Standing::Undecided),
        findings(Standing::Waived),
    )
}
