//! `[browser]`: which browser runs the scenarios, and where.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Browser {
    pub executable: Option<PathBuf>,
    pub sandbox: Option<bool>,
    /// The WAV file that `@microphone` scenarios hear.
    pub microphone: Option<PathBuf>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Deserialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Engine {
    #[default]
    Chromium,
    Firefox,
    Webkit,
}
