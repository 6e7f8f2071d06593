//! What fails a scenario though all of its steps passed: page errors, 5xx replies, the contract and `read_only`.

use greenroom_browser::{Context, Exchange, PageError, RequestKind};
use greenroom_contract::Message;
use greenroom_core::redact::Redactor;
use greenroom_core::{Diagnostic, Place, Suspect};
use indexmap::IndexMap;
use url::Url;

use super::{World, reply};
use crate::run::app::App;
use crate::steps::Tolerated;

/// More than this only bury the first.
const MOST_FINDINGS: usize = 10;

impl World<'_> {
    /// Of a seed or a sign-in, only what breaks the contract.
    pub(in crate::run) async fn findings(&mut self, has_ended_well: bool) -> Vec<Diagnostic> {
        let mut findings = [self.alarm.all(), std::mem::take(&mut self.violations)].concat();
        for context in self.contexts.values() {
            findings.extend(self.findings_in(context, has_ended_well).await);
        }
        let mut distinct = IndexMap::new();
        for finding in findings {
            distinct.entry(finding.message.clone()).or_insert(finding);
        }
        distinct.into_values().take(MOST_FINDINGS).collect()
    }

    async fn findings_in(&self, context: &Context, has_ended_well: bool) -> Vec<Diagnostic> {
        let (mut findings, in_scenario) = (Vec::new(), self.routine.part.suite().is_some());
        for exchange in context.exchanges().await {
            let Ok(url) = Url::parse(&exchange.request.url) else {
                continue;
            };
            findings.extend(self.forbidden_write(&exchange.request.method, &url));
            findings.extend(self.server_error(&exchange, &url).filter(|_| in_scenario));
            findings.extend(self.violations_by_page(&exchange, &url));
        }
        if in_scenario {
            findings.extend(
                context
                    .page_errors()
                    .iter()
                    .filter_map(|error| self.page_error(error)),
            );
        }
        if context.unused_dialog_answers() > 0 && has_ended_well {
            findings.push(
                Diagnostic::new("a step answered \"the next dialog\", but none came after it")
                    .suspect(Suspect::Test)
                    .note("put that step before the one that opens the dialog"),
            );
        }
        if context.lost_exchanges() > 0 {
            findings.push(
                Diagnostic::new("the page made too many requests for the guards to see them all")
                    .note("split the scenario"),
            );
        }
        findings
    }

    /// The error for this request, if it is a write to the app in a `read_only` suite.
    pub(super) fn forbidden_write(&self, method: &str, url: &Url) -> Option<Diagnostic> {
        let is_forbidden = self.routine.part.suite()?.read_only
            && !matches!(method, "GET" | "HEAD" | "OPTIONS")
            && self.stage.app().owns(url)
            && !self
                .stage
                .project
                .config
                .allow
                .writes
                .has(method, url.as_str());
        let error = || {
            Diagnostic::new(format!(
                "{} is a write, and this suite is read_only",
                reply::shown(method, url.as_str())
            ))
            .suspect(Suspect::Test)
        };
        is_forbidden.then(|| {
            error().note(allowance(
                "writes",
                &format!("{method} {}", self.any_id(url)),
            ))
        })
    }

    fn any_id(&self, url: &Url) -> String {
        any_id(url, &self.stage.project.secrets.redactor())
    }

    fn server_error(&self, exchange: &Exchange, url: &Url) -> Option<Diagnostic> {
        let (method, response) = (&exchange.request.method, exchange.response.as_ref()?);
        let is_tolerated = |tolerated: &Tolerated| matches!(tolerated, Tolerated::ServerError(requests) if requests.matches(method, url.as_str()));
        let is_unexpected = response.status >= 500
            && !exchange.intercepted
            && self.stage.app().owns(url)
            && !self.tolerated.iter().any(is_tolerated)
            && !self
                .stage
                .project
                .config
                .allow
                .server_errors
                .has(method, url.as_str());
        let reply = is_unexpected.then(|| reply::Reply::of_page(exchange.clone()))??;
        Some(Diagnostic::new(reply.headline())
            .suspect(Suspect::Backend)
            .notes(reply.notes())
            .note(format!("if the scenario means to cause it, add the step: I expect a server error from {method} \"{}\"", self.any_id(url)))
            .note(allowance("server_errors", &format!("{method} {}", self.any_id(url)))))
    }

    fn page_error(&self, error: &PageError) -> Option<Diagnostic> {
        let of_steps = self
            .tolerated
            .iter()
            .filter_map(|tolerated| match tolerated {
                Tolerated::PageError(part) => Some(part),
                Tolerated::ServerError(_) => None,
            });
        let mut tolerated = of_steps.chain(&self.stage.project.config.allow.page_errors);
        let first_line = error.message.lines().next().unwrap_or_default();
        (!tolerated.any(|part| error.message.contains(part))).then(|| {
            Diagnostic::new(format!("uncaught exception in the page: {first_line}"))
                .suspect(Suspect::FrontEnd)
                .notes(
                    Some(error.stack.lines().take(6).collect::<Vec<_>>().join("\n"))
                        .filter(|stack| !stack.is_empty()),
                )
                .note(allowance("page_errors", first_line))
        })
    }

    fn violations_by_page(&self, exchange: &Exchange, url: &Url) -> Vec<Diagnostic> {
        let method = &exchange.request.method;
        let is_allowed = !exchange.intercepted
            && self
                .stage
                .project
                .config
                .allow
                .contract
                .has(method, url.as_str());
        // One that was never answered cannot be told from one that the app would have refused.
        if exchange.request.kind != RequestKind::Api || is_allowed || exchange.response.is_none() {
            return Vec::new();
        }
        let advice = (!exchange.intercepted)
            .then(|| allowance("contract", &format!("{method} {}", self.any_id(url))));
        violations(self.stage.app(), exchange)
            .into_iter()
            .map(|violation| violation.notes(advice.clone()))
            .collect()
    }
}

