//! The verdict on an exchange or a stub.

use std::borrow::Cow;
use std::sync::atomic::Ordering;

use greenroom_core::Diagnostic;
use url::Url;

use crate::fault::{Fault, Faults, either};
use crate::parameter::{self, Sent};
use crate::route::{Described, Route};
use crate::schema::Direction;
use crate::{Contract, body, path};

/// More faults than this in one message are only counted.
const MOST_FAULTS: usize = 10;

#[derive(Debug, Clone, Copy)]
pub struct Exchange<'a> {
    pub method: &'a str,
    pub url: &'a Url,
    pub request: Message<'a>,
    /// With its status. `None` if none came.
    pub response: Option<(u16, Message<'a>)>,
}

#[derive(Debug, Clone, Copy)]
pub struct Message<'a> {
    /// Names are in any letter case, and may repeat.
    pub headers: &'a [(String, String)],
    /// Empty if there was none; `None` if it is not known, as for a stream.
    pub body: Option<&'a [u8]>,
}

impl<'a> Message<'a> {
    pub(crate) fn header(self, name: &str) -> impl Iterator<Item = &'a str> {
        let named = self
            .headers
            .iter()
            .filter(move |it| it.0.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.trim())
    }
}

impl Contract {
    /// Every violation in an exchange. A call that the contract does not [cover](Self::covers) has none.
    pub fn check(&self, exchange: &Exchange) -> Vec<Diagnostic> {
        let Exchange {
            method,
            url,
            request,
            ..
        } = *exchange;
        let is_preflight = method.eq_ignore_ascii_case("OPTIONS")
            && request
                .header("access-control-request-method")
                .next()
                .is_some();
        if is_preflight || !self.covers(url.path()) {
            return Vec::new();
        }
        let path = path::segments(url.path());
        let call = format!("{method} {}", url.path());
        let Some(route) = self.routes.find(method, &path) else {
            return vec![self.undescribed(&call, method, &path)];
        };
        route
            .calls
            .fetch_add(route.is(method).into(), Ordering::Relaxed);
        self.violations(route, &path, exchange, &call)
            .unwrap_or_else(|problem| vec![unchecked(route, problem)])
    }

    /// Every violation in a stubbed reply. In `path_pattern`, `*` stands for a segment, and a query is ignored.
    pub fn check_stub(
        &self,
        method: &str,
        path_pattern: &str,
        status: u16,
        content_type: Option<&str>,
        body: &[u8],
    ) -> Vec<Diagnostic> {
        let pattern = path::segments(path_pattern);
        let stub = format!("{method} {path_pattern}");
        let routes = self.routes.stubbed(method, &pattern);
        if routes.is_empty() && self.covers(path_pattern) {
            return vec![self.undescribed(&stub, method, &pattern)];
        }
        let header = content_type.map(|it| ("content-type".to_owned(), it.to_owned()));
        let reply = Reply {
            method,
            status,
            message: Message {
                headers: header.as_slice(),
                body: Some(body),
            },
            is_stub: true,
            is_refusal: false,
        };
        let violations = routes.into_iter().flat_map(|route| {
            let described = route.described(self.document.root());
            match described.and_then(|it| self.reply_faults(it, &reply)) {
                Ok(faults) => report(faults, &format!("the stubbed {status} reply"), route, &stub),
                Err(problem) => vec![unchecked(route, problem)],
            }
        });
        violations.collect()
    }

    fn violations(
        &self,
        route: &Route,
        path: &[Cow<str>],
        exchange: &Exchange,
        call: &str,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let described = route.described(self.document.root())?;
        let sent = Sent {
            path: route.template.fit(path).unwrap_or_default(),
            query: exchange.url.query().unwrap_or_default(),
            message: exchange.request,
        };
        let faults = self.request_faults(described, &sent)?;
        let Some((status, message)) = exchange.response else {
            return Ok(report(faults, "the request", route, call));
        };
        let is_refusal = (400..500).contains(&status) && !faults.is_empty()
            || matches!(status, 401 | 403) && described.takes_credentials();
        let mut violations = match is_refusal {
            true => Vec::new(),
            false => report(
                faults,
                "the request",
                route,
                &format!("{call}, answered {status}"),
            ),
        };
        let reply = Reply {
            method: exchange.method,
            status,
            message,
            is_stub: false,
            is_refusal,
        };
        let faults = self.reply_faults(described, &reply)?;
        violations.extend(report(faults, &format!("the {status} reply"), route, call));
        Ok(violations)
    }

