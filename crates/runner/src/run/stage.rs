//! What the scenarios of a run share: the stack, the browser and the actors' sessions.

use std::sync::Arc;

use greenroom_browser::{Browser, Context, ContextOptions, Launch, RequestFilter, StorageState};
use greenroom_core::event::{Emitter, Kind};
use greenroom_core::{Diagnostic, Template, Values, Verdict};
use greenroom_stack::{Command, Output, Settings, Supervisor};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::Folders;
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
    /// Asks all work to stop, cleaning up as it goes.
    pub cancel: CancellationToken,
    /// To the process that holds the stack, if that is not this one.
    link: Option<Link>,
    browser: OnceCell<Browser>,
    open_requests: RequestFilter,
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
        let open_requests: Vec<_> = project
            .config
            .allow
            .open_requests
            .iter()
            .map(|pattern| pattern.0.clone())
            .collect();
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
            open_requests: Arc::new(move |method, url| {
                open_requests
                    .iter()
                    .any(|pattern| pattern.matches(method, url))
            }),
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

    /// What a probe's path starts from.
    pub(super) fn origin(&self, values: &Values) -> Option<String> {
        self.base_url(values)
            .ok()
            .map(|url| url.origin().ascii_serialization())
    }

    pub(super) fn base_url(&self, values: &Values) -> Result<Url, Diagnostic> {
        let template = self
            .project
            .config
            .base_url
            .as_ref()
            .ok_or_else(no_base_url)?;
        let text = template.url(values)?;
        Url::parse(&text)
            .ok()
            .filter(|url| !url.cannot_be_a_base())
            .ok_or_else(|| {
                Diagnostic::new(format!("`base_url` is not a whole URL: {text}"))
                    .at(self.project.source.place(template.span.clone()))
                    .note("it starts with http:// or https://")
            })
    }

    pub(super) async fn new_context(
        &self,
        state: Option<&StorageState>,
    ) -> Result<Context, Diagnostic> {
        let options = ContextOptions {
            state,
            open_requests: Some(self.open_requests.clone()),
        };
        Ok(self.browser().await?.new_context(options).await?)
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

pub(crate) fn no_base_url() -> Diagnostic {
    Diagnostic::new("a path needs a `base_url`, and greenroom.toml has none")
        .note("add a line at its top, such as: base_url = \"{{web.url}}\"")
}
