//! greenroom.toml, as types. Names keep their spans, so that an error can point at the line.
//!
//! schemas/greenroom.json is generated from these, so a field's comment is what an editor shows for its key.

mod browser;
mod data;
mod diagnose;
mod mistakes;
mod suites;

use std::path::PathBuf;
use std::time::Duration;

use clap::ValueEnum;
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
    /// What a path in a step is relative to.
    pub base_url: Option<Template>,
    /// A file of `NAME=value` lines, which win over the shell's.
    pub env_file: Option<Spanned<PathBuf>>,
    /// Variables for every job, service and command.
    pub env: Variables,
    /// Names of variables whose values reach no output.
    pub secrets: Vec<String>,
    /// How long steps and scenarios may take.
    pub timeouts: Timeouts,
    /// Paths that are opened once, signed in, before any scenario's clock starts.
    pub warm_up: Vec<Template>,
    /// A new browser `context` for each scenario, which is the default, or the `reuse` of one.
    pub isolation: Isolation,
    /// Which browser runs the scenarios, and where.
    pub browser: Browser,
    /// Commands that run to their end.
    pub jobs: IndexMap<Name, Job>,
    /// Commands that keep running.
    pub services: IndexMap<Name, Service>,
    /// What is cleared before anything starts.
    pub reset: Reset,
    /// The data that scenarios start from.
    pub seeds: IndexMap<Name, Seed>,
    /// Who signs in, and how.
    pub actors: IndexMap<Name, Actor>,
    /// Where API steps go, and their contract.
    pub api: Api,
    /// The model mock.
    pub llm: Option<greenroom_llm::Config>,
    /// Known exceptions to the guards.
    pub allow: Allow,
    /// Groups of scenarios. Default: one, of all in `features/`.
    pub suites: IndexMap<Name, Suite>,
    /// What a tag does, beyond selecting.
    pub tags: IndexMap<Name, Tag>,
    /// Named selections and options. The one called `default` needs no `--profile`.
    pub profiles: IndexMap<Name, Profile>,
    /// Commands that say more about a failure.
    pub diagnose: IndexMap<Name, Diagnose>,
}

impl Config {
    /// Those of every `env` table but the profiles'.
    pub(crate) fn variables(&self) -> impl Iterator<Item = (&String, &Template)> {
        [&self.env, &self.reset.env]
            .into_iter()
            .chain(self.services.values().map(|it| &it.env))
            .chain(self.jobs.values().map(|it| &it.env))
            .chain(self.seeds.values().map(|it| &it.env))
            .chain(self.suites.values().map(|it| &it.env))
            .chain(self.diagnose.values().map(|it| &it.env))
            .flatten()
    }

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
    /// Default: 10s.
    action: Option<Written>,
    /// Default: 15s.
    expect: Option<Written>,
    /// Default: 60s, and what its steps ask for with `within`.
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
    /// Steps.
    #[serde(default)]
    pub sign_in: Vec<Spanned<String>>,
    /// Probed with the actor's cookies before each scenario.
    pub check: Option<Spanned<Probe>>,
    /// Services, jobs and seeds.
    #[serde(default)]
    pub needs: Vec<Name>,
    /// Who shares one sign-in. Default: each worker.
    #[serde(default)]
    pub scope: Scope,
    /// For its API steps. They may use what `sign_in` remembered.
    #[serde(default)]
    pub headers: Variables,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Api {
    /// Default: the base URL.
    pub url: Option<Template>,
    /// A file or a URL.
    pub openapi: Option<Template>,
    /// Whom API steps act as where the suite has no actor.
    pub actor: Option<Name>,
    /// The cookie whose value API steps send as a header.
    pub csrf: Option<Csrf>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Csrf {
    pub cookie: String,
    pub header: String,
}

/// How one scenario's browser state is kept from the next.
#[derive(Debug, Default, Clone, Copy, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Isolation {
    #[default]
    Context,
    Reuse,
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
    /// Requests that may answer 5xx, as in "GET /api/legacy/*".
    pub server_errors: Requests,
    /// Requests of the page that may break the OpenAPI document.
    pub contract: Requests,
    /// Requests that may write in a `read_only` suite.
    pub writes: Requests,
    /// Requests that are not waited for when a page settles.
    pub open_requests: Requests,
    /// Admits class names in selectors.
    pub class_selectors: bool,
}
