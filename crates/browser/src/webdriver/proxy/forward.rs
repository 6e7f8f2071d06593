//! Taking a page's request to its server, or to the interceptor, and the reply back.

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use hyper::{HeaderMap, Method, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::time::sleep;
use url::Url;

use super::purpose::{DOWNLOAD, Purpose};
use super::tap::Tap;
use super::{Body, Reply, Server, download, empty, inject, reply, whole};
use crate::engine::cause;
use crate::storage::keep_cookies_secret;
use crate::traffic::{LONGEST_BODY, recorded};
use crate::webdriver::scripts::{FOR_WORKERS, aliased_worker};
use crate::webdriver::state::LoadKind;
use crate::{Intercept, Request, RequestKind, Response};

/// They are about one connection, and the proxy makes another.
const OF_THE_CONNECTION: [&str; 6] = [
    "connection",
    "keep-alive",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "alt-svc",
];

/// One request on its way.
struct Passage {
    url: Url,
    purpose: Purpose,
    request: Request,
    tap: Tap,
}

impl Server {
    pub(super) async fn forward(&self, url: Url, mut incoming: super::Request) -> Reply {
        let purpose = Purpose::of(&url, incoming.headers());
        if purpose == Purpose::Errand || self.watcher.rules.get().is_none() {
            return empty(StatusCode::FORBIDDEN);
        }
        let upgrade = hyper::upgrade::on(&mut incoming);
        let (head, body) = incoming.into_parts();
        let request = Request {
            method: head.method.to_string(),
            url: url.to_string(),
            headers: self.recorded(&url, &head.headers),
            body: (body.len() <= LONGEST_BODY).then(|| body.to_vec()),
            kind: purpose.kind(),
        };
        if purpose.is_document() {
            self.watcher
                .change(|state| state.unreachable.remove(url.as_str()));
        }
        let tap = Tap::begin(&self.watcher, &request, purpose);
        let mut passage = Passage {
            url,
            purpose,
            request,
            tap,
        };
        if let Some(reply) = self.intercept(&mut passage).await {
            return reply;
        }
        let headers = onward(head.headers, &head.method, purpose);
        let mut sent = self
            .client
            .request(head.method, passage.url.clone())
            .headers(headers);
        if !body.is_empty() {
            sent = sent.body(body);
        }
        match sent.send().await {
            Ok(upstream) if upstream.status() == StatusCode::SWITCHING_PROTOCOLS => {
                passage.tap.answer(self.response(&passage.url, &upstream));
                self.splice(upgrade, upstream)
            }
            Ok(upstream) => self.relay(passage, upstream).await,
            Err(error) => self.fail(&passage, &cause(&error)),
        }
    }

    /// `None` lets it through.
    async fn intercept(&self, passage: &mut Passage) -> Option<Reply> {
        if self.watcher.state.borrow().is_offline {
            return Some(self.fail(passage, "the browser is offline"));
        }
        let (request, ask) = (
            &passage.request,
            self.watcher.rules.get()?.intercept.as_ref()?,
        );
        if request.preflight_of().is_some() {
            return Some(stubbed(request.permission()));
        }
        if request.kind == RequestKind::Other
            || (request.kind == RequestKind::Document && request.method == "GET")
        {
            return None;
        }
        let (response, delay) = match ask(request) {
            Intercept::Pass => return None,
            Intercept::Reply { response, delay } => (Some(response), delay),
            Intercept::Fail { delay } => (None, delay),
        };
        passage.tap.update(|hop| hop.exchange.intercepted = true);
        sleep(delay).await;
        let Some(mut response) = response else {
            return Some(self.fail(passage, "Connection refused"));
        };
        let body = response.body.get_or_insert_default();
        let is_page = passage
            .purpose
            .is_document()
            .then(|| inject::into_page(body));
        passage.tap.answer(response.clone());
        if response.media_type() == "text/html" {
            response.body = is_page.or(response.body);
        }
        Some(stubbed(response.readable_by(request)))
    }

    async fn relay(&self, mut passage: Passage, mut upstream: reqwest::Response) -> Reply {
        let (url, purpose, request) = (&passage.url, passage.purpose, &passage.request);
        let response = self.response(url, &upstream);
        let is_download = purpose == Purpose::Download && !response.is_redirect()
            || purpose.is_document() && download::is_one(&response);
        if purpose == Purpose::Load(LoadKind::Page)
            && (is_download || matches!(response.status, 204 | 205))
        {
            self.watcher
                .change(|state| state.turned_away = (state.turned_away.0 + 1, is_download));
        }
        if purpose.is_document() && response.is_redirect() {
            self.follow_popup(url, &response);
        }
        let is_kept = passage.tap.answer(response.clone());
        if is_download {
            self.save_download(
                download::name(url, &response, request.header(DOWNLOAD)),
                upstream,
            );
            // The browser stays where it is, as it does for a download.
            return empty(StatusCode::NO_CONTENT);
        }
        let mut reply = empty(upstream.status());
        *reply.headers_mut() = upstream.headers().clone();
        OF_THE_CONNECTION
            .iter()
            .for_each(|name| _ = reply.headers_mut().remove(*name));
        let mut start = Vec::new();
        if purpose.is_document() && inject::is_wanted(&response) {
            self.watcher
                .change(|state| state.origins.insert(url.origin().ascii_serialization()));
            start = inject::prepare(url, reply.headers_mut(), &mut upstream).await;
        } else if self.changes_worker(request)
            && response.status == 200
            && response.media_type().ends_with("javascript")
        {
            reply.headers_mut().remove("content-length");
            return match upstream.bytes().await {
                Ok(mut script) => {
                    if self.watcher.aliases.is_some() {
                        script = aliased_worker(&script).into();
                    }
                    reply.map(|_| whole([&script, FOR_WORKERS.as_bytes()].concat()))
                }
                Err(error) => self.fail(&passage, &cause(&error)),
            };
        } else if is_kept
            && response.comes_whole()
            && !self.watcher.may_stay_open(&request.method, &request.url)
        {
            // The page gets the reply only afterwards, so it can neither navigate away from the body nor leave it unread.
            let body = match upstream.bytes().await {
                Ok(body) => body,
                Err(error) => return self.fail(&passage, &cause(&error)),
            };
            passage.tap.pass(&body);
            passage.tap.finish();
            return reply.map(|_| whole(body));
        }
        reply.map(|_| streamed(start.into(), upstream, passage.tap))
    }

    /// Whether this asks for a worker's script that Greenroom adds to.
    fn changes_worker(&self, request: &Request) -> bool {
        match request.header("sec-fetch-dest") {
            Some("sharedworker") => self.watcher.aliases.is_some(),
            destination => destination == Some("worker"),
        }
    }

    /// A new tab that is sent on may come to something that tells of nothing, such as a picture.
    fn follow_popup(&self, from: &Url, redirect: &Response) {
        let to = from.join(redirect.header("location").unwrap_or_default());
        self.watcher.effects.send_modify(|effects| {
            if let (Ok(to), true) = (to, effects.popups.contains(&from.to_string())) {
                effects.popup_went_to(to.as_str());
            }
        });
    }

    /// Joins the two ends of a WebSocket.
    fn splice(&self, browser: hyper::upgrade::OnUpgrade, upstream: reqwest::Response) -> Reply {
        let mut reply = empty(upstream.status());
        *reply.headers_mut() = upstream.headers().clone();
        self.spawn(async move {
            let (mut browser, mut server) = (
                TokioIo::new(browser.await.ok()?),
                upstream.upgrade().await.ok()?,
            );
            tokio::io::copy_bidirectional(&mut browser, &mut server)
                .await
                .ok()
        });
        reply
    }

    fn fail(&self, passage: &Passage, why: &str) -> Reply {
        passage.tap.fail(why);
        if passage.purpose.is_document() {
            self.watcher.change(|state| {
                state
                    .unreachable
                    .insert(passage.url.to_string(), why.into())
            });
            return reply(
                StatusCode::BAD_GATEWAY,
                [("content-type", "text/html"), ("cache-control", "no-store")],
                inject::own_page("This page cannot be reached."),
            );
        }
        // A network error for the page. If the proxy hung up instead, the browser would send the request again.
        reply(
            StatusCode::TEMPORARY_REDIRECT,
            [("location", "data:,"), ("cache-control", "no-store")],
            "",
        )
    }

    fn response(&self, url: &Url, upstream: &reqwest::Response) -> Response {
        Response {
            status: upstream.status().as_u16(),
            headers: self.recorded(url, upstream.headers()),
            body: None,
        }
    }

    fn recorded(&self, url: &Url, headers: &HeaderMap) -> Vec<(String, String)> {
        let texts = headers.iter().map(|(name, value)| {
            (
                name.to_string(),
                String::from_utf8_lossy(value.as_bytes()).into_owned(),
            )
        });
        let texts = texts.inspect(|(name, value)| match name.as_str() {
            "cookie" => keep_cookies_secret(&self.watcher.secrets, value),
            "set-cookie" => self.watcher.cookie_set(url, value),
            _ => {}
        });
        recorded(texts, &self.watcher.secrets)
    }
}

fn onward(mut headers: HeaderMap, method: &Method, purpose: Purpose) -> HeaderMap {
    // The client asks for an encoding that it can undo.
    let mut dropped = vec!["accept-encoding", DOWNLOAD];
    if !headers.contains_key("upgrade") {
        dropped.extend(OF_THE_CONNECTION);
    }
    if method == Method::GET && purpose.kind() != RequestKind::Other {
        // The guards would see a 304, where the page sees a 200 with a body.
        dropped.extend(["if-none-match", "if-modified-since"]);
    }
    dropped
        .into_iter()
        .for_each(|name| _ = headers.remove(name));
    headers
}

fn stubbed(
    Response {
        status,
        headers,
        body,
    }: Response,
) -> Reply {
    let headers = headers
        .iter()
        .map(|(name, value)| (name.as_str(), value.as_str()));
    let headers = headers.filter(|(name, _)| !name.eq_ignore_ascii_case("content-length"));
    reply(
        StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_GATEWAY),
        headers,
        body.unwrap_or_default(),
    )
}

/// `start`, and then each piece as it comes.
fn streamed(start: Bytes, upstream: reqwest::Response, tap: Tap) -> Body {
    let rest = stream::try_unfold((upstream, tap), move |(mut upstream, mut tap)| {
        async move {
            let chunk = upstream
                .chunk()
                .await
                .inspect_err(|error| tap.fail(&cause(error)))?;
            tap.pass(chunk.as_deref().unwrap_or_default());
            // Nothing asks for more of a body whose stated length has been reached.
            if chunk.is_none() || upstream.content_length() == Some(0) {
                tap.finish();
            }
            Ok(chunk.map(|chunk| (chunk, (upstream, tap))))
        }
    });
    StreamBody::new(
        stream::iter([Ok(start)])
            .chain(rest)
            .map(|chunk| chunk.map(Frame::data)),
    )
    .boxed_unsync()
}
