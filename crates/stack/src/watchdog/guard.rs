//! The watchdog's own life: start the command, watch it, tear it down.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::{ChildStdin, Command, Stdio};
use std::time::Duration;

use greenroom_core::template::Script;
use regex::Regex;
use rustix::net::RecvFlags;
use rustix::process::{Pid, Signal, WaitOptions, WaitStatus};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;
use tokio::net::unix::{OwnedReadHalf, OwnedWriteHalf};
use tokio::signal::unix::{self, SignalKind};
use tokio::time::{Instant, sleep_until};

use super::capture::Capture;
use super::protocol::{self, Order, Report, Teardown};
use super::tree::{self, Tree};
use super::{Exit, Launch, Role};

/// What a stop command gets on top of the grace.
const STOP_PATIENCE: Duration = Duration::from_secs(30);
/// How long KILL is repeated before its survivors are reported.
const KILL_PATIENCE: Duration = Duration::from_secs(10);
/// How often to look at what sends no signal when it changes.
const GLANCE: Duration = Duration::from_millis(10);

pub(super) fn run() -> io::Result<()> {
    // Out of Greenroom's group, so that neither Ctrl-C nor a KILL of that group reaches the command out of order.
    rustix::process::setsid()?;
    tree::adopt_orphans()?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(async {
        // Handled and not ignored, as the command would inherit that. When to stop is for Greenroom to say.
        for kind in [
            SignalKind::terminate(),
            SignalKind::interrupt(),
            SignalKind::hangup(),
        ] {
            _ = unix::signal(kind)?;
        }
        let guard = Guard::new().await?;
        // Otherwise the command and its `stop` could race with the next run, which has not seen us.
        if !has_hung_up() {
            guard.live().await;
        }
        Ok(())
    })
}

/// Whether Greenroom is gone already.
fn has_hung_up() -> bool {
    let peeked = rustix::net::recv(io::stdin(), &mut [0], RecvFlags::PEEK | RecvFlags::DONTWAIT);
    matches!(peeked, Ok((0, _)))
}

struct Guard {
    launch: Launch,
    orders: Lines<BufReader<OwnedReadHalf>>,
    reports: OwnedWriteHalf,
    child_changed: unix::Signal,
    capture: Capture,
    tree: Tree,
    /// Until it is reaped, its pid and its group's id cannot be anyone else's.
    command: Option<Pid>,
    stop_command: Option<Pid>,
    has_children: bool,
    is_stopping: bool,
    is_orphan: bool,
    teardown: Teardown,
    /// Many development servers exit when their input ends, so a service's is held open.
    input: Option<ChildStdin>,
    /// Open from the start, since the next run may delete it.
    log: Option<File>,
    locks: Vec<File>,
}

impl Guard {
    async fn new() -> io::Result<Self> {
        let socket =
            std::os::unix::net::UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        socket.set_nonblocking(true)?;
        let (orders, reports) = UnixStream::from_std(socket)?.into_split();
        let mut orders = BufReader::new(orders).lines();
        let launch: Launch = serde_json::from_str(&orders.next_line().await?.unwrap_or_default())?;

        let open = |log| File::options().create(true).append(true).open(log);
        let log = launch.log.as_ref().map(open).transpose()?;
        let awaited = launch.awaited.as_deref().map(Regex::new).transpose();
        let awaited = awaited.map_err(io::Error::other)?;
        Ok(Self {
            orders,
            reports,
            log: log.as_ref().map(File::try_clone).transpose()?,
            child_changed: unix::signal(SignalKind::child())?,
            capture: Capture::new(log, awaited, launch.role == Role::Job),
            tree: Tree::new(
                std::process::id(),
                std::env::args().nth(1).unwrap_or_default(),
            ),
            command: None,
            stop_command: None,
            has_children: false,
            is_stopping: false,
            is_orphan: false,
            teardown: Teardown::default(),
            input: None,
            locks: launch.needs.iter().filter_map(share).collect(),
            launch,
        })
    }

    async fn live(mut self) {
        let script = self.launch.script.clone();
        match self.spawn(&script, self.launch.role) {
            Ok(pid) => self.command = Some(pid),
            Err(error) => {
                self.launch.stop = None;
                self.report(Report::Ended(Exit::NotStarted(error.to_string()).into()))
                    .await;
            }
        }
        while !self.is_stopping {
            self.attend(None).await;
        }
        if self.is_orphan {
            self.wait_for_dependants().await;
        }
        self.tear_down().await;
        self.teardown.text = self.capture.ended(Exit::Stopped, true).text;
        let teardown = std::mem::take(&mut self.teardown);
        self.report(Report::Finished(teardown)).await;
    }

