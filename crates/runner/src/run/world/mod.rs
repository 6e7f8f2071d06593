//! Where steps are performed: one attempt's values, its API client, and a browser context for each of its actors.

mod alarm;
mod api;
mod browser;
mod cleanup;
mod code;
mod contexts;
mod evidence;
mod fault;
mod guards;
mod json;
mod model;
mod reply;
mod request;
mod route;
mod scan;
mod stubs;
mod trace;
mod trial;
mod values;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use greenroom_browser::{Browser, Context, StorageItem};
use greenroom_core::template::Script;
use greenroom_core::{Diagnostic, Values};
use greenroom_llm::Mark;
use greenroom_stack::{Command, Output};
use indexmap::IndexMap;

pub(super) use alarm::Alarm;
use cleanup::{Cleanup, Errand};
use code::Coding;
pub(super) use code::Nodes;
use evidence::Recorder;
pub(super) use fault::Fault;
use reply::Reply;
use stubs::Stubs;
pub(super) use trial::{Aim, Record, Sabotage, Trial};

use super::Stage;
use super::cookies::Jar;
use super::sessions::{Channel, Session};
use crate::plan::{Part, Routine, passwords};
use crate::steps::{Call, Callee, Meaning, Operation, Step, Tolerated, blame};
use crate::unique;

pub(super) struct World<'a> {
    stage: &'a Stage<'a>,
    routine: &'a Routine<'a>,
    worker: usize,
    pub values: Values,
    /// The values that steps have added.
    pub remembered: Values,
    /// The end of its unique names.
    suffix: String,
    /// The step that is under way, after the defined steps that led to it.
    chain: Vec<&'a Step>,
    cast: Cast,
    sessions: HashMap<(&'a str, Channel), Arc<Session>>,
    /// Reserved once everyone has signed in, so that waiting for one is not on the scenario's clock.
    browser: Option<Browser>,
    /// By actor. Each is opened by the first step that needs it.
    contexts: IndexMap<Option<String>, Context>,
    /// The cookies of API steps that act as nobody.
    visitor: Jar,
    reply: Option<Reply>,
    stubs: Arc<Stubs>,
    pub alarm: Alarm,
    /// Where it began, in the model mock's log.
    pub model_mark: Mark,
    /// What a context starts with, beyond its actor's state.
    stored: Vec<(bool, StorageItem)>,
    tolerated: Vec<Tolerated>,
    /// What API steps did against the contract. It fails the scenario at its end, so that cleanup gets registered.
    violations: Vec<Diagnostic>,
    cleanup: Vec<Cleanup<'a>>,
    is_cleaning_up: bool,
    has_begun: bool,
    coding: Coding,
    browser_operations: usize,
    pub recorder: Recorder,
    /// Under `prove`.
    pub trial: Option<Trial<'a>>,
}

/// As whom the next step acts. `None` is signed out.
#[derive(Clone)]
struct Cast {
    browser: Option<String>,
    api: Option<String>,
    /// Of API steps, over the actor's own.
    headers: Vec<(String, String)>,
}

impl<'a> World<'a> {
    pub(super) fn new(stage: &'a Stage<'a>, routine: &'a Routine<'a>, worker: usize) -> Self {
        Self {
            stage,
            routine,
            worker,
            values: stage.values(),
            remembered: Values::default(),
            suffix: unique::suffix(worker),
            chain: Vec::new(),
            cast: Cast {
                browser: routine.actor.map(String::from),
                api: routine.api_actor.map(String::from),
                headers: Vec::new(),
            },
            sessions: HashMap::new(),
            browser: None,
            contexts: IndexMap::new(),
            visitor: Jar::new(&[], stage.project.secrets.clone()),
            reply: None,
            stubs: Arc::default(),
            alarm: Alarm::default(),
            model_mark: Mark::default(),
            stored: Vec::new(),
            tolerated: Vec::new(),
            violations: Vec::new(),
            cleanup: Vec::new(),
            is_cleaning_up: false,
            has_begun: false,
            coding: Coding::default(),
            browser_operations: 0,
            recorder: Recorder::default(),
            trial: None,
        }
    }

