//! Requests that the network holds back: to be answered here, or until their reply's body has been read.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::{sleep, timeout};

use super::events::Follower;
use super::network::WireRequest;
use super::tabs::BLANK_PATH;
use crate::traffic::{Hop, Log, Progress};
use crate::{Intercept, Request, RequestKind, Response, Setting};

/// A request that a page makes as it unloads is never told of, so its preflight cannot wait for that.
const TELLING_LIMIT: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Paused {
    request_id: String,
    network_id: Option<String>,
    resource_type: String,
    request: WireRequest,
    response_status_code: Option<u16>,
    response_error_reason: Option<String>,
    #[serde(default)]
    response_headers: Vec<Header>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    name: String,
    value: String,
}

/// The means to let one held request go.
struct Held {
    follower: Follower,
    session: String,
    id: String,
}

impl Follower {
    /// Has a session hold the requests that the options need, and the `blank` page's. Each costs a round trip.
    pub(super) fn hold_requests(&self, session: &str, blank: bool) {
        let of = |kind, stage| json!({ "resourceType": kind, "requestStage": stage });
        let api = |stage| ["XHR", "Fetch", "EventSource", "Ping"].map(|kind| of(kind, stage));
        let mut patterns = Vec::new();
        if self.intercept.is_some() {
            patterns.extend(api("Request"));
            patterns.push(of("Document", "Request"));
        }
        if self.bodies.is_some() {
            patterns.extend(api("Response"));
        }
        patterns.extend(blank.then(|| json!({ "urlPattern": format!("*{BLANK_PATH}") })));
        let method = if patterns.is_empty() {
            "Fetch.disable"
        } else {
            "Fetch.enable"
        };
        (self.connection).send(session, method, json!({ "patterns": patterns }));
    }

    pub(super) fn request_paused(&self, session: &str, paused: Paused) {
        let id = paused
            .network_id
            .as_ref()
            .unwrap_or(&paused.request_id)
            .clone();
        let request = self.request(paused.request, &paused.resource_type);
        let held = Held {
            follower: self.clone(),
            session: session.into(),
            id: paused.request_id,
        };
        let is_preflight = request.preflight_of().is_some();
        match paused.response_status_code {
            _ if request.url.ends_with(BLANK_PATH) => held.reply(&blank_page()),
            _ if paused.response_error_reason.is_some() => held.pass(),
            Some(_) if is_preflight => held.pass(),
            Some(status) => {
                let headers =
                    (paused.response_headers.into_iter()).map(|one| (one.name, one.value));
                held.keep_body(&id, request, self.response(status, headers));
            }
            None if is_preflight => _ = tokio::spawn(held.decide_preflight(request)),
            None if request.kind == RequestKind::Document && request.method == "GET" => held.pass(),
            None => held.decide(&id, request),
        }
    }

    fn verdict(&self, request: &Request) -> Intercept {
        // A request is held before the network can refuse it.
        if self
            .state
            .borrow()
            .settings
            .contains(&Setting::Offline(true))
        {
            return Intercept::Pass;
        }
        (self.intercept.as_ref()).map_or(Intercept::Pass, |ask| ask(request))
    }
}

impl Held {
    fn decide(self, id: &str, request: Request) {
        let follower = self.follower.clone();
        let number = follower.hop(id, request.clone(), |hop| !hop.held);
        let given = follower.update_hop(number, |hop| {
            hop.held = true;
            hop.verdict.take()
        });
        let (response, delay) = match given
            .flatten()
            .unwrap_or_else(|| follower.verdict(&request))
        {
            Intercept::Pass => return self.pass(),
            Intercept::Reply { response, delay } => (Some(response), delay),
            Intercept::Fail { delay } => (None, delay),
        };
        follower.update_hop(number, |hop| hop.exchange.intercepted = true);
        tokio::spawn(async move {
            if !delay.is_zero() {
                sleep(delay).await;
            }
            let Some(mut response) = response else {
                return self.fail();
            };
            response.body.get_or_insert_default();
            follower.update_hop(number, |hop| hop.answer(response.clone()));
            self.reply(&response.readable_by(&request));
        });
    }

    /// A preflight goes to the server if its request will, so that the server's own CORS rules are still tested.
    async fn decide_preflight(self, preflight: Request) {
        let guess = Request {
            method: preflight.preflight_of().unwrap_or_default().into(),
            body: None,
            ..preflight.clone()
        };
        let is_undecided = |hop: &Hop| {
            hop.is_for(&guess)
                && hop.progress == Progress::Waiting
                && !hop.held
                && hop.verdict.is_none()
        };
        let mut log = self.follower.traffic.subscribe();
        let told = |log: &Log| log.hops().any(is_undecided);
        let _ = timeout(TELLING_LIMIT, log.wait_for(told)).await;
        let mut verdict = None;
        // In one turn at the log, since the same request may be made twice at once.
        self.follower.traffic.send_modify(|log| {
            let decide = |hop: &mut Hop| {
                let verdict = self.follower.verdict(&hop.exchange.request);
                hop.verdict.insert(verdict).clone()
            };
            let first = log.select(is_undecided).first().copied();
            verdict = first.and_then(|number| log.update(number, decide));
        });
        match verdict.unwrap_or_else(|| self.follower.verdict(&guess)) {
            Intercept::Pass => self.pass(),
            Intercept::Reply { .. } | Intercept::Fail { .. } => self.reply(&preflight.permission()),
        }
    }

    /// The page gets the reply only afterwards, so it can neither navigate away from the body nor leave it unread.
    fn keep_body(self, id: &str, request: Request, response: Response) {
        let follower = &self.follower;
        let can_wait =
            response.comes_whole() && !follower.may_stay_open(&request.method, &request.url);
        let number = follower.hop(id, request, |hop| hop.exchange.response.is_none());
        let is_read = follower.update_hop(number, |hop| {
            hop.answer(response);
            let is_read = can_wait && hop.wanted && hop.lacks_body();
            if is_read {
                hop.progress = Progress::Fetching;
            }
            is_read
        });
        if is_read != Some(true) {
            return self.pass();
        }
        let body = follower.fetch_body(&self.session, "Fetch.getResponseBody", &self.id, number);
        tokio::spawn(async move {
            body.await;
            self.pass();
        });
    }

    fn pass(self) {
        self.send("Fetch.continueRequest", json!({}));
    }

    fn fail(self) {
        self.send(
            "Fetch.failRequest",
            json!({ "errorReason": "ConnectionRefused" }),
        );
    }

    fn reply(self, response: &Response) {
        let headers =
            (response.headers.iter().cloned()).map(|(name, value)| Header { name, value });
        let reply = json!({
            "responseCode": response.status,
            // Without one, Chromium refuses a status that it has no phrase for.
            "responsePhrase": "Intercepted",
            "responseHeaders": headers.collect::<Vec<_>>(),
            "body": BASE64_STANDARD.encode(response.body.as_deref().unwrap_or_default()),
        });
        self.send("Fetch.fulfillRequest", reply);
    }

    fn send(self, method: &str, mut params: serde_json::Value) {
        params["requestId"] = self.id.into();
        self.follower.connection.send(&self.session, method, params);
    }
}

fn blank_page() -> Response {
    let headers = [
        ("content-type", "text/html"),
        ("cache-control", "no-store"),
        // Keeps a browser with a window from asking the app for an icon.
        ("content-security-policy", "default-src 'none'"),
    ];
    Response {
        status: 200,
        headers: headers
            .map(|(name, value)| (name.into(), value.into()))
            .into(),
        body: None,
    }
}
