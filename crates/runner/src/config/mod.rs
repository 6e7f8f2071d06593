//! greenroom.toml, as types. Names keep their spans, so that an error can point at the line.

mod browser;
mod data;
mod diagnose;
mod mistakes;
mod suites;

use std::path::PathBuf;
use std::time::Duration;

use greenroom_core::duration::Written;
use greenroom_core::toml::Parsed;
use greenroom_core::{Diagnostic, Template};
use greenroom_stack::{Job, Probe, Service};
use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

pub(crate) use browser::{Browser, Engine};
pub(crate) use data::{Reset, Seed};
pub(crate) use diagnose::Diagnose;
pub(crate) use mistakes::unknown;
pub(crate) use suites::{Lane, Suite, Tag};

pub(crate) use crate::options::Profile;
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
    pub reset: Reset,
    pub seeds: IndexMap<Name, Seed>,
    pub actors: IndexMap<Name, Actor>,
    pub api: Api,
    pub llm: Option<greenroom_llm::Config>,
    pub allow: Allow,
    pub suites: IndexMap<Name, Suite>,
    pub tags: IndexMap<Name, Tag>,
    pub profiles: IndexMap<Name, Profile>,
    pub diagnose: IndexMap<Name, Diagnose>,
}

impl Config {
    /// Each with its `@`, which the config may leave out.
    pub(crate) fn tags(&self) -> impl Iterator<Item = (String, &Tag)> {
        let with_at = |name: &Name| format!("@{}", name.get_ref().trim_start_matches('@'));
        self.tags
            .iter()
            .map(move |(name, tag)| (with_at(name), tag))
    }
}

/// The table's own copy of a name that it must have.
pub(crate) fn named<'a, T>(
    what: &str,
    table: &'a IndexMap<Name, T>,
    name: &str,
) -> Result<&'a str, Diagnostic> {
    let found = table
        .get_key_value(name)
        .map(|(name, _)| name.get_ref().as_str());
    found.ok_or_else(|| unknown(what, name, names(table.keys())))
}

/// The text of each name.
pub(crate) fn names<'a>(
    names: impl IntoIterator<Item = &'a Name>,
) -> impl Iterator<Item = &'a str> {
    names.into_iter().map(|name| name.get_ref().as_str())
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
    /// For its API steps. They may use what `sign_in` remembered.
    #[serde(default)]
    pub headers: Variables,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Api {
    /// `None` is the base URL.
    pub url: Option<Template>,
    /// A file or a URL.
    pub openapi: Option<Template>,
    /// Whom API steps act as where the suite has no actor.
    pub actor: Option<Name>,
    pub csrf: Option<Csrf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Csrf {
    pub cookie: String,
    pub header: String,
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

/// Requests that are named by patterns.
#[derive(Default, Clone, Deserialize)]
pub(crate) struct Requests(Vec<Parsed<RequestPattern>>);

impl Requests {
    pub(crate) fn has(&self, method: &str, url: &str) -> bool {
        self.0.iter().any(|pattern| pattern.0.matches(method, url))
    }
}

/// Known exceptions to the guards.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Allow {
    /// Parts of their messages.
    pub page_errors: Vec<String>,
    pub server_errors: Requests,
    pub contract: Requests,
    pub writes: Requests,
    pub open_requests: Requests,
    pub class_selectors: bool,
}
