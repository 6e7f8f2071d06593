//! What is printed when a run is over: its failures, its counts and its verdict.

use std::path::Path;

use greenroom_core::diagnostic::inert;
use greenroom_core::{Diagnostic, Verdict};

use super::line::{self, BAD, FAINT, GOOD, STRONG, UNSURE};
use crate::{Attempt, CaseResult, Run, Status, evidence, wording};

/// A longer note, such as a Java stack trace, loses its middle: runners put the cause at one end or the other.
const NOTE_LINES: usize = 60;

/// To be shown with a blank line before each.
pub(super) fn paragraphs(run: &Run, results: &Path) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for result in &run.cases {
        let failures: Vec<_> = result.failures().collect();
        // A retry that failed in the same way has nothing to add.
        for alike in failures.chunk_by(|one, next| one.errors() == next.errors()) {
            paragraphs.push(heading(result, alike));
            paragraphs.extend(alike[0].errors().iter().map(abridged));
            paragraphs.push(next_steps(result, alike[0], results));
        }
    }
    if !paragraphs.is_empty() && !run.problems.is_empty() {
        paragraphs.push(format!(
            "{BAD}── ERROR{BAD:#} {STRONG}outside the scenarios{STRONG:#}"
        ));
    }
    paragraphs.extend(run.problems.iter().map(Diagnostic::styled));
    if run.planned {
        paragraphs.push(ending(run, results));
    }
    paragraphs
}

fn abridged(error: &Diagnostic) -> String {
    let mut error = error.clone();
    for note in &mut error.notes {
        let mut lines: Vec<_> = note.lines().collect();
        if lines.len() > NOTE_LINES {
            let middle = NOTE_LINES / 3..lines.len() - NOTE_LINES / 3;
            let gap = format!("… {} more lines are in the results", middle.len());
            lines.splice(middle, [gap.as_str()]);
            *note = lines.join("\n");
        }
    }
    error.styled()
}

fn heading(result: &CaseResult, attempts: &[&Attempt]) -> String {
    let (style, label) = match result.status() {
        Status::Flaky => (UNSURE, "FLAKY"),
        _ => (BAD, "FAIL"),
    };
    let (suite, count) = (&result.case.suite, result.attempts.len());
    let context = match attempts {
        [first, .., last] => format!(
            "({suite}, attempts {}-{} of {count})",
            first.number, last.number
        ),
        [one] if count > 1 => format!("({suite}, attempt {} of {count})", one.number),
        _ => format!("({suite})"),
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
        &inert(&wording::rerun(result)),
    ));
    lines.join("\n")
}

fn coverage(run: &Run) -> Option<String> {
    let called = run
        .coverage
        .iter()
        .filter(|operation| operation.calls > 0)
        .count();
    let text = format!("{called} of {} operations exercised", run.coverage.len());
    (!run.coverage.is_empty()).then(|| line::labelled(STRONG, "API", &text))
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
        _ => {
            let mut lines = vec![line::timed(STRONG, "Summary", elapsed, &counts(run))];
            lines.extend(blocked_seeds(run));
            lines.extend(coverage(run));
            lines.push(line::labelled(STRONG, "Results", &shown(results)));
            let failed = run.count(Status::Failed) + run.count(Status::Flaky) > 0;
            if failed && run.verdict != Some(Verdict::Passed) {
                lines.push(line::labelled(STRONG, "Rerun", "greenroom test --failed"));
            }
            lines.push(line::labelled(style, label, &wording::verdict(run)));
            lines.join("\n")
        }
    }
}

/// Their own lines have scrolled away by now.
fn blocked_seeds(run: &Run) -> impl Iterator<Item = String> {
    let tasks = run.tasks.iter();
    tasks
        .filter(|(task, note)| line::is_blocked(task, note.as_deref()))
        .map(|(task, note)| {
            let note = inert(note.as_deref().unwrap_or_default());
            line::labelled(
                UNSURE,
                "Seed",
                &format!("{}  {note}", line::task(task).subject),
            )
        })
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
