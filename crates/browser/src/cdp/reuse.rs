//! Keeping a context's renderer for the next scenario, when all that this one touched can be wiped.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use url::Url;

use super::Driver;
use super::connection::{ROOT, Target};
use super::events::Follower;
use super::state::{Role, Session, State, Tab};
use crate::traffic::{Hop, Progress};
use crate::{ContextOptions, Failure, RequestKind, Response};

/// Drops the page's listeners, and what a tab keeps from one document to the next.
const FORGET: &str = "document.open(), sessionStorage.clear(), (globalThis.name = ''), true";
/// Replies with these teach the browser something that no command makes it forget.
const LESSONS: [&str; 5] = [
    "www-authenticate",
    "strict-transport-security",
    "alt-svc",
    "accept-ch",
    "set-login",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Targets {
    target_infos: Vec<Target>,
}

impl Driver {
    /// Says whether the context is now as good as new. If not, it must be closed.
    pub(crate) async fn wipe(&self) -> Result<bool, Failure> {
        if !self.can_be_wiped() {
            return Ok(false);
        }
        let (session, top) = (self.session(), self.top()?);
        let on_page = |method, params| self.command(&session, method, params);
        let scripts = |disabled: bool| {
            on_page(
                "Emulation.setScriptExecutionDisabled",
                json!({ "value": disabled }),
            )
        };
        // No timer can write any more, and no handler of `pagehide` can send a beacon.
        let ((), forgotten, _) = tokio::try_join!(
            scripts(true),
            self.run::<IgnoredAny>(&top, FORGET),
            self.cookies()
        )?;
        if forgotten.is_none() || self.has_a_worker_of_its_own().await? || !self.can_be_wiped() {
            return Ok(false);
        }
        let (origin, documents) = (self.state().tab().origin.clone(), self.documents_of(0));
        self.go(&session, "about:blank").await?;
        self.until(|state| (state.tab().documents > documents).then_some(()))
            .await;
        tokio::try_join!(
            scripts(false),
            on_page(
                "Page.setInterceptFileChooserDialog",
                json!({ "enabled": false })
            ),
            self.forget_history(&session),
            on_page("Network.clearBrowserCache", json!({})),
            on_page(
                "Storage.clearDataForOrigin",
                json!({ "origin": origin, "storageTypes": "all" })
            ),
            self.command(
                ROOT,
                "Storage.clearCookies",
                json!({ "browserContextId": self.context })
            ),
        )?;
        // Its reply would wait for a frame.
        self.connection.send(
            &session,
            "Input.dispatchMouseEvent",
            json!({ "type": "mouseMoved", "x": -1, "y": -1 }),
        );
        self.remove_downloads();
        Ok(true)
    }

    /// Gives a context that has been wiped to its next user.
    pub(crate) async fn renew(mut self, options: &ContextOptions<'_>) -> Result<Self, Failure> {
        let Follower {
            downloads, secrets, ..
        } = self.follower.clone();
        let follower = Follower::new(&self.connection, downloads, secrets, options, None);
        follower.state.send_replace(self.state().renewed());
        let session = self.session();
        self.connection
            .hand_over(&self.context, &session, follower.clone());
        self.follower = follower;
        self.follower.hold_requests(&session, false);
        // A navigation would overtake these. This is answered after them.
        self.command(&session, "Network.enable", self.follower.buffers())
            .await?;
        Ok(self)
    }

    fn can_be_wiped(&self) -> bool {
        let (state, traffic) = (self.state(), self.traffic().borrow());
        let [tab] = &state.tabs[..] else { return false };
        // Under other flags than ours, a page may live on for a moment beside the next.
        self.is_local
            && !state.has_permissions
            && state.trouble.is_none()
            && state.settings.is_empty()
            && state.preloads.is_empty()
            && state.origins.iter().eq([&tab.origin])
            && !(tab.closed || tab.crashed)
            && traffic.is_whole()
            && traffic.hops().all(leaves_no_trace)
    }

    /// Such a worker outlives its page, and the requests of a shared one are not seen.
    async fn has_a_worker_of_its_own(&self) -> Result<bool, Failure> {
        let kinds =
            json!({ "filter": [{ "type": "service_worker" }, { "type": "shared_worker" }] });
        let Targets { target_infos } = self
            .connection
            .call(ROOT, "Target.getTargets", kinds)
            .await?;
        Ok(target_infos
            .iter()
            .any(|worker| worker.browser_context_id == self.context))
    }
}

impl State {
    /// As it was when its first tab had just been set up.
    fn renewed(&self) -> Self {
        let Tab { id, session, .. } = self.tab();
        Self {
            sessions: [(
                session.clone(),
                Session {
                    tab: 0,
                    role: Role::Tab,
                },
            )]
            .into(),
            tabs: vec![Tab {
                id: id.clone(),
                session: session.clone(),
                ..Tab::default()
            }],
            ..Self::default()
        }
    }
}

/// A request that is still waiting, or that its page has left behind, may bring the next page a cookie.
fn leaves_no_trace(hop: &Hop) -> bool {
    let (request, Some(response)) = (&hop.exchange.request, &hop.exchange.response) else {
        return hop.progress != Progress::Waiting
            && (hop.exchange.error.is_some() || hop.exchange.request.kind == RequestKind::Other);
    };
    Url::parse(&request.url).is_ok_and(|url| url.username().is_empty())
        && LESSONS.iter().all(|name| response.header(name).is_none())
        && !(request.kind == RequestKind::Other && is_personal(response))
}

/// The renderer keeps scripts, styles and images in a cache of its own, which must not hold one user's for the next.
fn is_personal(response: &Response) -> bool {
    let has = |name, word| {
        response
            .header(name)
            .is_some_and(|value| value.to_ascii_lowercase().contains(word))
    };
    let is_asked_again = has("cache-control", "no-store") || has("cache-control", "no-cache");
    !is_asked_again
        && (response.is_redirect() || has("cache-control", "private") || has("vary", "cookie"))
}
