//! A service or a job: one node of the graph.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use greenroom_core::event::Task;
use greenroom_core::template::plain;
use greenroom_core::{Template, Values};
use toml::Spanned;

use crate::build::Globs;
use crate::{Job, Probe, Service};

const DEFAULT_GRACE: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(crate) struct Unit {
    pub name: String,
    /// Of the name.
    pub span: Range<usize>,
    pub is_job: bool,
    /// A job's keys are some of a service's, but for those below.
    pub keys: Service,
    pub timeout: Option<Duration>,
    pub inputs: Option<Globs>,
    pub outputs: Option<Globs>,
}

impl Unit {
    pub(super) fn service((name, keys): (Spanned<String>, Service)) -> Self {
        Self {
            span: name.span(),
            name: name.into_inner(),
            is_job: false,
            keys,
            timeout: None,
            inputs: None,
            outputs: None,
        }
    }

    pub(super) fn job((name, job): (Spanned<String>, Job)) -> Self {
        let keys = Service {
            command: job.command,
            cwd: job.cwd,
            env: job.env,
            needs: job.needs,
            ports: job.ports,
            ready: job.ready,
            stop: job.stop,
            grace: job.grace,
            ..Service::default()
        };
        Self {
            is_job: true,
            timeout: job.timeout.map(|written| written.0),
            inputs: job.inputs,
            outputs: job.outputs,
            ..Self::service((name, keys))
        }
    }

    /// Makes it someone else's if its `url_env` is set, and tells whether it did.
    ///
    /// All that is about starting it goes. So does a `ready` other than `http`, which is about the process started here.
    pub(super) fn follow_url_env(&mut self, values: &Values) -> bool {
        let Some(variable) = &self.keys.url_env else {
            return false;
        };
        let value = values
            .get(&format!("env.{}", variable.get_ref()))
            .map(plain);
        let Some(value) = value.filter(|value| !value.trim().is_empty()) else {
            return false;
        };
        let mut url = Template::verbatim(&value);
        url.span = variable.span();
        let written = std::mem::take(&mut self.keys);
        let runs_a_command = |probe: &Spanned<Probe>| probe.get_ref().command.is_some();
        if written.fingerprint.as_ref().is_some_and(runs_a_command) {
            (self.keys.cwd, self.keys.env) = (written.cwd, written.env);
            let is_there = |name: &str| job_behind(name).is_none();
            self.keys.env.retain(|_, value| value.names().all(is_there));
        }
        self.keys.url = Some(url);
        self.keys.url_env = written.url_env;
        self.keys.ready = written.ready.filter(|ready| ready.get_ref().http.is_some());
        self.keys.fingerprint = written.fingerprint;
        true
    }

    /// The value of its `url_env`, if that made it someone else's.
    pub(crate) fn switched_to(&self) -> Option<&str> {
        self.keys.url_env.as_ref()?;
        self.keys.url.as_ref()?.literal()
    }

    pub(crate) fn globs(&self) -> Option<(&Globs, &Globs)> {
        self.inputs.as_ref().zip(self.outputs.as_ref())
    }

    pub(crate) fn task(&self) -> Task {
        match self.is_job {
            true => Task::Job(self.name.clone()),
            false => Task::Service(self.name.clone()),
        }
    }

    pub(crate) fn is_outside(&self) -> bool {
        self.keys.url.is_some()
    }

    pub(crate) fn may_be_reused(&self) -> bool {
        self.keys.reuse.as_ref().is_some_and(|on| *on.get_ref())
    }

    pub(crate) fn grace(&self) -> Duration {
        let written = self.keys.grace.as_ref();
        written.map_or(DEFAULT_GRACE, |grace| grace.get_ref().0)
    }

    pub(crate) fn ready(&self) -> Option<&Probe> {
        self.keys.ready.as_ref().map(Spanned::get_ref)
    }

    pub(crate) fn probes(&self) -> impl Iterator<Item = &Spanned<Probe>> {
        self.keys.ready.iter().chain(&self.keys.fingerprint)
    }

    /// The templates that must have their values before the command starts.
    pub(crate) fn launch_templates(&self) -> impl Iterator<Item = &Template> {
        let keys = &self.keys;
        [&keys.command, &keys.url, &keys.cwd, &keys.port]
            .into_iter()
            .flatten()
            .chain(keys.env.values())
    }

    pub(crate) fn later_templates(&self) -> impl Iterator<Item = &Template> {
        let probes = self.probes().flat_map(|probe| probe.get_ref().templates());
        probes.chain(&self.keys.stop)
    }

    /// The placeholders that it defines.
    pub(super) fn provides(&self) -> Vec<String> {
        let mut names = match self.is_job {
            true => vec![self.output_name()],
            false => vec![self.port_name(), self.url_name()],
        };
        names.extend(self.extra_port_names());
        names
    }

    /// The placeholder for its main port.
    pub(crate) fn port_name(&self) -> String {
        format!("{}.port", self.name)
    }

    pub(crate) fn url_name(&self) -> String {
        format!("{}.url", self.name)
    }

    /// No placeholder: under this name, the values tell an attached process of [`Self::switched_to`].
    pub(crate) fn switch_name(&self) -> String {
        format!("{}.url_env", self.name)
    }

    pub(crate) fn output_name(&self) -> String {
        format!("jobs.{}.output", self.name)
    }

    /// The placeholders for its `ports`.
    pub(crate) fn extra_port_names(&self) -> impl Iterator<Item = String> {
        let ports = self.keys.ports.iter();
        ports.map(|port| format!("{}.ports.{}", self.name, port.get_ref()))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_job { "job" } else { "service" };
        write!(out, "the {kind} `{}`", self.name)
    }
}

/// The job that a placeholder such as `jobs.token.output` is the output of.
pub(crate) fn job_behind(placeholder: &str) -> Option<&str> {
    placeholder.strip_prefix("jobs.")?.strip_suffix(".output")
}
