//! A service or a job: one node of the graph.

use std::fmt;
use std::ops::Range;
use std::time::Duration;

use greenroom_core::Template;
use greenroom_core::event::Task;
use toml::Spanned;

use crate::{Job, Probe, Service};

const DEFAULT_GRACE: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(crate) struct Unit {
    pub name: String,
    /// Of the name.
    pub span: Range<usize>,
    pub is_job: bool,
    /// A job's keys are some of a service's, but for `timeout`.
    pub keys: Service,
    pub timeout: Option<Duration>,
}

impl Unit {
    pub(super) fn service((name, keys): (Spanned<String>, Service)) -> Self {
        Self {
            span: name.span(),
            name: name.into_inner(),
            is_job: false,
            keys,
            timeout: None,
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
            ..Self::service((name, keys))
        }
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

    /// The placeholder for its main port.
    pub(crate) fn port_name(&self) -> String {
        format!("{}.port", self.name)
    }

    pub(crate) fn url_name(&self) -> String {
        format!("{}.url", self.name)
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
