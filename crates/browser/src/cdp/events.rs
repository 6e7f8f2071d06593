//! Following the events of a context's tabs and frames.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Instant, SystemTime};

use greenroom_core::Diagnostic;
use greenroom_core::redact::Secrets;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::sync::watch;

use super::connection::{Connection, Listener, Target};
use super::network::{Ended, Sent, WireRequest};
use super::setup::WORLD;
use super::state::{Load, Role, State, Tab, World};
use super::tabs::BLANK_PATH;
use crate::console::Complaints;
use crate::effects::Effects;
use crate::traffic::Log;
use crate::video::Video;
use crate::{ContextOptions, Interceptor, RequestFilter};

/// Clones share all that they know.
#[derive(Clone)]
pub(super) struct Follower {
    pub connection: Connection,
    pub open_requests: Option<RequestFilter>,
    pub bodies: Option<RequestFilter>,
    pub intercept: Option<Interceptor>,
    /// The folder that they are saved in.
    pub downloads: PathBuf,
    pub video: Option<Video>,
    pub secrets: Secrets,
    pub state: watch::Sender<State>,
    pub traffic: watch::Sender<Log>,
    pub effects: watch::Sender<Effects>,
    pub complaints: Arc<Mutex<Complaints>>,
}

struct Incoming<'a> {
    follower: &'a Follower,
    session: &'a str,
    params: &'a str,
}

