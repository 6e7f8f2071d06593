//! Setting up each new tab, cross-site frame and worker, which waits for that before it runs.
//!
//! No reply is awaited: a pop-up with no opener has no renderer to answer until it is let go.

use serde_json::json;

use super::connection::Target;
use super::events::Follower;
use super::state::{Role, Session, Tab};
use crate::script;
use crate::traffic::LONGEST_BODY;

pub(super) const WORLD: &str = "greenroom";

/// In bytes. Enough for an error reply, and too little to slow a page down.
const SHORT_BODY: usize = 128 << 10;

impl Follower {
    pub(super) fn set_up(&self, session: &str, target: &Target, parent: &str) {
        let role = match target.kind.as_str() {
            "page" => Role::Tab,
            "iframe" => Role::Frame,
            "worker" | "service_worker" => Role::Worker,
            _ => return,
        };
        let is_first = self.state.borrow().tabs.is_empty();
        let send = |method, params| self.connection.send(session, method, params);
        let body = (self.options.bodies.as_ref()).map_or(SHORT_BODY, |_| LONGEST_BODY);
        let buffers = json!({ "maxTotalBufferSize": body * 4, "maxResourceBufferSize": body, "maxPostDataSize": body });
        send("Runtime.enable", json!({}));
        send("Network.enable", buffers);
        if self.options.intercept.is_some() || self.options.bodies.is_some() {
            self.hold_requests(session, false);
        }
        if role != Role::Worker {
            send("Page.enable", json!({}));
            send("Log.enable", json!({}));
            for (source, world) in [(&*script::ACTIVITY, ""), (&*script::ISOLATED, WORLD)] {
                // A pop-up may be written to without ever navigating, but the first tab's blank page is never used.
                let script =
                    json!({ "source": source, "worldName": world, "runImmediately": !is_first });
                send("Page.addScriptToEvaluateOnNewDocument", script);
            }
        }
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true });
        send("Target.setAutoAttach", attach);
        if role == Role::Tab {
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
