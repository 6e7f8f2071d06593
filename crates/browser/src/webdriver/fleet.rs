//! Where sessions come from and go back to. Each context has one to itself.

use std::net::{IpAddr, Ipv4Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use greenroom_core::Diagnostic;
use reqwest::Client;
use serde_json::json;
use tokio::sync::watch;
use tokio::time::timeout;

use super::aliases::Aliases;
use super::display::Pointer;
use super::firefox::Firefox;
use super::grid::Grid;
use super::proxy::Proxy;
use super::safari::{self, Safari};
use super::session::{self, END, Error, NAVIGATE, Session};
use super::state::Watcher;
use super::webkit::WebKit;
use crate::engine::cause;
use crate::{Engine, Launch, Link};

/// A browser that is not tidy by then hangs, and is killed.
const TIDYING_LIMIT: Duration = Duration::from_secs(10);
const GREETING_LIMIT: Duration = Duration::from_secs(20);
/// Servers close an idle connection after as little as two seconds, and a write must not be sent into that.
const IDLE_LIMIT: Duration = Duration::from_secs(1);

pub(crate) struct Fleet {
    launch: Launch,
    grid: Option<Grid>,
    /// It is that grid.
    safari: Option<Safari>,
    /// For drivers on this machine, and for the proxies' requests.
    client: Client,
    idle: Mutex<Vec<Local>>,
    /// How many seats are not back yet.
    out: watch::Sender<usize>,
    /// Two scenarios that each held a part of what they need could wait for each other for ever.
    gathering: tokio::sync::Mutex<()>,
    pub version: std::sync::OnceLock<String>,
}

enum Local {
    Firefox(Box<Firefox>),
    WebKit(Box<WebKit>),
}

/// A session with nothing in it, whose traffic is known to pass its proxy. Dropping it gives it back.
pub(crate) struct Seat {
    pub(super) session: Session,
    pub(super) watcher: Watcher,
    /// Such as `Firefox`, or `the browser at http://grid:4444`.
    pub(super) name: String,
    local: Option<Local>,
    proxy: Proxy,
    fleet: Arc<Fleet>,
    is_back: bool,
}

impl Fleet {
    pub(crate) async fn new(launch: Launch) -> Result<Self, Diagnostic> {
        let safari = match launch.link() {
            Link::Safari => Some(Safari::start(&launch).await?),
            _ => None,
        };
        let grid = match (safari.as_ref().map(|safari| &safari.remote)).or(launch.remote.as_ref()) {
            Some(remote) => Some(Grid::new(remote, &launch).await?),
            None => None,
        };
        let client = (launch.http)().pool_idle_timeout(IDLE_LIMIT).build();
        Ok(Self {
            client: client.map_err(|error| Diagnostic::new(cause(&error)))?,
            launch,
            grid,
            safari,
            idle: Mutex::default(),
            out: watch::Sender::default(),
            gathering: tokio::sync::Mutex::default(),
            version: std::sync::OnceLock::new(),
        })
    }

    pub(crate) async fn seats(self: &Arc<Self>, count: usize) -> Result<Vec<Seat>, Diagnostic> {
        let _turn = match count > 1 && self.grid.is_some() {
            true => Some(self.gathering.lock().await),
            false => None,
        };
        let mut seats = Vec::new();
        for _ in 0..count {
            seats.push(self.seat().await?);
        }
        Ok(seats)
    }

    pub(crate) async fn seat(self: &Arc<Self>) -> Result<Seat, Diagnostic> {
        // Once more, since a node may be lost at this very moment, or an idle browser may have died.
        match self.try_seat().await? {
            Ok(seat) => Ok(seat),
            Err(error) if self.version.get().is_none() => Err(error),
            Err(_) => self.try_seat().await?,
        }
    }

    /// Waits until every seat is back, so that no remote session is left to time out.
    pub(crate) async fn close(&self) {
        let _ = timeout(
            TIDYING_LIMIT,
            self.out.subscribe().wait_for(|out| *out == 0),
        )
        .await;
        let idle = std::mem::take(&mut *self.idle());
        for local in idle {
            local.end().await;
        }
    }

    /// The inner error is that of one session, where the outer is that of all.
    async fn try_seat(self: &Arc<Self>) -> Result<Result<Seat, Diagnostic>, Diagnostic> {
        let loopback = IpAddr::from(Ipv4Addr::LOCALHOST);
        let (address, host) = match &self.grid {
            Some(grid) => (grid.address, grid.host.clone()),
            None => (loopback, loopback.to_string()),
        };
        let (aliases, listeners) = (self.safari.as_ref().map(|_| Aliases::listen()))
            .transpose()
            .map_err(|error| Diagnostic::new(format!("no port is free: {error}")))?
            .unzip();
        let watcher = Watcher::new(&self.launch, aliases)?;
        let (listeners, client) = (listeners.unwrap_or_default(), self.client.clone());
        let proxy = Proxy::start(address, listeners, watcher.clone(), client).await?;
        let known_as = format!("{host}:{}", proxy.address.port());
        let capabilities = session::capabilities(&self.launch, &known_as);
        let ((session, version), local, name) = match &self.grid {
            Some(grid) if self.safari.is_some() => {
                let begun = grid.begin(&self.launch, capabilities).await;
                let begun = begun.map_err(|error| error.note(safari::ADVICE))?;
                (begun, None, "Safari".into())
            }
            Some(grid) => (
                grid.begin(&self.launch, capabilities).await?,
                None,
                format!("the browser at {}", grid.shown()),
            ),
            None => {
                let local = self.local().await?;
                let begun = match &local {
                    Local::Firefox(firefox) => (firefox.session(), firefox.version.clone()),
                    Local::WebKit(webkit) => {
                        match webkit.begin(&self.client, &capabilities).await {
                            Ok(begun) => begun,
                            Err(error) => return Ok(Err(error)),
                        }
                    }
                };
                (begun, Some(local), self.launch.engine.to_string())
            }
        };
        self.out.send_modify(|out| *out += 1);
        let seat = Seat {
            session,
            watcher,
            name,
            local,
            proxy,
            fleet: self.clone(),
            is_back: false,
        };
        Ok(match timeout(GREETING_LIMIT, seat.greet()).await {
            Ok(Ok(())) => {
                self.version.get_or_init(|| version);
                Ok(seat)
            }
            Ok(Err(error)) => Err(Diagnostic::new(format!("{} cannot open a page: {error}", seat.name))),
            Err(_) => Err(Diagnostic::new(format!("{} does not reach Greenroom's proxy at {known_as}", seat.name))
                .note("all of its traffic must pass there, for the guards to see it")
                .notes(self.launch.remote.is_some().then(|| "if it knows this machine by another name, set `host` under [browser] in greenroom.toml".into()))),
        })
    }

    async fn local(&self) -> Result<Local, Diagnostic> {
        let idle = self.idle().pop();
        Ok(match (idle, self.launch.engine) {
            (Some(local), _) => local,
            (None, Engine::Firefox) => Local::Firefox(Firefox::start(&self.launch).await?.into()),
            (None, _) => Local::WebKit(WebKit::start(&self.launch).await?.into()),
        })
    }

    async fn take_back(self: Arc<Self>, session: Session, local: Option<Local>, is_sound: bool) {
        let tidied = async {
            match &local {
                Some(Local::Firefox(firefox)) => firefox.close_tabs().await,
                _ => session.send(END, json!({})).await.map(drop),
            }
        };
        let limit = if is_sound || local.is_none() {
            TIDYING_LIMIT
        } else {
            Duration::ZERO
        };
        let is_tidy = matches!(timeout(limit, tidied).await, Ok(Ok(())));
        match local {
            Some(local) if is_tidy => self.idle().push(local),
            Some(local) => local.end().await,
            None => {}
        }
        self.out.send_modify(|out| *out -= 1);
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Local>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Local {
    async fn end(self) {
        match self {
            Self::Firefox(firefox) => firefox.end().await,
            Self::WebKit(webkit) => webkit.end().await,
        }
    }
}

impl Seat {
    /// Opens a page on loopback, which browsers are the least willing to send through a proxy.
    async fn greet(&self) -> Result<(), Error> {
        if let Some(Local::Firefox(firefox)) = &self.local {
            firefox.prepare(self.proxy.address).await?;
        }
        self.session
            .send(
                NAVIGATE,
                json!({ "url": self.watcher.for_the_page(&self.proxy.greeting) }),
            )
            .await?;
        self.watcher.until(|state| state.browser.map(drop)).await;
        match &self.local {
            Some(Local::Firefox(firefox)) => firefox.forget_everything().await,
            _ => Ok(()),
        }
    }

    pub(super) fn link(&self) -> Link {
        self.fleet.launch.link()
    }

    /// Of a display that it has to itself.
    pub(super) fn pointer(&self) -> Option<Arc<Pointer>> {
        match &self.local {
            Some(Local::WebKit(webkit)) => webkit.pointer(),
            _ => None,
        }
    }

    /// Goes on by itself, whether or not it is waited for. A browser that is not sound is not used again.
    pub(super) fn give_back(&mut self, is_sound: bool) -> Option<tokio::task::JoinHandle<()>> {
        let runtime = tokio::runtime::Handle::try_current()
            .ok()
            .filter(|_| !self.is_back)?;
        self.is_back = true;
        Some(runtime.spawn(self.fleet.clone().take_back(
            self.session.clone(),
            self.local.take(),
            is_sound,
        )))
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let is_sound = self.watcher.state.borrow().browser.is_some();
        self.give_back(is_sound);
    }
}