    fn spawn(&mut self, script: &Script, role: Role) -> io::Result<Pid> {
        let stdout = self.capture.pipe()?;
        let (stdin, stderr) = match role {
            // One pipe keeps the two streams in order.
            Role::Service => (Stdio::piped(), stdout.try_clone()?),
            Role::Job => (Stdio::null(), self.capture.pipe()?),
        };
        let env = self.launch.env.iter().chain(&script.env);
        let mut child = Command::new("/bin/sh")
            .args(["-c", &script.text])
            .current_dir(&self.launch.cwd)
            .envs(env.map(|(name, value)| (name, value)))
            .envs([self.tree.variable()])
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr)
            .process_group(0)
            .spawn()?;
        self.input = self.input.take().or(child.stdin.take());
        self.has_children = true;
        Ok(Pid::from_child(&child))
    }

    /// Waits for one thing to happen, and deals with it.
    async fn attend(&mut self, until: Option<Instant>) {
        tokio::select! {
            () = self.capture.pump() => {}
            _ = self.child_changed.recv() => self.reap().await,
            line = self.orders.next_line(), if !self.is_orphan => self.obey(line.ok().flatten()),
            () = sleep_until(until.unwrap_or_else(Instant::now)), if until.is_some() => {}
        }
        if self.capture.take_printed() {
            self.report(Report::Printed).await;
        }
        // A pipe that is never empty would keep the runtime from noticing anything else.
        tokio::task::yield_now().await;
    }

    /// Whether the condition came to hold in time.
    async fn attend_until(&mut self, limit: Duration, holds: impl Fn(&Self) -> bool) -> bool {
        let deadline = Instant::now() + limit;
        while !holds(self) {
            if Instant::now() >= deadline {
                return false;
            }
            self.attend(Some(deadline.min(Instant::now() + GLANCE)))
                .await;
        }
        true
    }

    fn obey(&mut self, line: Option<String>) {
        match line.and_then(|line| serde_json::from_str(&line).ok()) {
            Some(Order::StopWith(script)) => self.launch.stop = Some(script),
            Some(Order::Stop) => self.is_stopping = true,
            None => {
                self.locks.extend(share(&self.launch.root));
                self.is_orphan = true;
                self.is_stopping = true;
            }
        }
    }

    async fn reap(&mut self) {
        let mut ended = None;
        self.has_children = loop {
            match rustix::process::wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if Some(pid) == self.command => {
                    self.command = None;
                    ended = Some(exit(status));
                }
                Ok(Some((pid, status))) if Some(pid) == self.stop_command => {
                    self.stop_command = None;
                    self.teardown.stop.get_or_insert(exit(status));
                }
                Ok(Some(_)) => {}
                Ok(None) => break true,
                Err(_) => break false,
            }
        };
        if let Some(exit) = ended.filter(|_| !self.is_stopping) {
            let ended = self.capture.ended(exit, self.is_alone());
            if self.capture.take_printed() {
                self.report(Report::Printed).await;
            }
            self.report(Report::Ended(ended)).await;
        }
    }

    fn is_alone(&self) -> bool {
        !self.has_children && (tree::ADOPTS_ORPHANS || self.tree.pids().is_empty())
    }

    /// A failure means that Greenroom is gone, which reading notices too.
    async fn report(&mut self, report: Report) {
        if let Ok(line) = protocol::line(&report) {
            _ = self.reports.write_all(&line).await;
        }
    }

    /// Each of them holds a shared lock on our log until it has finished.
    async fn wait_for_dependants(&mut self) {
        let Some(log) = self.log.take() else { return };
        while matches!(log.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            self.attend(Some(Instant::now() + GLANCE)).await;
        }
    }

    async fn tear_down(&mut self) {
        if let Some(script) = self.launch.stop.take() {
            // A job that is still setting things up would race with the command that takes them down.
            if self.launch.role == Role::Job && self.command.is_some() {
                self.terminate().await;
            }
            self.run_stop_command(&script).await;
        }
        self.terminate().await;
    }

    async fn run_stop_command(&mut self, script: &Script) {
        match self.spawn(script, Role::Job) {
            Ok(pid) => self.stop_command = Some(pid),
            Err(error) => self.teardown.stop = Some(Exit::NotStarted(error.to_string())),
        }
        let limit = self.launch.grace + STOP_PATIENCE;
        if !self
            .attend_until(limit, |guard| guard.stop_command.is_none())
            .await
        {
            self.teardown.stop = Some(Exit::TimedOut(limit));
        }
    }

    async fn terminate(&mut self) {
        if self.is_alone() {
            return;
        }
        // Only once: what a service starts in order to clean up must be left to finish.
        self.tree.signal(Signal::TERM, self.command);
        if self.attend_until(self.launch.grace, Self::is_alone).await {
            return;
        }
        self.teardown.killed = true;
        let deadline = Instant::now() + KILL_PATIENCE;
        while Instant::now() < deadline {
            self.tree.signal(Signal::KILL, self.command);
            if self.attend_until(5 * GLANCE, Self::is_alone).await {
                return;
            }
        }
        self.teardown.survivors = self.tree.pids();
    }
}

/// Takes a shared lock, where the file is there and its file system has locks.
fn share(path: &std::ffi::OsString) -> Option<File> {
    File::open(path)
        .ok()
        .filter(|file| file.try_lock_shared().is_ok())
}

fn exit(status: WaitStatus) -> Exit {
    match status.terminating_signal() {
        Some(signal) => Exit::Signal(signal),
        None => Exit::Code(status.exit_status().unwrap_or(-1)),
    }
}
