//! Signs actors in on first use, and again when a session has ended. Sessions stay in memory.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use greenroom_browser::{Context, StorageState};
use greenroom_core::event::{Kind, Task};
use greenroom_core::{Diagnostic, Suspect, Values};
use greenroom_stack::{Mismatch, http};
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};
use tokio::sync::Mutex;

use super::Stage;
use super::cookies::Jar;
use super::world::World;
use crate::config::Scope;

/// An actor and, unless the whole run shares the session, a worker.
type Owner = (String, Channel, Option<usize>);

/// Locked while its actor signs in, so that those who share it wait for one sign-in.
type Slot = Arc<Mutex<Option<Arc<Session>>>>;

/// An actor signs in once for each, so that signing out in the browser cannot break a cleanup.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Channel {
    Browser,
    Api,
}

#[derive(Default)]
pub(super) struct Sessions {
    slots: Mutex<HashMap<Owner, Slot>>,
}

pub(super) struct Session {
    actor: String,
    /// As signing in left it.
    signed_in: StorageState,
    /// The same cookies, as the replies to Greenroom's own requests have renewed them.
    pub jar: Arc<Jar>,
    pub headers: HeaderMap,
    /// Those of the stack, and what signing in remembered.
    values: Values,
    /// For `check`.
    client: reqwest::Client,
    /// Whether it is used again with no `check` to say if it still holds.
    is_unchecked: bool,
    has_ended: AtomicBool,
}

impl Sessions {
    pub(super) async fn get(
        &self,
        stage: &Stage<'_>,
        actor: &str,
        channel: Channel,
        worker: usize,
    ) -> Result<Arc<Session>, Diagnostic> {
        let owner = match stage.project.config.actors[actor].scope {
            Scope::Scenario => return Session::sign_in(stage, actor, worker).await.map(Arc::new),
            Scope::Worker => Some(worker),
            Scope::Run => None,
        };
        let slot = self
            .slots
            .lock()
            .await
            .entry((actor.to_owned(), channel, owner))
            .or_default()
            .clone();
        let mut slot = slot.lock().await;
        match &*slot {
            Some(session) if session.holds(stage).await? => Ok(session.clone()),
            _ => Ok(slot
                .insert(Arc::new(Session::sign_in(stage, actor, worker).await?))
                .clone()),
        }
    }
}

impl Session {
    pub(super) async fn sign_in(
        stage: &Stage<'_>,
        actor: &str,
        worker: usize,
    ) -> Result<Self, Diagnostic> {
        let (task, started) = (Task::SignIn(actor.to_owned()), Instant::now());
        let failed = format!("`{actor}` could not sign in");
        stage.events.emit(Kind::TaskStarted(task.clone()));

        let attempt = || World::prepare(stage, &stage.plan.sign_ins[actor], worker, &failed);
        let world = match attempt().await {
            // A grid that has lost a node has others.
            Err(problem)
                if problem.suspect == Some(Suspect::Environment)
                    && stage.project.remote()?.is_some() =>
            {
                stage.events.emit(Kind::Notice(format!(
                    "{}. Trying once more.",
                    problem.message
                )));
                attempt().await?
            }
            first => first?,
        };
        let signed_in = world
            .storage_state()
            .await
            .map_err(|fault| fault.of_preparation(&failed))?;
        let session = Self::new(stage, actor, signed_in, world.values.clone())?;
        world.close().await;

        if let Some(mismatch) = session.check(stage).await? {
            let problem = Diagnostic::new(format!(
                "{failed}: the steps passed, but its `check` does not hold"
            ));
            return Err(problem.notes(mismatch.notes()));
        }
        stage.events.emit(Kind::TaskFinished {
            task,
            elapsed: started.elapsed(),
            note: None,
        });
        Ok(session)
    }

    fn new(
        stage: &Stage<'_>,
        actor: &str,
        signed_in: StorageState,
        values: Values,
    ) -> Result<Self, Diagnostic> {
        let (settings, secrets) = (&stage.project.config.actors[actor], &stage.project.secrets);
        let mut headers = HeaderMap::new();
        for (name, template) in &settings.headers {
            // What is written out, such as `Bearer` or a tenant's name, is no secret.
            let made_of = template
                .names()
                .filter_map(|name| values.get(name)?.as_str());
            made_of.for_each(|value| secrets.add_token(value));
            let header = header(name, &template.text(&values)?);
            headers.extend([header
                .map_err(|error| error.at(stage.project.source.place(template.span.clone())))?]);
        }
        let jar = Arc::new(Jar::new(&signed_in.cookies, secrets.clone()));
        let client = http::client_builder()
            .pool_max_idle_per_host(0)
            .cookie_provider(jar.clone())
            .default_headers(headers.clone());
        Ok(Self {
            actor: actor.to_owned(),
            signed_in,
            jar,
            headers,
            values,
            client: client
                .build()
                .map_err(|error| Diagnostic::new(format!("cannot make an HTTP client: {error}")))?,
            is_unchecked: settings.check.is_none() && settings.scope != Scope::Scenario,
            has_ended: AtomicBool::new(false),
        })
    }

    /// What a scenario's browser starts from.
    pub(super) fn state(&self) -> StorageState {
        StorageState {
            cookies: self.jar.for_browser(),
            ..self.signed_in.clone()
        }
    }

    /// With no `check`, a browser that has lost some of the state is the only sign of a sign-out.
    pub(super) async fn returned_from(&self, context: &Context) {
        if self.is_unchecked
            && !context
                .storage_state()
                .await
                .is_ok_and(|state| self.is_whole_in(&state))
        {
            self.end();
        }
    }

    /// With no `check`, the next scenario signs in again.
    pub(super) fn end(&self) {
        self.has_ended.store(true, Relaxed);
    }

    async fn holds(&self, stage: &Stage<'_>) -> Result<bool, Diagnostic> {
        if self.is_unchecked {
            return Ok(!self.has_ended.load(Relaxed) && self.is_whole_in(&self.state()));
        }
        Ok(self.check(stage).await?.is_none())
    }

    async fn check(&self, stage: &Stage<'_>) -> Result<Option<Mismatch>, Diagnostic> {
        let Some(probe) = &stage.project.config.actors[self.actor.as_str()].check else {
            return Ok(None);
        };
        probe
            .get_ref()
            .check(stage.app().origin().as_deref(), &self.values, &self.client)
            .await
    }

    /// Whether `state` still has each cookie and stored key that signing in made.
    fn is_whole_in(&self, state: &StorageState) -> bool {
        let present = keys(state);
        keys(&self.signed_in)
            .iter()
            .all(|key| present.contains(key))
    }
}

pub(super) fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue), Diagnostic> {
    let parsed = name
        .parse()
        .map_err(|_| Diagnostic::new(format!("\"{name}\" cannot be a header's name")))?;
    let value = HeaderValue::from_bytes(value.as_bytes());
    Ok((
        parsed,
        value.map_err(|_| {
            Diagnostic::new(format!(
                "the value of the header {name} has a line break or a control character"
            ))
        })?,
    ))
}

fn keys(state: &StorageState) -> Vec<(&str, &str)> {
    let cookies = state
        .cookies
        .iter()
        .filter(|cookie| !cookie.value.is_empty())
        .map(|cookie| (&*cookie.domain, &*cookie.name));
    let stored = state.origins.iter().flat_map(|origin| {
        origin
            .local_storage
            .iter()
            .map(|item| (&*origin.origin, &*item.name))
    });
    cookies.chain(stored).collect()
}