pub(super) fn violations(app: &App, exchange: &Exchange) -> Vec<Diagnostic> {
    let Exchange {
        request, response, ..
    } = exchange;
    let Ok(url) = Url::parse(&request.url) else {
        return Vec::new();
    };
    // A stub stands in for the API, wherever the page thinks that is.
    let contract = if exchange.intercepted {
        app.contract.as_deref()
    } else {
        app.contract_for(&url)
    };
    let violations = contract.map_or(Vec::new(), |contract| {
        contract.check(&greenroom_contract::Exchange {
            method: &request.method,
            url: &url,
            request: Message {
                headers: &request.headers,
                body: request.body.as_deref(),
            },
            response: response.as_ref().map(|it| {
                (
                    it.status,
                    Message {
                        headers: &it.headers,
                        body: it.body.as_deref(),
                    },
                )
            }),
        })
    });
    let violations = violations.into_iter();
    violations
        .map(|violation| violation.suspect(Suspect::Contract))
        .collect()
}

/// Frees the place of a violation for the step that caused it.
pub(super) fn with_place_as_note(mut violation: Diagnostic) -> Diagnostic {
    let note = violation.place.take().map(|place| {
        let Place {
            path, line, text, ..
        } = *place;
        format!("{path}:{line}: {}", text.trim())
    });
    violation.notes(note)
}

/// The path with `*` for each segment that looks like an id, which the next run would not have.
pub(super) fn any_id(url: &Url, redactor: &Redactor) -> String {
    // Masked first, and whole, since a piece of a secret may look like an id, or lie outside the path.
    let masked = redactor.text(url.as_str());
    let Ok(url) = Url::parse(&masked) else {
        return masked.into();
    };
    let segments = url.path().split('/');
    segments
        .map(|segment| if is_id(segment) { "*" } else { segment })
        .collect::<Vec<_>>()
        .join("/")
}

pub(super) fn is_id(segment: &str) -> bool {
    let digits = segment.bytes().filter(u8::is_ascii_digit).count();
    digits > 0 && (digits == segment.len() || segment.len() >= 8)
}

fn allowance(key: &str, entry: &str) -> String {
    format!(
        "to allow it everywhere, add to greenroom.toml:\n[allow]\n{key} = [{}]",
        toml::Value::from(entry)
    )
}
