//! A browser's or a driver's process, with all that it starts. None outlives Greenroom, even after `kill -9`.

use std::fs::{self, File};
use std::io;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use greenroom_core::Diagnostic;
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;
use tokio::net::TcpStream;
use tokio::process::{Child, Command};
use tokio::time::{Instant, sleep};
use url::Url;

const START_LIMIT: Duration = Duration::from_secs(60);

/// Runs its arguments, and kills its whole group when its input ends, which the system sees to however Greenroom does.
const TETHER: &str = r#"exec 3<&0; (read -r _ <&3; kill -9 0) & exec "$@" </dev/null 3<&-"#;

pub(super) struct Process {
    child: Child,
    group: Option<Pid>,
    program: PathBuf,
    log: PathBuf,
}

/// A private folder for a browser to call home.
pub(super) fn home(scratch: &Path, prefix: &str) -> Result<TempDir, Diagnostic> {
    let made = fs::create_dir_all(scratch)
        .and_then(|()| TempDir::with_prefix_in(prefix, std::path::absolute(scratch)?));
    made.map_err(|error| Diagnostic::new(format!("cannot write to {}: {error}", scratch.display())))
}

impl Process {
    /// `set_up` adds arguments and variables. What it prints goes to `log`.
    pub(super) fn spawn(
        program: &Path,
        log: PathBuf,
        set_up: impl FnOnce(&mut Command) -> io::Result<()>,
    ) -> Result<Self, Diagnostic> {
        let spawn = || {
            let output = File::create(&log)?;
            let mut command = Command::new("/bin/sh");
            command
                .args(["-c", TETHER, "tether"])
                .arg(program)
                .process_group(0);
            command
                .stdin(Stdio::piped())
                .stdout(output.try_clone()?)
                .stderr(output);
            set_up(&mut command)?;
            command.spawn()
        };
        let child = spawn().map_err(|error| failed(program, &error.to_string()))?;
        let group = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        Ok(Self {
            child,
            group,
            program: program.into(),
            log,
        })
    }

    /// Starts a driver on a free port, and gives its URL once it listens.
    pub(super) async fn serve(
        program: &Path,
        log: PathBuf,
        set_up: impl FnOnce(&mut Command, u16),
    ) -> Result<(Self, Url), Diagnostic> {
        let free = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr());
        let address =
            free.map_err(|error| failed(program, &format!("no port is free: {error}")))?;
        let mut driver = Self::spawn(program, log, |command| {
            set_up(command, address.port());
            Ok(())
        })?;
        let listening = || async {
            TcpStream::connect(address).await.ok()?;
            format!("http://{address}").parse().ok()
        };
        let url = driver.until(listening).await?;
        Ok((driver, url))
    }

    /// Looks until there is a sign that it is ready.
    pub(super) async fn until<T, F: Future<Output = Option<T>>>(
        &mut self,
        look: impl Fn() -> F,
    ) -> Result<T, Diagnostic> {
        let deadline = Instant::now() + START_LIMIT;
        loop {
            if let Some(sign) = look().await {
                return Ok(sign);
            } else if !matches!(self.child.try_wait(), Ok(None)) {
                return Err(self.failure("it exited"));
            } else if Instant::now() > deadline {
                return Err(self.failure("it does not answer"));
            }
            sleep(Duration::from_millis(10)).await;
        }
    }

    /// With the end of its log.
    pub(super) fn failure(&self, why: &str) -> Diagnostic {
        let log = fs::read(&self.log).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<_> = log.trim().lines().collect();
        let tail = lines[lines.len().saturating_sub(8)..].join("\n");
        failed(&self.program, why).notes(Some(tail).filter(|tail| !tail.is_empty()))
    }

    pub(super) async fn end(mut self) {
        self.kill();
        let _ = self.child.wait().await;
    }

    /// The tether keeps the group in being until now, so its id cannot have gone to another.
    fn kill(&mut self) {
        if let Some(group) = self.group.take() {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn failed(program: &Path, why: &str) -> Diagnostic {
    Diagnostic::new(format!("{} did not start: {why}", program.display()))
}
