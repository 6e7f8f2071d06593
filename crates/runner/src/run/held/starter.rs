//! `greenroom up` runs itself again as the holder, and waits until that is ready or has failed.
//!
//! The holder's standard input is a socket between the two. One byte on it says "ready"; its closing before that
//! tells the holder that the starter was killed.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;

use greenroom_core::{Diagnostic, Verdict};
use rustix::process::{Pid, Signal, kill_process};
use tokio::io::AsyncReadExt;
use tokio::process::{Child, Command};

use crate::run::{Signals, block_on};

/// The name under which the holder is started, and which `ps` shows.
const HOLDER: &str = "greenroom-stack";

/// Likewise for one that stops when its starter ends, however that ends.
const TIED_HOLDER: &str = "greenroom-tied-stack";

/// The starter's end of the socket.
pub(crate) struct Tie(#[expect(dead_code, reason = "it is only held open")] tokio::net::UnixStream);

/// Whether this process was started under that name.
pub(crate) fn is_called(name: &str) -> bool {
    std::env::args_os().next().is_some_and(|own| own == name)
}

pub(crate) fn is_holder() -> bool {
    is_called(HOLDER) || is_tied()
}

pub(in crate::run) fn is_tied() -> bool {
    is_called(TIED_HOLDER)
}

/// This process's own command line again, under another name. `invoked_in` is where its paths start from.
pub(crate) fn again(name: &str, invoked_in: &Path) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command
        .arg0(name)
        .args(std::env::args_os().skip(1))
        .current_dir(invoked_in);
    Ok(command)
}

/// The inner error is the verdict of a stack that did not come up, which has said why.
pub(crate) fn start(invoked_in: &Path, is_tied: bool) -> Result<Result<Tie, Verdict>, Diagnostic> {
    let cannot = |error: io::Error| {
        Diagnostic::new(format!(
            "cannot start the process that holds the stack: {error}"
        ))
    };
    block_on(async {
        let mut signals = Signals::listen()?;
        let (ours, theirs) = UnixStream::pair().map_err(cannot)?;
        let mut ours = asynchronous(ours).map_err(cannot)?;
        let mut holder = again(if is_tied { TIED_HOLDER } else { HOLDER }, invoked_in)
            .map_err(cannot)?
            .stdin(OwnedFd::from(theirs))
            .spawn()
            .map_err(cannot)?;
        let mut signalled = None;
        loop {
            tokio::select! {
                ready = ours.read_u8() => match (ready, signalled) {
                    (Ok(_), None) => return Ok(Ok(Tie(ours))),
                    _ => break,
                },
                signal = signals.next() => {
                    signalled = Some(signal);
                    terminate(&holder);
                }
            }
        }
        let status = holder.wait().await.map_err(cannot)?;
        let told = status
            .code()
            .and_then(Verdict::of_exit_code)
            .filter(|verdict| *verdict != Verdict::Passed);
        Ok(Err(signalled.or(told).unwrap_or(Verdict::Environment)))
    })
}

/// One that has been waited for has no id, so a recycled one is never signalled.
pub(crate) fn terminate(child: &Child) {
    if let Some(pid) = child.id().and_then(|id| Pid::from_raw(id.cast_signed())) {
        _ = kill_process(pid, Signal::TERM);
    }
}

/// In the holder: leaves the terminal's session, so that closing that does not stop the stack.
pub(crate) fn leave_session() {
    _ = rustix::process::setsid();
}

/// In the holder: waits until the starter is killed.
pub(in crate::run) async fn gone() {
    if let Ok(mut socket) = to_starter().and_then(asynchronous) {
        _ = socket.read_u8().await;
    }
}

/// In the holder: lets go of the starter's output, which a pipe may be waiting to see closed, and then of the starter.
pub(in crate::run) fn release() -> io::Result<()> {
    let nowhere = File::options().write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdout(&nowhere)?;
    rustix::stdio::dup2_stderr(&nowhere)?;
    to_starter()?.write_all(b".")
}

fn to_starter() -> io::Result<UnixStream> {
    Ok(io::stdin().as_fd().try_clone_to_owned()?.into())
}

pub(super) fn asynchronous(socket: UnixStream) -> io::Result<tokio::net::UnixStream> {
    socket.set_nonblocking(true)?;
    tokio::net::UnixStream::from_std(socket)
}
