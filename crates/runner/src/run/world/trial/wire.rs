//! The writes that a scenario's `When` causes: telling them again in another run, and answering in the app's place.

use std::sync::LazyLock;

use greenroom_browser::{Exchange, Request, Response};
use greenroom_core::Values;
use greenroom_core::redact::Redactor;
use greenroom_proof::Swaps;
use greenroom_proof::prove::Harm;
use regex::Regex;
use serde_json::{Value, json};
use url::Url;

use crate::request_pattern::RequestPattern;
use crate::run::world::guards::{any_id, is_id};

/// They describe bytes that are not sent again, or a session that is not this run's.
const STALE_HEADERS: [&str; 5] = [
    "content-length",
    "content-encoding",
    "transfer-encoding",
    "etag",
    "set-cookie",
];

/// A write of the green run.
#[derive(Clone)]
pub(in crate::run) struct Write {
    /// Such as `PUT /api/pages/*`.
    pub name: String,
    method: String,
    url: Url,
    body: Option<Value>,
    pub reply: Option<Response>,
    pub is_stubbed: bool,
}

/// Which requests are harmed.
#[derive(Clone)]
pub(in crate::run) enum Aim {
    All,
    /// By its place among the green run's.
    One(usize),
    Matching(RequestPattern),
}

/// What makes one run's names its own.
#[derive(Default, Clone)]
pub(super) struct Names {
    pub suffix: String,
    pub remembered: Values,
}

/// Shared with the browser, which asks it about each request.
#[derive(Default)]
pub(super) struct Wire {
    pub harm: Option<(Harm, Aim)>,
    /// The green run's, each with whether this run has made it yet.
    pub writes: Vec<(Write, bool)>,
    pub green_names: Names,
    pub names: Names,
    /// Whether the fault has happened.
    pub has_struck: bool,
    /// Whether a write has reached the app since the first `When` began.
    pub has_delivered: bool,
    /// Whether a dropped write got a reply with no body, since the green run's could not be kept, and the scenario has
    /// not asked the app anew since.
    pub is_hollow: bool,
}

/// GraphQL reads by POST too.
pub(super) fn is_write(request: &Request) -> bool {
    let body = body_of(request);
    let query = body.as_ref().and_then(|body| body["query"].as_str());
    let is_query = query.is_some_and(is_graphql_query);
    !is_query && !matches!(&*request.method, "GET" | "HEAD" | "OPTIONS")
}

/// It opens as a document does, with a selection, a query or a fragment. A search box's text does not.
fn is_graphql_query(text: &str) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let (gap, name) = (r"(?:[\s,]|#.*\n)*", "[_A-Za-z][_0-9A-Za-z]*");
        let selection = format!(r"\{{{gap}(?:{name}|\.\.\.)");
        let head = format!(r"query\b{gap}(?:{name})?|fragment\s+{name}\s+on\s+{name}");
        let pattern = format!(r"^{gap}(?:{selection}|(?:{head}){gap}(?:{selection}|\({gap}\$|@))");
        Regex::new(&pattern).expect("the pattern is fixed")
    });
    OPENING.is_match(text) && text.trim_end().ends_with('}') && !text.contains("mutation")
}

fn body_of(request: &Request) -> Option<Value> {
    serde_json::from_slice(request.body.as_deref()?).ok()
}

impl Write {
    pub(super) fn of(exchange: &Exchange, redactor: &Redactor) -> Option<Self> {
        let request = &exchange.request;
        let (url, body) = (Url::parse(&request.url).ok()?, body_of(request));
        let path = any_id(&url, redactor);
        let operation = operation(&body).map(|name| format!(" ({name})"));
        Some(Self {
            name: format!("{} {path}{}", request.method, operation.unwrap_or_default()),
            method: request.method.clone(),
            url,
            body,
            reply: exchange.response.clone(),
            is_stubbed: exchange.intercepted,
        })
    }

    pub(super) fn url(&self) -> &Url {
        &self.url
    }

    /// Dropping a write that the app refused, or never got, takes nothing away.
    pub(in crate::run) fn was_accepted(&self) -> bool {
        !self.is_stubbed && self.reply.as_ref().is_some_and(|it| it.status < 400)
    }

    fn resembles(&self, method: &str, url: &Url, body: &Option<Value>) -> bool {
        let (own, other) = (segments(&self.url), segments(url));
        let mut pairs = own.iter().zip(&other);
        self.method == method
            && self.url.origin() == url.origin()
            && operation(&self.body) == operation(body)
            && own.len() == other.len()
            && pairs.all(|(one, other)| one == other || is_id(one) || is_id(other))
    }
}