    fn request_faults<'d>(&self, described: Described<'d>, sent: &Sent) -> Faults<'d> {
        let checker = self.schemas.going(Direction::Request);
        let mut faults = parameter::faults(checker, &described.parameters()?, sent)?;
        if let Some(declared) = described.operation.member("requestBody")? {
            faults.extend(body::faults(
                checker,
                declared,
                declared.flag("required"),
                sent.message,
            )?);
        }
        Ok(faults)
    }

    fn reply_faults<'d>(&self, described: Described<'d>, reply: &Reply) -> Faults<'d> {
        let status = reply.status;
        let responses = described.responses()?;
        let keys = [
            status.to_string(),
            format!("{}XX", status / 100),
            "default".to_owned(),
        ];
        let declared = keys
            .iter()
            .find_map(|key| responses.iter().find(|it| it.0.eq_ignore_ascii_case(key)));
        let Some((_, declared)) = declared else {
            // A 304 comes from the HTTP layer of any server, and stands for a reply that was checked before.
            // So does a 5xx, which is a failure of its own and no breach of this contract.
            if reply.is_refusal || status == 304 || status >= 500 || responses.is_empty() {
                return Ok(Vec::new());
            }
            let expected = either(responses.iter().map(|(status, _)| status));
            let rule = described
                .operation
                .get("responses")
                .unwrap_or(described.operation);
            return Ok(vec![Fault::new(
                rule,
                format!("status: expected {expected}, found {status}"),
            )]);
        };
        let declared = declared.resolved()?;
        let checker = self.schemas.going(Direction::Response);
        let mut faults = Vec::new();
        if !reply.is_stub {
            let sent = Sent {
                path: Vec::new(),
                query: "",
                message: reply.message,
            };
            faults = parameter::faults(checker, &parameter::of_response(declared)?, &sent)?;
        }
        if !matches!(status, 204 | 205 | 304) && !reply.method.eq_ignore_ascii_case("HEAD") {
            faults.extend(body::faults(checker, declared, true, reply.message)?);
        }
        Ok(faults)
    }

    fn undescribed(&self, call: &str, method: &str, path: &[Cow<str>]) -> Diagnostic {
        let root = self.document.root();
        let violation = Diagnostic::new(format!("{call} is not in the contract"));
        let nearest = self.routes.nearest(method, path);
        match nearest.and_then(|route| Some((route, route.described(root).ok()?))) {
            Some((route, described)) => described
                .operation
                .blame(violation.note(format!("nearest: {route}"))),
            None => violation.note(format!("{} has no operation like it", root.file_name())),
        }
    }
}

struct Reply<'a> {
    method: &'a str,
    status: u16,
    message: Message<'a>,
    /// A stub has no headers but its media type.
    is_stub: bool,
    /// The document need not list the status with which a wrong request is turned away.
    is_refusal: bool,
}

fn report(faults: Vec<Fault>, part: &str, route: &Route, call: &str) -> Vec<Diagnostic> {
    let unshown = faults.len().saturating_sub(MOST_FAULTS);
    let shown = faults.into_iter().take(MOST_FAULTS).map(|fault| {
        let violation = Diagnostic::new(format!("{part} of {route} breaks the contract"));
        fault
            .rule
            .blame(violation.notes(fault.notes).note(format!("in {call}")))
    });
    let mut violations: Vec<_> = shown.collect();
    if let Some(last) = violations.last_mut().filter(|_| unshown > 0) {
        last.notes.push(format!(
            "{part} breaks {unshown} more of the document's rules"
        ));
    }
    violations
}

fn unchecked(route: &Route, problem: Diagnostic) -> Diagnostic {
    Diagnostic {
        message: format!("cannot check {route}: {}", problem.message),
        ..problem
    }
}
