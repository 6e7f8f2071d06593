//! `[browser]`: which browser runs the scenarios, and where.

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
use greenroom_browser::{Launch, Link, Remote};
use greenroom_core::duration::Written;
use greenroom_core::{Diagnostic, Template};
use serde::Deserialize;
use serde_json::{Map, Value};
use url::Url;

use super::Variables;
use crate::project::Project;

const WEBKIT: &str = "GREENROOM_WEBKIT";
const WAIT: Duration = Duration::from_secs(300);

/// A capability whose name has one of these is a credential.
const SECRET_NAMES: [&str; 4] = ["key", "token", "password", "secret"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Browser {
    /// Chromium's path, or its name on PATH.
    pub executable: Option<PathBuf>,
    /// `false` runs Chromium without its sandbox, which some containers forbid.
    pub sandbox: Option<bool>,
    /// The WAV file that `@microphone` scenarios hear.
    pub microphone: Option<PathBuf>,
    /// `false` plays it once, for an app that waits for the speaker to stop. The file should end in silence.
    microphone_loops: Option<bool>,
    /// With `--remote`: the WebDriver capabilities of each session.
    capabilities: Map<String, Value>,
    /// With `--remote`: headers for each request to it, such as `Authorization`.
    headers: Variables,
    /// With `--remote`: the name by which its browsers reach this machine, such as `host.docker.internal`.
    host: Option<Template>,
    /// With `--remote`: how long to wait for a free browser. The default is 5 minutes.
    wait: Option<Written>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Engine {
    #[default]
    Chromium,
    Firefox,
    Webkit,
}

impl From<Engine> for greenroom_browser::Engine {
    fn from(engine: Engine) -> Self {
        match engine {
            Engine::Chromium => Self::Chromium,
            Engine::Firefox => Self::Firefox,
            Engine::Webkit => Self::WebKit,
        }
    }
}

impl Project {
    pub(crate) fn engine(&self) -> Engine {
        self.options.browser.unwrap_or_default()
    }

    pub(crate) fn link(&self) -> Link {
        let (remote, driver) = (self.remote_url().ok().flatten(), self.variable(WEBKIT));
        Link::to(
            self.engine().into(),
            remote.as_ref(),
            driver.map(AsRef::as_ref),
        )
    }

    /// Such as `Firefox`, or `a remote Chromium`.
    pub(crate) fn browser_name(&self) -> String {
        let engine = greenroom_browser::Engine::from(self.engine());
        match self.remote_url() {
            Ok(None) if self.link() == Link::Safari => "Safari".into(),
            Ok(None) => engine.to_string(),
            _ => format!("a remote {engine}"),
        }
    }

    /// How its browser is started, with no microphone and no debugging port. The profile goes into `scratch`.
    pub(crate) fn launch(&self, scratch: PathBuf) -> Result<Launch, Diagnostic> {
        let (written, options) = (&self.config.browser, &self.options);
        // A bare name is looked for on PATH.
        let configured = written
            .executable
            .clone()
            .map(|path| match path.components().count() {
                1 => path,
                _ => self.root.join(path),
            });
        let named = |variable| self.variable(variable).map(PathBuf::from);
        let sandbox = self
            .variable("GREENROOM_SANDBOX")
            .map(|value| !matches!(value, "false" | "0"));
        Ok(Launch {
            engine: self.engine().into(),
            remote: self.remote()?,
            http: greenroom_stack::http::client_builder,
            executable: match self.engine() {
                Engine::Chromium => named("GREENROOM_CHROMIUM")
                    .or(configured)
                    .or_else(|| crate::chrome::find(options.headed)),
                Engine::Firefox => named("GREENROOM_FIREFOX"),
                Engine::Webkit => named(WEBKIT),
            },
            microphone_loops: written.microphone_loops.unwrap_or(true),
            headed: options.headed,
            slow_mo: options.slow_mo(),
            sandbox: sandbox.or(written.sandbox).unwrap_or(true),
            scratch,
            secrets: self.secrets.clone(),
            ..Launch::default()
        })
    }

    /// Its credentials become secrets.
    pub(crate) fn remote(&self) -> Result<Option<Remote>, Diagnostic> {
        let Some(url) = self.remote_url()? else {
            return Ok(None);
        };
        self.refuse_safari()?;
        if self.link() == Link::CdpService && self.engine() != Engine::Chromium {
            return Err(Diagnostic::new("a CDP service has only Chromium")
                .note("for another engine, give --remote the http URL of a WebDriver endpoint"));
        }
        let (written, values) = (&self.config.browser, &self.environment.values);
        let mut headers = Vec::new();
        for (name, value) in &written.headers {
            let value = value.text(values)?;
            self.secrets
                .add_token(value.rsplit(' ').next().unwrap_or_default());
            headers.push((name.clone(), value));
        }
        let mut capabilities = written.capabilities.clone();
        for (name, value) in &mut capabilities {
            self.fill_in(name, value)?;
        }
        Ok(Some(Remote {
            url,
            headers,
            capabilities,
            host: written
                .host
                .as_ref()
                .map(|host| host.text(values))
                .transpose()?,
            wait: written.wait.as_ref().map_or(WAIT, |wait| wait.0),
        }))
    }

    fn refuse_safari(&self) -> Result<(), Diagnostic> {
        let asked_for = self.config.browser.capabilities.get("browserName");
        match asked_for.and_then(Value::as_str) {
            Some(name) if name.to_lowercase().starts_with("safari") => Err(Diagnostic::new(
                "a remote Safari cannot run scenarios",
            )
            .note("safaridriver takes no proxy, so the guards could not see the page's traffic")
            .note("run Greenroom on the Mac itself, with --browser webkit")),
            _ => Ok(()),
        }
    }

    /// No error quotes it, since a URL that cannot be read may still hold a password.
    fn remote_url(&self) -> Result<Option<Url>, Diagnostic> {
        let Some(written) = self
            .options
            .remote
            .as_deref()
            .map(str::trim)
            .filter(|url| !url.is_empty())
        else {
            return Ok(None);
        };
        let url = Url::parse(&Template::parse(written).url(&self.environment.values)?).ok();
        let url = url.filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss")).ok_or_else(|| {
            Diagnostic::new("--remote is not the URL of a browser service")
                .note("it is http://… or https://… for WebDriver, such as http://localhost:4444, and ws://… or wss://… for CDP")
        })?;
        match url.password() {
            Some(password) => self
                .secrets
                .add(&percent_encoding::percent_decode_str(password).decode_utf8_lossy()),
            None => self.secrets.add_token(url.username()),
        }
        for (_, value) in url.query_pairs().filter(|(name, _)| sounds_secret(name)) {
            self.secrets.add_token(&value);
        }
        Ok(Some(url))
    }

    fn fill_in(&self, name: &str, capability: &mut Value) -> Result<(), Diagnostic> {
        match capability {
            Value::String(text) => {
                *text = Template::parse(text).text(&self.environment.values)?;
                if sounds_secret(name) {
                    self.secrets.add_token(text);
                }
                Ok(())
            }
            Value::Array(items) => items
                .iter_mut()
                .try_for_each(|item| self.fill_in(name, item)),
            Value::Object(fields) => fields
                .iter_mut()
                .try_for_each(|(name, field)| self.fill_in(name, field)),
            _ => Ok(()),
        }
    }
}

fn sounds_secret(name: &str) -> bool {
    SECRET_NAMES
        .iter()
        .any(|word| name.to_lowercase().contains(word))
}
