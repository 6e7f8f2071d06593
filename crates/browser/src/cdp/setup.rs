//! Setting up each new tab, cross-site frame and worker, which waits for that before it runs.
//!
//! No reply is awaited: a pop-up with no opener has no renderer to answer until it is let go.

use serde_json::{Value, json};

use super::connection::Target;
use super::emulation;
use super::events::Follower;
use super::state::{Role, Session, Tab};
use crate::driver::{self, Preload};
use crate::traffic::LONGEST_BODY;
use crate::{Setting, script};

pub(super) const WORLD: &str = "greenroom";

const VIEWPORT: Setting = Setting::Viewport {
    width: driver::VIEWPORT.0,
    height: driver::VIEWPORT.1,
};

/// In bytes. Enough for an error reply, and too little to slow a page down.
const SHORT_BODY: usize = 128 << 10;

impl Follower {
    /// How much of requests and replies the browser keeps for us.
    pub(super) fn buffers(&self) -> Value {
        let body = (self.bodies.as_ref()).map_or(SHORT_BODY, |_| LONGEST_BODY);
        json!({ "maxTotalBufferSize": body * 4, "maxResourceBufferSize": body, "maxPostDataSize": body })
    }

    pub(super) fn set_up(&self, session: &str, target: &Target, parent: &str) {
        let role = match target.kind.as_str() {
            "page" => Role::Tab,
            "iframe" => Role::Frame,
            "worker" | "service_worker" => Role::Worker,
            _ => return,
        };
        let is_first = self.state.borrow().tabs.is_empty();
        let send = |method, params| self.connection.send(session, method, params);
        send("Runtime.enable", json!({}));
        send("Network.enable", self.buffers());
        if self.intercept.is_some() || self.bodies.is_some() {
            self.hold_requests(session, false);
        }
        if role != Role::Worker {
            send("Page.enable", json!({}));
            send("Log.enable", json!({}));
            let own = [
                Preload::beside_the_app(&script::ACTIVITY),
                Preload::isolated(&script::ISOLATED),
            ];
            for script in own.iter().chain(&self.state.borrow().preloads) {
                // A pop-up may be written to without ever navigating, but the first tab's blank page is never used.
                let (method, params) = script.command(!is_first);
                send(method, params);
            }
        }
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true });
        send("Target.setAutoAttach", attach);
        if role == Role::Tab {
            send(
                "Emulation.setFocusEmulationEnabled",
                json!({ "enabled": true }),
            );
        }
        for setting in [VIEWPORT].iter().chain(&self.state.borrow().settings) {
            for (method, params) in emulation::commands(setting, role) {
                send(method, params);
            }
        }
        // Last, so that no step can get in before the commands above.
        self.state.send_modify(|state| {
            let outer = state.sessions.get(parent).filter(|_| role != Role::Tab);
            let tab = outer.map_or(state.tabs.len(), |outer| outer.tab);
            state.sessions.insert(session.into(), Session { tab, role });
            if role == Role::Tab {
                state.tabs.push(Tab {
                    id: target.target_id.clone(),
                    session: session.into(),
                    popup: !is_first,
                    ..Tab::default()
                });
            }
        });
    }
}
