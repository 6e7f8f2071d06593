//! What the reports say in the same words.

use greenroom_core::event::{Case, Invocation, Task};
use greenroom_core::evidence::Cause;
use greenroom_core::{Diagnostic, Verdict};

use crate::{CaseResult, Run, Status};

pub(crate) const CANCELLED: &str = "cancelled: the run was stopped during this scenario";
pub(crate) const NOT_RUN: &str = "not run: the run ended before this scenario";

/// How the run ended, as a phrase.
pub(crate) fn verdict(run: &Run) -> String {
    let Some(verdict) = run.verdict else {
        return "the run did not finish".into();
    };
    let (failed, flaky) = (run.count(Status::Failed), run.count(Status::Flaky));
    let unreached = match run.count(Status::Cancelled) + run.count(Status::NotRun) {
        0 => String::new(),
        count => format!(", and the run stopped with {count} left"),
    };
    match verdict {
        Verdict::Passed if run.shard.is_some() && run.count(Status::Passed) + flaky == 0 => {
            "this shard has nothing to run".into()
        }
        Verdict::Passed if flaky > 0 => {
            "every scenario that ran passed, some only on a retry".into()
        }
        Verdict::Passed => "every scenario that ran passed".into(),
        Verdict::Failed if failed > 0 => format!("{} failed{unreached}", scenarios(failed)),
        Verdict::Failed if flaky > 0 => {
            format!("{} passed only on a retry{unreached}", scenarios(flaky))
        }
        Verdict::Failed => "the run failed outside its scenarios".into(),
        Verdict::NothingRan if run.cases.is_empty() => {
            "nothing ran: no scenario was selected".into()
        }
        Verdict::NothingRan => "nothing ran: every selected scenario was skipped".into(),
        Verdict::Environment => "something is wrong with the environment".into(),
        Verdict::Invalid => {
            "nothing was started: the command line, the config or a feature is wrong".into()
        }
        Verdict::Interrupted => "the run was interrupted".into(),
        Verdict::Terminated => "the run was terminated".into(),
    }
}

/// Such as "3 passed", for each status that some case has.
pub(crate) fn counts(run: &Run) -> impl Iterator<Item = (Status, String)> {
    let words = [
        (Status::Passed, "passed"),
        (Status::Failed, "failed"),
        (Status::Flaky, "flaky"),
        (Status::Skipped, "skipped"),
        (Status::Cancelled, "cancelled"),
        (Status::NotRun, "not run"),
    ];
    words.into_iter().filter_map(|(status, word)| {
        let count = run.count(status);
        (count > 0).then(|| (status, format!("{count} {word}")))
    })
}

pub(crate) fn scenarios(count: usize) -> String {
    format!("{count} scenario{}", if count == 1 { "" } else { "s" })
}

/// Each error in full, with no colour.
pub(crate) fn errors(errors: &[Diagnostic]) -> String {
    let shown: Vec<_> = errors.iter().map(Diagnostic::whole).collect();
    shown.join("\n\n")
}

/// The reason for a cause, unless a clue repeats it, and its clues.
pub(crate) fn grounds(cause: &Cause) -> Vec<String> {
    let is_repeated = cause
        .clues
        .iter()
        .any(|clue| clue.starts_with(&cause.reason));
    let reason = (!is_repeated).then_some(&cause.reason);
    reason.into_iter().chain(&cause.clues).cloned().collect()
}

/// A blocked seed may leave the run green, and must not pass for one that worked.
pub(crate) fn is_blocked(task: &Task, note: Option<&str>) -> bool {
    matches!(task, Task::Seed(_)) && note.is_some_and(|note| note.starts_with("blocked"))
}

pub(crate) fn why_skipped(result: &CaseResult) -> &'static str {
    if result.imported {
        "skipped by its runner"
    } else {
        "tagged @skip"
    }
}

/// Most JUnit reports give no line.
pub(crate) fn location(case: &Case) -> String {
    match case.line {
        0 => case.path.clone(),
        line => format!("{}:{line}", case.path),
    }
}

/// The shell command that runs this case again with as little else as can be.
pub(crate) fn rerun(result: &CaseResult) -> String {
    let (case, Invocation { flags, suites }) = (&result.case, &*result.invocation);
    let dot = if case.path.starts_with('-') { "./" } else { "" };
    let path = format!("{dot}{}", location(case));
    match (result.imported, suites.is_empty()) {
        (true, _) => test_command(&["--suite", &case.suite], flags),
        (false, true) => test_command(&[&path], flags),
        (false, false) => test_command(&[&path, "--suite", &case.suite], flags),
    }
}

/// The shell command that runs every failure again.
pub(crate) fn rerun_failed(Invocation { flags, suites }: &Invocation) -> String {
    match suites.is_empty() {
        true => test_command(&["--failed"], flags),
        false => test_command(&["--failed", "--suite", &suites.join(",")], flags),
    }
}

fn test_command(selection: &[&str], flags: &[String]) -> String {
    let flags = flags.iter().map(String::as_str);
    let words: Vec<_> = (selection.iter().copied().chain(flags))
        .map(shell_word)
        .collect();
    format!("greenroom test {}", words.join(" "))
}

fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "_-./:@+,".contains(c);
    if word.chars().all(plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}
