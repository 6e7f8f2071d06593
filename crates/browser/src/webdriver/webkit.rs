//! WebKitGTK on this machine. Its driver serves one session at a time, and starts a new browser for each.

use std::sync::Arc;

use greenroom_core::Diagnostic;
use reqwest::Client;
use serde_json::Value;
use tempfile::TempDir;
use url::Url;

use super::display::{Display, Pointer};
use super::process::{Process, home};
use super::session::Session;
use crate::{Launch, discover};

pub(super) struct WebKit {
    url: Url,
    driver: Process,
    display: Option<Display>,
    _home: TempDir,
}

impl WebKit {
    pub(super) async fn start(launch: &Launch) -> Result<Self, Diagnostic> {
        let executable = discover::WEBKIT.find(launch.executable.as_deref())?;
        let home = home(&launch.scratch, "webkit-")?;
        let folder = home.path();
        let display = match launch.headed {
            true => None,
            false => Some(Display::start(folder).await?),
        };
        let log = folder.join("webkit.log");
        let (driver, url) = Process::serve(&executable, log, |command, port| {
            command.args(["--host=127.0.0.1", &format!("--port={port}")]);
            command.envs(
                ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder)),
            );
            // The input method that `typing.rs` knows the keys of.
            command.env("GTK_IM_MODULE", "gtk-im-context-simple");
            if let Some(display) = &display {
                display.host(command, folder);
            }
        })
        .await?;
        Ok(Self {
            url,
            driver,
            display,
            _home: home,
        })
    }

    pub(super) async fn begin(
        &self,
        client: &Client,
        capabilities: &Value,
    ) -> Result<(Session, String), Diagnostic> {
        let begun = Session::begin(client, self.url.as_str(), capabilities).await;
        begun.map_err(|error| self.driver.failure(&error.to_string()))
    }

    pub(super) fn pointer(&self) -> Option<Arc<Pointer>> {
        Some(self.display.as_ref()?.pointer.clone())
    }

    pub(super) async fn end(self) {
        self.driver.end().await;
        if let Some(display) = self.display {
            display.end().await;
        }
    }
}
