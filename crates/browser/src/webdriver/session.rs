//! One WebDriver session: its commands, over HTTP or over Firefox's own socket.

use reqwest::{Client, Method};
use serde_json::{Value, json};

use super::marionette::Marionette;
use crate::Launch;
use crate::engine::{Engine, Link, cause};

/// The method and the path of the standard, and Marionette's name.
#[derive(Clone, Copy)]
pub(super) struct Command(&'static str, &'static str, &'static str);

pub(super) const NAVIGATE: Command = Command("POST", "/url", "Navigate");
pub(super) const REFRESH: Command = Command("POST", "/refresh", "Refresh");
pub(super) const EXECUTE: Command = Command("POST", "/execute/sync", "ExecuteScript");
pub(super) const ACT: Command = Command("POST", "/actions", "PerformActions");
pub(super) const RELEASE: Command = Command("DELETE", "/actions", "ReleaseActions");
pub(super) const SEND_KEYS: Command = Command("POST", "/element/{id}/value", "ElementSendKeys");
/// Selenium 4's, and then Selenium 3's.
pub(super) const KEEP_FILE: [Command; 2] = [
    Command("POST", "/se/file", ""),
    Command("POST", "/file", ""),
];
/// Chrome's, and then Edge's.
pub(super) const SEND_CDP: [Command; 2] = [
    Command("POST", "/goog/cdp/execute", ""),
    Command("POST", "/ms/cdp/execute", ""),
];
pub(super) const WINDOWS: Command = Command("GET", "/window/handles", "GetWindowHandles");
pub(super) const NEW_WINDOW: Command = Command("POST", "/window/new", "NewWindow");
pub(super) const TO_WINDOW: Command = Command("POST", "/window", "SwitchToWindow");
pub(super) const CLOSE_WINDOW: Command = Command("DELETE", "/window", "CloseWindow");
pub(super) const RECT: Command = Command("GET", "/window/rect", "GetWindowRect");
pub(super) const SET_RECT: Command = Command("POST", "/window/rect", "SetWindowRect");
pub(super) const TO_FRAME: Command = Command("POST", "/frame", "SwitchToFrame");
pub(super) const COOKIES: Command = Command("GET", "/cookie", "GetCookies");
pub(super) const SCREENSHOT: Command = Command("GET", "/screenshot", "TakeScreenshot");
pub(super) const END: Command = Command("DELETE", "", "DeleteSession");

/// The key of a reference to an element.
pub(super) const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

#[derive(Debug, Clone, thiserror::Error)]
pub(super) enum Error {
    /// No answer came.
    #[error("{0}")]
    Unreachable(String),
    #[error("{message}")]
    Refused {
        /// HTTP's, where there is one.
        status: u16,
        /// Such as `no such frame`.
        code: String,
        message: String,
    },
}

#[derive(Clone)]
pub(super) enum Session {
    Http { client: Client, url: String },
    Marionette(Marionette),
}

impl Session {
    /// Also gives the browser's name and version.
    pub(super) async fn begin(
        client: &Client,
        end: &str,
        capabilities: &Value,
    ) -> Result<(Self, String), Error> {
        let url = format!("{}/session", end.trim_end_matches('/'));
        let wanted = json!({ "capabilities": { "alwaysMatch": capabilities, "firstMatch": [{}] } });
        let begun = request(client, Method::POST, &url, wanted).await?;
        let id = begun["sessionId"].as_str().ok_or_else(|| Error::Refused {
            status: 200,
            code: String::new(),
            message: "its reply is not that of a W3C WebDriver endpoint".into(),
        })?;
        let (client, url) = (client.clone(), format!("{url}/{id}"));
        Ok((Self::Http { client, url }, version(&begun)))
    }

    pub(super) async fn send(
        &self,
        Command(method, path, name): Command,
        params: Value,
    ) -> Result<Value, Error> {
        match self {
            Self::Http { client, url } => {
                let method = method.parse().expect("the table has only methods");
                let path = path.replace("{id}", params["id"].as_str().unwrap_or_default());
                request(client, method, &format!("{url}{path}"), params).await
            }
            Self::Marionette(socket) => socket.send(&format!("WebDriver:{name}"), params).await,
        }
    }

    pub(super) async fn windows(&self) -> Result<Vec<String>, Error> {
        let handles = self.send(WINDOWS, json!({})).await?;
        Ok(serde_json::from_value(handles).unwrap_or_default())
    }
}

/// What every session is asked for. Greenroom does its own waiting, and answers dialogs in the page.
pub(super) fn capabilities(launch: &Launch, proxy: &str) -> Value {
    let mut wanted = json!({
        "pageLoadStrategy": "none",
        "unhandledPromptBehavior": "dismiss and notify",
        "timeouts": { "script": 86_400_000 },
        // The proxy has a certificate of its own, and itself checks those of servers.
        "acceptInsecureCerts": true,
    });
    match launch.engine {
        _ if launch.link() == Link::Safari => {}
        // WebKitGTK would take an `sslProxy` for one that is itself reached over TLS.
        Engine::WebKit => {
            wanted["webkitgtk:browserOptions"] =
                json!({ "args": ["--automation", format!("--proxy=http://{proxy}")] })
        }
        _ => {
            wanted["proxy"] =
                json!({ "proxyType": "manual", "httpProxy": proxy, "sslProxy": proxy })
        }
    }
    wanted
}

pub(super) fn version(begun: &Value) -> String {
    let part = |name| begun["capabilities"][name].as_str().unwrap_or_default();
    format!("{}/{}", part("browserName"), part("browserVersion"))
}

async fn request(
    client: &Client,
    method: Method,
    url: &str,
    params: Value,
) -> Result<Value, Error> {
    let request = match method {
        Method::POST => client.post(url).json(&params),
        method => client.request(method, url),
    };
    let lost = |error| Error::Unreachable(cause(&error));
    let reply = request.send().await.map_err(lost)?;
    let status = reply.status();
    let mut body: Value =
        serde_json::from_slice(&reply.bytes().await.map_err(lost)?).unwrap_or_default();
    match body.get_mut("value").map(Value::take) {
        Some(value) if status.is_success() => Ok(value),
        value => Err(Error::refused(status.as_u16(), &value.unwrap_or_default())),
    }
}

impl Error {
    pub(super) fn refused(status: u16, error: &Value) -> Self {
        let code = error["error"].as_str().unwrap_or_default();
        let said = error["message"]
            .as_str()
            .and_then(|message| message.lines().next());
        let message = match (said.filter(|said| !said.is_empty()), code) {
            (Some(said), _) => said.into(),
            (None, "") => format!("it answered with the status {status}"),
            (None, code) => code.into(),
        };
        Self::Refused {
            status,
            code: code.into(),
            message,
        }
    }

    pub(super) fn is_unknown_command(&self) -> bool {
        matches!(
            self,
            Self::Refused {
                status: 404 | 405,
                ..
            }
        ) || self.is("unknown command")
    }

    pub(super) fn is(&self, wanted: &str) -> bool {
        matches!(self, Self::Refused { code, .. } if code == wanted)
    }
}
