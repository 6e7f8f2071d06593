//! `[suites.NAME]` and `[tags.NAME]`: groups of scenarios, and what each group needs.

use std::path::PathBuf;
use std::sync::LazyLock;

use greenroom_core::Template;
use greenroom_core::duration::Written;
use greenroom_core::toml::Parsed;
use greenroom_gherkin::TagExpression;
use serde::Deserialize;
use toml::Spanned;

use super::{Engine, Name, Variables};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Suite {
    /// Files, folders and globs.
    pub features: Vec<Spanned<PathBuf>>,
    /// Default: scenarios start signed out.
    pub actor: Option<Name>,
    /// How much of the app is real. Default: the whole stack.
    pub lane: Lane,
    /// The services and jobs to start. Default: all that its lane allows.
    pub needs: Option<Vec<Name>>,
    /// How many it holds, before any filter.
    pub scenarios: Option<Spanned<usize>>,
    /// Whether a write to the app fails a scenario.
    pub read_only: bool,
    /// A folder that is served as its base URL.
    pub serve: Option<Spanned<PathBuf>>,

    /// Another runner, in place of `features`.
    pub command: Option<Template>,
    /// The report that the command writes: a file, a folder or a glob.
    pub results: Option<Template>,
    pub cwd: Option<Template>,
    pub env: Variables,
    pub timeout: Option<Written>,
}

impl Suite {
    /// One that sets nothing.
    pub(crate) fn plain() -> &'static Self {
        static PLAIN: LazyLock<Suite> = LazyLock::new(Suite::default);
        &PLAIN
    }
}

/// How much of the app is real.
#[derive(Default, Clone, Copy, PartialEq, Deserialize)]
pub(crate) enum Lane {
    /// The whole stack.
    #[default]
    #[serde(rename = "service-integration-e2e")]
    Service,
    /// The front end, against stubs.
    #[serde(rename = "fixture-e2e")]
    Fixture,
    /// A command, with no services.
    #[serde(rename = "integration")]
    Integration,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Tag {
    /// Its scenarios run only when they are asked for.
    pub opt_in: bool,
    /// Services and jobs that its scenarios need.
    pub needs: Vec<Name>,
    /// Seeds that its scenarios need.
    pub seeds: Vec<Name>,
    /// What the tags of a scenario that has this one must match.
    pub requires: Option<Spanned<Parsed<TagExpression>>>,
    /// Default: any.
    pub browsers: Option<Vec<Engine>>,
}
