//! A remote end: a Selenium Grid, or any other WebDriver endpoint.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use greenroom_core::Diagnostic;
use greenroom_core::duration::show;
use reqwest::Client;
use serde_json::{Value, json};
use tokio::net::{UdpSocket, lookup_host};
use tokio::time::{sleep, timeout};

use super::session::{Error, Session};
use crate::{Engine, Launch, Link, Remote};

const BUSY_PAUSE: Duration = Duration::from_secs(1);

const PATIENCE: [&str; 2] = [
    "a scenario needs a browser for each of its actors, all at once",
    "`wait` under [browser] in greenroom.toml gives it longer",
];

pub(super) struct Grid {
    remote: Remote,
    /// Such as `the WebDriver endpoint at http://grid:4444`.
    name: String,
    client: Client,
    /// Where proxies listen, and the name by which browsers know that.
    pub address: IpAddr,
    pub host: String,
    /// Once it has, a refusal is taken for a passing one, such as that of a node which has just been lost.
    has_served: AtomicBool,
}

impl Grid {
    pub(super) async fn new(remote: &Remote, launch: &Launch) -> Result<Self, Diagnostic> {
        let name = match launch.link() {
            Link::Safari => "safaridriver".into(),
            _ => format!("the WebDriver endpoint at {}", remote.shown()),
        };
        let (address, host) = match &remote.host {
            Some(host) => (Ipv4Addr::UNSPECIFIED.into(), host.clone()),
            None => match own_address(remote)
                .await
                .map_err(|error| no_browser(&name, &error.to_string()))?
            {
                IpAddr::V6(own) if !own.is_loopback() => (own.into(), format!("[{own}]")),
                IpAddr::V6(_) => (Ipv4Addr::LOCALHOST.into(), Ipv4Addr::LOCALHOST.to_string()),
                own => (own, own.to_string()),
            },
        };
        let client = remote.client((launch.http)())?;
        Ok(Self {
            remote: remote.clone(),
            name,
            client,
            address,
            host,
            has_served: AtomicBool::new(false),
        })
    }

    pub(super) fn shown(&self) -> String {
        self.remote.shown()
    }

    /// Waits while it is busy. `needed` wins over the user's capabilities.
    pub(super) async fn begin(
        &self,
        launch: &Launch,
        needed: Value,
    ) -> Result<(Session, String), Diagnostic> {
        let mut capabilities = match launch.link() {
            // Its driver serves one browser, which may be the Technology Preview.
            Link::Safari => json!({}),
            _ => json!({ "browserName": browser_name(launch.engine) }),
        };
        merge(&mut capabilities, self.remote.capabilities.clone().into());
        let options = options_for(
            capabilities["browserName"].as_str().unwrap_or_default(),
            launch,
        );
        merge(&mut capabilities, options);
        merge(&mut capabilities, needed);
        let mut said = None;
        let begun = async {
            loop {
                match Session::begin(&self.client, self.remote.url.as_str(), &capabilities).await {
                    Err(error) if self.has_served.load(Relaxed) || is_busy(&error) => {
                        said = Some(error)
                    }
                    other => return other,
                }
                sleep(BUSY_PAUSE).await;
            }
        };
        match timeout(self.remote.wait, begun).await {
            Ok(Ok(begun)) => {
                self.has_served.store(true, Relaxed);
                Ok(begun)
            }
            Ok(Err(error)) => Err(no_browser(&self.name, &error.to_string())),
            Err(_) => Err(no_browser(
                &self.name,
                &format!("none was free within {}", show(self.remote.wait)),
            )
            .notes(said.map(|error| format!("it last said: {error}")))
            .notes(
                launch
                    .remote
                    .iter()
                    .flat_map(|_| PATIENCE)
                    .map(String::from),
            )),
        }
    }
}

fn no_browser(name: &str, why: &str) -> Diagnostic {
    Diagnostic::new(format!("{name} gave no browser: {why}"))
}

/// A grid keeps a request in its queue for some time, and then gives up on it.
fn is_busy(error: &Error) -> bool {
    let Error::Refused {
        status, message, ..
    } = error
    else {
        return false;
    };
    let message = message.to_lowercase();
    let signs = [
        "timed out",
        "already started",
        "already paired",
        "maximum number of active sessions",
    ];
    matches!(status, 429 | 503 | 504) || signs.iter().any(|sign| message.contains(sign))
}

/// The one from which packets would leave for the remote end. None is sent.
async fn own_address(remote: &Remote) -> std::io::Result<IpAddr> {
    let (host, port) = (remote.url.host_str(), remote.url.port_or_known_default());
    let found = lookup_host(format!(
        "{}:{}",
        host.unwrap_or_default(),
        port.unwrap_or(80)
    ))
    .await?;
    let theirs = found
        .min_by_key(|address| address.is_ipv6())
        .ok_or(std::io::ErrorKind::NotFound)?;
    let any: IpAddr = match theirs.is_ipv6() {
        true => Ipv6Addr::UNSPECIFIED.into(),
        false => Ipv4Addr::UNSPECIFIED.into(),
    };
    let socket = UdpSocket::bind((any, 0)).await?;
    socket.connect(theirs).await?;
    Ok(socket.local_addr()?.ip())
}

fn browser_name(engine: Engine) -> &'static str {
    match engine {
        Engine::Chromium => "chrome",
        Engine::Firefox => "firefox",
        Engine::WebKit => "MiniBrowser",
    }
}

/// Chromium and Firefox keep loopback away from a proxy unless they are told otherwise.
fn options_for(browser: &str, launch: &Launch) -> Value {
    let headless = (!launch.headed).then_some("--headless");
    let chromium = || {
        let flags = [
            "--proxy-bypass-list=<-loopback>",
            "--disable-back-forward-cache",
            "--disable-smooth-scrolling",
        ];
        let no_sandbox = (!launch.sandbox).then_some("--no-sandbox");
        json!({ "args": Vec::from_iter(flags.into_iter().chain(headless).chain(no_sandbox)) })
    };
    match browser.to_lowercase().as_str() {
        "chrome" | "chrome-headless-shell" => json!({ "goog:chromeOptions": chromium() }),
        "microsoftedge" | "msedge" => json!({ "ms:edgeOptions": chromium() }),
        "firefox" => {
            json!({ "moz:firefoxOptions": { "args": Vec::from_iter(headless), "prefs": super::firefox::shared_preferences() } })
        }
        _ => json!({}),
    }
}

/// Objects are merged and lists are joined.
fn merge(into: &mut Value, more: Value) {
    match (into, more) {
        (Value::Object(into), Value::Object(more)) => {
            for (key, value) in more {
                merge(into.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(into), Value::Array(more)) => into.extend(more),
        (into, more) => *into = more,
    }
}
