//! Greenroom's reports, each a function of the events of a run, which arrive here already redacted.
//!
//! A [`Terminal`] shows the events as they happen. At the end they are folded into a [`Run`], which
//! [`Terminal::summary`] sums up and [`write()`] turns into result files.
//!
//! [`import()`] goes the other way, from the report of another test runner to events.

mod cause;
mod durations;
mod evidence;
mod files;
pub mod github;
mod html;
mod import;
mod junit;
mod markdown;
mod merge;
mod messages;
mod phases;
mod run;
mod terminal;
mod timing;
mod wording;

pub use durations::Durations;
pub use files::{DURATIONS, FILES, REPORT, write};
pub use import::import;
pub use merge::{Part, merge};
pub use run::{Attempt, CaseResult, Run, Status, StepResult, TaskResult};
pub use terminal::Terminal;
pub use timing::{Sample, Timing};
