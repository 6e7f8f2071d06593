//! The requests that a context's tabs, frames and workers make, and what becomes of them.

mod cors;
mod log;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use greenroom_core::redact::Secrets;
use tokio::time::timeout;

use crate::Context;
pub(crate) use log::{Hop, LONGEST_BODY, Log, Progress, Source};

/// A body that is on its way is waited for, unless it turns out to be a stream.
const BODY_LIMIT: Duration = Duration::from_secs(3);

/// Says yes or no to a request, given its method and its whole URL.
pub type RequestFilter = Arc<dyn Fn(&str, &str) -> bool + Send + Sync>;

/// Asked once for each request. The browser's events wait for it, so it must not block.
pub type Interceptor = Arc<dyn Fn(&Request) -> Intercept + Send + Sync>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub method: String,
    /// Without its fragment.
    pub url: String,
    /// With names in lower case, and without cookies.
    pub headers: Vec<(String, String)>,
    /// Empty if it has none. `None` if it is unknown, as when it holds a file from the disk.
    pub body: Option<Vec<u8>>,
    pub kind: RequestKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RequestKind {
    /// A page load or a form's submission, in a tab or a frame.
    Document,
    /// `fetch`, XHR, `EventSource` or a beacon.
    Api,
    Other,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Response {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    /// Without any content encoding. `None` if it was not kept.
    pub body: Option<Vec<u8>>,
}

/// One request and its reply. Each hop of a redirect is its own, and a CORS preflight is none.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exchange {
    pub request: Request,
    pub response: Option<Response>,
    /// The network's failure. A request that the page or a navigation cancelled has none.
    pub error: Option<String>,
    pub started: SystemTime,
    /// Until the last that was heard of it.
    pub elapsed: Duration,
    /// It got an [`Intercept::Reply`] or an [`Intercept::Fail`], and never reached a server.
    pub intercepted: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Intercept {
    Pass,
    /// Any origin may read it, unless it has CORS headers of its own.
    Reply {
        response: Response,
        delay: Duration,
    },
    /// As if the connection were refused.
    Fail {
        delay: Duration,
    },
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }

    fn is_write(&self) -> bool {
        !matches!(self.method.as_str(), "GET" | "HEAD" | "OPTIONS")
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        header(&self.headers, name)
    }

    /// Such as `application/json`, in lower case.
    pub(crate) fn media_type(&self) -> String {
        media_type(self.header("content-type").unwrap_or_default())
    }

    fn is_event_stream(&self) -> bool {
        self.media_type() == "text/event-stream"
    }

    pub(crate) fn is_redirect(&self) -> bool {
        matches!(self.status, 301..=303 | 307 | 308) && self.header("location").is_some()
    }

    /// Whether the page can be kept waiting until all of it has come. It may show any other piece by piece.
    pub(crate) fn comes_whole(&self) -> bool {
        let media_type = self.media_type();
        match self.header("content-length") {
            Some(length) => length
                .parse()
                .is_ok_and(|bytes: usize| bytes <= LONGEST_BODY),
            None => media_type == "application/json" || media_type.ends_with("+json"),
        }
    }
}

impl Context {
    /// All so far, in the order in which they began.
    pub async fn exchanges(&self) -> Vec<Exchange> {
        let mut log = self.driver.traffic().subscribe();
        let fetched = |log: &Log| log.hops().all(|hop| hop.progress != Progress::Fetching);
        let _ = timeout(BODY_LIMIT, log.wait_for(fetched)).await;
        let log = log.borrow();
        log.hops().map(|hop| hop.exchange.clone()).collect()
    }

    /// How many writes, errors and replies with a kept body have been dropped to keep memory bounded.
    pub fn lost_exchanges(&self) -> usize {
        self.driver.traffic().borrow().lost
    }

    /// The latest that matches, when it has finished or been cancelled. One that has not finished in time gives way to
    /// the latest that has a reply.
    pub async fn exchange(
        &self,
        matches: impl Fn(&Exchange) -> bool,
        patience: Duration,
    ) -> Option<Exchange> {
        let mut log = self.driver.traffic().subscribe();
        let finished = |log: &Log| {
            let latest = log.hops().rfind(|hop| matches(&hop.exchange));
            latest.is_some_and(|hop| hop.progress == Progress::Done)
        };
        let _ = timeout(patience, log.wait_for(finished)).await;
        let log = log.borrow();
        let answered = log.hops().filter(|hop| hop.progress != Progress::Waiting);
        answered
            .map(|hop| &hop.exchange)
            .rfind(|one| matches(one))
            .cloned()
    }

    /// Waits for the replies to the app's writes that began at or after this time. Says whether there were any.
    pub(crate) async fn writes_answered(&self, since: SystemTime) -> bool {
        let is_pending = |hop: &Hop| {
            let Exchange {
                request, started, ..
            } = &hop.exchange;
            hop.progress == Progress::Waiting
                && hop.source.is_some()
                && *started >= since
                && request.kind == RequestKind::Api
                && request.is_write()
                && !self.driver.may_stay_open(&request.method, &request.url)
        };
        let mut log = self.driver.traffic().subscribe();
        let any = log.borrow().hops().any(is_pending);
        let _ = log.wait_for(|log| !log.hops().any(is_pending)).await;
        any
    }
}

/// Headers as an exchange keeps them. Any credentials among them become secrets.
pub(crate) fn recorded(
    wire: impl IntoIterator<Item = (String, String)>,
    secrets: &Secrets,
) -> Vec<(String, String)> {
    let mut headers = Vec::new();
    for (mut name, values) in wire {
        name.make_ascii_lowercase();
        if !matches!(name.as_str(), "cookie" | "set-cookie") {
            headers.extend(values.split('\n').map(|value| (name.clone(), value.into())));
        }
    }
    secrets.add_credentials(&headers);
    headers
}

fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    let (_, value) = (headers.iter()).find(|(other, _)| other.eq_ignore_ascii_case(name))?;
    Some(value)
}

/// Of a `Content-Type`, in lower case and without its parameters.
pub(crate) fn media_type(header: &str) -> String {
    let (media_type, _) = header.split_once(';').unwrap_or((header, ""));
    media_type.trim().to_ascii_lowercase()
}
