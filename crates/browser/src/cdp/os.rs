//! What is done to Chromium's process between fork and exec.

use std::io;
use std::mem::ManuallyDrop;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

use tokio::process::Command;

/// Chromium reads descriptor 3 and writes 4.
pub(super) fn hand_over(command: &mut Command, pipe: UnixStream) -> io::Result<()> {
    // Out of the way of 3 and 4, since `dup2` onto itself would leave close-on-exec set.
    let pipe = rustix::io::fcntl_dupfd_cloexec(pipe, 5)?;
    let fill_slots = move || {
        for number in [3, 4] {
            // SAFETY: this only names the slot that `dup2` fills, and is never closed.
            let mut slot = ManuallyDrop::new(unsafe { OwnedFd::from_raw_fd(number) });
            rustix::io::dup2(&pipe, &mut slot)?;
        }
        Ok(())
    };
    // SAFETY: `dup2` is all that it calls, and that is async-signal-safe.
    unsafe { command.pre_exec(fill_slots) };
    Ok(())
}

/// Chromium's threads wake each other thousands of times a second. Under `SCHED_BATCH` they keep their share of the CPU,
/// but one that wakes no longer throws another off its core, which saves a tenth of their time.
#[cfg(target_os = "linux")]
pub(super) fn schedule_in_batches(command: &mut Command) {
    let ask = || {
        let priority = libc::sched_param { sched_priority: 0 };
        // SAFETY: the pointer is to a live value. Where this is forbidden, the browser is only slower.
        unsafe { libc::sched_setscheduler(0, libc::SCHED_BATCH, &priority) };
        Ok(())
    };
    // SAFETY: it makes one system call, and allocates nothing.
    unsafe { command.pre_exec(ask) };
}

#[cfg(not(target_os = "linux"))]
pub(super) fn schedule_in_batches(_: &mut Command) {}
