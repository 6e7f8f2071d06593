//! "The response": a reply to an API step or to the page.

mod checks;

use std::time::{Duration, SystemTime};

use eventsource_stream::Eventsource;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt};
use greenroom_browser::{Exchange, Request, Response};
use greenroom_core::{Diagnostic, duration};
use greenroom_stack::http;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use tokio::time::{Instant, timeout_at};
use url::{Position, Url};

use super::json;
use crate::steps::api::JsonPath;

/// In bytes, of a body or of a stream's events.
const LONGEST_BODY: usize = 256 << 20;

pub(super) struct Reply {
    /// It has a response.
    pub exchange: Exchange,
    /// The body once it has been parsed. Of an event stream, `[{event, data}]` so far.
    json: Option<Value>,
    /// The events that are still to come.
    stream: Option<Events>,
    /// Why the stream stopped short of its end.
    break_off: Option<String>,
}

type Events = BoxStream<'static, Result<Value, String>>;

impl Reply {
    /// Reads the whole body, or of an event stream nothing yet.
    pub(super) async fn read(
        request: Request,
        started: SystemTime,
        response: reqwest::Response,
    ) -> Result<Self, Diagnostic> {
        let mut head = Response {
            status: response.status().as_u16(),
            headers: pairs(response.headers()),
            body: None,
        };
        let call = shown(&request.method, &request.url);
        let (mut json, mut stream) = (None, None);
        if head
            .header("content-type")
            .is_some_and(|media_type| media_type.starts_with("text/event-stream"))
        {
            (json, stream) = (Some(json!([])), Some(events(response)));
        } else {
            let body = http::body_within(LONGEST_BODY, response).await;
            let failed = |how: String| Diagnostic::new(format!("the reply to {call} {how}"));
            let body =
                body.map_err(|error| failed(format!("broke off: {}", http::cause(&error))))?;
            let too_long = || failed(format!("has more than {} MB", LONGEST_BODY >> 20));
            head.body = Some(body.ok_or_else(too_long)?);
        }
        let elapsed = started.elapsed().unwrap_or_default();
        Ok(Self {
            exchange: Exchange {
                request,
                response: Some(head),
                error: None,
                started,
                elapsed,
                intercepted: false,
            },
            json,
            stream,
            break_off: None,
        })
    }

    /// To a request that was never sent.
    pub(super) fn made_up(request: Request, response: Response) -> Self {
        Self {
            exchange: Exchange {
                request,
                response: Some(response),
                error: None,
                started: SystemTime::now(),
                elapsed: Duration::ZERO,
                intercepted: true,
            },
            json: None,
            stream: None,
            break_off: None,
        }
    }

    pub(super) fn of_page(exchange: Exchange) -> Option<Self> {
        exchange.response.is_some().then_some(Self {
            exchange,
            json: None,
            stream: None,
            break_off: None,
        })
    }

    pub(super) fn status(&self) -> u16 {
        self.exchange
            .response
            .as_ref()
            .map_or(0, |response| response.status)
    }

    pub(super) fn call(&self) -> String {
        shown(&self.exchange.request.method, &self.exchange.request.url)
    }

    pub(super) fn headline(&self) -> String {
        format!("{} answered {}", self.call(), self.status())
    }

    /// What a reader would want to see of it.
    pub(super) fn notes(&self) -> Vec<String> {
        let redirect = self
            .header("location")
            .ok()
            .map(|location| format!("it redirects to {location}"));
        let body = match (&self.json, self.body().map(str::from_utf8)) {
            (Some(json), _) => Some(json.to_string()),
            (_, Ok(Ok(text))) => Some(text.split_whitespace().collect::<Vec<_>>().join(" "))
                .filter(|text| !text.is_empty()),
            (_, Ok(Err(_))) => Some("not text".into()),
            (_, Err(_)) => None,
        };
        redirect
            .into_iter()
            .chain(body.map(|body| format!("its body: {body}")))
            .collect()
    }

    pub(super) fn header(&self, name: &str) -> Result<&str, Diagnostic> {
        let found = self
            .exchange
            .response
            .as_ref()
            .and_then(|response| response.header(name));
        found.ok_or_else(|| {
            Diagnostic::new(format!("the reply to {} has no header {name}", self.call()))
        })
    }

    /// The one value that the path finds.
    pub(super) async fn value(
        &mut self,
        path: &JsonPath,
        patience: Duration,
    ) -> Result<Value, Diagnostic> {
        self.when_ready(true, patience, |reply| {
            Ok(json::one(path, reply.parsed()?)?.clone())
        })
        .await
    }

