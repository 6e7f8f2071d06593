//! Chromium's process: starting it on a pipe, and ending it. Or else a service's.
//!
//! Chromium exits when its pipe closes, so it does not outlive Greenroom even after `kill -9`.

use std::fs::{self, File};
use std::io;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use greenroom_core::Diagnostic;
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;
use tokio::process::{Child, Command};
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};

use super::connection::{Connection, Error, ROOT};
use super::{os, service};
use crate::discover::SETTING;
use crate::{Launch, Remote};

const START_LIMIT: Duration = Duration::from_secs(60);
const LOG: &str = "chromium.log";

const HEADLESS: [&str; 5] = [
    "--headless",
    // Every frame would otherwise cross to one more process.
    "--in-process-gpu",
    "--hide-scrollbars",
    "--mute-audio",
    // With no mouse attached, `@media (hover: hover)` would not match.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

const MICROPHONE: [&str; 2] = [
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
];

pub(crate) struct Chromium {
    pub(super) connection: Connection,
    pub(super) profile: PathBuf,
    pub(super) has_microphone: bool,
    pub debugging_url: Option<String>,
    version: String,
    process: Mutex<Option<Process>>,
    /// To a service, which has no process here.
    relay: Option<JoinHandle<()>>,
}

struct Process {
    child: Child,
    profile: TempDir,
}

#[derive(Deserialize)]
struct Version {
    product: String,
}

impl Chromium {
    /// Chromium now and then crashes as it starts, so one that exits is started once more.
    pub(crate) async fn launch(executable: &Path, launch: &Launch) -> Result<Self, Diagnostic> {
        match Self::start(executable, launch).await? {
            Ok(chromium) => Ok(chromium),
            Err(_) => Self::start(executable, launch).await?,
        }
    }

    /// The inner error is that of one which exited.
    async fn start(
        executable: &Path,
        launch: &Launch,
    ) -> Result<Result<Self, Diagnostic>, Diagnostic> {
        let failed = |why: &str| {
            Diagnostic::new(format!(
                "the browser {} did not start: {why}",
                executable.display()
            ))
        };
        let sound = launch.microphone.as_deref().map(wav).transpose()?;
        let (process, pipe) = Process::spawn(executable, launch, sound.as_deref())
            .map_err(|error| failed(&error.to_string()))?;
        let connection = Connection::new(pipe, true);
        let version = greet(&connection);
        let started = async {
            let version = version.await?;
            Ok::<_, Error>(match launch.debugging_port {
                true => (version, Some(process.debugging_url().await)),
                false => (version, None),
            })
        };
        match timeout(START_LIMIT, started).await {
            Ok(Ok((version, debugging_url))) => Ok(Ok(Self {
                connection,
                version: version.product,
                profile: process.profile.path().into(),
                has_microphone: sound.is_some(),
                debugging_url,
                process: Mutex::new(Some(process)),
                relay: None,
            })),
            Ok(Err(_)) => Ok(Err(failed("it exited").notes(process.last_words()))),
            Err(_) => Err(failed("it does not answer").notes(process.last_words())),
        }
    }

    pub(crate) async fn connect(remote: &Remote, launch: &Launch) -> Result<Self, Diagnostic> {
        let (pipe, relay) = service::connect(remote, &remote.client((launch.http)())?).await?;
        let connection = Connection::new(pipe, false);
        let Ok(Ok(version)) = timeout(START_LIMIT, greet(&connection)).await else {
            return Err(Diagnostic::new(format!("the service at {} does not speak CDP", remote.shown()))
                .note("the URL must be a browser's CDP endpoint, and not that of a page or of a Playwright server"));
        };
        Ok(Self {
            connection,
            version: version.product,
            profile: PathBuf::new(),
            has_microphone: false,
            debugging_url: None,
            process: Mutex::default(),
            relay: Some(relay),
        })
    }

    pub(crate) fn is_local(&self) -> bool {
        self.connection.is_local
    }

    pub(crate) fn version(&self) -> &str {
        &self.version
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.connection.is_open()
    }

    /// Nothing in the profile is worth keeping, so there is no orderly exit to wait for.
    pub(crate) async fn close(&self) {
        self.relay.iter().for_each(JoinHandle::abort);
        let process = self
            .process
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take();
        if let Some(mut process) = process {
            process.kill();
            let _ = process.child.wait().await;
            // The reply never comes: this ends when the pipe closes, which is when the browser has died.
            let end = self
                .connection
                .call::<Version>(ROOT, "Browser.getVersion", json!({}));
            let _ = timeout(Duration::from_secs(5), end).await;
        }
    }
}

fn greet(connection: &Connection) -> impl Future<Output = Result<Version, Error>> + use<> {
    let attach = json!({
        "autoAttach": true,
        "waitForDebuggerOnStart": true,
        "flatten": true,
        "filter": [{ "type": "page" }],
    });
    connection.send(ROOT, "Target.setAutoAttach", attach);
    connection.call(ROOT, "Browser.getVersion", json!({}))
}

impl Process {
    fn spawn(
        executable: &Path,
        launch: &Launch,
        sound: Option<&[u8]>,
    ) -> io::Result<(Self, tokio::net::UnixStream)> {
        fs::create_dir_all(&launch.scratch)?;
        let scratch = std::path::absolute(&launch.scratch)?;
        let profile = TempDir::with_prefix_in("chromium-", scratch)?;
        let (ours, theirs) = UnixStream::pair()?;
        let flags = include_str!("flags.txt")
            .lines()
            .filter(|line| line.starts_with("--"));
        let mut command = Command::new(executable);
        if let Some(sound) = sound {
            // A copy, since Chromium reads options out of this path.
            let copy = profile.path().join("microphone.wav");
            fs::write(&copy, sound)?;
            let once = if launch.microphone_loops {
                ""
            } else {
                "%noloop"
            };
            command.args(MICROPHONE).arg(format!(
                "--use-file-for-fake-audio-capture={}{once}",
                copy.display()
            ));
        }
        command
            .args(flags)
            .args(launch.debugging_port.then_some("--remote-debugging-port=0"))
            .args(HEADLESS.iter().filter(|_| !launch.headed))
            .args((!launch.sandbox || geteuid().is_root()).then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(profile.path().join(LOG))?)
            .process_group(0);
        os::hand_over(&mut command, theirs)?;
        if !launch.headed {
            os::schedule_in_batches(&mut command);
        }
        let child = command.spawn()?;
        let process = Self { child, profile };
        ours.set_nonblocking(true)?;
        Ok((process, tokio::net::UnixStream::from_std(ours)?))
    }

    /// Chromium writes its port and its path to a file, at about the time that it first answers.
    async fn debugging_url(&self) -> String {
        loop {
            let written = fs::read_to_string(self.profile.path().join("DevToolsActivePort"));
            if let Some((port, path)) = written.unwrap_or_default().split_once('\n') {
                return format!("ws://127.0.0.1:{port}{}", path.trim());
            }
            sleep(Duration::from_millis(5)).await;
        }
    }

    /// A child that has been waited for has no id, so a recycled one is never signalled.
    fn kill(&self) {
        if let Some(group) = self
            .child
            .id()
            .and_then(|id| Pid::from_raw(id.cast_signed()))
        {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    /// The end of its log, and what to do about it.
    fn last_words(&self) -> Vec<String> {
        let log = fs::read(self.profile.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let says = |word| log.to_lowercase().contains(word);
        let advice = if says("sandbox") || says("namespace") {
            "this system forbids Chromium's sandbox; to run without it, set GREENROOM_SANDBOX=false, or \
             `[browser] sandbox = false` in greenroom.toml"
                .into()
        } else if says("$display") {
            "a browser with a window needs a display: leave out --headed, or use xvfb-run".into()
        } else {
            format!("to use another browser, give its path in {SETTING}")
        };
        let lines: Vec<_> = log.lines().collect();
        let tail = lines[lines.len().saturating_sub(8)..].join("\n");
        [tail, advice]
            .into_iter()
            .filter(|note| !note.is_empty())
            .collect()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Chromium would play silence in place of a file that it cannot read.
fn wav(path: &Path) -> Result<Vec<u8>, Diagnostic> {
    let refused = |why: &str| {
        Diagnostic::new(format!(
            "cannot use {} as the microphone: {why}",
            path.display()
        ))
    };
    let sound = fs::read(path).map_err(|error| refused(&error.to_string()))?;
    match sound.starts_with(b"RIFF") && sound.get(8..12) == Some(b"WAVE") {
        true => Ok(sound),
        false => Err(refused("it is not a WAV file")
            .note("convert it, as with `ffmpeg -i speech.mp3 speech.wav`")),
    }
}
