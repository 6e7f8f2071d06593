//! A running browser, shared by all workers.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use greenroom_core::Diagnostic;
use greenroom_core::redact::Secrets;

use crate::{Context, ContextOptions, Failure, cdp, discover};

#[derive(Clone)]
pub struct Launch {
    /// A path, or a name on `PATH`. `None` looks in the usual places.
    pub executable: Option<PathBuf>,
    pub headed: bool,
    /// Root never has the sandbox, since Chromium refuses to start with it.
    pub sandbox: bool,
    /// The folder in which the browser's profile is made.
    pub scratch: PathBuf,
    /// Gets typed passwords and cookie values.
    pub secrets: Secrets,
    /// A pause before each action and navigation, which does not count against its time.
    pub slow_mo: Duration,
    /// A WAV file that plays over and over as the microphone, which every page may use.
    pub microphone: Option<PathBuf>,
    /// Also listens on a loopback port, through which any local program can drive the browser.
    pub debugging_port: bool,
}

impl Default for Launch {
    fn default() -> Self {
        Self {
            executable: None,
            headed: false,
            sandbox: true,
            scratch: std::env::temp_dir(),
            secrets: Secrets::default(),
            slow_mo: Duration::ZERO,
            microphone: None,
            debugging_port: false,
        }
    }
}

/// Clones share one browser, which is killed when the last of them is dropped.
#[derive(Clone)]
pub struct Browser {
    engine: Arc<cdp::Chromium>,
    secrets: Secrets,
    slow_mo: Duration,
}

impl Browser {
    pub async fn launch(launch: Launch) -> Result<Self, Diagnostic> {
        let executable = discover::chromium(launch.executable.as_deref(), launch.headed)?;
        Ok(Self {
            engine: Arc::new(cdp::Chromium::launch(&executable, &launch).await?),
            secrets: launch.secrets,
            slow_mo: launch.slow_mo,
        })
    }

    /// A fresh context with its first tab.
    pub async fn new_context(&self, options: ContextOptions<'_>) -> Result<Context, Failure> {
        Context::new(&self.engine, options, self.secrets.clone(), self.slow_mo).await
    }

    /// Such as `HeadlessChrome/140.0.7339.80`.
    pub fn version(&self) -> &str {
        self.engine.version()
    }

    /// The `ws://` URL for another DevTools client, if it was launched with a [`Launch::debugging_port`].
    pub fn debugging_url(&self) -> Option<&str> {
        self.engine.debugging_url.as_deref()
    }

    pub fn is_alive(&self) -> bool {
        self.engine.is_alive()
    }

    /// Ends the browser's processes and removes its profile.
    pub async fn close(&self) {
        self.engine.close().await;
    }
}
