//! `[diagnose.NAME]`: a command that says more about a failure.

use std::str::FromStr;

use greenroom_core::duration::Written;
use greenroom_core::toml::Parsed;
use greenroom_core::{Diagnostic, Template};
use regex::Regex;
use serde::Deserialize;

use super::Variables;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Diagnose {
    /// The command runs once for each different match in the scenario's URLs and the bodies of their replies. Without it, once.
    pub capture: Option<Parsed<Capture>>,
    pub command: Template,
    pub cwd: Option<Template>,
    #[serde(default)]
    pub env: Variables,
    pub timeout: Option<Written>,
}

/// Its named groups are the command's placeholders.
pub(crate) struct Capture(pub Regex);

impl FromStr for Capture {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        Regex::new(text)
            .map(Self)
            .map_err(|error| Diagnostic::new(error.to_string()))
    }
}

impl Diagnose {
    pub(crate) fn captured_names(&self) -> impl Iterator<Item = &str> {
        let capture = self.capture.iter();
        capture.flat_map(|capture| capture.0.0.capture_names().flatten())
    }
}
