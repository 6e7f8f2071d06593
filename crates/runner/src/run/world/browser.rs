//! Steps in the browser, and each actor's context.

use std::sync::Arc;

use greenroom_browser::{
    Check, Context, ContextOptions, Exchange, RequestFilter, RequestKind, StorageState,
};
use greenroom_core::event::Attachment;
use greenroom_core::{Diagnostic, duration};
use serde_json::Value;
use url::Url;

use super::reply::{self, Reply};
use super::{Fault, World, json};
use crate::config::Lane;
use crate::plan::Part;
use crate::request_pattern::RequestPattern;
use crate::run::app::resolve;
use crate::run::sessions::Channel;
use crate::steps::InBrowser;

impl World<'_> {
    pub(in crate::run) async fn open(
        &mut self,
        url: &str,
        patience: std::time::Duration,
    ) -> Result<(), Fault> {
        self.open_context().await?;
        Ok(self.context().open(&self.url(url)?, patience).await?)
    }

    pub(super) async fn in_browser(&mut self, operation: InBrowser) -> Result<(), Fault> {
        let (to_act, to_expect) = (self.to_act(), self.to_expect());
        self.browser_operations += 1;
        self.open_context().await?;
        let context = self.context();
        let done = match operation {
            InBrowser::Open(url) => return self.open(&url, to_act).await,
            InBrowser::Reload => context.reload(to_act).await,
            InBrowser::GoBack => context.go_back(to_act).await,
            InBrowser::SwitchTo(tab) => context.switch_to(tab, to_act).await,
            InBrowser::Act(element, action) => context.act(&element, action, to_act).await,
            InBrowser::Press(chord) => context.press(&chord, to_act).await,
            InBrowser::Expect(check) => context.expect(&check, to_expect).await,
            InBrowser::ExpectUrl { url, negated } => {
                let check = Check::Url(self.url(&url)?);
                context
                    .expect(&if negated { !check } else { check }, to_expect)
                    .await
            }
            InBrowser::ExpectRequest(requests, body) => {
                self.reply = Reply::of_page(self.sent(&requests, body.as_ref()).await?);
                Ok(())
            }
            InBrowser::ExpectNoRequest(requests) => return self.never_sent(&requests).await,
        };
        Ok(done?)
    }

    /// The latest such request of the page's, once it has been answered.
    pub(super) async fn sent(
        &self,
        requests: &RequestPattern,
        body: Option<&Value>,
    ) -> Result<Exchange, Fault> {
        let is_named = |it: &Exchange| requests.matches(&it.request.method, &it.request.url);
        let differences = |it: &Exchange| {
            body.map_or(Vec::new(), |body| {
                json::differences(body, &reply::request_body(&it.request))
            })
        };
        let is_sought = |it: &Exchange| is_named(it) && differences(it).is_empty();
        if let Some(exchange) = self.context().exchange(is_sought, self.to_expect()).await {
            return Ok(exchange);
        }
        let (all, waited) = (
            self.context().exchanges().await,
            duration::show(self.to_expect()),
        );
        let error = match all.iter().rfind(|it| is_named(it)) {
            Some(it) if is_sought(it) => Diagnostic::new(format!(
                "the page sent {requests}, but has no answer after {waited}"
            )),
            Some(it) => Diagnostic::new(format!("the page sent {requests}, but with another body"))
                .notes(differences(it)),
            None => {
                let calls = all
                    .iter()
                    .rev()
                    .filter(|it| it.request.kind != RequestKind::Other)
                    .take(8);
                let calls: Vec<_> = calls
                    .map(|it| reply::shown(&it.request.method, &it.request.url))
                    .collect();
                Diagnostic::new(format!("the page has not sent {requests} after {waited}"))
                    .note(format!("its latest requests: {}", calls.join("; ")))
            }
        };
        Err(error.into())
    }

    async fn never_sent(&self, requests: &RequestPattern) -> Result<(), Fault> {
        self.context().settle(self.to_expect()).await?;
        match self
            .context()
            .exchanges()
            .await
            .iter()
            .find(|it| requests.matches(&it.request.method, &it.request.url))
        {
            Some(it) => Err(Diagnostic::new(format!(
                "the page sent {}",
                reply::shown(&it.request.method, &it.request.url)
            ))
            .into()),
            None => Ok(()),
        }
    }

    /// Waits for what the last actions caused, so that nothing they set off goes unseen.
    pub(in crate::run) async fn settle(&self) -> Result<(), Fault> {
        for context in self.contexts.values() {
            context
                .settle(self.stage.project.config.timeouts.expect())
                .await?;
        }
        Ok(())
    }

    /// Trouble here must not replace the failure, so what cannot be collected is left out.
    pub(in crate::run) async fn evidence(&self) -> Vec<Attachment> {
        let mut evidence = Vec::new();
        for (actor, context) in &self.contexts {
            let name = match actor {
                actor if *actor == self.cast.browser => "screenshot.png".into(),
                other => format!(
                    "screenshot-{}.png",
                    other.as_deref().unwrap_or("signed-out")
                ),
            };
            let picture = context.screenshot().await;
            evidence.extend(picture.map(|png| Attachment {
                name,
                media_type: "image/png".into(),
                bytes: png.into(),
            }));
        }
        evidence
    }

    /// What signing in has left, by the browser or by API steps.
    pub(in crate::run) async fn storage_state(&self) -> Result<StorageState, Fault> {
        let mut state = match self.contexts.get(&None) {
            Some(context) => context.storage_state().await?,
            None => StorageState::default(),
        };
        // Of two cookies with one name, the later stays.
        state.cookies.splice(..0, self.visitor.for_browser());
        Ok(state)
    }

    pub(in crate::run) async fn close(self) {
        for (actor, context) in &self.contexts {
            if let Some(session) = self.session(actor, Channel::Browser) {
                session.returned_from(context).await;
            }
            context.close().await;
        }
    }

    /// The current actor's, once [`Self::open_context`] has seen to it.
    pub(super) fn context(&self) -> &Context {
        &self.contexts[&self.cast.browser]
    }

    pub(super) async fn open_context(&mut self) -> Result<(), Fault> {
        if self.contexts.contains_key(&self.cast.browser) {
            return Ok(());
        }
        let state = match self.routine.part {
            Part::SignIn => Some(self.storage_state().await?),
            _ => self
                .session(&self.cast.browser, Channel::Browser)
                .map(|session| session.state()),
        };
        let open_requests = self.stage.project.config.allow.open_requests.clone();
        let is_stubbed = self
            .routine
            .part
            .suite()
            .is_some_and(|suite| suite.lane == Lane::Fixture);
        let options = ContextOptions {
            state: state.as_ref(),
            open_requests: Some(Arc::new(move |method, url| open_requests.has(method, url))),
            bodies: self.bodies_to_keep(),
            intercept: is_stubbed.then(|| self.interceptor()),
            ..ContextOptions::default()
        };
        let browser = self.stage.browser().await.map_err(Fault::Environment)?;
        let context = browser
            .new_context(options)
            .await
            .map_err(|failure| Fault::Environment(failure.into()))?;
        self.contexts.insert(self.cast.browser.clone(), context);
        Ok(())
    }

    fn bodies_to_keep(&self) -> Option<RequestFilter> {
        let (app, all) = (self.stage.app().clone(), self.routine.reads_traffic);
        let is_needed = all || app.contract.is_some();
        is_needed.then(|| {
            Arc::new(move |_: &str, url: &str| {
                all || Url::parse(url).is_ok_and(|url| app.contract_for(&url).is_some())
            }) as _
        })
    }

    fn url(&self, written: &str) -> Result<Url, Diagnostic> {
        resolve(self.stage.app().base(self.suite_name()), written)
    }
}