/// The fields of the events about frames. Each event has a few of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    frame_id: String,
    url: String,
    reason: String,
    disposition: String,
    execution_context_unique_id: String,
    frame: Document,
    context: ExecutionContext,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    id: String,
    loader_id: String,
    url: String,
    security_origin: String,
    unreachable_url: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ExecutionContext {
    id: u64,
    name: String,
    unique_id: String,
    aux_data: FrameOfContext,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameOfContext {
    frame_id: String,
}

impl Listener for Follower {
    fn attached(&self, session: &str, target: &Target, parent: &str) {
        self.set_up(session, target, parent);
    }

    fn detached(&self, session: &str) {
        self.update(session, |tab| {
            tab.forget_worlds(|world| world.session == session);
            // The frames inside a cross-site frame leave with it, and unannounced.
            tab.loads.retain(|_, load| load.session != session);
            if tab.session == session {
                tab.closed = true;
                tab.loads.clear();
            }
        });
        self.state
            .send_modify(|state| _ = state.sessions.remove(session));
        self.abandon_requests(|source| source.session == session);
    }

    fn event(&self, session: &str, method: &str, params: &str) {
        let event = Incoming {
            follower: self,
            session,
            params,
        };
        match method {
            "Network.requestWillBeSentExtraInfo" | "Network.responseReceivedExtraInfo" => {
                event.to(Self::cookies_passed);
            }
            "Network.requestWillBeSent" => event.to(Self::request_sent),
            "Network.responseReceived" => event.to(Self::response_received),
            "Network.loadingFinished" | "Network.loadingFailed" => event.to(Self::request_ended),
            "Fetch.requestPaused" => event.to(Self::request_paused),
            "Runtime.executionContextCreated" => event.to(Self::world_created),
            "Runtime.executionContextDestroyed" | "Runtime.executionContextsCleared" => {
                event.to(Self::worlds_ended);
            }
            "Runtime.consoleAPICalled" => event.to(Self::console_called),
            "Runtime.exceptionThrown" => event.to(Self::exception_thrown),
            "Runtime.exceptionRevoked" => event.to(Self::exception_revoked),
            "Log.entryAdded" => event.to(Self::browser_logged),
            "Page.frameRequestedNavigation" => event.to(Self::navigation_announced),
            "Page.frameNavigated" => event.to(Self::document_arrived),
            "Page.navigatedWithinDocument" => event.to(Self::moved_within_document),
            "Page.frameDetached" => event.to(Self::frame_detached),
            "Page.javascriptDialogOpening" => event.to(Self::dialog_opened),
            "Page.screencastFrame" => event.to(Self::frame_cast),
            "Page.windowOpen" => event.to(Self::window_opened),
            "Page.fileChooserOpened" => event.to(Self::chooser_opened),
            "Browser.downloadWillBegin" => event.to(Self::download_began),
            "Browser.downloadProgress" => event.to(Self::download_progressed),
            "Inspector.targetCrashed" => self.crashed(session),
            // A service worker that starts again waits as a new one does.
            "Inspector.targetReloadedAfterCrash" => {
                (self.connection).send(session, "Runtime.runIfWaitingForDebugger", json!({}));
            }
            _ => {}
        }
    }

    fn closed(&self) {
        self.state.send_modify(|state| state.browser_died = true);
    }
}

impl Follower {
    pub(super) fn new(
        connection: &Connection,
        downloads: PathBuf,
        secrets: Secrets,
        options: &ContextOptions,
        video: Option<Video>,
    ) -> Self {
        Self {
            connection: connection.clone(),
            open_requests: options.open_requests.clone(),
            bodies: options.bodies.clone(),
            intercept: options.intercept.clone(),
            downloads,
            secrets,
            video,
            state: watch::Sender::default(),
            traffic: watch::Sender::default(),
            effects: watch::Sender::default(),
            complaints: Arc::default(),
        }
    }

    pub(super) fn complaints(&self) -> MutexGuard<'_, Complaints> {
        self.complaints
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn may_stay_open(&self, method: &str, url: &str) -> bool {
        (self.open_requests.as_ref()).is_some_and(|open| open(method, url))
    }

    fn update(&self, session: &str, change: impl FnOnce(&mut Tab)) {
        self.state
            .send_if_modified(|state| state.tab_of(session).map(change).is_some());
    }

    pub(super) fn report(&self, trouble: Diagnostic) {
        self.state
            .send_modify(|state| _ = state.trouble.get_or_insert(trouble.into()));
    }

    pub(super) fn load_began(&self, session: &str, sent: &Sent) {
        let WireRequest { method, url, .. } = &sent.request;
        let is_document = sent.kind == "Document";
        // A worker's script has no loader, and its end is told to the worker's session.
        let is_code =
            matches!(sent.kind.as_str(), "Script" | "Stylesheet") && !sent.loader_id.is_empty();
        if !(is_document || is_code) {
            return;
        }
        let began = (sent.wall_time * 1000.0).ceil() as u64;
        let began = began.saturating_add_signed(-self.state.borrow().skew);
        self.update(session, |tab| {
            let is_page = is_document && sent.frame_id == tab.id;
            if is_document {
                tab.frame(&sent.frame_id).announced = None;
            }
            if is_page && tab.popup {
                self.popup_went_to(url);
            }
            if is_page || !self.may_stay_open(method, url) {
                tab.frame(&sent.frame_id).loads_begun += 1;
                let load = Load {
                    session: session.into(),
                    frame: sent.frame_id.clone(),
                    loader: sent.loader_id.clone(),
                    method: method.clone(),
                    url: url.clone(),
                    is_document,
                    began,
                };
                tab.loads.insert(sent.request_id.clone(), load);
            }
        });
    }

    pub(super) fn load_ended(&self, session: &str, ended: &Ended) {
        self.update(session, |tab| {
            let load = tab.loads.remove(&ended.request_id);
            if load.is_some_and(|load| load.is_document && load.frame == tab.id) {
                tab.network_error.clone_from(&ended.error_text);
            }
        });
    }

    fn world_created(&self, session: &str, Event { context, .. }: Event) {
        if context.name == WORLD {
            let world = World {
                session: session.into(),
                id: context.unique_id,
                number: context.id,
            };
            self.update(session, |tab| {
                tab.frame(&context.aux_data.frame_id).world = Some(world)
            });
        }
    }

    fn worlds_ended(&self, session: &str, event: Event) {
        let only = event.execution_context_unique_id;
        self.update(session, |tab| {
            tab.forget_worlds(|world| {
                world.session == session && (only.is_empty() || world.id == only)
            });
        });
    }

    fn navigation_announced(&self, session: &str, event: Event) {
        if event.disposition == "currentTab" && event.url.starts_with("http") {
            self.update(session, |tab| {
                tab.frame(&event.frame_id).announced = Some(Instant::now())
            });
        }
    }

    fn document_arrived(&self, session: &str, Event { frame, .. }: Event) {
        self.abandon_requests(|source| {
            source.frame == frame.id && source.loader != frame.loader_id
        });
        self.update(session, |tab| {
            let is_top = frame.id == tab.id;
            // What the document before it had asked for is never heard of again.
            tab.loads
                .retain(|_, load| match load.loader == frame.loader_id {
                    true => !load.is_document,
                    false => {
                        load.frame != frame.id && !is_top
                            || load.is_document && load.frame == frame.id
                    }
                });
            tab.frame(&frame.id).announced = None;
            tab.documents += 1;
            if is_top {
                tab.arrivals += 1;
                // Another DevTools client may have opened it.
                tab.opened |= frame.url != "about:blank" && !frame.url.ends_with(BLANK_PATH);
                tab.crashed = false;
                tab.arrived_at = Some(SystemTime::now());
                tab.origin.clone_from(&frame.security_origin);
                tab.unreachable = frame.unreachable_url;
            }
        });
        if frame.security_origin.starts_with("http") {
            self.state
                .send_modify(|state| _ = state.origins.insert(frame.security_origin));
        }
    }

    fn moved_within_document(&self, session: &str, event: Event) {
        self.update(session, |tab| {
            tab.frame(&event.frame_id).announced = None;
            tab.arrivals += u64::from(event.frame_id == tab.id);
            if tab.popup && event.frame_id == tab.id {
                self.popup_went_to(&event.url);
            }
        });
    }

    fn frame_detached(&self, session: &str, event: Event) {
        // The other reason is a move to another process.
        if event.reason == "remove" {
            self.abandon_requests(|source| source.frame == event.frame_id);
            self.update(session, |tab| {
                tab.frame(&event.frame_id).world = None;
                tab.loads.retain(|_, load| load.frame != event.frame_id);
            });
        }
    }

    fn crashed(&self, session: &str) {
        // A service worker that merely stops is said to have crashed.
        let role = self
            .state
            .borrow()
            .sessions
            .get(session)
            .map(|known| known.role);
        if matches!(role, Some(Role::Tab | Role::Frame)) {
            self.update(session, |tab| tab.crashed |= tab.session == session);
            self.report(crash());
        }
    }
}

pub(super) fn crash() -> Diagnostic {
    Diagnostic::new("the page crashed")
        .note("its renderer process died; it may have run out of memory")
}

impl Incoming<'_> {
    fn to<T: DeserializeOwned>(self, handle: fn(&Follower, &str, T)) {
        // Half of a surrogate pair is legal in a page but not in Rust, and must not make a dialog go unnoticed.
        let read = serde_json::from_str(self.params)
            .or_else(|_| serde_json::from_str(&self.params.replace("\\ud", "\\u0")));
        if let Ok(event) = read {
            handle(self.follower, self.session, event);
        }
    }
}
