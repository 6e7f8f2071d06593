//! What is printed when a run is over: its failures, its counts and its verdict.

use std::path::Path;

use greenroom_core::diagnostic::inert;
use greenroom_core::{Diagnostic, Verdict};

use super::line::{self, BAD, FAINT, GOOD, STRONG, UNSURE};
use crate::{Attempt, CaseResult, Run, Status, evidence, wording};

/// To be shown with a blank line before each.
pub(super) fn paragraphs(run: &Run, results: &Path) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for result in &run.cases {
        let mut failures: Vec<_> = result.failures().collect();
        // A retry that failed in the same way has nothing to add.
        failures.dedup_by_key(|attempt| attempt.errors());
        for attempt in failures {
            paragraphs.push(heading(result, attempt));
            paragraphs.extend(attempt.errors().iter().map(Diagnostic::styled));
            paragraphs.push(next_steps(result, attempt, results));
        }
    }
    if !paragraphs.is_empty() && !run.problems.is_empty() {
        paragraphs.push(format!(
            "{BAD}── ERROR{BAD:#} {STRONG}outside the scenarios{STRONG:#}"
        ));
    }
    paragraphs.extend(run.problems.iter().map(Diagnostic::styled));
    paragraphs.push(ending(run, results));
    paragraphs
}

fn heading(result: &CaseResult, attempt: &Attempt) -> String {
    let (style, label) = match result.status() {
        Status::Flaky => (UNSURE, "FLAKY"),
        _ => (BAD, "FAIL"),
    };
    let context = match result.attempts.len() {
        1 => format!("({})", result.case.suite),
        count => format!(
            "({}, attempt {} of {count})",
            result.case.suite, attempt.number
        ),
    };
    let name = line::paint(STRONG, &result.case.name);
    format!(
        "{style}── {label}{style:#} {name} {}",
        line::paint(FAINT, &context)
    )
}

fn next_steps(result: &CaseResult, attempt: &Attempt, results: &Path) -> String {
    let mut lines = Vec::new();
    for (path, attachment) in evidence::files(&result.case, attempt) {
        if attachment.media_type.starts_with("image/") {
            lines.push(line::labelled(
                FAINT,
                "screenshot",
                &shown(&results.join(path)),
            ));
        }
    }
    lines.push(line::labelled(
        FAINT,
        "rerun",
        &inert(&wording::rerun(&result.case)),
    ));
    lines.join("\n")
}

fn ending(run: &Run, results: &Path) -> String {
    let (style, label) = match run.verdict {
        Some(Verdict::Passed) => (GOOD, "PASSED"),
        Some(Verdict::NothingRan) => (UNSURE, "NOT RUN"),
        Some(Verdict::Failed) => (BAD, "FAILED"),
        Some(Verdict::Environment | Verdict::Invalid) | None => (BAD, "ERROR"),
        Some(Verdict::Interrupted | Verdict::Terminated) => (UNSURE, "STOPPED"),
    };
    let elapsed = Some(run.elapsed());
    match run.verdict {
        Some(Verdict::Passed) if run.cases.is_empty() => {
            line::timed(GOOD, "Finished", elapsed, "with no errors")
        }
        _ if run.cases.is_empty() => line::timed(style, label, elapsed, &wording::verdict(run)),
        _ => [
            line::timed(STRONG, "Summary", elapsed, &counts(run)),
            line::labelled(STRONG, "Results", &shown(results)),
            line::labelled(style, label, &wording::verdict(run)),
        ]
        .join("\n"),
    }
}

fn counts(run: &Run) -> String {
    let kinds = [
        (Status::Passed, GOOD, "passed"),
        (Status::Failed, BAD, "failed"),
        (Status::Flaky, UNSURE, "flaky"),
        (Status::Skipped, UNSURE, "skipped"),
        (Status::Cancelled, UNSURE, "cancelled"),
        (Status::NotRun, UNSURE, "not run"),
    ];
    let counts: Vec<_> = kinds
        .into_iter()
        .filter_map(|(status, style, word)| {
            let count = run.count(status);
            (count > 0).then(|| format!("{style}{count} {word}{style:#}"))
        })
        .collect();
    format!(
        "{}: {}",
        wording::scenarios(run.cases.len()),
        counts.join(", ")
    )
}

fn shown(path: &Path) -> String {
    inert(&path.to_string_lossy())
}
