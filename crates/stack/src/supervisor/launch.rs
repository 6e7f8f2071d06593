//! From a command in the config to a process under a watchdog.

use std::path::{Path, PathBuf};
use std::time::Duration;

use greenroom_core::template::Script;
use greenroom_core::{Diagnostic, Template, Values};

use super::{Supervisor, addresses};
use crate::watchdog::{Launch, Role, Watchdog};

/// For a one-off command that is cut short.
const COMMAND_GRACE: Duration = Duration::from_secs(1);

impl Supervisor {
    /// Starts the unit's command, unless a start that was dropped half way has done so.
    pub(super) fn launch(&self, at: usize, command: &Template) -> Result<Watchdog, Diagnostic> {
        if let Some(watchdog) = self.watchdog(at) {
            return Ok(watchdog);
        }
        let unit = self.graph.unit(at);
        let log = self.log_path(&unit.name);
        let own_output = unit.output_name();
        let is_known = |stop: &&Template| stop.names().all(|name| name != own_output);
        let stop = unit.keys.stop.as_ref().filter(is_known);
        let needs = self.graph.beneath(at).into_iter();
        let launch = Launch {
            role: if unit.is_job {
                Role::Job
            } else {
                Role::Service
            },
            awaited: unit.ready().and_then(|ready| ready.log.clone()),
            stop: stop
                .map(|stop| self.fill(stop, Template::script))
                .transpose()?,
            grace: unit.grace(),
            needs: needs
                .map(|need| self.log_path(&self.graph.unit(need).name).into())
                .collect(),
            log: Some(log.clone().into()),
            ..self.launch_as(Some(at), self.fill(command, Template::script)?, None, &[])?
        };
        // An earlier run's, if there is one.
        _ = std::fs::remove_file(log);
        self.spawn(Some(at), &launch)
    }

    /// A one-off launch, in the folder and with the variables of a unit if one is given.
    pub(super) fn launch_as(
        &self,
        at: Option<usize>,
        script: Script,
        cwd: Option<&Path>,
        extra_env: &[(String, String)],
    ) -> Result<Launch, Diagnostic> {
        let cwd = match at.and_then(|at| self.graph.unit(at).keys.cwd.as_ref()) {
            Some(cwd) => self.fill(cwd, |cwd, values| {
                self.folder(Some(cwd.text(values)?.as_ref()))
            })?,
            None => self.folder(cwd)?,
        };
        Ok(Launch {
            role: Role::Job,
            script,
            cwd: cwd.into(),
            env: Vec::from_iter(self.environment(at, extra_env)?),
            log: None,
            awaited: None,
            stop: None,
            grace: COMMAND_GRACE,
            needs: Vec::new(),
            root: self.settings.root.clone().into(),
        })
    }

    /// Under one lock with the check for teardown, so that teardown knows of every process.
    pub(super) fn spawn(&self, at: Option<usize>, launch: &Launch) -> Result<Watchdog, Diagnostic> {
        let label = at.map_or("command", |at| &self.graph.unit(at).name);
        let refused =
            |why: &dyn std::fmt::Display| Diagnostic::new(format!("cannot start `{label}`: {why}"));
        let mut state = self.state();
        if state.is_stopping {
            return Err(refused(&"the stack is being stopped"));
        }
        let watchdog = Watchdog::spawn(label, launch).map_err(|error| refused(&error))?;
        if let Some(at) = at {
            state.units.insert(at, watchdog.clone());
        } else {
            state.commands.retain(|command| !command.is_finished());
            state.commands.push(watchdog.clone());
        }
        Ok(watchdog)
    }

    /// Renders a template of the config, with any error at its place.
    pub(super) fn fill<T>(
        &self,
        template: &Template,
        render: impl FnOnce(&Template, &Values) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let values = self.shared_values();
        render(template, &values).map_err(|error| {
            // A service's address is missing for a reason of its own.
            let services = template.names().filter_map(|name| name.split_once('.'));
            let mut units = services.filter_map(|(service, _)| self.graph.position(service).ok());
            let cause = units
                .find_map(|at| addresses::written(&self.graph, self.graph.unit(at), &values).err());
            cause.unwrap_or_else(|| self.graph.placed(error, &template.span))
        })
    }

    fn folder(&self, cwd: Option<&Path>) -> Result<PathBuf, Diagnostic> {
        let root = &self.settings.root;
        let Some(cwd) = cwd else {
            return Ok(root.clone());
        };
        let folder = root.join(cwd);
        if !folder.is_dir() {
            return Err(
                Diagnostic::new(format!("there is no folder `{}`", cwd.display()))
                    .note("`cwd` is relative to the folder of greenroom.toml"),
            );
        }
        Ok(folder)
    }
}
