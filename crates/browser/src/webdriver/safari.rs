//! safaridriver on this machine. Safari has one session at a time, and so is waited for as a busy grid is.

use std::time::Duration;

use greenroom_core::Diagnostic;
use tempfile::TempDir;

use super::process::{Process, home};
use crate::{Launch, Remote, discover};

/// For the last session to end, which may be another program's.
const WAIT: Duration = Duration::from_secs(60);

pub(super) const ADVICE: &str =
    "Safari must have been allowed to be driven, once, by `safaridriver --enable`";

pub(super) struct Safari {
    pub remote: Remote,
    _driver: Process,
    _home: TempDir,
}

impl Safari {
    pub(super) async fn start(launch: &Launch) -> Result<Self, Diagnostic> {
        let executable = discover::safaridriver(launch.executable.as_deref())?;
        let home = home(&launch.scratch, "safari-")?;
        let log = home.path().join("safaridriver.log");
        let (driver, url) = Process::serve(&executable, log, |command, port| {
            command.args(["--port", &port.to_string()]);
        })
        .await?;
        let remote = Remote {
            url,
            headers: Vec::new(),
            capabilities: serde_json::Map::new(),
            host: None,
            wait: WAIT,
        };
        Ok(Self {
            remote,
            _driver: driver,
            _home: home,
        })
    }
}