    /// Performs the steps of a seed or a sign-in. Any fault is the environment's, and `failed` says what did not work.
    pub(super) async fn prepare(
        stage: &'a Stage<'a>,
        routine: &'a Routine<'a>,
        worker: usize,
        failed: &str,
    ) -> Result<Self, Diagnostic> {
        let mut world = Self::new(stage, routine, worker);
        Box::pin(world.sign_in()).await?;
        let performed = async {
            for step in &routine.steps {
                world.perform(step).await?;
            }
            world.settle().await?;
            world.finish_code().await
        };
        let performed = performed
            .await
            .map_err(|fault| fault.of_preparation(failed));
        world
            .findings(performed.is_ok())
            .await
            .into_iter()
            .for_each(|violation| stage.fail(violation));
        performed.map(|()| world)
    }

    /// Gets a session for each actor who takes part.
    pub(super) async fn sign_in(&mut self) -> Result<(), Diagnostic> {
        let in_browser = self
            .routine
            .browsers
            .iter()
            .flatten()
            .map(|actor| (*actor, Channel::Browser));
        for (actor, channel) in in_browser.chain(
            self.routine
                .callers
                .iter()
                .map(|actor| (*actor, Channel::Api)),
        ) {
            let session = self
                .stage
                .sessions
                .get(self.stage, actor, channel, self.worker)
                .await?;
            self.sessions.insert((actor, channel), session);
        }
        self.browser = self.stage.browsers.reserve(self.routine).await?;
        Ok(())
    }

