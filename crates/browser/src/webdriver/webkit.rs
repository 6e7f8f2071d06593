//! WebKitGTK on this machine. Its driver serves one session at a time, and starts a new browser for each.

use std::net::TcpListener;
use std::sync::Arc;

use greenroom_core::Diagnostic;
use reqwest::Client;
use serde_json::Value;
use tempfile::TempDir;
use tokio::net::TcpStream;

use super::display::{Display, Pointer};
use super::process::{Process, home};
use super::session::Session;
use crate::{Launch, discover};

pub(super) struct WebKit {
    port: u16,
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
        let free = TcpListener::bind("127.0.0.1:0").and_then(|free| free.local_addr());
        let port = free
            .map_err(|error| Diagnostic::new(format!("no port is free: {error}")))?
            .port();
        let mut driver = Process::spawn(&executable, folder.join("webkit.log"), |command| {
            command.args(["--host=127.0.0.1", &format!("--port={port}")]);
            command.envs(
                ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"].map(|name| (name, folder)),
            );
            // The input method that `typing.rs` knows the keys of.
            command.env("GTK_IM_MODULE", "gtk-im-context-simple");
            if let Some(display) = &display {
                display.host(command, folder);
            }
            Ok(())
        })?;
        driver
            .until(|| async { TcpStream::connect(("127.0.0.1", port)).await.ok() })
            .await?;
        Ok(Self {
            port,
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
        let begun = Session::begin(
            client,
            &format!("http://127.0.0.1:{}", self.port),
            capabilities,
        )
        .await;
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
