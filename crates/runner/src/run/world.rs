//! Where steps are performed: one attempt's values, and a browser context for each of its actors.

use std::sync::Arc;
use std::time::Duration;

use greenroom_browser::{Check, Context, Failure, StorageState};
use greenroom_core::event::Attachment;
use greenroom_core::template::Script;
use greenroom_core::{Diagnostic, Place, Values};
use greenroom_stack::Command;
use indexmap::IndexMap;
use url::{ParseError, Url};

use super::Stage;
use super::sessions::Session;
use crate::plan::Routine;
use crate::steps::{InBrowser, Operation, Step};

/// Why a step did not pass.
pub(super) enum Fault {
    Scenario(Diagnostic),
    /// No scenario could do better, so the run ends.
    Environment(Diagnostic),
}

pub(super) struct World<'a> {
    stage: &'a Stage<'a>,
    values: Values,
    /// Whose browser the next step uses. `None` is signed out.
    actor: Option<String>,
    sessions: Vec<Arc<Session>>,
    /// Each is opened by the first step that needs it.
    contexts: IndexMap<Option<String>, Context>,
}

impl<'a> World<'a> {
    pub(super) fn new(stage: &'a Stage<'a>, actor: Option<&str>) -> Self {
        Self {
            stage,
            values: stage.values(),
            actor: actor.map(String::from),
            sessions: Vec::new(),
            contexts: IndexMap::new(),
        }
    }

    /// Performs the steps of a seed or a sign-in. Any fault is the environment's, and `failed` says what did not work.
    pub(super) async fn prepare(
        stage: &'a Stage<'a>,
        routine: &Routine<'_>,
        failed: &str,
    ) -> Result<Self, Diagnostic> {
        let mut world = Self::new(stage, routine.actor);
        Box::pin(world.sign_in(routine, 1)).await?;
        let performed = async {
            for step in &routine.steps {
                world.perform(step).await?;
            }
            world.settle().await
        };
        performed
            .await
            .map_err(|fault| fault.of_preparation(failed))?;
        Ok(world)
    }

    /// Gets a session for each actor who takes part.
    pub(super) async fn sign_in(
        &mut self,
        routine: &Routine<'_>,
        worker: usize,
    ) -> Result<(), Diagnostic> {
        for actor in routine.browsers.iter().flatten() {
            self.admit(self.stage.sessions.get(self.stage, actor, worker).await?);
        }
        Ok(())
    }

    pub(super) fn remembered(&self) -> Values {
        Values::default()
    }

    /// That actor's browser will start from this session.
    pub(super) fn admit(&mut self, session: Arc<Session>) {
        self.sessions.push(session);
    }

    pub(super) async fn perform(&mut self, step: &Step) -> Result<(), Fault> {
        let performed = async {
            match step.operation(&self.values)? {
                Operation::Browser(operation) => self.in_browser(operation, step.within).await?,
                Operation::ActAs(actor) => self.actor = Some(actor),
                Operation::Run(script) => self.run(script, step.within).await?,
            }
            Ok(())
        };
        performed
            .await
            .map_err(|fault: Fault| fault.at(step.place()))
    }

    pub(super) async fn in_browser(
        &mut self,
        operation: InBrowser,
        within: Option<Duration>,
    ) -> Result<(), Fault> {
        let timeouts = &self.stage.project.config.timeouts;
        let (to_act, to_expect) = (
            within.unwrap_or(timeouts.action()),
            within.unwrap_or(timeouts.expect()),
        );
        self.open_context().await?;
        let context = &self.contexts[&self.actor];
        let done = match operation {
            InBrowser::Open(url) => context.open(&self.url(&url)?, to_act).await,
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
        };
        Ok(done?)
    }

    async fn run(&self, script: Script, within: Option<Duration>) -> Result<(), Diagnostic> {
        let output = self
            .stage
            .supervisor
            .run(Command {
                timeout: within,
                ..Command::new(script)
            })
            .await?;
        if output.success() {
            return Ok(());
        }
        Err(Diagnostic::new(format!("the command {}", output.exit)).notes(output.tail()))
    }

    /// Waits for what the last actions caused, so that nothing they set off goes unseen.
    pub(super) async fn settle(&self) -> Result<(), Fault> {
        for context in self.contexts.values() {
            context
                .settle(self.stage.project.config.timeouts.expect())
                .await?;
        }
        Ok(())
    }

    /// Trouble here must not replace the failure, so what cannot be collected is left out.
    pub(super) async fn evidence(&self) -> Vec<Attachment> {
        let mut evidence = Vec::new();
        for (actor, context) in &self.contexts {
            let name = match actor {
                actor if *actor == self.actor => "screenshot.png".into(),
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

    /// What the current actor's browser holds.
    pub(super) async fn storage_state(&self) -> Result<StorageState, Fault> {
        match self.contexts.get(&self.actor) {
            Some(context) => Ok(context.storage_state().await?),
            None => Ok(StorageState::default()),
        }
    }

    pub(super) async fn close(self) {
        for (actor, context) in &self.contexts {
            if let Some(session) = self.session(actor) {
                session.returned_from(context).await;
            }
            context.close().await;
        }
    }

    async fn open_context(&mut self) -> Result<(), Fault> {
        if !self.contexts.contains_key(&self.actor) {
            let state = self.session(&self.actor).map(Session::state);
            let context = self
                .stage
                .new_context(state.as_ref())
                .await
                .map_err(Fault::Environment)?;
            self.contexts.insert(self.actor.clone(), context);
        }
        Ok(())
    }

    fn session(&self, actor: &Option<String>) -> Option<&Session> {
        self.sessions
            .iter()
            .map(Arc::as_ref)
            .find(|session| Some(&session.actor) == actor.as_ref())
    }

    fn url(&self, written: &str) -> Result<Url, Diagnostic> {
        let url = match Url::parse(written) {
            Err(ParseError::RelativeUrlWithoutBase) => {
                self.stage.base_url(&self.values)?.join(written)
            }
            whole => whole,
        };
        url.map_err(|error| {
            Diagnostic::new(format!("\"{written}\" is not a path or a URL: {error}"))
        })
    }
}

impl Fault {
    /// Gives a scenario's fault this place, unless it has one.
    pub(super) fn at(self, place: Place) -> Self {
        match self {
            Self::Scenario(error) if error.place.is_none() => Self::Scenario(error.at(place)),
            other => other,
        }
    }

    /// For steps that prepare a run: any fault of theirs is the environment's. `what` says what did not work.
    pub(super) fn of_preparation(self, what: &str) -> Diagnostic {
        match self {
            Self::Scenario(error) => Diagnostic {
                message: format!("{what}: {}", error.message),
                ..error
            },
            Self::Environment(problem) => problem,
        }
    }
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Self {
        Self::Scenario(error)
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        if failure.browser_died {
            Self::Environment(failure.diagnostic)
        } else {
            Self::Scenario(failure.diagnostic)
        }
    }
}
