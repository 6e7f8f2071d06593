//! What the reports say in the same words.

use greenroom_core::event::Case;
use greenroom_core::{Diagnostic, Verdict};

use crate::{Run, Status};

pub(crate) const SKIPPED: &str = "tagged @skip";
pub(crate) const CANCELLED: &str = "cancelled: the run was stopped during this scenario";
pub(crate) const NOT_RUN: &str = "not run: the run ended before this scenario";

/// How the run ended, as a phrase.
pub(crate) fn verdict(run: &Run) -> String {
    let Some(verdict) = run.verdict else {
        return "the run did not finish".into();
    };
    let (failed, flaky) = (run.count(Status::Failed), run.count(Status::Flaky));
    match verdict {
        Verdict::Passed if flaky > 0 => {
            "every scenario that ran passed, some only on a retry".into()
        }
        Verdict::Passed => "every scenario that ran passed".into(),
        Verdict::Failed if failed > 0 => format!("{} failed", scenarios(failed)),
        Verdict::Failed if flaky > 0 => format!("{} passed only on a retry", scenarios(flaky)),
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

pub(crate) fn scenarios(count: usize) -> String {
    format!("{count} scenario{}", if count == 1 { "" } else { "s" })
}

/// Each error in full, with no colour.
pub(crate) fn errors(errors: &[Diagnostic]) -> String {
    let shown: Vec<_> = errors.iter().map(Diagnostic::to_string).collect();
    shown.join("\n\n")
}

pub(crate) fn location(case: &Case) -> String {
    format!("{}:{}", case.path, case.line)
}

/// The shell command that runs this case alone.
pub(crate) fn rerun(case: &Case) -> String {
    let dot = if case.path.starts_with('-') { "./" } else { "" };
    let word = format!("{dot}{}", location(case));
    let plain = |c: char| c.is_alphanumeric() || "_-./:@+,".contains(c);
    if word.chars().all(plain) {
        format!("greenroom test {word}")
    } else {
        format!("greenroom test '{}'", word.replace('\'', r"'\''"))
    }
}
