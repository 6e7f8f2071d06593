//! What is printed when a run is over: its failures, its counts and its verdict.

use std::path::Path;

use greenroom_core::diagnostic::{cut, inert};
use greenroom_core::evidence::Cause;
use greenroom_core::{Diagnostic, Verdict};

use super::line::{self, BAD, FAINT, GOOD, STRONG, UNSURE};
use crate::cause::{self, Group};
use crate::{Attempt, CaseResult, REPORT, Run, Status, TaskResult, evidence, wording};

/// A longer note, such as a Java stack trace, loses its middle: runners put the cause at one end or the other.
const NOTE_LINES: usize = 60;
/// Of the scenarios that fail for one cause. The others get a line each.
const MOST_IN_FULL: usize = 3;
const LONGEST_GROUND: usize = 240;

/// To be shown with a blank line before each.
pub(super) fn paragraphs(run: &Run, results: &Path) -> Vec<String> {
    let mut paragraphs = Vec::new();
    for Group {
        cause,
        results: failed,
    } in cause::groups(run)
    {
        paragraphs.extend(cause.map(|cause| likely(cause, failed.len())));
        let (in_full, by_name) = failed.split_at(failed.len().min(MOST_IN_FULL));
        for result in in_full {
            let failures: Vec<_> = result.failures().collect();
            // A retry that failed in the same way has nothing to add.
            for alike in failures.chunk_by(|one, next| one.errors() == next.errors()) {
                paragraphs.push(heading(result, alike));
                paragraphs.extend(alike[0].errors().iter().map(abridged));
                paragraphs.push(next_steps(result, alike[0], results));
            }
        }
        let named: Vec<_> = by_name
            .iter()
            .map(|result| line::labelled(BAD, "likewise", &line::case(&result.case, 0)))
            .collect();
        paragraphs.extend((!named.is_empty()).then(|| named.join("\n")));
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

fn likely(cause: &Cause, scenarios: usize) -> String {
    let count = (scenarios > 1).then(|| format!(" {FAINT}({scenarios} scenarios){FAINT:#}"));
    let heading = format!(
        "{BAD}══ Likely cause: {}{BAD:#}{}",
        cause::suspect(cause),
        count.unwrap_or_default()
    );
    let grounds = wording::grounds(cause).into_iter();
    grounds.fold(heading, |text, ground| {
        format!("{text}\n   {}", inert(&cut(&ground, LONGEST_GROUND)))
    })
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
    let summary = evidence::folder(&result.case, attempt).join(evidence::SUMMARY);
    lines.push(line::labelled(
        FAINT,
        "evidence",
        &shown(&results.join(summary)),
    ));
    for (path, _) in evidence::pictures(&result.case, attempt) {
        lines.push(line::labelled(
            FAINT,
            "screenshot",
            &shown(&results.join(path)),
        ));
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
        Some(Verdict::Passed) if run.cases.is_empty() && run.shard.is_none() => {
            line::timed(GOOD, "Finished", elapsed, "with no errors")
        }
        _ if run.cases.is_empty() => line::timed(style, label, elapsed, &wording::verdict(run)),
        _ => {
            let mut lines = vec![line::timed(STRONG, "Summary", elapsed, &counts(run))];
            lines.extend(blocked_seeds(run));
            lines.extend(coverage(run));
            lines.push(line::labelled(
                STRONG,
                "Report",
                &shown(&results.join(REPORT)),
            ));
            let failed = (run.cases.iter()).find(|result| result.failures().next().is_some());
            if let Some(failed) = failed.filter(|_| run.verdict != Some(Verdict::Passed)) {
                let command = wording::rerun_failed(&failed.invocation);
                lines.push(line::labelled(STRONG, "Rerun", &inert(&command)));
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
        .filter(|TaskResult { task, note, .. }| wording::is_blocked(task, note.as_deref()))
        .map(|TaskResult { task, note, .. }| {
            let note = inert(note.as_deref().unwrap_or_default());
            line::labelled(
                UNSURE,
                "Seed",
                &format!("{}  {note}", line::task(task).subject),
            )
        })
}

fn counts(run: &Run) -> String {
    let counts = wording::counts(run).map(|(status, count)| match status {
        Status::Passed => line::paint(GOOD, &count),
        Status::Failed => line::paint(BAD, &count),
        _ => line::paint(UNSURE, &count),
    });
    let counts: Vec<_> = counts.collect();
    format!(
        "{}: {}",
        wording::scenarios(run.cases.len()),
        counts.join(", ")
    )
}

fn shown(path: &Path) -> String {
    inert(&path.to_string_lossy())
}
