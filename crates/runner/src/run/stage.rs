//! What the scenarios of a run share: the stack, the browser and the actors' sessions.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use greenroom_core::event::{CaseId, Emitter, Kind};
use greenroom_core::{Diagnostic, Template, Values, Verdict};
use greenroom_stack::{Command, Output, Settings, Supervisor, http};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::Folders;
use super::app::App;
use super::browsers::Browsers;
use super::held::Link;
use super::models::Models;
use super::seeds::Seeds;
use super::sessions::Sessions;
use super::world::{Nodes, Record};
use crate::axe;
use crate::config::Variables;
use crate::plan::{Plan, Purpose};
use crate::project::Project;

pub(super) struct Stage<'a> {
    pub project: &'a Project,
    pub plan: &'a Plan<'a>,
    pub folders: &'a Folders,
    pub events: Emitter,
    pub supervisor: Supervisor,
    pub seeds: Seeds,
    pub sessions: Sessions,
    pub browsers: Browsers<'a>,
    pub nodes: Nodes,
    pub models: Option<Models>,
    /// axe-core, if a scenario scans.
    pub axe: String,
    /// It has no credentials of its own.
    pub client: reqwest::Client,
    /// Asks all work to stop, cleaning up as it goes.
    pub cancel: CancellationToken,
    /// Under `prove`, of each scenario that has passed.
    pub records: RefCell<HashMap<CaseId, Record>>,
    /// To the process that holds the stack, if that is not this one.
    link: Option<Link>,

    app: OnceCell<Arc<App>>,
    /// The messages of what [`Self::fail`] has reported.
    failures: Mutex<HashSet<String>>,
    has_failed: AtomicBool,
    has_given_up: AtomicBool,
}

impl<'a> Stage<'a> {
    pub(super) async fn new(
        project: &'a Project,
        plan: &'a Plan<'a>,
        folders: &'a Folders,
        events: Emitter,
        link: Option<Link>,
    ) -> Result<Self, Diagnostic> {
        let mut values = link
            .as_ref()
            .map(|link| link.held.values.clone())
            .unwrap_or_default();
        values.extend(project.environment.values.clone());
        let models = match &plan.script {
            Some(script) => Some(
                Models::new(
                    project,
                    script,
                    folders,
                    link.as_ref().and_then(|link| link.held.models.clone()),
                )
                .await?,
            ),
            None => None,
        };
        if let Some(Models { handle, .. }) = &models {
            values.insert("llm.url", handle.url.clone());
            // Otherwise `{{env.OPENAI_API_KEY}}` would hand a service the real key.
            values.extend(
                handle
                    .variables
                    .iter()
                    .map(|(name, value)| (format!("env.{name}"), value.clone())),
            );
        }
        let scans = plan.purpose.runs_scenarios()
            && plan.to_run().any(|(_, scenario)| scenario.routine.scans);
        let settings = Settings {
            root: project.root.clone(),
            logs: if plan.purpose == Purpose::Up {
                folders.held_logs()
            } else {
                folders.logs()
            },
            shown_logs: folders
                .results_as_shown()
                .join("services")
                .display()
                .to_string(),
            stamps: folders.private.join("stamps"),
            force_build: project.options.force_build,
            env: project.environment.variables.clone(),
            overrides: models
                .iter()
                .flat_map(|models| models.handle.variables.clone())
                .collect(),
            values,
            events: events.clone(),
        };
        let supervisor = if link.is_some() {
            Supervisor::attach
        } else {
            Supervisor::new
        };
        // A connection that is kept open could be closed under the next request, or delay a service's shutdown.
        let client = http::client_builder().pool_max_idle_per_host(0).build();
        Ok(Self {
            project,
            plan,
            folders,
            events,
            supervisor: supervisor(project.graph.clone(), settings)?,
            seeds: Seeds::load(folders, link.is_some()),
            sessions: Sessions::default(),
            nodes: Nodes::default(),
            cancel: CancellationToken::new(),
            records: RefCell::default(),
            link,
            browsers: Browsers::new(project, folders),
            models,
            axe: if scans {
                axe::source(&project.root)?
            } else {
                String::new()
            },
            app: OnceCell::new(),
            failures: Mutex::default(),
            has_failed: AtomicBool::new(false),
            has_given_up: AtomicBool::new(false),
            client: client
                .map_err(|error| Diagnostic::new(format!("cannot make an HTTP client: {error}")))?,
        })
    }

