//! The attempt's traffic, summarised. No header is kept, and no body but the start of an error's.

use greenroom_browser::{self as browser, Exchange, RequestKind, Response};
use greenroom_core::evidence::{Request, Sender};
use greenroom_core::redact::Redactor;
use greenroom_core::template::plain;
use serde_json::Value;
use url::{Position, Url};

use super::{World, diagnose};
use crate::run::app::App;

const MOST_REQUESTS: usize = 300;
/// In characters.
const LONGEST_TEXT: usize = 300;
const LONGEST_CODE: usize = 60;
/// Where apps put the code of an error, as JSON pointers.
const CODES: [&str; 7] = [
    "/code",
    "/error/code",
    "/detail/code",
    "/errors/0/code",
    "/error_code",
    "/errorCode",
    "/error",
];

impl World<'_> {
    /// In the order in which they began.
    pub(super) async fn exchanges(&self) -> Vec<(Sender, Exchange)> {
        let of_steps = self.recorder.calls.iter();
        let mut all: Vec<_> = of_steps.map(|call| (Sender::Step, call.clone())).collect();
        for context in self.contexts.values() {
            all.extend(context.exchanges().await.into_iter().map(|exchange| {
                let sender = match exchange.request.kind {
                    RequestKind::Document => Sender::Navigation,
                    RequestKind::Api => Sender::Script,
                    RequestKind::Other => Sender::Resource,
                };
                (sender, exchange)
            }));
        }
        all.sort_by_key(|(_, exchange)| exchange.started);
        all
    }
}

/// A copy with only the body that a summary needs or, if there is one, a `capture`.
pub(super) fn without_bulk(exchange: &Exchange, has_capture: bool) -> Exchange {
    let Exchange {
        request,
        response,
        error,
        ..
    } = exchange;
    Exchange {
        request: browser::Request {
            method: request.method.clone(),
            url: request.url.clone(),
            headers: Vec::new(),
            body: None,
            kind: request.kind,
        },
        response: response.as_ref().map(|response| Response {
            status: response.status,
            headers: response.headers.clone(),
            body: error_body(response)
                .or_else(|| {
                    has_capture
                        .then(|| diagnose::searched_body(response))?
                        .map(str::as_bytes)
                })
                .map(Vec::from),
        }),
        error: error.clone(),
        ..*exchange
    }
}

/// Of too many, those that failed and then the latest.
pub(super) fn summaries(
    exchanges: &[(Sender, Exchange)],
    app: &App,
    redactor: &Redactor,
) -> Vec<Request> {
    let all = exchanges
        .iter()
        .rev()
        .map(|(sender, exchange)| summary(*sender, exchange, app, redactor));
    let mut kept: Vec<_> = all
        .filter(|request| request.sender != Sender::Resource || request.has_failed())
        .collect();
    kept.sort_by_key(|request| !request.has_failed());
    kept.truncate(MOST_REQUESTS);
    kept.sort_by_key(|request| request.at);
    kept
}

fn summary(sender: Sender, exchange: &Exchange, app: &App, redactor: &Redactor) -> Request {
    let Exchange {
        request, response, ..
    } = exchange;
    let own = Url::parse(&request.url).ok().filter(|url| app.owns(url));
    let url = own
        .as_ref()
        .map_or(&*request.url, |url| &url[Position::BeforePath..]);
    let body = response
        .as_ref()
        .and_then(error_body)
        .and_then(|body| str::from_utf8(body).ok());
    let words = body.map(|body| {
        redactor
            .text(body)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    });
    Request {
        at: exchange.started,
        elapsed: exchange.elapsed,
        sender,
        method: request.method.clone(),
        url: redactor.summary(url, LONGEST_TEXT),
        status: response.as_ref().map(|response| response.status),
        error: exchange.error.clone(),
        code: body.and_then(code),
        body: words
            .filter(|words| !words.is_empty())
            .map(|words| redactor.summary(&words, LONGEST_TEXT)),
        is_stubbed: exchange.intercepted,
    }
}

fn error_body(response: &Response) -> Option<&[u8]> {
    response.body.as_deref().filter(|_| response.status >= 400)
}

fn code(body: &str) -> Option<String> {
    let body: Value = serde_json::from_str(body).ok()?;
    let found = CODES.iter().filter_map(|place| body.pointer(place));
    let mut texts = found
        .filter(|code| code.is_string() || code.is_number())
        .map(|code| plain(code).into_owned());
    texts.find(|code| code.len() <= LONGEST_CODE && !code.contains(char::is_whitespace))
}
