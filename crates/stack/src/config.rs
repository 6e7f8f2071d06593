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
    pub command: Option<Template>,
    pub url: Option<Template>,
    /// A variable that, when it is set, is the `url` that takes the place of `command`.
    pub url_env: Option<Spanned<String>>,
    pub cwd: Option<Template>,
    pub env: IndexMap<String, Template>,
    pub needs: Vec<Spanned<String>>,
    pub port: Option<Template>,
    pub ports: Vec<Spanned<String>>,
    pub ready: Option<Spanned<Probe>>,
    pub fingerprint: Option<Spanned<Probe>>,
    pub stop: Option<Template>,
    pub grace: Option<Spanned<Written>>,
    pub reuse: Option<Spanned<bool>>,
}

/// Runs to its end. What it leaves running lives until teardown.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with a `command`")]
pub struct Job {
    pub command: Option<Template>,
    pub cwd: Option<Template>,
    pub env: IndexMap<String, Template>,
    pub needs: Vec<Spanned<String>>,
    pub ports: Vec<Spanned<String>>,
    pub timeout: Option<Written>,
    /// Globs. With `outputs`, they make the job a build, which is skipped while nothing has changed.
    pub inputs: Option<Globs>,
    pub outputs: Option<Globs>,
    pub ready: Option<Spanned<Probe>>,
    pub stop: Option<Template>,
    pub grace: Option<Spanned<Written>>,
}
