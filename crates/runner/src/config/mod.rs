//! greenroom.toml, as types. Names keep their spans, so that an error can point at the line.

mod mistakes;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use greenroom_core::Template;
use greenroom_core::duration::Written;
use greenroom_core::toml::Parsed;
use greenroom_gherkin::TagExpression;
use greenroom_stack::{Job, Probe, Service};
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

pub(crate) use mistakes::unknown;

use crate::request_pattern::RequestPattern;

pub(crate) type Name = Spanned<String>;
pub(crate) type Variables = IndexMap<String, Template>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    pub base_url: Option<Template>,
    pub env_file: Option<Spanned<PathBuf>>,
    pub env: Variables,
    /// Names of variables.
    pub secrets: Vec<String>,
    pub timeouts: Timeouts,
    pub warm_up: Vec<Template>,
    pub browser: Browser,
    pub jobs: IndexMap<Name, Job>,
    pub services: IndexMap<Name, Service>,
    pub actors: IndexMap<Name, Actor>,
    pub allow: Allow,
    pub suites: IndexMap<Name, Suite>,
    pub profiles: IndexMap<Name, Profile>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Timeouts {
    action: Option<Written>,
    expect: Option<Written>,
    scenario: Option<Written>,
}

impl Timeouts {
    pub(crate) fn action(&self) -> Duration {
        self.action
            .map_or(Duration::from_secs(10), |written| written.0)
    }

    pub(crate) fn expect(&self) -> Duration {
        self.expect
            .map_or(Duration::from_secs(15), |written| written.0)
    }

    /// The default grows by what the steps ask for with `within`; a limit that the user set does not.
    pub(crate) fn scenario(&self, asked_by_steps: Duration) -> Duration {
        self.scenario
            .map_or(Duration::from_secs(60) + asked_by_steps, |written| {
                written.0
            })
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Browser {
    pub executable: Option<PathBuf>,
    pub sandbox: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Actor {
    #[serde(default)]
    pub sign_in: Vec<Spanned<String>>,
    pub check: Option<Spanned<Probe>>,
    #[serde(default)]
    pub needs: Vec<Name>,
    #[serde(default)]
    pub scope: Scope,
}

/// Who shares one sign-in.
#[derive(Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Scope {
    Run,
    #[default]
    Worker,
    Scenario,
}

/// Known exceptions to the guards.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Allow {
    pub open_requests: Vec<Parsed<RequestPattern>>,
    pub class_selectors: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Suite {
    /// Files and folders.
    pub features: Vec<Spanned<PathBuf>>,
    pub actor: Option<Name>,
    /// `None` is the whole graph.
    pub needs: Option<Vec<Name>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Profile {
    /// `None` is every suite.
    pub suites: Option<Vec<Name>>,
    pub tags: Option<Parsed<TagExpression>>,
    pub env: Variables,
    pub workers: Option<NonZeroUsize>,
    pub results: Option<PathBuf>,
}
