//! Recording requests and replies as pages and workers tell of them.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::json;

use super::events::Follower;
use super::tabs::BLANK_PATH;
use crate::traffic::{Hop, Log, Progress, Source, recorded};
use crate::{Request, RequestKind, Response};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Sent {
    pub request_id: String,
    pub loader_id: String,
    #[serde(default)]
    pub frame_id: String,
    #[serde(default, rename = "type")]
    pub kind: String,
    pub wall_time: f64,
    pub request: WireRequest,
    redirect_response: Option<WireResponse>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Received {
    request_id: String,
    response: WireResponse,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Ended {
    pub request_id: String,
    pub error_text: String,
    canceled: bool,
    blocked_reason: Option<String>,
    cors_error_status: Option<CorsError>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CorsError {
    cors_error: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct WireRequest {
    pub method: String,
    pub url: String,
    headers: BTreeMap<String, String>,
    #[serde(default)]
    has_post_data: bool,
    post_data_entries: Option<Vec<Piece>>,
}

/// A file from the disk has no bytes.
#[derive(Deserialize)]
struct Piece {
    bytes: Option<String>,
}

#[derive(Deserialize)]
struct WireResponse {
    status: u16,
    /// The values of a repeated header have a line each.
    headers: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Body {
    body: String,
    base64_encoded: bool,
}

impl Follower {
    pub(super) fn request_sent(&self, session: &str, sent: Sent) {
        self.load_began(session, &sent);
        let request = self.request(sent.request, &sent.kind);
        let is_the_apps = request.url.starts_with("http") && !request.url.ends_with(BLANK_PATH);
        if !is_the_apps || request.preflight_of().is_some() {
            return;
        }
        if let Some(response) = sent.redirect_response {
            let request_id = sent.request_id.clone();
            self.response_received(
                session,
                Received {
                    request_id,
                    response,
                },
            );
        }
        let source = Source {
            session: session.into(),
            frame: sent.frame_id,
            loader: sent.loader_id,
        };
        let number = self.hop(&sent.request_id, request, |hop| hop.source.is_none());
        self.update_hop(number, |hop| hop.source = Some(source));
    }

    pub(super) fn response_received(&self, _: &str, received: Received) {
        let WireResponse { status, headers } = received.response;
        if let Some(number) = self.told_of(&received.request_id) {
            let response = self.response(status, headers);
            self.update_hop(number, |hop| hop.answer(response));
        }
    }

    pub(super) fn request_ended(&self, session: &str, ended: Ended) {
        self.load_ended(session, &ended);
        let Some(number) = self.told_of(&ended.request_id) else {
            return;
        };
        let is_readable = self.update_hop(number, |hop| {
            let is_readable = hop.progress == Progress::Reading && ended.error_text.is_empty();
            hop.exchange.error = ended.failure();
            match is_readable {
                true => hop.progress = Progress::Fetching,
                false => hop.abandon(),
            }
            is_readable
        });
        if is_readable == Some(true) {
            let method = "Network.getResponseBody";
            tokio::spawn(self.fetch_body(session, method, &ended.request_id, number));
        }
    }

    /// The requests of a document that has gone are never heard of again.
    pub(super) fn abandon_requests(&self, gone: impl Fn(&Source) -> bool) {
        let is_orphan =
            |hop: &Hop| hop.progress != Progress::Done && hop.source.as_ref().is_some_and(&gone);
        self.change_traffic(|log| {
            for number in log.select(is_orphan) {
                log.update(number, Hop::abandon);
            }
        });
    }

    /// Asks at once.
    pub(super) fn fetch_body(
        &self,
        session: &str,
        method: &'static str,
        id: &str,
        number: u64,
    ) -> impl Future<Output = ()> + use<> {
        let reply = (self.connection).call::<Body>(session, method, json!({ "requestId": id }));
        let follower = self.clone();
        async move {
            let body = reply.await.ok().and_then(|body| match body.base64_encoded {
                true => BASE64_STANDARD.decode(body.body).ok(),
                false => Some(body.body.into_bytes()),
            });
            follower.update_hop(number, |hop| hop.finish(body));
        }
    }

    /// The page and the network each tell of a request, in either order, and the first of them begins its hop.
    pub(super) fn hop(&self, id: &str, request: Request, fits: impl Fn(&Hop) -> bool) -> u64 {
        let wanted = request.kind == RequestKind::Api
            && (self.bodies.as_ref()).is_some_and(|wants| wants(&request.method, &request.url));
        self.change_traffic(|log| {
            let Some(number) = log.find(id, |hop| hop.is_for(&request) && fits(hop)) else {
                return log.begin(id, request, wanted);
            };
            if request.body.is_some() {
                log.update(number, |hop| hop.exchange.request.body = request.body);
            }
            number
        })
    }

    pub(super) fn update_hop<T>(
        &self,
        number: u64,
        change: impl FnOnce(&mut Hop) -> T,
    ) -> Option<T> {
        self.change_traffic(|log| log.update(number, change))
    }

    pub(super) fn request(&self, wire: WireRequest, kind: &str) -> Request {
        let decoded = |piece: Piece| BASE64_STANDARD.decode(piece.bytes?).ok();
        let pieces: Option<Vec<_>> = match wire.post_data_entries {
            Some(pieces) => pieces.into_iter().map(decoded).collect(),
            None => (!wire.has_post_data).then(Vec::new),
        };
        Request {
            method: wire.method,
            url: wire.url,
            headers: recorded(wire.headers, &self.secrets),
            body: pieces.map(|pieces| pieces.concat()),
            kind: match kind {
                "Document" => RequestKind::Document,
                "Fetch" | "XHR" | "EventSource" | "Ping" => RequestKind::Api,
                _ => RequestKind::Other,
            },
        }
    }

    pub(super) fn response(
        &self,
        status: u16,
        headers: impl IntoIterator<Item = (String, String)>,
    ) -> Response {
        Response {
            status,
            headers: recorded(headers, &self.secrets),
            body: None,
        }
    }

    /// The hop that the page last told of.
    fn told_of(&self, id: &str) -> Option<u64> {
        self.traffic.borrow().find(id, |hop| hop.source.is_some())
    }

    fn change_traffic<T: Default>(&self, change: impl FnOnce(&mut Log) -> T) -> T {
        let mut result = T::default();
        self.traffic.send_modify(|log| result = change(log));
        result
    }
}

impl Ended {
    fn failure(&self) -> Option<String> {
        // The last is for a page load whose error status came with no page.
        let harmless = [
            "",
            "net::ERR_ABORTED",
            "net::ERR_HTTP_RESPONSE_CODE_FAILURE",
        ];
        match (&self.cors_error_status, self.blocked_reason.as_deref()) {
            (Some(cors), _) => Some(format!("blocked by CORS: {}", cors.cors_error)),
            (_, Some(reason)) if !matches!(reason, "other" | "inspector") => {
                Some(format!("blocked: {reason}"))
            }
            _ if self.canceled || harmless.contains(&self.error_text.as_str()) => None,
            _ => Some(self.error_text.clone()),
        }
    }
}
