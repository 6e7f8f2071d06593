//! The process that stands between Greenroom and each command, so that nothing outlives a run.
//!
//! A watchdog is this same binary, executed again. It starts one command, adopts whatever that command orphans, and
//! copies the output to its log. It tears all of it down when told to, or when its socket to Greenroom closes, which
//! the system sees to however Greenroom ends.

mod capture;
mod guard;
mod handle;
mod protocol;
mod tree;

pub(crate) use handle::{Watchdog, wait_for_orphans};
pub use protocol::Exit;
pub(crate) use protocol::{Ended, Launch, Role};
pub(crate) use tree::Tree;

/// The name under which a watchdog is executed. It leaves ours out, so that killing Greenroom by name spares it.
const NAME: &str = "stack-watchdog";

/// Call this first in `main`. It returns at once, unless this process is a watchdog: then it never does.
pub fn enter() {
    if std::env::args_os().next().is_some_and(|name| name == NAME) {
        std::process::exit(i32::from(guard::run().is_err()));
    }
}
