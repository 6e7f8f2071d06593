//! Greenroom's side of a watchdog.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use greenroom_core::template::Script;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixStream;
use tokio::process::{Child, Command};
use tokio::sync::{mpsc, watch};

use super::protocol::{self, Order, Report, Teardown};
use super::{Ended, Exit, Launch, NAME, Tree};

/// When the last clone is dropped, the watchdog stops its command.
#[derive(Clone)]
pub(crate) struct Watchdog {
    orders: mpsc::UnboundedSender<Order>,
    state: watch::Receiver<State>,
    pub tree: Tree,
}

#[derive(Default)]
struct State {
    printed: bool,
    ended: Option<Ended>,
    teardown: Option<Teardown>,
}

impl Watchdog {
    /// Not async, so that no cancellation can come between starting a process and holding its handle.
    pub(crate) fn spawn(label: &str, launch: &Launch) -> io::Result<Self> {
        let first_line = protocol::line(launch)?;
        let (ours, theirs) = std::os::unix::net::UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        let socket = UnixStream::from_std(ours)?;
        let mark = Tree::new_mark();
        let child = Command::new(executable()?)
            .arg0(NAME)
            .args([&mark, label])
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let tree = Tree::new(child.id().unwrap_or_default(), mark);
        let (orders, inbox) = mpsc::unbounded_channel();
        let (publish, state) = watch::channel(State::default());
        tokio::spawn(converse(
            socket,
            first_line,
            inbox,
            publish,
            child,
            tree.clone(),
        ));
        Ok(Self {
            orders,
            state,
            tree,
        })
    }

    /// Waits for the command to end by itself: `None` if it is stopped first. The future does not keep the watchdog.
    pub(crate) fn ending(&self) -> impl Future<Output = Option<Ended>> + use<> {
        let mut state = self.state.clone();
        async move {
            state
                .wait_for(|state| state.ended.is_some())
                .await
                .ok()?
                .ended
                .clone()
        }
    }

    pub(crate) async fn ended(&self) -> Ended {
        self.ending().await.unwrap_or_else(|| Exit::Stopped.into())
    }

    /// Past the limit, the command is stopped.
    pub(crate) async fn ended_within(&self, limit: Option<Duration>) -> Ended {
        let Some(limit) = limit else {
            return self.ended().await;
        };
        if let Ok(ended) = tokio::time::timeout(limit, self.ended()).await {
            return ended;
        }
        let text = self.stop().await.text;
        Ended {
            text,
            ..Exit::TimedOut(limit).into()
        }
    }

    pub(crate) fn exit(&self) -> Option<Exit> {
        Some(self.state.borrow().ended.as_ref()?.exit.clone())
    }

    /// Waits for the awaited line. False if it can no longer come.
    pub(crate) async fn printed(&self) -> bool {
        self.state
            .clone()
            .wait_for(|state| state.printed)
            .await
            .is_ok()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.state.borrow().teardown.is_some()
    }

    // An order fails only when the watchdog has finished, and then there is nothing left to do.

    pub(crate) fn stop_with(&self, script: Script) {
        _ = self.orders.send(Order::StopWith(script));
    }

    pub(crate) fn begin_stop(&self) {
        _ = self.orders.send(Order::Stop);
    }

    /// Returns when all of its processes are gone.
    pub(crate) async fn stop(&self) -> Teardown {
        self.begin_stop();
        let mut state = self.state.clone();
        let finished = state.wait_for(|state| state.teardown.is_some()).await;
        finished
            .ok()
            .and_then(|state| state.teardown.clone())
            .unwrap_or_default()
    }
}

fn executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        // This holds even when the file is replaced under a running Greenroom.
        return Ok("/proc/self/exe".into());
    }
    std::env::current_exe()
}

async fn converse(
    socket: UnixStream,
    first_line: Vec<u8>,
    mut inbox: mpsc::UnboundedReceiver<Order>,
    publish: watch::Sender<State>,
    mut child: Child,
    tree: Tree,
) {
    let (reader, mut writer) = socket.into_split();
    tokio::spawn(async move {
        writer.write_all(&first_line).await?;
        while let Some(order) = inbox.recv().await {
            writer.write_all(&protocol::line(&order)?).await?;
        }
        writer.write_all(&protocol::line(&Order::Stop)?).await
    });
    let mut reports = BufReader::new(reader).lines();
    let mut teardown = None;
    while let Ok(Some(line)) = reports.next_line().await {
        match serde_json::from_str(&line) {
            Ok(Report::Printed) => publish.send_modify(|state| state.printed = true),
            Ok(Report::Ended(ended)) => publish.send_modify(|state| state.ended = Some(ended)),
            Ok(Report::Finished(finished)) => teardown = Some(finished),
            Err(_) => {}
        }
    }
    if teardown.is_none() {
        _ = tokio::task::spawn_blocking(move || tree.kill_marked()).await;
    }
    _ = child.wait().await;
    publish.send_modify(|state| {
        if teardown.is_none() {
            state.ended.get_or_insert(Exit::Lost.into());
        }
        state.teardown = Some(teardown.unwrap_or_default());
    });
}
