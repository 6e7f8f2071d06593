//! From a command in the config to a process under a watchdog.

use std::path::{Path, PathBuf};
use std::time::Duration;

use greenroom_core::template::Script;
use greenroom_core::{Diagnostic, Template, Values};
use indexmap::IndexMap;

use super::{Supervisor, addresses};
use crate::graph::job_behind;
use crate::watchdog::{Launch, Role, Watchdog};

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "::1"];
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
        let mut env = self.environment(at)?;
        env.extend(extra_env.iter().cloned());
        exempt_loopback(&mut env);
        Ok(Launch {
            role: Role::Job,
            script,
            cwd: cwd.into(),
            env: env.into_iter().collect(),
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

    fn environment(&self, at: Option<usize>) -> Result<IndexMap<String, String>, Diagnostic> {
        let values = self.shared_values();
        // A project-wide variable made of a job's output is only for what comes after that job, never for what races it.
        let is_there = |name: &str| match (job_behind(name), at) {
            (None, _) => true,
            (Some(job), Some(at)) => self.graph.rests_on(at, job),
            (Some(_), None) => values.get(name).is_some(),
        };
        let shared = self
            .settings
            .env
            .iter()
            .filter(|(_, value)| value.names().all(is_there));
        let own = at.into_iter().flat_map(|at| &self.graph.unit(at).keys.env);
        let winners: IndexMap<_, _> = shared.chain(own).collect();
        let render =
            |(name, value): (&String, _)| Ok((name.clone(), self.fill(value, Template::text)?));
        winners.into_iter().map(render).collect()
    }
}

/// Programs differ in which spelling they read, so both get all hosts.
fn exempt_loopback(env: &mut IndexMap<String, String>) {
    const SPELLINGS: [&str; 2] = ["no_proxy", "NO_PROXY"];
    let lists = SPELLINGS.map(|name| env.get(name).cloned().or_else(|| std::env::var(name).ok()));
    let listed = lists
        .iter()
        .flatten()
        .flat_map(|list| list.split(','))
        .map(str::trim);
    let hosts: indexmap::IndexSet<_> = listed
        .filter(|host| !host.is_empty())
        .chain(LOOPBACK)
        .collect();
    // The wildcard works only when it stands alone.
    let list = match hosts.contains("*") {
        true => "*".to_owned(),
        false => Vec::from_iter(hosts).join(","),
    };
    env.extend(SPELLINGS.map(|name| (name.to_owned(), list.clone())));
}
