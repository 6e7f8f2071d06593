//! The process that stands between Greenroom and each command, so that nothing outlives a run.
//!
//! A watchdog is this same binary, executed again. It starts one command, adopts whatever that command orphans, and
//! copies the output to its log. It tears all of it down when told to, or when its socket to Greenroom closes, which
//! the system sees to however Greenroom ends.

mod capture;
mod guard;
mod handle;
mod orphans;
mod protocol;
mod tree;

use std::os::fd::BorrowedFd;

use rustix::io::{FdFlags, fcntl_setfd};

pub(crate) use handle::Watchdog;
pub(crate) use orphans::Orphans;
pub use protocol::Exit;
pub(crate) use protocol::{Ended, Launch, Role};
pub(crate) use tree::Tree;

/// The name under which a watchdog is executed. It leaves ours out, so that killing Greenroom by name spares it.
const NAME: &str = "stack-watchdog";

/// Call this first in `main`. It returns at once, unless this process is a watchdog: then it never does.
///
/// From then on, no child of this process inherits a descriptor beyond the three that it is given.
pub fn enter() {
    withhold_inherited_descriptors();
    if std::env::args_os().next().is_some_and(|name| name == NAME) {
        std::process::exit(i32::from(guard::run().is_err()));
    }
}

/// Such as a shell's `3>&1` or a lock of `flock`. Whoever waits for one to close would wait for as long as a service lives.
fn withhold_inherited_descriptors() {
    let folder = match cfg!(target_os = "linux") {
        true => "/proc/self/fd",
        false => "/dev/fd",
    };
    let open = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let numbers = open.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    for number in numbers.filter(|&number| number > 2) {
        // SAFETY: it was just listed as open, and there is no other thread yet that could close it.
        let descriptor = unsafe { BorrowedFd::borrow_raw(number) };
        _ = fcntl_setfd(descriptor, FdFlags::CLOEXEC);
    }
}
