//! Firefox on this machine. It starts too slowly for each context to have a new one, so it is emptied between them.

use std::fs;
use std::net::SocketAddr;

use greenroom_core::Diagnostic;
use greenroom_core::modules::join;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::time::sleep;

use super::evaluate::BETWEEN_DOCUMENTS;
use super::marionette::Marionette;
use super::process::{Process, home};
use super::session::{self, CLOSE_WINDOW, EXECUTE, Error, NEW_WINDOW, RELEASE, Session, TO_WINDOW};
use crate::{Launch, discover};

const PREFERENCES: &str = include_str!("firefox.txt");

pub(super) struct Firefox {
    socket: Marionette,
    pub version: String,
    process: Process,
    _profile: TempDir,
}

impl Firefox {
    pub(super) async fn start(launch: &Launch) -> Result<Self, Diagnostic> {
        let executable = discover::FIREFOX.find(launch.executable.as_deref())?;
        let profile = home(&launch.scratch, "firefox-")?;
        let folder = profile.path();
        let mut process = Process::spawn(&executable, folder.join("firefox.log"), |command| {
            command
                .args([
                    "--marionette",
                    "--remote-allow-system-access",
                    "--no-remote",
                ])
                .args((!launch.headed).then_some("--headless"))
                .arg("--profile")
                .arg(folder)
                .env("MOZ_CRASHREPORTER_DISABLE", "1")
                .env("MOZ_REMOTE_SETTINGS_DEVTOOLS", "1");
            let settings = preferences(PREFERENCES)
                .map(|(name, value)| format!("user_pref(\"{name}\", {value});\n"));
            fs::write(folder.join("user.js"), settings.collect::<String>())
        })?;
        let listening = || async {
            let port = fs::read_to_string(folder.join("MarionetteActivePort")).ok()?;
            Marionette::connect(port.trim().parse().ok()?).await.ok()
        };
        let socket = process.until(listening).await?;
        // Until a context names its proxy, all traffic goes to a port that Firefox refuses to dial.
        let begun = socket
            .send(
                "WebDriver:NewSession",
                session::capabilities(launch, "127.0.0.1:1"),
            )
            .await;
        let version =
            session::version(&begun.map_err(|error| process.failure(&error.to_string()))?);
        Ok(Self {
            socket,
            version,
            process,
            _profile: profile,
        })
    }

    pub(super) fn session(&self) -> Session {
        Session::Marionette(self.socket.clone())
    }

    pub(super) async fn prepare(&self, proxy: SocketAddr) -> Result<(), Error> {
        self.privileged("prepare", json!([proxy.port()])).await
    }

    /// Cookies, storage, caches, permissions and all. It waits for the page that is loading, which it would cut off; by
    /// then the last context's pages have long finished unloading too.
    pub(super) async fn forget_everything(&self) -> Result<(), Error> {
        let loaded = json!({ "script": "return location.protocol === 'http:' && document.readyState === 'complete'", "args": [] });
        while !matches!(
            self.session().send(EXECUTE, loaded.clone()).await,
            Ok(Value::Bool(true)) | Err(Error::Unreachable(_))
        ) {
            sleep(BETWEEN_DOCUMENTS).await;
        }
        self.privileged("forgetEverything", json!([])).await
    }

    /// Leaves one tab, with no history.
    pub(super) async fn close_tabs(&self) -> Result<(), Error> {
        let session = self.session();
        let old = session.windows().await?;
        session
            .send(TO_WINDOW, json!({ "handle": old.first() }))
            .await?;
        session.send(RELEASE, json!({})).await?;
        let fresh = session.send(NEW_WINDOW, json!({ "type": "tab" })).await?;
        for handle in old {
            session.send(TO_WINDOW, json!({ "handle": handle })).await?;
            session.send(CLOSE_WINDOW, json!({})).await?;
        }
        session
            .send(TO_WINDOW, json!({ "handle": fresh["handle"] }))
            .await
            .map(drop)
    }

    pub(super) async fn end(self) {
        self.process.end().await;
    }

    async fn privileged(&self, function: &str, arguments: Value) -> Result<(), Error> {
        let module = join(&[
            include_str!("../../page/webdriver/firefox.js"),
            "return firefox;",
        ]);
        let script =
            json!({ "script": format!("return {module}.{function}(...{arguments})"), "args": [] });
        let enter = |context| {
            self.socket
                .send("Marionette:SetContext", json!({ "value": context }))
        };
        enter("chrome").await?;
        self.session().send(EXECUTE, script).await?;
        enter("content").await.map(drop)
    }
}

/// Those that a Firefox which someone else starts needs too.
pub(super) fn shared_preferences() -> Value {
    let (shared, _) = PREFERENCES
        .split_once("# Only on this machine")
        .unwrap_or_default();
    let parsed = |(name, value)| {
        (
            name,
            serde_json::from_str::<Value>(value).unwrap_or_default(),
        )
    };
    preferences(shared).map(parsed).collect()
}

fn preferences(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| line.split_once(" = "))
}
