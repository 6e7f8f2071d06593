//! Greenroom's reports, each a function of the events of a run, which arrive here already redacted.
//!
//! A [`Terminal`] shows the events as they happen. At the end they are folded into a [`Run`], which
//! [`Terminal::summary`] sums up and [`write()`] turns into result files.

mod evidence;
mod files;
mod junit;
mod messages;
mod run;
mod terminal;
mod wording;

pub use files::write;
pub use run::{Attempt, CaseResult, Run, Status, StepResult};
pub use terminal::Terminal;
