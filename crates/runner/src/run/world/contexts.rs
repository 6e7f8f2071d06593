//! Each actor's browser context, from its opening to its closing.

use std::sync::Arc;

use greenroom_browser::{
    Context, ContextOptions, OriginStorage, RequestFilter, StorageItem, StorageState,
};
use greenroom_core::{Diagnostic, Suspect};
use url::Url;

use super::{Fault, World};
use crate::config::{Isolation, Lane};
use crate::plan::Part;
use crate::run::app::resolve;
use crate::run::sessions::Channel;

impl World<'_> {
    /// Waits for what the last actions caused, so that nothing they set off goes unseen.
    pub(in crate::run) async fn settle(&self) -> Result<(), Fault> {
        for context in self.contexts.values() {
            context
                .settle(self.stage.project.config.timeouts.expect())
                .await?;
        }
        Ok(())
    }

    /// Whether one has crashed or been cut off, for good.
    pub(in crate::run) fn has_lost_a_browser(&self) -> bool {
        let mut troubles = self.contexts.values().filter_map(Context::take_trouble);
        troubles.any(|trouble| trouble.diagnostic.suspect == Some(Suspect::Environment))
    }

    /// What signing in has left, by the browser or by API steps.
    pub(in crate::run) async fn storage_state(&self) -> Result<StorageState, Fault> {
        let mut state = match self.contexts.get(&None) {
            Some(context) => context.storage_state().await?,
            None => StorageState::default(),
        };
        // Of two cookies with one name, the later stays.
        state.cookies.splice(..0, self.visitor.for_browser());
        Ok(self.with_stored(state)?)
    }

    pub(super) fn store(&mut self, per_tab: bool, item: StorageItem) -> Result<(), Diagnostic> {
        if self.contexts.contains_key(&self.cast.browser) {
            return Err(Diagnostic::new(
                "storage can be set only before the first step in the browser",
            ));
        }
        self.stored.push((per_tab, item));
        Ok(())
    }

    fn with_stored(&self, mut state: StorageState) -> Result<StorageState, Diagnostic> {
        for (per_tab, item) in &self.stored {
            let origin = self.url("/")?.origin().ascii_serialization();
            let at = state
                .origins
                .iter()
                .position(|own| own.origin == origin)
                .unwrap_or_else(|| {
                    state.origins.push(OriginStorage {
                        origin,
                        ..OriginStorage::default()
                    });
                    state.origins.len() - 1
                });
            let OriginStorage {
                local_storage,
                session_storage,
                ..
            } = &mut state.origins[at];
            if *per_tab {
                session_storage
            } else {
                local_storage
            }
            .push(item.clone());
        }
        Ok(state)
    }

    pub(in crate::run) async fn close(self) {
        self.leave(false).await;
    }

    /// Closes its contexts or, if all went well and the project asks for that, hands them back for reuse.
    pub(in crate::run) async fn leave(mut self, went_well: bool) {
        // What code has done to a page through Playwright is not known.
        let reuses = went_well
            && self.stage.project.isolation() == Isolation::Reuse
            && !self.routine.has_code;
        for (actor, context) in std::mem::take(&mut self.contexts) {
            if let Some(session) = self.session(&actor, Channel::Browser) {
                session.returned_from(&context).await;
            }
            match self.browser.as_ref().filter(|_| reuses) {
                Some(browser) => browser.recycle(context).await,
                None => context.close().await,
            }
        }
    }

    /// The current actor's, once [`Self::open_context`] has seen to it.
    pub(in crate::run) fn context(&self) -> &Context {
        &self.contexts[&self.cast.browser]
    }

    pub(super) async fn open_context(&mut self) -> Result<(), Fault> {
        if self.contexts.contains_key(&self.cast.browser) {
            return Ok(());
        }
        let state = match self.routine.part {
            Part::SignIn => self.storage_state().await?,
            _ => self.with_stored(
                self.session(&self.cast.browser, Channel::Browser)
                    .map(|session| session.state())
                    .unwrap_or_default(),
            )?,
        };
        self.stored.clear();
        let open_requests = self.stage.project.config.allow.open_requests.clone();
        let is_stubbed = self
            .routine
            .part
            .suite()
            .is_some_and(|suite| suite.lane == Lane::Fixture);
        let options = ContextOptions {
            state: Some(&state).filter(|state| **state != StorageState::default()),
            open_requests: Some(Arc::new(move |method, url| open_requests.has(method, url))),
            bodies: self.bodies_to_keep(),
            video: self.recorder.video.is_some(),
            clock: self.routine.advances_the_clock,
            intercept: (is_stubbed || self.is_on_trial()).then(|| self.interceptor()),
            ..ContextOptions::default()
        };
        let browser = match &self.browser {
            Some(reserved) => reserved.clone(),
            None => (self.stage.browsers.get(self.routine).await).map_err(Fault::Environment)?,
        };
        let context = browser.new_context(options).await?;
        // The clipboard is the browser's, and still holds what an earlier scenario copied.
        if self.stage.browsers.gives_the_clipboard(self.routine) && self.contexts.is_empty() {
            context.set_clipboard("", self.to_act()).await?;
        }
        self.contexts.insert(self.cast.browser.clone(), context);
        Ok(())
    }

    fn bodies_to_keep(&self) -> Option<RequestFilter> {
        let app = self.stage.app().clone();
        let all = self.routine.reads_traffic || self.recorder.keeps_bodies || self.is_on_trial();
        let is_needed = all || app.contract.is_some();
        is_needed.then(|| {
            Arc::new(move |_: &str, url: &str| {
                all || Url::parse(url).is_ok_and(|url| app.contract_for(&url).is_some())
            }) as _
        })
    }

    pub(super) fn url(&self, written: &str) -> Result<Url, Diagnostic> {
        resolve(self.stage.app().base(self.suite_name()), written)
    }
}
