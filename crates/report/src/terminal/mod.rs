//! The view of a run on standard output: a line for each thing that finishes, then a summary.

mod line;
mod progress;
mod summary;

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, Write};
use std::path::Path;
use std::time::{Duration, SystemTime};

use anstream::{AutoStream, ColorChoice};
use greenroom_core::diagnostic::inert;
use greenroom_core::event::{AttemptId, Case, CaseId, Event, Kind, Outcome, Task};

use self::line::{BAD, FAINT, GOOD, STRONG, UNSURE};
use self::progress::{Board, Progress, Work};
use crate::run::between;
use crate::{Run, wording};

/// It ignores an output that has closed, as after `| head`: the run must still reach its teardown.
pub struct Terminal {
    out: Box<dyn Write + Send>,
    colour: bool,
    progress: Option<Progress>,
    printed: bool,
    /// How each case is named in a line.
    cases: HashMap<CaseId, String>,
    started: HashMap<AttemptId, SystemTime>,
}

impl Terminal {
    /// On standard output: with colour and progress on a terminal, and as plain lines elsewhere.
    pub fn new() -> Self {
        let colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        Self {
            colour,
            progress: Progress::on_stdout(colour),
            ..Self::plain(io::stdout())
        }
    }

    /// As plain lines, to any writer.
    pub fn plain(out: impl Write + Send + 'static) -> Self {
        Self {
            out: Box::new(out),
            colour: false,
            progress: None,
            printed: false,
            cases: HashMap::new(),
            started: HashMap::new(),
        }
    }

    /// It reads only what [`Redactor::brief`](greenroom_core::redact::Redactor::brief) keeps of an event.
    pub fn event(&mut self, event: &Event) {
        match &event.kind {
            Kind::Planned { cases, .. } => self.planned(cases),
            Kind::TaskStarted(task) => {
                let words = line::task(task);
                self.board(|board| {
                    board.begin(Work::Task(task.clone()), words.doing, words.subject)
                });
            }
            Kind::TaskFinished {
                task,
                elapsed,
                note,
            } => self.task_finished(task, *elapsed, note.as_deref()),
            Kind::Notice(text) => {
                for (index, text) in text.lines().enumerate() {
                    let label = if index == 0 { "NOTE" } else { "" };
                    self.print(&line::labelled(UNSURE, label, &inert(text)));
                }
            }
            Kind::Skipped(case) => {
                self.board(|board| board.done += 1);
                self.print(&line::timed(UNSURE, "SKIP", None, self.case(*case)));
            }
            &Kind::AttemptStarted { attempt, worker } => {
                self.started.insert(attempt, event.at);
                let text = self.case(attempt.case);
                self.board(|board| {
                    board.begin(
                        Work::Attempt(attempt),
                        &format!("Worker {worker}"),
                        text.into(),
                    )
                });
            }
            Kind::StepFinished { .. } => {}
            Kind::AttemptFinished {
                attempt,
                outcome,
                will_retry,
                ..
            } => {
                self.attempt_finished(*attempt, outcome, *will_retry, event.at);
            }
            // A task that fails does not say so itself, and must not look pending for ever.
            Kind::Problem(_) => self.board(|board| {
                board
                    .activities
                    .retain(|activity| matches!(activity.of, Work::Attempt(_)));
            }),
            Kind::Coverage(_) | Kind::Invoked(_) | Kind::Sharded(_) => {}
            Kind::Finished(_) => self.progress = None,
        }
    }

    /// Ends the view: with its problems alone, if the run planned nothing. `results` is the results folder as the user knows it.
    pub fn summary(&mut self, run: &Run, results: impl AsRef<Path>) {
        self.progress = None;
        for paragraph in summary::paragraphs(run, results.as_ref()) {
            let gap = if self.printed { "\n" } else { "" };
            self.print(&format!("{gap}{paragraph}"));
        }
    }

    fn planned(&mut self, cases: &[Case]) {
        let widths = cases
            .iter()
            .map(|case| console::measure_text_width(&case.suite));
        let suite_width = widths.max().unwrap_or(0);
        self.cases.extend(
            cases
                .iter()
                .map(|case| (case.id, line::case(case, suite_width))),
        );
        self.board(|board| board.planned += cases.len());
    }

    fn task_finished(&mut self, task: &Task, elapsed: Duration, note: Option<&str>) {
        self.board(|board| board.end(&Work::Task(task.clone())));
        let words = line::task(task);
        let (style, note_style) = if wording::is_blocked(task, note) {
            (UNSURE, UNSURE)
        } else {
            (STRONG, FAINT)
        };
        let note = note.map(|note| format!("  {}", line::paint(note_style, note)));
        let text = words.subject + &note.unwrap_or_default();
        self.print(&line::timed(style, words.done, Some(elapsed), &text));
    }

    fn attempt_finished(
        &mut self,
        attempt: AttemptId,
        outcome: &Outcome,
        will_retry: bool,
        at: SystemTime,
    ) {
        self.board(|board| {
            board.end(&Work::Attempt(attempt));
            if !will_retry {
                board.done += 1;
                board.failed += usize::from(matches!(outcome, Outcome::Failed(_)));
            }
        });
        let (style, label) = match outcome {
            Outcome::Passed if attempt.number > 1 => (UNSURE, "FLAKY"),
            Outcome::Passed => (GOOD, "PASS"),
            Outcome::Failed(_) if will_retry => (UNSURE, "RETRY"),
            Outcome::Failed(_) => (BAD, "FAIL"),
            Outcome::Cancelled => (UNSURE, "CANCELLED"),
        };
        let mut text = self.case(attempt.case).to_owned();
        if will_retry || attempt.number > 1 {
            text += &format!("  {FAINT}attempt {}{FAINT:#}", attempt.number);
        }
        let elapsed = self
            .started
            .remove(&attempt)
            .map(|started| between(started, at));
        self.print(&line::timed(style, label, elapsed, &text));
    }

    fn case(&self, id: CaseId) -> &str {
        self.cases.get(&id).map_or("", String::as_str)
    }

    fn board(&self, change: impl FnOnce(&mut Board)) {
        if let Some(progress) = &self.progress {
            progress.update(change);
        }
    }

    fn print(&mut self, text: &str) {
        self.printed = true;
        let text = plain_unless(self.colour, text);
        match &self.progress {
            Some(progress) => progress.print(&text),
            None => _ = writeln!(self.out, "{text}"),
        }
    }
}

impl Default for Terminal {
    fn default() -> Self {
        Self::new()
    }
}

fn plain_unless(colour: bool, text: &str) -> Cow<'_, str> {
    if colour {
        text.into()
    } else {
        anstream::adapter::strip_str(text).to_string().into()
    }
}
