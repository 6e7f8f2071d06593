//! Serving a browser that comes to aliases, and not through a proxy. See `webdriver/aliases.rs`.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use hyper::header::HeaderValue;
use hyper::{HeaderMap, Method, StatusCode};
use serde_json::Value;
use tokio::time::timeout;
use url::Url;

use super::purpose::Purpose;
use super::{Body, OWN_PATHS, Reply, Request, Server, empty};
use crate::traffic::media_type;
use crate::webdriver::aliases::{Aliases, is_local, unfinished};
use crate::webdriver::scripts::aliased_worker;

/// Whatever host these go to, the guards must see them.
const WATCHED: [&str; 3] = ["connect-src", "form-action", "frame-src"];

/// A server that pauses for longer has not stopped in the middle of an address.
const PAUSE: Duration = Duration::from_millis(100);

impl Server {
    pub(super) async fn answer_at_alias(&self, aliases: &Arc<Aliases>, request: Request) -> Reply {
        let origin = format!("{}://{}", self.scheme, header(request.headers(), "host"));
        let asked = format!("{origin}{}", request.uri());
        let real = || Url::parse(&self.watcher.as_it_really_is(&asked)).ok();
        let is_alias = Url::parse(&asked).is_ok_and(|url| aliases.has(&url));
        let Some(url) = is_alias.then(real).flatten() else {
            return empty(StatusCode::FORBIDDEN);
        };
        // A page that was at no alias has led back here before any step could find it.
        self.watcher
            .note_if_astray(header(request.headers(), "referer"));
        let purpose = Purpose::of(&url, request.headers());
        let is_head = request.method() == Method::HEAD;
        let mut reply = self
            .route(url.clone(), undone(aliases, &url, request))
            .await;
        if url.path().starts_with(OWN_PATHS) {
            return reply;
        }
        let headers = reply.headers_mut();
        if !is_local(&url) {
            headers.remove("set-cookie");
        }
        if purpose == Purpose::Api {
            redirect_to_alias(aliases, &url, headers);
        }
        change_values(headers, |value| aliases.apply(value));
        if purpose.is_document() {
            self.watcher.note_if_astray(header(headers, "location"));
        }
        confine(headers, &aliases.ports(), &origin);
        if is_head || !is_text(headers) || matches!(reply.status().as_u16(), 204 | 206 | 304) {
            return reply;
        }
        reply.headers_mut().remove("content-length");
        reply.map(|body| aliased(body, aliases.clone()))
    }

    /// What `page/webdriver/aliases.js` and the browser ask. The aliases in `sent` have been undone.
    pub(super) fn answer_about_aliases(&self, question: &str, sent: &[u8]) -> Option<Vec<u8>> {
        let aliases = self.watcher.aliases.as_ref()?;
        match question {
            "alias" => Some(aliases.apply(sent)),
            "alias-url" => Some(
                aliases
                    .apply_to(&str::from_utf8(sent).ok()?.parse().ok()?)
                    .into(),
            ),
            "worker" => Some(aliases.apply(&aliased_worker(sent))),
            "unalias" => Some(sent.into()),
            "astray" => {
                let report: Value = serde_json::from_slice(sent).ok()?;
                let part = |name| report["csp-report"][name].as_str().unwrap_or_default();
                let (url, directive) = (part("blocked-uri"), part("effective-directive"));
                // Another host's scripts and pictures are no concern of the guards.
                if WATCHED.contains(&directive) || is_local(&url.parse().ok()?) {
                    self.watcher.note_if_astray(url);
                }
                None
            }
            _ => None,
        }
    }
}

/// The request as its server should get it.
fn undone(aliases: &Aliases, url: &Url, request: Request) -> Request {
    let (mut head, mut body) = request.into_parts();
    change_values(&mut head.headers, |value| aliases.undo(value));
    if is_text(&head.headers) {
        body = aliases.undo(&body).into();
    }
    if let Some(length) = head.headers.get_mut("content-length") {
        *length = body.len().into();
    }
    // The browser takes any other host for this machine, and would give it the app's cookies.
    if !is_local(url) {
        head.headers.remove("cookie");
    }
    Request::from_parts(head, body)
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    (headers.get(name).and_then(|value| value.to_str().ok())).unwrap_or_default()
}

fn change_values(headers: &mut HeaderMap, change: impl Fn(&[u8]) -> Vec<u8>) {
    for value in headers.values_mut() {
        if let Ok(changed) = HeaderValue::from_bytes(&change(value.as_bytes())) {
            *value = changed;
        }
    }
}

fn redirect_to_alias(aliases: &Aliases, from: &Url, headers: &mut HeaderMap) -> Option<()> {
    let location = headers.get_mut("location")?;
    let to = Url::parse(location.to_str().ok()?).ok()?;
    if !is_local(&to) || !is_local(from) {
        *location = aliases.apply_to(&to).parse().ok()?;
    }
    Some(())
}

/// Has the browser itself refuse each call and form that would go around the aliases, since no guard would see
/// it. It tells of those that a page makes, and of whatever else it loads so.
fn confine(headers: &mut HeaderMap, ports: &[u16], origin: &str) {
    // Each scheme covers its secure twin.
    let sources = |scheme| -> String {
        ports
            .iter()
            .map(|port| format!("{scheme}://*:{port} "))
            .collect()
    };
    let (allowed, sockets) = (sources("http") + "data: blob:", sources("ws"));
    let policies = [
        (
            "content-security-policy",
            format!("connect-src {sockets}{allowed}; form-action {allowed} javascript: mailto:"),
        ),
        (
            "content-security-policy-report-only",
            format!("default-src {sockets}{allowed} about: 'unsafe-inline' 'unsafe-eval'"),
        ),
    ];
    for (name, policy) in policies {
        if let Ok(policy) = format!("{policy}; report-uri {origin}{OWN_PATHS}astray").parse() {
            headers.append(name, policy);
        }
    }
}

fn is_text(headers: &HeaderMap) -> bool {
    let media_type = media_type(header(headers, "content-type"));
    let ends = ["json", "script", "xml", "urlencoded", "form-data"];
    media_type.starts_with("text/") || ends.iter().any(|end| media_type.ends_with(end))
}

/// Each piece as it comes, but for an end that may be half of an address.
fn aliased(body: Body, aliases: Arc<Aliases>) -> Body {
    let start = (body.into_data_stream().fuse(), Vec::new());
    let texts = stream::try_unfold(start, |(mut pieces, mut held)| async move {
        let piece = match held.is_empty() {
            true => pieces.next().await,
            false => timeout(PAUSE, pieces.next()).await.unwrap_or_default(),
        };
        let ready = match piece.transpose()? {
            Some(piece) => {
                held.extend(piece);
                unfinished(&held)
            }
            None if held.is_empty() => return Ok(None),
            None => held.len(),
        };
        let rest = held.split_off(ready);
        Ok(Some((held, (pieces, rest))))
    });
    StreamBody::new(texts.map_ok(move |text| Frame::data(aliases.apply(&text).into())))
        .boxed_unsync()
}
