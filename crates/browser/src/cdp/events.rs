//! Setting up each new tab and frame, and following their events.

use std::time::Instant;

use greenroom_core::Diagnostic;
use greenroom_core::redact::Secrets;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::sync::watch;

use super::connection::{Connection, Listener, Target};
use super::state::{Load, State, Tab, World};
use crate::element::quoted;
use crate::{RequestFilter, script};

const WORLD: &str = "greenroom";

pub(super) struct Follower {
    pub connection: Connection,
    pub state: watch::Sender<State>,
    pub secrets: Secrets,
    pub open_requests: RequestFilter,
}

/// The fields that are read of all the events that are read. Each event has a few of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    frame_id: String,
    request_id: String,
    loader_id: String,
    #[serde(rename = "type")]
    kind: String,
    url: String,
    message: String,
    reason: String,
    disposition: String,
    error_text: String,
    wall_time: f64,
    execution_context_unique_id: String,
    request: Request,
    frame: Document,
    context: ExecutionContext,
}

#[derive(Default, Deserialize)]
struct Request {
    method: String,
    url: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    id: String,
    loader_id: String,
    security_origin: String,
    unreachable_url: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExecutionContext {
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
        let is_tab = target.kind == "page";
        let is_first = self.state.borrow().tabs.is_empty();
        let send = |method, params| self.connection.send(session, method, params);
        send("Page.enable", json!({}));
        send("Runtime.enable", json!({}));
        // No body is ever read back, so Chromium need not keep any.
        let buffers =
            json!({ "maxTotalBufferSize": 0, "maxResourceBufferSize": 0, "maxPostDataSize": 1 });
        send("Network.enable", buffers);
        for (source, world) in [(&*script::ACTIVITY, ""), (&*script::ISOLATED, WORLD)] {
            // A pop-up may be written to without ever navigating, but the first tab's blank page is never used.
            let script =
                json!({ "source": source, "worldName": world, "runImmediately": !is_first });
            send("Page.addScriptToEvaluateOnNewDocument", script);
        }
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true });
        send("Target.setAutoAttach", attach);
        if is_tab {
            let screen =
                json!({ "width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false });
            send("Emulation.setDeviceMetricsOverride", screen);
            send(
                "Emulation.setFocusEmulationEnabled",
                json!({ "enabled": true }),
            );
        }
        // Last, so that no step can get in before the commands above.
        self.state.send_modify(|state| {
            let tab = state
                .sessions
                .get(parent)
                .copied()
                .unwrap_or(state.tabs.len());
            state.sessions.insert(session.into(), tab);
            if is_tab {
                state.tabs.push(Tab {
                    id: target.target_id.clone(),
                    session: session.into(),
                    popup: !is_first,
                    ..Tab::default()
                });
            }
        });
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
    }

    fn event(&self, session: &str, method: &str, params: &str) {
        let handle: fn(&Self, &str, Event) = match method {
            "Network.requestWillBeSentExtraInfo" | "Network.responseReceivedExtraInfo" => {
                return self.cookies_passed(params);
            }
            "Network.requestWillBeSent" => Self::request_began,
            "Network.loadingFinished" | "Network.loadingFailed" => Self::request_ended,
            "Runtime.executionContextCreated" => Self::world_created,
            "Runtime.executionContextDestroyed" | "Runtime.executionContextsCleared" => {
                Self::worlds_ended
            }
            "Page.frameRequestedNavigation" => Self::navigation_announced,
            "Page.frameNavigated" => Self::document_arrived,
            "Page.navigatedWithinDocument" => Self::moved_within_document,
            "Page.frameDetached" => Self::frame_detached,
            "Page.javascriptDialogOpening" => Self::dialog_opened,
            "Inspector.targetCrashed" => Self::crashed,
            "Fetch.requestPaused" => Self::answer_blank,
            _ => return,
        };
        if let Some(event) = read(params) {
            handle(self, session, event);
        }
    }

    fn closed(&self) {
        self.state.send_modify(|state| state.browser_died = true);
    }
}

