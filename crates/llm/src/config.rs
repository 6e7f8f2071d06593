//! The `[llm]` table of greenroom.toml.

use std::path::{Path, PathBuf};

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

impl Config {
    /// Where the dialogues are, from the config's folder.
    pub fn path(&self) -> &Path {
        let written = self.dialogues.as_ref();
        written.map_or(Path::new("dialogues"), |path| path.get_ref())
    }
}
