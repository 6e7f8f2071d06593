//! The lines that stay at the bottom of a terminal: what is under way, and how far the run is.

use std::fmt::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use console::Term;
use greenroom_core::event::{AttemptId, Task};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};

use super::line::{self, BAD, BUSY, FAINT};
use super::plain_unless;

const BAR_WIDTH: usize = 24;
const TICK: Duration = Duration::from_millis(100);

pub(super) struct Progress {
    bar: ProgressBar,
    board: Arc<Mutex<Board>>,
}

/// What the next redraw will show.
#[derive(Default)]
pub(super) struct Board {
    pub(super) planned: usize,
    pub(super) done: usize,
    pub(super) failed: usize,
    pub(super) activities: Vec<Activity>,
}

pub(super) struct Activity {
    pub(super) of: Work,
    pub(super) label: String,
    pub(super) text: String,
    pub(super) since: Instant,
}

#[derive(PartialEq)]
pub(super) enum Work {
    Task(Task),
    Attempt(AttemptId),
}

impl Progress {
    /// `None` where standard output cannot be redrawn.
    pub(super) fn on_stdout(colour: bool) -> Option<Self> {
        let target = ProgressDrawTarget::stdout();
        if target.is_hidden() {
            return None;
        }
        let board = Arc::<Mutex<Board>>::default();
        let shared = Arc::clone(&board);
        let draw = move |state: &ProgressState, out: &mut dyn Write| {
            let text = lock(&shared).draw(state.elapsed(), Term::stdout().size());
            _ = out.write_str(&plain_unless(colour, &text));
        };
        let style = ProgressStyle::with_template("{board}").expect("the template is a constant");
        let bar = ProgressBar::with_draw_target(None, target)
            .with_style(style.with_key("board", draw))
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(TICK);
        Some(Self { bar, board })
    }

    pub(super) fn update(&self, change: impl FnOnce(&mut Board)) {
        change(&mut lock(&self.board));
    }

    /// Prints above the board.
    pub(super) fn print(&self, text: &str) {
        self.bar.println(text);
    }
}

impl Board {
    pub(super) fn begin(&mut self, of: Work, label: &str, text: String) {
        self.activities.push(Activity {
            of,
            label: label.into(),
            text,
            since: Instant::now(),
        });
    }

    pub(super) fn end(&mut self, work: &Work) {
        if let Some(at) = self
            .activities
            .iter()
            .position(|activity| activity.of == *work)
        {
            self.activities.remove(at);
        }
    }

    fn draw(&self, elapsed: Duration, (rows, columns): (u16, u16)) -> String {
        // An echoed ^C moves the cursor down a line and strands the top line, so that one is blank.
        let mut lines = vec![" ".to_owned()];
        let room = usize::from(rows / 2);
        for activity in self.activities.iter().take(room) {
            let elapsed = whole_seconds(activity.since.elapsed());
            lines.push(line::timed(BUSY, &activity.label, elapsed, &activity.text));
        }
        if let more @ 1.. = self.activities.len().saturating_sub(room) {
            lines.push(line::labelled(FAINT, "", &format!("and {more} more")));
        }
        if self.planned > 0 {
            lines.push(line::timed(
                BUSY,
                "Progress",
                whole_seconds(elapsed),
                &self.bar(),
            ));
        }
        let fitted: Vec<_> = lines
            .iter()
            .map(|line| console::truncate_str(line, columns.into(), "…"))
            .collect();
        fitted.join("\n")
    }

    fn bar(&self) -> String {
        let filled = BAR_WIDTH * self.done.min(self.planned) / self.planned;
        let mut bar = format!(
            "{}{} {}/{}",
            line::paint(BUSY, &"━".repeat(filled)),
            line::paint(FAINT, &"─".repeat(BAR_WIDTH - filled)),
            self.done,
            self.planned,
        );
        if self.failed > 0 {
            bar += &format!(", {BAD}{} failed{BAD:#}", self.failed);
        }
        bar
    }
}

/// A clock that changes once a second is calm to look at.
fn whole_seconds(elapsed: Duration) -> Option<Duration> {
    Some(Duration::from_secs(elapsed.as_secs())).filter(|elapsed| !elapsed.is_zero())
}

fn lock(board: &Mutex<Board>) -> MutexGuard<'_, Board> {
    board.lock().unwrap_or_else(PoisonError::into_inner)
}
