//! WebKitGTK on this machine. Its driver serves one session at a time, and starts a new browser for each.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use greenroom_core::Diagnostic;
use reqwest::Client;
use serde_json::Value;
use tempfile::TempDir;
use tokio::net::TcpStream;

use super::process::{Process, home};
use super::session::Session;
use crate::{Launch, discover};

/// With no window manager, the focus is wherever the pointer is, and that stays in the middle of the screen. A window
/// whose corner is here lies under it.
const UNDER_THE_POINTER: (u32, u32) = (1000, 600);

pub(super) struct WebKit {
    port: u16,
    driver: Process,
    /// One each, since windows on one display take the focus from each other.
    display: Option<Process>,
    _home: TempDir,
}

impl WebKit {
    pub(super) async fn start(launch: &Launch) -> Result<Self, Diagnostic> {
        let executable = discover::WEBKIT.find(launch.executable.as_deref())?;
        let home = home(&launch.scratch, "webkit-")?;
        let folder = home.path();
        let display = match launch.headed {
            true => None,
            false => Some(virtual_display(folder).await?),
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
            if let Some((_, number)) = &display {
                command
                    .env("DISPLAY", format!(":{number}"))
                    .env("XAUTHORITY", folder.join("Xauthority"))
                    .env("GDK_BACKEND", "x11")
                    // Pages get `en-US` for this, where `C.UTF-8` would give them a language that does not exist.
                    .env("LC_ALL", "C")
                    // GTK would start a bus, which would outlive it.
                    .env("DBUS_SESSION_BUS_ADDRESS", "disabled:")
                    .env("NO_AT_BRIDGE", "1");
            }
            Ok(())
        })?;
        driver
            .until(|| async { TcpStream::connect(("127.0.0.1", port)).await.ok() })
            .await?;
        Ok(Self {
            port,
            driver,
            display: display.map(|(process, _)| process),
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

    /// Where a window must be to have the focus.
    pub(super) fn corner(&self) -> Option<(u32, u32)> {
        self.display.as_ref().map(|_| UNDER_THE_POINTER)
    }

    pub(super) async fn end(self) {
        self.driver.end().await;
        if let Some(display) = self.display {
            display.end().await;
        }
    }
}

/// Gives its number. Only a program that can read `folder` may connect.
async fn virtual_display(folder: &Path) -> Result<(Process, u16), Diagnostic> {
    let (authority, announced) = (folder.join("Xauthority"), folder.join("display"));
    let mut xvfb = Process::spawn(
        &discover::XVFB.find(None)?,
        folder.join("xvfb.log"),
        |command| {
            // The socket that is left has no file, which a killed server would leave behind.
            command
            .args("-displayfd 1 -screen 0 2560x1600x24 -nolisten tcp -nolisten unix -noreset -auth".split(' '))
            .arg(&authority)
            .stdout(fs::File::create(&announced)?);
            let mut cookie = [0; 16];
            getrandom::fill(&mut cookie).map_err(std::io::Error::other)?;
            // Any address and any display, then the scheme and the cookie, each after its length.
            fs::write(
                &authority,
                [
                    &b"\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"[..],
                    &cookie,
                ]
                .concat(),
            )
        },
    )?;
    let number = || async {
        fs::read_to_string(&announced)
            .ok()?
            .strip_suffix('\n')?
            .parse()
            .ok()
    };
    let number = xvfb.until(number).await?;
    Ok((xvfb, number))
}