    pub(super) async fn json(&mut self, patience: Duration) -> Result<&Value, Diagnostic> {
        self.when_ready(false, patience, |_| Ok(())).await?;
        self.parsed()
    }

    /// Looks when a stream has ended or, if `early`, as soon as the look succeeds.
    async fn when_ready<T>(
        &mut self,
        early: bool,
        patience: Duration,
        look: impl Fn(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let deadline = Instant::now() + patience;
        while self.stream.is_some() {
            let so_far = early.then(|| look(self));
            if let Some(Ok(found)) = so_far {
                return Ok(found);
            }
            if Instant::now() >= deadline || timeout_at(deadline, self.receive()).await.is_err() {
                let still_open = format!(
                    "the event stream is still open after {}",
                    duration::show(patience)
                );
                let error = so_far
                    .and_then(Result::err)
                    .map_or(Diagnostic::new(&still_open), |error| error.note(still_open));
                return Err(error.notes(self.notes()));
            }
        }
        let found = match (look(self), &self.break_off) {
            (found, Some(why)) if !early || found.is_err() => Err(Diagnostic::new(format!(
                "the reply to {} broke off: {why}",
                self.call()
            ))),
            (found, _) => found,
        };
        found.map_err(|error| error.notes(self.notes()))
    }

    /// Waits for an event, and takes those too that have come with it.
    async fn receive(&mut self) {
        let (Some(stream), Some(Value::Array(events))) = (&mut self.stream, &mut self.json) else {
            return;
        };
        let mut next = Some(stream.next().await);
        while let Some(arrived) = next {
            let Some(Ok(event)) = arrived else {
                self.break_off = arrived.and_then(Result::err);
                return self.stream = None;
            };
            events.push(event);
            next = stream.next().now_or_never();
        }
    }

    fn body(&self) -> Result<&[u8], Diagnostic> {
        let body = self
            .exchange
            .response
            .as_ref()
            .and_then(|response| response.body.as_deref());
        body.ok_or_else(|| {
            Diagnostic::new(format!(
                "the body of the reply to {} was not kept: it is a page, a stream, or too large",
                self.call()
            ))
        })
    }

    fn parsed(&mut self) -> Result<&Value, Diagnostic> {
        let json = match self.json.take() {
            Some(json) => json,
            None => serde_json::from_slice(self.body()?).map_err(|error| {
                Diagnostic::new(format!("the reply to {} is not JSON: {error}", self.call()))
            })?,
        };
        Ok(self.json.insert(json))
    }
}

fn events(response: reqwest::Response) -> Events {
    let chunks = stream::try_unfold(
        (response, 0),
        async |(mut response, length): (reqwest::Response, usize)| {
            if length > LONGEST_BODY {
                return Err(format!("it has more than {} MB", LONGEST_BODY >> 20));
            }
            let chunk = response
                .chunk()
                .await
                .map_err(|error| http::cause(&error).to_string())?;
            Ok(chunk.map(|chunk| (chunk.clone(), (response, length + chunk.len()))))
        },
    );
    let events = chunks.eventsource().map(|event| {
        let event = event.map_err(|error| error.to_string())?;
        let data = serde_json::from_str(&event.data).unwrap_or(Value::String(event.data));
        Ok(json!({ "event": event.event, "data": data, "id": event.id }))
    });
    events.boxed()
}

/// JSON, or a form as an object of strings.
pub(super) fn request_body(request: &Request) -> Value {
    let body = request.body.as_deref().unwrap_or_default();
    match request.header("content-type") {
        Some(media_type) if media_type.contains("x-www-form-urlencoded") => {
            url::form_urlencoded::parse(body).collect()
        }
        _ => serde_json::from_slice(body).unwrap_or_default(),
    }
}

/// As in `GET /api/pages?draft=1`.
pub(super) fn shown(method: &str, url: &str) -> String {
    format!(
        "{method} {}",
        Url::parse(url).map_or(url.to_owned(), |url| url[Position::BeforePath..].to_owned())
    )
}

pub(super) fn pairs(headers: &HeaderMap) -> Vec<(String, String)> {
    headers
        .iter()
        .map(|(name, value)| {
            (
                name.to_string(),
                String::from_utf8_lossy(value.as_bytes()).into_owned(),
            )
        })
        .collect()
}
