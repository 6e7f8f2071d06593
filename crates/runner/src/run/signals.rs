//! The signals that ask a run to stop.

use std::time::{Duration, Instant};

use futures_util::FutureExt;
use greenroom_core::{Diagnostic, Verdict};
use tokio::signal::unix::{Signal, SignalKind, signal};

/// A terminal signals a whole group, and a wrapper such as `npm run` then passes the same signal on.
const ECHO: Duration = Duration::from_millis(300);

pub(crate) struct Signals {
    interrupt: Signal,
    terminate: Signal,
    hang_up: Signal,
    last: Option<Instant>,
}

impl Signals {
    pub(crate) fn listen() -> Result<Self, Diagnostic> {
        let listen = |kind| {
            signal(kind)
                .map_err(|error| Diagnostic::new(format!("cannot listen for signals: {error}")))
        };
        Ok(Self {
            interrupt: listen(SignalKind::interrupt())?,
            terminate: listen(SignalKind::terminate())?,
            hang_up: listen(SignalKind::hangup())?,
            last: None,
        })
    }

    pub(crate) async fn next(&mut self) -> Verdict {
        loop {
            let verdict = self.any().await;
            if self.last.is_none_or(|last| last.elapsed() > ECHO) {
                self.last = Some(Instant::now());
                return verdict;
            }
        }
    }

    async fn any(&mut self) -> Verdict {
        tokio::select! {
            _ = self.interrupt.recv() => Verdict::Interrupted,
            _ = self.terminate.recv() => Verdict::Terminated,
            _ = self.hang_up.recv() => Verdict::Terminated,
        }
    }

    /// The verdict of a signal that came while nobody waited for one.
    pub(crate) fn received(&mut self) -> Verdict {
        self.next().now_or_never().unwrap_or(Verdict::Passed)
    }
}
