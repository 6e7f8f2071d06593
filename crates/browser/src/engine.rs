//! Which browser runs the steps, where it is, and what cannot be done there.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use greenroom_core::Diagnostic;
use serde_json::{Map, Value};
use url::Url;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Engine {
    #[default]
    Chromium,
    Firefox,
    WebKit,
}

/// Browsers that someone else starts.
#[derive(Clone)]
pub struct Remote {
    /// `http` for WebDriver and `ws` for CDP. It may hold credentials.
    pub url: Url,
    /// Sent with every request to it.
    pub headers: Vec<(String, String)>,
    /// Of each WebDriver session.
    pub capabilities: Map<String, Value>,
    /// The name by which its browsers reach this machine. `None` is the address from which this machine reaches it.
    pub host: Option<String>,
    /// How long it may be too busy to give a browser.
    pub wait: Duration,
}

/// How a browser is driven, which decides what it can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// Chromium on this machine.
    Pipe,
    CdpService,
    /// On this machine. It is driven over WebDriver, as are the rest.
    Firefox,
    WebKitGtk,
    Safari,
    /// A Selenium Grid, or any other remote end.
    Endpoint(Engine),
}

/// What not every [`Link`] can do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ability {
    /// More than one at once.
    Actors,
    Clipboard,
    Code,
    ColorScheme,
    Downloads,
    InputMethod,
    Locale,
    Microphone,
    TimeZone,
    Video,
}

impl fmt::Display for Engine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}

impl Remote {
    /// Its scheme, host and port: the rest may be a credential.
    pub(crate) fn shown(&self) -> String {
        self.url.origin().ascii_serialization()
    }

    pub(crate) fn client(
        &self,
        http: reqwest::ClientBuilder,
    ) -> Result<reqwest::Client, Diagnostic> {
        let header = |(name, value): &(String, String)| {
            let pair = name.parse().ok().zip(value.parse().ok());
            pair.ok_or_else(|| {
                Diagnostic::new(format!(
                    "`{name}` cannot be sent as a header with that value"
                ))
            })
        };
        let headers = self.headers.iter().map(header).collect::<Result<_, _>>()?;
        (http.default_headers(headers).build()).map_err(|error| Diagnostic::new(cause(&error)))
    }
}

impl Link {
    /// `executable` is as in [`crate::Launch`].
    pub fn to(engine: Engine, remote: Option<&Url>, executable: Option<&Path>) -> Self {
        let is_safari = executable.map_or(cfg!(target_os = "macos"), |path| {
            path.ends_with("safaridriver")
        });
        match (remote.map(Url::scheme), engine) {
            (Some("ws" | "wss"), _) => Self::CdpService,
            (None, Engine::Chromium) => Self::Pipe,
            (None, Engine::Firefox) => Self::Firefox,
            (None, Engine::WebKit) if is_safari => Self::Safari,
            (None, Engine::WebKit) => Self::WebKitGtk,
            (Some(_), engine) => Self::Endpoint(engine),
        }
    }

    /// Why it lacks this, if it does.
    pub fn lacks(self, ability: Ability) -> Option<&'static str> {
        use Ability::*;
        Some(match (self, ability) {
            (Self::CdpService, Code) => "a step in code attaches to a browser on this machine",
            (Self::CdpService, Downloads) => "a CDP service keeps downloads on its own disk",
            (Self::CdpService, Microphone) => {
                "a microphone can be given only to a browser that Greenroom starts"
            }
            (Self::Pipe | Self::CdpService, _) => return None,
            (Self::Safari, Actors) => "Safari has one session at a time",
            (Self::Endpoint(Engine::Firefox) | Self::Safari, InputMethod) => {
                "its driver has no way to reach an input method"
            }
            (_, Clipboard) => "WebDriver cannot reach the clipboard",
            (_, Code) => {
                "a step in code attaches Playwright over CDP, and this browser is driven by WebDriver"
            }
            (_, ColorScheme) => "WebDriver cannot set the colour scheme",
            (_, Locale) => "WebDriver cannot set the locale",
            (_, Microphone) => "WebDriver cannot play a file as the microphone",
            (_, TimeZone) => "WebDriver cannot set the time zone",
            (_, Video) => "WebDriver cannot record the screen",
            (_, Actors | Downloads | InputMethod) => return None,
        })
    }

    pub fn can_open(self, page: &Url) -> Result<(), Diagnostic> {
        let is_here = crate::webdriver::is_local(page) && page.port().is_some();
        if self != Self::Safari || is_here || !page.has_host() {
            return Ok(());
        }
        let origin = page.origin().ascii_serialization();
        Err(Diagnostic::new(format!("Safari cannot open {origin}")).note(
            "it takes no proxy, so the guards can see only an app at a port of localhost or 127.0.0.1",
        ))
    }

    pub(crate) fn refusal(self, ability: Ability) -> crate::Failure {
        crate::Failure::new(self.lacks(ability).unwrap_or("this browser cannot do that"))
    }
}

/// The innermost reason, such as `Connection refused`. The outer ones repeat the URL, with any credentials in it.
pub(crate) fn cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}
