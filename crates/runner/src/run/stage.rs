//! What the scenarios of a run share: the stack, the browser and the actors' sessions.

use std::sync::Arc;

use greenroom_browser::{Browser, Context, ContextOptions, Launch, RequestFilter, StorageState};
use greenroom_core::event::{Emitter, Kind};
use greenroom_core::{Diagnostic, Values, Verdict};
use greenroom_stack::{Settings, Supervisor};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;
use url::Url;

use super::Folders;
use super::sessions::Sessions;
use crate::RunOptions;
use crate::plan::Plan;
use crate::project::Project;

pub(super) struct Stage<'a> {
    pub project: &'a Project,
    pub plan: &'a Plan<'a>,
    pub options: &'a RunOptions,
    pub events: Emitter,
    pub supervisor: Supervisor,
    pub sessions: Sessions,
    /// Asks all work to stop, cleaning up as it goes.
    pub cancel: CancellationToken,
    folders: &'a Folders,
    browser: OnceCell<Browser>,
    open_requests: RequestFilter,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
        project: &'a Project,
        plan: &'a Plan<'a>,
        options: &'a RunOptions,
        folders: &'a Folders,
        events: Emitter,
    ) -> Result<Self, Diagnostic> {
        let settings = Settings {
            root: project.root.clone(),
            logs: folders.logs(),
            env: project.environment.variables.clone(),
            values: project.environment.values.clone(),
            events: events.clone(),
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
            options,
            events,
            supervisor: Supervisor::new(project.graph.clone(), settings)?,
            sessions: Sessions::default(),
            cancel: CancellationToken::new(),
            folders,
            browser: OnceCell::new(),
            open_requests: Arc::new(move |method, url| {
                open_requests
                    .iter()
                    .any(|pattern| pattern.matches(method, url))
            }),
        })
    }

    /// Starts the stack, and the browser beside it.
    pub(super) async fn prepare(&self) -> Result<(), Diagnostic> {
        let browser = async {
            if self.plan.uses_a_browser() {
                self.browser().await.map(drop)
            } else {
                Ok(())
            }
        };
        tokio::try_join!(self.supervisor.start(&self.plan.nodes), browser).map(drop)
    }

    /// Stops the browser and the stack.
    pub(super) async fn strike(&self) -> Verdict {
        if let Some(browser) = self.browser.get() {
            browser.close().await;
        }
        let problems = self.supervisor.stop().await;
        self.project.learn_secrets(&self.values());
        problems
            .into_iter()
            .map(|problem| self.abandon(problem))
            .max()
            .unwrap_or(Verdict::Passed)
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
        for (name, template) in self
            .project
            .environment
            .variables
            .iter()
            .filter(|(_, template)| template.literal().is_none())
        {
            values.extend(
                template
                    .text(&values)
                    .map(|value| (format!("env.{name}"), value)),
            );
        }
        values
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

    async fn browser(&self) -> Result<&Browser, Diagnostic> {
        self.browser
            .get_or_try_init(|| Browser::launch(self.launch()))
            .await
    }

    fn launch(&self) -> Launch {
        let Project {
            root,
            config,
            environment,
            secrets,
            ..
        } = self.project;
        let variable = |name: &str| {
            environment
                .values
                .get(&format!("env.{name}"))?
                .as_str()
                .filter(|value| !value.is_empty())
        };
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

pub(crate) fn no_base_url() -> Diagnostic {
    Diagnostic::new("a path needs a `base_url`, and greenroom.toml has none")
        .note("add a line at its top, such as: base_url = \"{{web.url}}\"")
}
