//! The lane `fixture-e2e`: stubs answer the page's API calls, and a call that none answers is an error.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use greenroom_browser::{Intercept, Interceptor, Request, RequestKind, Response};
use greenroom_core::{Diagnostic, Suspect};
use url::Url;

use super::{Trial, World, guards, reply};
use crate::config::Lane;
use crate::run::app::{App, is_same_origin};
use crate::steps::api::Stub;

#[derive(Default)]
pub(super) struct Stubs(Mutex<Vec<Stub>>);

impl World<'_> {
    /// A stub that has drifted from the contract is refused, whether it is ever called or not.
    pub(super) fn stub(&self, stub: Stub) -> Result<(), Diagnostic> {
        if let (Some(contract), Some((status, content))) = (&self.stage.app().contract, &stub.reply)
        {
            let (method, target) = (
                stub.requests.method.as_deref().unwrap_or_default(),
                &stub.requests.target,
            );
            let media_type = content.as_ref().map(|content| content.media_type.as_str());
            let body = content.as_ref().map_or("", |content| &content.text);
            // Any other is checked when it is called, and its path is known.
            if target.starts_with('/')
                && let Some(violation) = contract
                    .check_stub(method, target, *status, media_type, body.as_bytes())
                    .into_iter()
                    .next()
            {
                return Err(guards::with_place_as_note(violation).suspect(Suspect::Contract));
            }
        }
        self.stubs
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push(stub);
        Ok(())
    }

    /// A fault of `prove` comes before any stub.
    pub(super) fn interceptor(&self) -> Interceptor {
        let (stubs, alarm, app) = (
            self.stubs.clone(),
            self.alarm.clone(),
            self.stage.app().clone(),
        );
        let site = app.base(self.suite_name()).cloned();
        let tap = self.trial.as_ref().map(Trial::tap);
        let is_stubbed =
            (self.routine.part.suite()).is_some_and(|suite| suite.lane == Lane::Fixture);
        Arc::new(move |request| {
            if let Some(response) = tap.as_ref().and_then(|tap| tap.answer_page(request)) {
                return Intercept::Reply {
                    response,
                    delay: Duration::ZERO,
                };
            }
            stubs.answer(request).unwrap_or_else(|| {
                if !is_stubbed || !is_api_call(request, &app, site.as_ref()) {
                    return Intercept::Pass;
                }
                alarm.raise(unstubbed(request).suspect(Suspect::Test));
                Intercept::Fail {
                    delay: Duration::ZERO,
                }
            })
        })
    }
}

impl Stubs {
    fn answer(&self, request: &Request) -> Option<Intercept> {
        let all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let &Stub {
            ref reply, delay, ..
        } = all
            .iter()
            .rfind(|stub| stub.requests.matches(&request.method, &request.url))?;
        let Some((status, content)) = reply else {
            return Some(Intercept::Fail { delay });
        };
        let response = Response {
            status: *status,
            headers: Vec::from_iter(
                content
                    .as_ref()
                    .map(|content| ("content-type".into(), content.media_type.clone())),
            ),
            body: Some(
                content
                    .as_ref()
                    .map(|content| content.text.clone().into())
                    .unwrap_or_default(),
            ),
        };
        Some(Intercept::Reply { response, delay })
    }
}

fn unstubbed(request: &Request) -> Diagnostic {
    let (method, call) = (&request.method, reply::shown(&request.method, &request.url));
    let path = Url::parse(&request.url)
        .map(|url| url.path().to_owned())
        .unwrap_or_default();
    Diagnostic::new(format!("the page called {call}, which nothing stubs")).note(format!(
        "add before the step that causes it: the API answers {method} \"{path}\" with 200:"
    ))
}

/// A front end may also fetch files of its own, such as `/locales/en.json`.
fn is_api_call(request: &Request, app: &App, site: Option<&Url>) -> bool {
    let Ok(url) = Url::parse(&request.url) else {
        return true;
    };
    let is_own = site.is_some_and(|site| is_same_origin(site, &url));
    if !is_own || request.kind == RequestKind::Document || request.method != "GET" {
        return url.scheme().starts_with("http");
    }
    match app
        .contract
        .as_ref()
        .filter(|contract| !contract.prefix().is_empty())
    {
        Some(contract) => contract.covers(url.path()),
        None => url.path().starts_with("/api/") || mime_guess::from_path(url.path()).is_empty(),
    }
}
