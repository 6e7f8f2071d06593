//! A `PATH[:LINE]` of the command line.

use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use greenroom_gherkin::Pickle;

pub(super) struct Target {
    pub written: String,
    /// Canonical.
    pub path: PathBuf,
    lines: Vec<usize>,
}

impl Target {
    pub(super) fn parse(written: &str) -> Result<Self, Diagnostic> {
        let (mut path, mut lines) = (written, Vec::new());
        while let Some((before, Ok(line))) = path
            .rsplit_once(':')
            .map(|(before, line)| (before, line.parse()))
        {
            lines.push(line);
            path = before;
        }
        match Path::new(path).canonicalize() {
            Ok(path) => Ok(Self {
                written: written.to_owned(),
                path,
                lines,
            }),
            Err(_) => Err(Diagnostic::new(format!(
                "there is no file or folder {path}"
            ))),
        }
    }

    pub(super) fn selects(&self, pickle: &Pickle) -> bool {
        self.lines.is_empty() || self.lines.iter().any(|&line| pickle.is_selected_by(line))
    }

    /// Whether it points at this very scenario, and not at the feature or rule around it.
    pub(super) fn names(&self, pickle: &Pickle) -> bool {
        self.lines.iter().any(|&line| pickle.is_named_by(line))
    }
}
