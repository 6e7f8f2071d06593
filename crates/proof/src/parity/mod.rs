//! `greenroom parity`: the routes to one mutation, what each did with each case, and where they differ.
//!
//! The runner takes the routes. This module reads the file, and judges what the runner saw.

mod allowance;
mod case;
mod compare;
mod finding;
mod offer;
pub mod report;
mod route;
mod written;

use greenroom_core::Diagnostic;
use serde_json::Value;

pub use self::case::{Axis, Case};
pub use self::compare::Comparison;
pub use self::route::{Route, Way};
pub use self::written::{Parity, Probe};

/// The reading of a probe that is answered with 404 or 410, as on one side of a creation or a deletion.
pub const ABSENT: &str = "(not found)";

/// What one route did with one case.
pub struct Seen {
    pub answer: Answer,
    /// The probe's reading before the route was taken, when it had answered, and in the end.
    pub before: Value,
    pub after: Value,
    pub settled: Value,
}

/// An error means that the route was not reached, so nothing is known of it.
pub type Passage = Result<Seen, Diagnostic>;

pub struct Answer {
    pub is_accepted: bool,
    /// An HTTP status or an exit status.
    pub code: Option<i32>,
    /// The body, the output, or why the last step failed.
    pub text: String,
}

impl Seen {
    fn has_changed(&self) -> bool {
        self.before != self.after || self.before != self.settled
    }
}
