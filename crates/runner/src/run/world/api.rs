//! Sends API steps' requests with the actor's credentials, and holds each exchange to the contract.

use std::time::Duration;

use greenroom_browser::{Exchange, Request as Sent, RequestKind};
use greenroom_core::{Diagnostic, Suspect, duration};
use greenroom_stack::http;
use http_body_util::BodyExt;
use percent_encoding::percent_decode_str;
use reqwest::cookie::CookieStore;
use reqwest::header::{COOKIE, HeaderMap, HeaderValue, ORIGIN, SET_COOKIE};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};

use super::reply::{self, Reply};
use super::{World, guards, json};
use crate::run::cookies::Jar;
use crate::run::sessions::{Channel, header};
use crate::steps::api::{ReplyCheck, Request};

/// A server cannot say when it has changed, so it is asked again after a tenth of the time so far, within these.
const PAUSES: (Duration, Duration) = (Duration::from_millis(10), Duration::from_millis(500));

impl World<'_> {
    pub(super) async fn send(&mut self, request: &Request) -> Result<(), Diagnostic> {
        let reply = self.exchange(request, self.to_act()).await?;
        let status = reply.status();
        let is_already_gone = self.is_cleaning_up
            && reply.exchange.request.method == "DELETE"
            && matches!(status, 404 | 410);
        let is_expected = request
            .expecting
            .map_or((200..300).contains(&status), |expected| expected == status);
        if !is_already_gone {
            self.hold_to_contract(&reply.exchange);
        }
        let error = (!is_expected && !is_already_gone).then(|| {
            self.wrong_status(&reply, request.expecting)
                .suspect(suspect_of(status))
        });
        self.reply = Some(reply);
        error.map_or(Ok(()), Err)
    }

    /// What is not there yet may well be a 404.
    pub(super) async fn poll(
        &mut self,
        request: &Request,
        expected: &Value,
    ) -> Result<(), Diagnostic> {
        let (started, patience) = (Instant::now(), self.to_expect());
        loop {
            let mut reply = self.exchange(request, patience).await?;
            self.hold_to_contract(&reply.exchange);
            let unmet = match reply.status() {
                200..300 => reply.json(patience).await.map_or_else(
                    |error| vec![error.message],
                    |found| json::differences(expected, found),
                ),
                _ => [vec![reply.headline()], reply.notes()].concat(),
            };
            let (call, status) = (reply.call(), reply.status());
            self.reply = Some(reply);
            if unmet.is_empty() {
                return Ok(());
            }
            if started.elapsed() >= patience {
                let waited = duration::show(patience);
                let error = Diagnostic::new(format!("{call} does not match after {waited}"));
                return Err(match status {
                    500.. => error.notes(unmet).suspect(Suspect::Backend),
                    _ => error.notes(unmet),
                });
            }
            sleep((started.elapsed() / 10).clamp(PAUSES.0, PAUSES.1)).await;
        }
    }

    pub(super) async fn expect_of_reply(&mut self, check: &ReplyCheck) -> Result<(), Diagnostic> {
        let (project, patience) = (self.stage.project, self.to_expect());
        self.last_reply()?.expect(check, project, patience).await
    }

    pub(super) fn last_reply(&mut self) -> Result<&mut Reply, Diagnostic> {
        self.reply
            .as_mut()
            .ok_or_else(|| Diagnostic::new("the last request got no response"))
    }

    pub(super) async fn exchange(
        &mut self,
        request: &Request,
        patience: Duration,
    ) -> Result<Reply, Diagnostic> {
        let mut built = self.build(request)?;
        let (method, url) = (built.method().to_string(), built.url().clone());
        let call = reply::shown(&method, url.as_str());
        if let Some(refusal) = self.forbidden_write(&method, &url) {
            return Err(refusal);
        }
        self.add_credentials(&mut built, request.expecting)?;
        let body = match built.body_mut().take() {
            Some(body) => body
                .collect()
                .await
                .map_err(|error| Diagnostic::new(error.to_string()))?
                .to_bytes()
                .to_vec(),
            None => Vec::new(),
        };
        *built.body_mut() =
            (!body.is_empty() || !built.method().is_safe()).then(|| body.clone().into());
        let sent = Sent {
            method,
            url: url.to_string(),
            headers: reply::pairs(built.headers()),
            body: Some(body),
            kind: RequestKind::Api,
        };

        if let Some(response) = self.trial.as_mut().and_then(|it| it.answer_step(&sent)) {
            return Ok(Reply::made_up(sent, response));
        }
        let answered = async {
            let started = std::time::SystemTime::now();
            let response = self.stage.client.execute(built).await;
            let response = response.map_err(|error| {
                Diagnostic::new(format!("{call} failed: {}", http::cause(&error)))
                    .suspect(Suspect::Environment)
            })?;
            if self.stage.app().owns(&url) {
                self.jar()
                    .set_cookies(&mut response.headers().get_all(SET_COOKIE).iter(), &url);
            }
            Reply::read(sent, started, response).await
        };
        let reply = timeout(patience, answered).await;
        let reply = reply.map_err(|_| {
            Diagnostic::new(format!(
                "{call} has not been answered after {}",
                duration::show(patience)
            ))
            .suspect(Suspect::Backend)
        })??;
        self.recorder.call(&reply.exchange);
        self.trial
            .iter_mut()
            .for_each(|it| it.note_exchange(&reply.exchange));
        if reply.status() == 401
            && let Some(session) = self.session(&self.cast.api, Channel::Api)
        {
            session.end();
        }
        Ok(reply)
    }

    /// The actor's go only to the app's own origins. Headers that a step has set go wherever it sends.
    fn add_credentials(
        &self,
        request: &mut reqwest::Request,
        expecting: Option<u16>,
    ) -> Result<(), Diagnostic> {
        let (url, is_write) = (request.url().clone(), !request.method().is_safe());
        let mut headers = HeaderMap::new();
        if self.stage.app().owns(&url) {
            headers.extend(
                self.session(&self.cast.api, Channel::Api)
                    .map(|session| session.headers.clone())
                    .unwrap_or_default(),
            );
            headers.extend(self.jar().cookies(&url).map(|cookies| (COOKIE, cookies)));
            let origin = HeaderValue::try_from(url.origin().ascii_serialization())
                .ok()
                .filter(|_| is_write);
            headers.extend(origin.map(|origin| (ORIGIN, origin)));
            if let Some(csrf) = &self.stage.project.config.api.csrf {
                let is_set_by_step = self
                    .cast
                    .headers
                    .iter()
                    .any(|(name, _)| name.eq_ignore_ascii_case(&csrf.header));
                let is_required = is_write
                    && !is_set_by_step
                    && self.cast.api.is_some()
                    && expecting.is_none_or(|status| status < 400);
                match self.jar().value(&csrf.cookie, &url) {
                    Some(token) => headers.extend([header(
                        &csrf.header,
                        &percent_decode_str(&token).decode_utf8_lossy(),
                    )?]),
                    None if is_required => return Err(self.no_csrf_cookie(&csrf.cookie)),
                    None => {}
                }
            }
        }
        for (name, value) in headers
            .iter()
            .filter(|(name, _)| !request.headers().contains_key(*name) || **name == COOKIE)
            .collect::<Vec<_>>()
        {
            request.headers_mut().append(name, value.clone());
        }
        for (name, value) in &self.cast.headers {
            let (name, value) = header(name, value)?;
            if value.is_empty() {
                request.headers_mut().remove(name)
            } else {
                request.headers_mut().insert(name, value)
            };
        }
        self.stage
            .project
            .secrets
            .add_credentials(&reply::pairs(request.headers()));
        Ok(())
    }

    fn jar(&self) -> &Jar {
        self.session(&self.cast.api, Channel::Api)
            .map_or(&self.visitor, |session| &session.jar)
    }

    fn no_csrf_cookie(&self, cookie: &str) -> Diagnostic {
        let names: Vec<_> = self
            .jar()
            .for_browser()
            .into_iter()
            .map(|cookie| cookie.name)
            .collect();
        let has = if names.is_empty() {
            "no cookies".into()
        } else {
            format!("only: {}", names.join(", "))
        };
        let who = self.cast.api.as_deref().unwrap_or("a visitor");
        Diagnostic::new(format!("the CSRF cookie `{cookie}` is missing"))
            .note(format!("the API client of {who} has {has}"))
    }

    fn wrong_status(&self, reply: &Reply, expecting: Option<u16>) -> Diagnostic {
        let status = reply.status();
        let advice = match (expecting, &self.stage.project.config.api.csrf) {
            (Some(expected), _) => {
                return Diagnostic::new(format!("{}, not {expected}", reply.headline()))
                    .notes(reply.notes());
            }
            (_, Some(csrf))
                if status == 403 && reply.exchange.request.header(&csrf.header).is_none() =>
            {
                self.no_csrf_cookie(&csrf.cookie).message
            }
            _ if status == 401 && self.cast.api.is_none() => {
                "this step is signed out; an `actor` of the suite, or of [api], signs it in".into()
            }
            _ => format!("if that is intended, add to the step: expecting {status}"),
        };
        Diagnostic::new(reply.headline())
            .notes(reply.notes())
            .note(advice)
    }

    fn hold_to_contract(&mut self, exchange: &Exchange) {
        for violation in guards::violations(self.stage.app(), exchange) {
            let violation = self.blame(guards::with_place_as_note(violation));
            if !self.violations.contains(&violation) {
                self.violations.push(violation);
            }
        }
    }
}

fn suspect_of(wrong_status: u16) -> Suspect {
    match wrong_status {
        500.. => Suspect::Backend,
        _ => Suspect::Test,
    }
}
