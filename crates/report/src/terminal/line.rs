//! The shape and colours of a line: a label, a time, and what it is about.

use std::time::Duration;

use anstyle::{AnsiColor, Style};
use greenroom_core::diagnostic::inert;
use greenroom_core::duration;
use greenroom_core::event::{Case, Task};

use crate::wording;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BUSY: Style = AnsiColor::Cyan.on_default().bold();
pub(super) const STRONG: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
const SUITE: Style = AnsiColor::Magenta.on_default();

/// Labels end in one column, so that the eye can run down them.
pub(super) fn labelled(style: Style, label: &str, text: &str) -> String {
    format!("{style}{label:>11}{style:#} {text}")
}

pub(super) fn timed(style: Style, label: &str, elapsed: Option<Duration>, text: &str) -> String {
    let time = elapsed.map(duration::show).unwrap_or_default();
    labelled(style, label, &format!("{FAINT}[{time:>7}]{FAINT:#} {text}"))
}

/// Text from outside, in a style.
pub(super) fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", inert(text))
}

/// With the suite's name padded to `suite_width` columns.
pub(super) fn case(case: &Case, suite_width: usize) -> String {
    let suite = paint(SUITE, &case.suite);
    format!(
        "{}  {}  {}",
        console::pad_str(&suite, suite_width, console::Alignment::Left, None),
        inert(&case.name),
        paint(FAINT, &wording::location(case)),
    )
}

/// How a task is spoken of.
pub(super) struct TaskWords {
    pub(super) doing: &'static str,
    pub(super) done: &'static str,
    pub(super) subject: String,
}

pub(super) fn task(task: &Task) -> TaskWords {
    let (doing, done, subject) = match task {
        Task::Job(name) => ("Running", "DONE", format!("job {name}")),
        Task::Service(name) => ("Starting", "READY", format!("service {name}")),
        Task::SignIn(actor) => ("Signing in", "SIGNED IN", format!("as {actor}")),
        Task::WarmUp => ("Running", "DONE", "warm-up".into()),
        Task::Reset => ("Running", "DONE", "reset".into()),
        Task::Seed(name) => ("Seeding", "SEED", name.clone()),
        Task::Suite(name) => ("Running", "RAN", format!("suite {name}")),
        Task::Stop(name) => ("Stopping", "STOPPED", name.clone()),
    };
    TaskWords {
        doing,
        done,
        subject: inert(&subject),
    }
}
