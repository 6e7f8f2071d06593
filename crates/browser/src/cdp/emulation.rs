//! Settings and scripts that hold for every tab and frame of a context, now and later.

use std::mem::discriminant;

use futures_util::future::join_all;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Driver;
use super::connection::{Error, ROOT};
use super::setup::WORLD;
use super::state::Role;
use crate::driver::Preload;
use crate::{ColorScheme, Failure, Setting};

pub(super) type Command = (&'static str, Value);

impl Preload {
    pub(super) fn command(&self, also_now: bool) -> Command {
        let world = if self.is_isolated { WORLD } else { "" };
        let script =
            json!({ "source": self.source, "worldName": world, "runImmediately": also_now });
        ("Page.addScriptToEvaluateOnNewDocument", script)
    }
}

impl Driver {
    pub(crate) async fn emulate(&self, setting: &Setting) -> Result<(), Failure> {
        setting.validate()?;
        let remember = |settings: &mut Vec<Setting>| {
            settings.retain(|other| discriminant(other) != discriminant(setting));
            settings.push(setting.clone());
        };
        self.follower
            .state
            .send_modify(|state| remember(&mut state.settings));
        let refusals = self.broadcast(|role| commands(setting, role)).await?;
        // The other refusals come from a tab that has gone, or that shares its process with one that took the setting.
        match refusals
            .iter()
            .any(|refusal| refusal.starts_with("Invalid"))
        {
            true => Err(setting.refusal()),
            false => Ok(()),
        }
    }

    /// `also_now` runs it in the documents that are open too.
    pub(crate) async fn preload(&self, script: Preload, also_now: bool) -> Result<(), Failure> {
        let command = script.command(also_now);
        self.follower
            .state
            .send_modify(|state| state.preloads.push(script));
        let commands = |role| Vec::from_iter((role != Role::Worker).then(|| command.clone()));
        self.broadcast(commands).await.map(drop)
    }

    pub(crate) async fn allow_clipboard(&self) -> Result<(), Failure> {
        self.follower
            .state
            .send_modify(|state| state.has_permissions = true);
        let permission = self.permission("clipboard-read");
        self.command(ROOT, "Browser.setPermission", permission)
            .await
    }

    pub(super) fn permission(&self, name: &str) -> Value {
        json!({ "permission": { "name": name }, "setting": "granted", "browserContextId": self.context })
    }

    /// Sends to every session, and gives the refusals. A worker may be asleep, so its replies are not waited for.
    pub(super) async fn broadcast(
        &self,
        commands: impl Fn(Role) -> Vec<Command>,
    ) -> Result<Vec<String>, Failure> {
        let mut replies = Vec::new();
        for (session, known) in &self.state().sessions {
            for (method, params) in commands(known.role) {
                let reply = self.connection.call::<IgnoredAny>(session, method, params);
                replies.extend((known.role != Role::Worker).then_some(reply));
            }
        }
        let errors = join_all(replies).await.into_iter().filter_map(Result::err);
        errors
            .map(|error| match error {
                Error::Refused { message, .. } => Ok(message),
                other => Err(other.into()),
            })
            .collect()
    }
}

pub(super) fn commands(setting: &Setting, role: Role) -> Vec<Command> {
    match (setting, role) {
        (Setting::Offline(offline), _) => {
            let conditions = json!({ "offline": offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1 });
            vec![("Network.emulateNetworkConditions", conditions)]
        }
        (_, Role::Worker) | (Setting::Viewport { .. }, Role::Frame) => Vec::new(),
        (Setting::Viewport { width, height }, Role::Tab) => {
            let screen = json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
            vec![("Emulation.setDeviceMetricsOverride", screen)]
        }
        (Setting::ColorScheme(scheme), _) => {
            let value = match scheme {
                ColorScheme::Light => "light",
                ColorScheme::Dark => "dark",
            };
            let media = json!({ "features": [{ "name": "prefers-color-scheme", "value": value }] });
            vec![("Emulation.setEmulatedMedia", media)]
        }
        (Setting::Locale(tag), _) => vec![
            ("Emulation.setLocaleOverride", json!({ "locale": tag })),
            (
                "Emulation.setUserAgentOverride",
                json!({ "userAgent": "", "acceptLanguage": tag }),
            ),
        ],
        (Setting::TimeZone(zone), _) => {
            // Chromium checks a zone only when it has none.
            let set = |zone| {
                (
                    "Emulation.setTimezoneOverride",
                    json!({ "timezoneId": zone }),
                )
            };
            vec![set(""), set(zone)]
        }
    }
}
