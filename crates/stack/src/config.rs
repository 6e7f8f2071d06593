//! `[services.NAME]` and `[jobs.NAME]`, as the config file has them.

use greenroom_core::Template;
use greenroom_core::duration::Written;
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use crate::Probe;
use crate::build::Globs;

/// Keeps running until teardown. With `url` instead of `command` it is someone else's, and only verified.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[serde(expecting = "a table with a `command` or a `url`")]
pub struct Service {
    /// Run by `sh -c`. It must stay in the foreground.
    pub command: Option<Template>,
    /// In place of `command`: someone else's service, verified and never started or stopped.
    pub url: Option<Template>,
    /// A variable that, when it is set, is the `url` that takes the place of `command`.
    pub url_env: Option<Spanned<String>>,
    /// Default: the config's folder.
    pub cwd: Option<Template>,
    /// Wins over the project's variables.
    pub env: IndexMap<String, Template>,
    /// Services that must be ready, and jobs that must have ended, first.
    pub needs: Vec<Spanned<String>>,
    /// Default: a free one. Either way it is `{{NAME.port}}`.
    pub port: Option<Template>,
    /// Names for more free ports, each `{{NAME.ports.WORD}}`.
    pub ports: Vec<Spanned<String>>,
    /// Probed until it holds. Default: its port accepts a connection.
    pub ready: Option<Spanned<Probe>>,
    /// Probed once it is ready, to prove that it is the right one.
    pub fingerprint: Option<Spanned<Probe>>,
    /// A command that teardown runs first.
    pub stop: Option<Template>,
    /// The time between TERM and KILL. Default: 5s.
    pub grace: Option<Spanned<Written>>,
    /// If `port` is taken and the fingerprint matches, use that server.
    pub reuse: Option<Spanned<bool>>,
}

/// Runs to its end. What it leaves running lives until teardown.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with a `command`")]
pub struct Job {
    /// Run by `sh -c`.
    pub command: Option<Template>,
    /// Default: the config's folder.
    pub cwd: Option<Template>,
    /// Wins over the project's variables.
    pub env: IndexMap<String, Template>,
    /// Services that must be ready, and jobs that must have ended, first.
    pub needs: Vec<Spanned<String>>,
    /// Names for more free ports, each `{{NAME.ports.WORD}}`.
    pub ports: Vec<Spanned<String>>,
    /// Default: no limit.
    pub timeout: Option<Written>,
    /// Globs. With `outputs`, they make the job a build, which is skipped while nothing has changed.
    pub inputs: Option<Globs>,
    /// Globs of what the build makes.
    pub outputs: Option<Globs>,
    /// Probed, once the job has ended, until it holds.
    pub ready: Option<Spanned<Probe>>,
    /// A command that teardown runs first.
    pub stop: Option<Template>,
    /// The time between TERM and KILL. Default: 5s.
    pub grace: Option<Spanned<Written>>,
}
