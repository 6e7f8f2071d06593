//! A review as SARIF 2.1.0.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::finding::RULES;
use super::{Finding, Review, Standing, blame};

const UNSAFE_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Only open findings are results, since code scanning raises an alert for every result.
pub(super) fn log(review: &Review, root: &Path, is_complete: bool) -> String {
    // Code scanning takes paths from the top of the repository.
    let top = blame::repository(root).unwrap_or(root);
    let located = |finding: &Finding, level| {
        let file = root.join(&finding.place.path);
        located(finding, file.strip_prefix(top).unwrap_or(&file), level)
    };
    let rules =
        RULES.map(|(name, meaning)| json!({ "id": name, "shortDescription": { "text": meaning } }));
    let results = review.with(Standing::Open).map(|it| {
        let mut result = located(it, "error");
        result["ruleId"] = it.rule.name().into();
        result["ruleIndex"] = (it.rule as usize).into();
        result
    });
    let notifications = review.with(Standing::Undecided).map(|it| {
        let mut notification = located(it, "note");
        notification["associatedRule"] = json!({ "id": it.rule.name() });
        notification
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "greenroom", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
            "columnKind": "unicodeCodePoints",
            "invocations": [{ "executionSuccessful": is_complete, "toolExecutionNotifications": Value::from_iter(notifications) }],
            "results": Value::from_iter(results),
        }],
    });
    format!("{log:#}")
}

fn located(finding: &Finding, file: &Path, level: &str) -> Value {
    let place = &finding.place;
    let column = |at| place.text[..at].chars().count() + 1;
    let scheme = if file.is_absolute() { "file://" } else { "" };
    let lines: Vec<_> = std::iter::once(&finding.message)
        .chain(&finding.notes)
        .cloned()
        .collect();
    json!({
        "level": level,
        "message": { "text": lines.join("\n") },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": format!("{scheme}{}", utf8_percent_encode(&file.to_string_lossy(), UNSAFE_IN_PATH)) },
            "region": { "startLine": place.line, "startColumn": column(place.marked.start), "endColumn": column(place.marked.end) },
        }}],
    })
}