    pub(super) fn is_attached(&self) -> bool {
        self.link.is_some()
    }

    /// Waits until a service exits, and watches the model mock meanwhile.
    pub(super) async fn died(&self) -> Diagnostic {
        let stack = async {
            match &self.link {
                Some(link) => link.died().await,
                None => self.supervisor.died().await,
            }
        };
        let Some(models) = &self.models else {
            return stack.await;
        };
        tokio::select! {
            biased;
            death = stack => death,
            death = models.watch(self) => death,
        }
    }

    /// Stops the browser and all that this process started, and gives what went wrong.
    pub(super) async fn strike(&self) -> Vec<Diagnostic> {
        self.nodes.close();
        self.browsers.close().await;
        let problems = self.supervisor.stop().await;
        self.project.learn_secrets(&self.values());
        problems
    }

    /// Reports that the environment is wrong, and asks all work to stop.
    pub(super) fn abandon(&self, problem: Diagnostic) -> Verdict {
        self.events.emit(Kind::Problem(problem));
        self.cancel.cancel();
        Verdict::Environment
    }

    /// As [`Self::abandon`], for a worker. The others run into the same problem, which is said once.
    pub(super) fn give_up(&self, problem: Diagnostic) {
        self.has_given_up.store(true, Relaxed);
        if !self.cancel.is_cancelled() {
            self.abandon(problem);
        }
    }

    /// The least that the run's verdict can be, by what has been reported here.
    pub(super) fn verdict(&self) -> Verdict {
        match (
            self.has_given_up.load(Relaxed),
            self.has_failed.load(Relaxed),
        ) {
            (true, _) => Verdict::Environment,
            (_, true) => Verdict::Failed,
            _ => Verdict::Passed,
        }
    }

    /// The values that every step can use.
    pub(super) fn values(&self) -> Values {
        let mut values = self.supervisor.values();
        self.seeds.add_values(&mut values);
        values
    }

    /// Runs a command that the config has at `written`, keeping its output in the log of that name.
    pub(super) async fn run_to_success(
        &self,
        what: &str,
        log: String,
        command: Command,
        written: &Template,
    ) -> Result<Output, Diagnostic> {
        let output = self
            .supervisor
            .run(Command {
                log: Some(log),
                ..command
            })
            .await?;
        if output.success() {
            return Ok(output);
        }
        let place = self.project.source.place(written.span.clone());
        Err(Diagnostic::new(format!("{what} {}", output.exit))
            .at(place)
            .notes(output.tail()))
    }

    /// Empty until the stack is up.
    pub(super) fn app(&self) -> &Arc<App> {
        static NONE: LazyLock<Arc<App>> = LazyLock::new(Arc::default);
        self.app.get().unwrap_or(&NONE)
    }

    pub(super) async fn meet_app(&self) -> Result<(), Diagnostic> {
        self.app
            .get_or_try_init(async || App::meet(self).await.map(Arc::new))
            .await
            .map(drop)
    }

    /// Reports something that belongs to no scenario, and fails the run without stopping it.
    pub(super) fn fail(&self, problem: Diagnostic) {
        self.mark_failed();
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        if failures.insert(problem.message.clone()) {
            self.events.emit(Kind::Problem(problem));
        }
    }

    /// Fails the run for something that a scenario reports, even if a retry of that passes.
    pub(super) fn mark_failed(&self) {
        self.has_failed.store(true, Relaxed);
    }

    /// Gives the dialogues the values that are known by now.
    pub(super) async fn load_dialogues(&self) -> Result<(), Diagnostic> {
        match (&self.models, &self.plan.script) {
            (Some(models), Some(script)) => models.load(script, &self.values()).await,
            _ => Ok(()),
        }
    }
}

pub(super) fn command(
    script: &Template,
    cwd: &Option<Template>,
    env: &Variables,
    values: &Values,
) -> Result<Command, Diagnostic> {
    let env = env
        .iter()
        .map(|(name, value)| Ok((name.clone(), value.text(values)?)));
    Ok(Command {
        cwd: cwd
            .as_ref()
            .map(|cwd| cwd.text(values))
            .transpose()?
            .map(Into::into),
        env: env.collect::<Result<_, Diagnostic>>()?,
        ..Command::new(script.script(values)?)
    })
}