    /// The first step brings the scenario's hooks with it.
    pub(super) async fn perform(&mut self, step: &'a Step) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let (before, after) = self.routine.hooks(&self.stage.plan.definitions);
            for hook in after {
                self.put_off(Errand::Hook(hook));
            }
            for hook in before {
                Box::pin(self.perform(hook)).await?;
            }
        }
        self.chain.push(step);
        let done = match self.is_next_on_trial(step) {
            true => Box::pin(self.try_step(step)).await,
            false => self.dispatch(step).await,
        };
        self.chain.pop();
        done
    }

    /// Places an error at the step that is under way, or that was when it was given up.
    pub(super) fn blame(&self, error: Diagnostic) -> Diagnostic {
        let in_code = self.coding.running.clone().map(Box::new);
        let place = error.place.or(in_code);
        blame(Diagnostic { place, ..error }, &self.chain)
    }

    async fn dispatch(&mut self, step: &'a Step) -> Result<(), Fault> {
        self.coin_names(step.placeholders());
        match &step.meaning {
            Meaning::Afterwards(later) => self.put_off(Errand::Step(later)),
            Meaning::Defined(call) => match call.callee {
                Callee::Steps(index) => Box::pin(self.call(step, call, index)).await?,
                Callee::Code(index) => {
                    let done = Box::pin(async {
                        self.attend_to_code().await?;
                        self.run_code(step, call, index).await
                    });
                    let done = done.await;
                    done.map_err(|fault| fault.map(|error| self.blame(error)))?;
                }
            },
            Meaning::BuiltIn(..) => {
                let operated = async {
                    let operation = step.operation(&self.values)?;
                    self.trace_before(&operation).await;
                    let looks_again = self.attend(&operation).await?;
                    match self.operate(operation).await {
                        Err(Fault::Scenario(error)) if looks_again => {
                            Box::pin(self.look_again(step, error)).await
                        }
                        done => done,
                    }
                };
                let operated = operated.await;
                operated.map_err(|fault| fault.map(|error| self.blame(error)))?;
            }
        }
        Ok(())
    }

    /// Gives their values to the unique names among these placeholders.
    fn coin_names<'n>(&mut self, placeholders: impl Iterator<Item = &'n str>) {
        for name in placeholders {
            self.values
                .extend(unique::value(name, &self.suffix).map(|value| (name, value)));
        }
    }

    /// Its parameters hide values of the same names until it returns. What it remembers stays.
    async fn call(&mut self, step: &Step, call: &Call, index: usize) -> Result<(), Fault> {
        let parameters = step
            .parameters(call, &self.values)
            .map_err(|error| self.blame(error))?;
        let hidden: Vec<_> = parameters
            .iter()
            .map(|(name, _)| (name.clone(), self.values.take(name)))
            .collect();
        let remembered_before = self.remembered.clone();
        for (name, value) in parameters {
            self.values.insert_with_fields(&name, value);
        }
        for inner in self.stage.plan.definitions.all()[index]
            .steps
            .iter()
            .flatten()
        {
            self.perform(inner).await?;
        }
        for (name, outer) in hidden {
            if self.remembered.get(&name) == remembered_before.get(&name) {
                self.values.take(&name);
                self.values.extend(outer);
            }
        }
        Ok(())
    }

    async fn operate(&mut self, operation: Operation) -> Result<(), Fault> {
        passwords::carried_by(&operation)
            .iter()
            .for_each(|password| self.stage.project.secrets.add(password));
        match operation {
            Operation::Browser(operation) => self.in_browser(operation).await?,
            Operation::ActAs(actor) => {
                self.cast = Cast {
                    browser: actor.clone(),
                    api: actor,
                    headers: Vec::new(),
                }
            }
            Operation::Run(script) => drop(self.run(script).await?),
            Operation::Send(request) => self.send(&request).await?,
            Operation::Poll(request, expected) => self.poll(&request, &expected).await?,
            Operation::Header(name, value) => self.cast.headers.push((name, value)),
            Operation::Reply(check) => self.expect_of_reply(&check).await?,
            Operation::Remember(recall, name) => self.remember(recall, name).await?,
            Operation::Compare {
                found,
                expected,
                wanted,
            } => json::compare("the value", &found, &expected, wanted)?,
            Operation::Stub(stub) => self.stub(stub)?,
            Operation::Store { per_tab, item } => self.store(per_tab, item)?,
            Operation::Model(what, dialogue) => self.with_model(what, &dialogue).await?,
            Operation::Tolerate(tolerated) => self.tolerated.push(tolerated),
        }
        Ok(())
    }

    async fn run(&self, script: Script) -> Result<Output, Diagnostic> {
        // Outside a scenario's own steps, no other clock is running.
        let timeout = self.within().or(self
            .is_cleaning_up
            .then(|| self.stage.project.config.timeouts.scenario(Duration::ZERO)));
        let output = self
            .stage
            .supervisor
            .run(Command {
                timeout,
                ..Command::new(script)
            })
            .await?;
        if output.success() {
            return Ok(output);
        }
        Err(Diagnostic::new(format!("the command {}", output.exit)).notes(output.tail()))
    }

    /// What the step asks for, or else the nearest defined step above it.
    fn within(&self) -> Option<Duration> {
        self.chain.iter().rev().find_map(|step| step.within)
    }

    fn to_act(&self) -> Duration {
        self.patience(self.stage.project.config.timeouts.action())
    }

    fn to_expect(&self) -> Duration {
        self.patience(self.stage.project.config.timeouts.expect())
    }

    fn patience(&self, usual: Duration) -> Duration {
        let full = self.within().unwrap_or(usual);
        self.trial
            .as_ref()
            .map_or(full, |trial| trial.shortened(full))
    }

    fn session(&self, actor: &Option<String>, channel: Channel) -> Option<&Arc<Session>> {
        let is_sought =
            |(name, of): &(&str, Channel)| Some(*name) == actor.as_deref() && *of == channel;
        self.sessions
            .iter()
            .find(|(key, _)| is_sought(key))
            .map(|(_, session)| session)
    }

    fn suite_name(&self) -> Option<&'a str> {
        match self.routine.part {
            Part::Scenario(name, _) => Some(name),
            _ => None,
        }
    }
}
