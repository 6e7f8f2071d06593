//! What the scenarios of a run share: the stack, the browser and the actors' sessions.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use greenroom_browser::{Browser, Launch};
use greenroom_core::event::{Emitter, Kind};
use greenroom_core::{Diagnostic, Template, Values, Verdict};
use greenroom_stack::{Command, Output, Settings, Supervisor, http};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

use super::Folders;
use super::app::App;
use super::held::Link;
use super::seeds::Seeds;
use super::sessions::Sessions;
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
    /// It has no credentials of its own.
    pub client: reqwest::Client,
    /// Asks all work to stop, cleaning up as it goes.
    pub cancel: CancellationToken,
    /// To the process that holds the stack, if that is not this one.
    link: Option<Link>,
    browser: OnceCell<Browser>,
    app: OnceCell<Arc<App>>,
    /// The messages of what [`Self::fail`] has reported.
    failures: Mutex<HashSet<String>>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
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
            overrides: Default::default(),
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
            cancel: CancellationToken::new(),
            link,
            browser: OnceCell::new(),
            app: OnceCell::new(),
            failures: Mutex::default(),
            client: client
                .map_err(|error| Diagnostic::new(format!("cannot make an HTTP client: {error}")))?,
        })
    }

    pub(super) fn is_attached(&self) -> bool {
        self.link.is_some()
    }

    /// Waits until a service exits.
    pub(super) async fn died(&self) -> Diagnostic {
        match &self.link {
            Some(link) => link.died().await,
            None => self.supervisor.died().await,
        }
    }

    /// Stops the browser and all that this process started, and gives what went wrong.
    pub(super) async fn strike(&self) -> Vec<Diagnostic> {
        self.close_browser().await;
        let problems = self.supervisor.stop().await;
        self.project.learn_secrets(&self.values());
        problems
    }

    pub(super) async fn close_browser(&self) {
        if let Some(browser) = self.browser.get() {
            browser.close().await;
        }
    }

    /// Reports that the environment is wrong, and asks all work to stop.
    pub(super) fn abandon(&self, problem: Diagnostic) -> Verdict {
        self.events.emit(Kind::Problem(problem));
        self.cancel.cancel();
        Verdict::Environment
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
        let mut failures = self.failures.lock().unwrap_or_else(PoisonError::into_inner);
        if failures.insert(problem.message.clone()) {
            self.events.emit(Kind::Problem(problem));
        }
    }

    pub(super) fn has_failed(&self) -> bool {
        !self
            .failures
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .is_empty()
    }

    pub(super) async fn browser(&self) -> Result<&Browser, Diagnostic> {
        self.browser
            .get_or_try_init(|| Browser::launch(self.launch()))
            .await
    }

    fn launch(&self) -> Launch {
        let Project {
            root,
            config,
            secrets,
            ..
        } = self.project;
        let variable = |name| self.project.variable(name);
        // A bare name is looked for on PATH.
        let configured = config.browser.executable.clone().map(|path| {
            if path.components().count() > 1 {
                root.join(path)
            } else {
                path
            }
        });
        let sandbox = variable("GREENROOM_SANDBOX").map(|value| !matches!(value, "false" | "0"));
        Launch {
            executable: variable("GREENROOM_CHROMIUM")
                .map(Into::into)
                .or(configured),
            headed: false,
            sandbox: sandbox.or(config.browser.sandbox).unwrap_or(true),
            scratch: self.folders.scratch(),
            secrets: secrets.clone(),
            ..Launch::default()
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