fn segments(url: &Url) -> Vec<&str> {
    url.path().split('/').collect()
}

/// Of GraphQL, which has one address for all of them.
fn operation(body: &Option<Value>) -> Option<&str> {
    body.as_ref()?["operationName"].as_str()
}

impl Wire {
    /// The reply that the request gets in place of the app's. Only what a `When` has caused can get one.
    pub(super) fn answer(&mut self, request: &Request, is_of_when: bool) -> Option<Response> {
        let reply = is_of_when.then(|| self.harmed(request)).flatten();
        self.has_struck |= reply.is_some();
        self.has_delivered |= reply.is_none() && is_write(request);
        reply
    }

    fn harmed(&mut self, request: &Request) -> Option<Response> {
        let (url, body) = (Url::parse(&request.url).ok()?, body_of(request));
        let twin = is_write(request)
            .then(|| self.twin(&request.method, &url, &body))
            .flatten();
        let (harm, aim) = self.harm.as_ref()?;
        let is_aimed_at = match aim {
            Aim::All => twin.is_some(),
            Aim::One(index) => twin == Some((*index, true)),
            Aim::Matching(requests) => requests.matches(&request.method, &request.url),
        };
        match is_aimed_at.then_some(harm)? {
            Harm::Drop => self.replayed(twin?.0, &url, &body),
            Harm::Fail => Some(server_error()),
        }
    }

    /// The green run's write of the same shape and order, or else the last of that shape, and which of the two it is.
    fn twin(&mut self, method: &str, url: &Url, body: &Option<Value>) -> Option<(usize, bool)> {
        let mut last = None;
        for (index, (write, is_made)) in self.writes.iter_mut().enumerate() {
            if write.resembles(method, url, body) {
                if !std::mem::replace(is_made, true) {
                    return Some((index, true));
                }
                last = Some((index, false));
            }
        }
        last
    }

    /// With this run's ids and names in it. Otherwise a scenario would notice the stale reply, and not the lost write.
    fn replayed(&mut self, index: usize, url: &Url, body: &Option<Value>) -> Option<Response> {
        let (write, _) = &self.writes[index];
        let mut reply = write.reply.clone().filter(|_| !write.is_stubbed)?;
        let mut swaps = Swaps::default();
        swaps.add_all(&json!(segments(&write.url)), &json!(segments(url)));
        swaps.add_all(&json!(write.body), &json!(body));
        swaps.add_all(
            &json!(self.green_names.remembered),
            &json!(self.names.remembered),
        );
        swaps.add(&self.green_names.suffix, &self.names.suffix);

        reply
            .headers
            .retain(|(name, _)| !STALE_HEADERS.contains(&name.as_str()));
        for (_, value) in reply
            .headers
            .iter_mut()
            .filter(|(name, _)| name == "location")
        {
            *value = swaps.url(value);
        }
        self.is_hollow |= reply.body.is_none() && reply.status < 300;
        let bytes = reply.body.take().unwrap_or_default();
        reply.body = Some(
            match (
                serde_json::from_slice::<Value>(&bytes),
                str::from_utf8(&bytes),
            ) {
                (Ok(mut json), _) => {
                    swaps.json(&mut json);
                    json.to_string().into()
                }
                (_, Ok(text)) => swaps.text(text).into(),
                _ => bytes,
            },
        );
        Some(reply)
    }
}

fn server_error() -> Response {
    let body = json!({ "error": "Internal Server Error", "message": "Greenroom failed this request on purpose." });
    Response {
        status: 500,
        headers: vec![("content-type".into(), "application/json".into())],
        body: Some(body.to_string().into()),
    }
}

#[cfg(test)]
mod tests {
    use greenroom_browser::RequestKind;

    use super::*;

    #[test]
    fn a_post_with_a_query_is_a_read_only_if_that_is_graphql() {
        for (query, is_read) in [
            ("{ pages { id } }", true),
            ("query{...All}", true),
            (
                "# Latest\n query Pages($n: Int) { pages(n: $n) { id } }",
                true,
            ),
            ("fragment F on Page { id } query { page { ...F } }", true),
            (
                "fragment F on Page { id } mutation { save { ...F } }",
                false,
            ),
            ("how to escape { in a template", false),
            ("query strings with {braces}", false),
            ("{name} is not replaced", false),
            (r#"{"match": "cats"}"#, false),
        ] {
            let request = Request {
                method: "POST".into(),
                url: "http://localhost/api".into(),
                headers: Vec::new(),
                body: Some(json!({ "query": query }).to_string().into()),
                kind: RequestKind::Api,
            };
            assert_eq!(is_write(&request), !is_read, "{query}");
        }
    }
}
