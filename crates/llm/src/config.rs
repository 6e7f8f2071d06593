//! The `[llm]` table of greenroom.toml.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;

use crate::script::OneOrMany;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// A folder, or one file.
    pub(crate) dialogues: Option<Spanned<PathBuf>>,
    /// The model ids of each role.
    pub(crate) roles: IndexMap<String, OneOrMany<String>>,
    /// More hosts for the fuse.
    pub(crate) block: Vec<Spanned<String>>,
    /// This machine, as containers address it.
    pub(crate) host: Option<Spanned<String>>,
}
