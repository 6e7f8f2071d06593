//! `[reset]` and `[seeds.NAME]`: the data that a run starts from.

use std::path::PathBuf;

use greenroom_core::Template;
use greenroom_core::duration::Written;
use greenroom_stack::Probe;
use serde::Deserialize;
use toml::Spanned;

use super::{Name, Variables};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Reset {
    /// Files and folders to delete.
    pub paths: Vec<Spanned<PathBuf>>,
    /// Runs once the paths are gone.
    pub command: Option<Template>,
    pub env: Variables,
    /// Started before the command, and before all else.
    pub needs: Vec<Name>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Seed {
    /// Creates the data. A last line of JSON gives `{{seeds.NAME.KEY}}`.
    pub command: Option<Template>,
    pub cwd: Option<Template>,
    pub env: Variables,
    pub timeout: Option<Written>,
    /// In place of `command`.
    pub steps: Vec<Spanned<String>>,
    /// Who performs the steps.
    pub actor: Option<Name>,
    /// Services, jobs and other seeds.
    pub needs: Vec<Name>,
    /// Variables without which it is blocked.
    pub requires_env: Vec<String>,
    /// Probed after seeding, and again after the last scenario.
    pub verify: Option<Spanned<Probe>>,
}
