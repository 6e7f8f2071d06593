//! Serving a browser that comes to aliases, and not through a proxy. See `webdriver/aliases.rs`.

use std::sync::Arc;
use std::time::SystemTime;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, StreamBody};
use hyper::body::Frame;
use hyper::header::HeaderValue;
use hyper::{HeaderMap, StatusCode};
use serde_json::Value;
use url::Url;

use super::purpose::Purpose;
use super::{Body, OWN_PATHS, Reply, Request, Server, empty};
use crate::PageError;
use crate::webdriver::aliases::{Aliases, is_local, unfinished};

impl Server {
    pub(super) async fn answer_at_alias(&self, aliases: &Arc<Aliases>, request: Request) -> Reply {
        let (mut head, body) = request.into_parts();
        let host = head.headers.get("host").and_then(|host| host.to_str().ok());
        let origin = format!("{}://{}", self.scheme, host.unwrap_or_default());
        let asked = format!("{origin}{}", head.uri);
        let real = || Url::parse(str::from_utf8(&aliases.undo(asked.as_bytes())).ok()?).ok();
        let is_alias = Url::parse(&asked).is_ok_and(|url| aliases.has(&url));
        let Some(url) = is_alias.then(real).flatten() else {
            return empty(StatusCode::FORBIDDEN);
        };
        // A page that was at no alias has led back here before any step could find it.
        let referrer = head
            .headers
            .get("referer")
            .and_then(|url| url.to_str().ok()?.parse().ok());
        if let Some(page) = referrer.filter(|page| is_local(page) && !aliases.has(page)) {
            self.note_unwatched(&page.origin().ascii_serialization());
        }
        change_values(&mut head.headers, |value| aliases.undo(value));
        head.headers.remove("content-length");
        // The browser takes any other host for this machine, and would give it the app's cookies.
        let is_elsewhere = !is_local(&url);
        if is_elsewhere {
            head.headers.remove("cookie");
        }
        let purpose = Purpose::of(&url, &head.headers);
        let request = Request::from_parts(head, aliases.undo(&body).into());
        let mut reply = self.route(url.clone(), request).await;
        if url.path().starts_with(OWN_PATHS) {
            return reply;
        }
        let headers = reply.headers_mut();
        if is_elsewhere {
            headers.remove("set-cookie");
        }
        if purpose == Purpose::Api {
            redirect_to_alias(aliases, &url, headers);
        }
        change_values(headers, |value| aliases.apply(value));
        confine(headers, &aliases.ports(), &origin);
        if !is_text(&reply) {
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
            "unalias" => Some(sent.into()),
            "astray" => {
                let report: Value = serde_json::from_slice(sent).ok()?;
                self.note_unwatched(report["csp-report"]["blocked-uri"].as_str()?);
                None
            }
            _ => None,
        }
    }

    fn note_unwatched(&self, place: &str) {
        let error = PageError {
            at: SystemTime::now(),
            message: format!("unknown, since Safari cannot be watched at {place}"),
            stack: String::new(),
        };
        let secrets = &self.watcher.secrets;
        self.watcher
            .complaints()
            .throw(place.into(), error, secrets);
    }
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
/// it. It tells of those that a page makes, and of such frames.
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
            format!("connect-src {sockets}{allowed}; form-action {allowed}"),
        ),
        (
            "content-security-policy-report-only",
            format!("frame-src {allowed} about:"),
        ),
    ];
    for (name, policy) in policies {
        if let Ok(policy) = format!("{policy}; report-uri {origin}{OWN_PATHS}astray").parse() {
            headers.append(name, policy);
        }
    }
}

fn is_text(reply: &Reply) -> bool {
    let header = reply
        .headers()
        .get("content-type")
        .and_then(|value| value.to_str().ok());
    let media_type = header
        .unwrap_or_default()
        .split(';')
        .next()
        .unwrap_or_default()
        .trim();
    let is_code = ["json", "script", "xml"]
        .iter()
        .any(|end| media_type.ends_with(end));
    (is_code || media_type.starts_with("text/")) && reply.status() != StatusCode::PARTIAL_CONTENT
}

/// Each piece as it comes, but for an end that may be half of an address.
fn aliased(body: Body, aliases: Arc<Aliases>) -> Body {
    let pieces = body
        .into_data_stream()
        .map(Some)
        .chain(stream::iter([None]));
    let mut held = Vec::new();
    let changed = pieces.map(move |piece: Option<Result<Bytes, _>>| {
        let ready = match piece.transpose()? {
            Some(piece) => {
                held.extend(piece);
                unfinished(&held)
            }
            None => held.len(),
        };
        let rest = held.split_off(ready);
        let text = std::mem::replace(&mut held, rest);
        Ok(Frame::data(aliases.apply(&text).into()))
    });
    StreamBody::new(changed).boxed_unsync()
}
