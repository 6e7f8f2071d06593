//! One-off commands, with the same environment and the same teardown as a job.

use std::path::PathBuf;
use std::time::Duration;

use greenroom_core::Diagnostic;
use greenroom_core::template::Script;

use super::Supervisor;
use crate::watchdog::{Launch, Watchdog};
use crate::{Exit, log};

#[derive(Debug, Clone)]
pub struct Command {
    pub script: Script,
    /// Relative to the config's folder, which is the default.
    pub cwd: Option<PathBuf>,
    /// Laid over the project's variables.
    pub env: Vec<(String, String)>,
    pub timeout: Option<Duration>,
    /// The output is also appended to the log of this name.
    pub log: Option<String>,
}

impl Command {
    pub fn new(script: Script) -> Self {
        Self {
            script,
            cwd: None,
            env: Vec::new(),
            timeout: None,
            log: None,
        }
    }
}

/// Of a long output, the whole lines in its last megabyte or two.
#[derive(Debug, Clone)]
pub struct Output {
    pub exit: Exit,
    pub stdout: String,
    /// Both streams.
    pub text: String,
}

impl Output {
    pub fn success(&self) -> bool {
        self.exit.success()
    }

    /// The last lines as a note for a diagnostic, unless nothing was printed.
    pub fn tail(&self) -> Option<String> {
        log::tail(&self.text).map(|tail| format!("its output ends with:\n{tail}"))
    }
}

impl Supervisor {
    /// Runs a command to its end. It is stopped if the future is dropped; what it leaves running lives until teardown.
    ///
    /// A command that fails or times out is an [`Output`], not an error.
    pub async fn run(&self, command: Command) -> Result<Output, Diagnostic> {
        let mut launch =
            self.launch_as(None, command.script, command.cwd.as_deref(), &command.env)?;
        launch.log = command.log.map(|name| self.log_path(&name).into());
        self.run_launch(&launch, command.timeout).await
    }

    pub(super) async fn run_launch(
        &self,
        launch: &Launch,
        limit: Option<Duration>,
    ) -> Result<Output, Diagnostic> {
        let watchdog = self.spawn(None, launch)?;
        let mut stopper = StopOnDrop(Some(&watchdog));
        let ended = watchdog.ended_within(limit).await;
        if !ended.is_alone {
            stopper.0 = None;
        }
        Ok(Output {
            exit: ended.exit,
            stdout: ended.stdout,
            text: ended.text,
        })
    }
}

struct StopOnDrop<'a>(Option<&'a Watchdog>);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        if let Some(watchdog) = self.0 {
            watchdog.begin_stop();
        }
    }
}