impl Follower {
    fn update(&self, session: &str, change: impl FnOnce(&mut Tab)) {
        self.state
            .send_if_modified(|state| state.tab_of(session).map(change).is_some());
    }

    fn report(&self, trouble: Diagnostic) {
        self.state
            .send_modify(|state| _ = state.trouble.get_or_insert(trouble.into()));
    }

    fn request_began(&self, session: &str, event: Event) {
        let Request { method, url } = event.request;
        let is_document = event.kind == "Document";
        // A worker's script has no loader, and its end is told to the worker's session.
        let is_code =
            matches!(event.kind.as_str(), "Script" | "Stylesheet") && !event.loader_id.is_empty();
        if !(is_document || is_code) {
            return;
        }
        self.update(session, |tab| {
            let is_page = is_document && event.frame_id == tab.id;
            if is_document {
                tab.frame(&event.frame_id).announced = None;
            }
            if is_page || !(self.open_requests)(&method, &url) {
                tab.frame(&event.frame_id).loads_begun += 1;
                let load = Load {
                    session: session.into(),
                    frame: event.frame_id,
                    loader: event.loader_id,
                    method,
                    url,
                    is_document,
                    began: (event.wall_time * 1000.0).ceil() as u64,
                };
                tab.loads.insert(event.request_id, load);
            }
        });
    }

    fn request_ended(&self, session: &str, event: Event) {
        self.update(session, |tab| {
            let load = tab.loads.remove(&event.request_id);
            if load.is_some_and(|load| load.is_document && load.frame == tab.id) {
                tab.network_error = event.error_text;
            }
        });
    }

    fn world_created(&self, session: &str, Event { context, .. }: Event) {
        if context.name == WORLD {
            let world = World {
                session: session.into(),
                id: context.unique_id,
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
                tab.crashed = false;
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
        });
    }

    fn frame_detached(&self, session: &str, event: Event) {
        // The other reason is a move to another process.
        if event.reason == "remove" {
            self.update(session, |tab| {
                tab.frame(&event.frame_id).world = None;
                tab.loads.retain(|_, load| load.frame != event.frame_id);
            });
        }
    }

    fn dialog_opened(&self, session: &str, Event { kind, message, .. }: Event) {
        let accept = kind == "beforeunload";
        if !accept {
            let message = format!("the page opened an unexpected {kind}: {}", quoted(&message));
            self.report(Diagnostic::new(message));
        }
        self.connection.send(
            session,
            "Page.handleJavaScriptDialog",
            json!({ "accept": accept }),
        );
    }

    fn crashed(&self, session: &str, _: Event) {
        self.update(session, |tab| tab.crashed |= tab.session == session);
        self.report(crash());
    }

    /// Requests are paused only while storage is read or written, which the app must not notice.
    fn answer_blank(&self, session: &str, event: Event) {
        let blank = json!({
            "requestId": event.request_id,
            "responseCode": 200,
            "responseHeaders": [
                { "name": "Content-Type", "value": "text/html" },
                { "name": "Cache-Control", "value": "no-store" },
                // Keeps a browser with a window from asking the app for an icon.
                { "name": "Content-Security-Policy", "value": "default-src 'none'" },
            ],
            "body": "",
        });
        self.connection.send(session, "Fetch.fulfillRequest", blank);
    }
}

pub(super) fn crash() -> Diagnostic {
    Diagnostic::new("the page crashed")
        .note("its renderer process died; it may have run out of memory")
}

pub(super) fn read<T: DeserializeOwned>(params: &str) -> Option<T> {
    // Half of a surrogate pair is legal in a page but not in Rust, and must not make a dialog go unnoticed.
    (serde_json::from_str(params)
        .or_else(|_| serde_json::from_str(&params.replace("\\ud", "\\u0"))))
    .ok()
}
