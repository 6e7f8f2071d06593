//! A `PATH[:LINE]` of the command line.

use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use greenroom_gherkin::Pickle;
use indexmap::IndexMap;

use super::suite_files;
use crate::project::Project;

pub(super) struct Target {
    /// Without its lines.
    pub written: String,
    pub is_folder: bool,
    /// The file, or the folder's feature files, each by its real path.
    pub files: IndexMap<PathBuf, PathBuf>,
    pub lines: Vec<usize>,
}

impl Target {
    pub(super) fn parse(project: &Project, written: &str) -> Result<Self, Diagnostic> {
        let (mut path, mut lines) = (written, Vec::new());
        while let Some((before, Ok(line))) = path
            .rsplit_once(':')
            .map(|(before, line)| (before, line.parse()))
        {
            lines.push(line);
            path = before;
        }
        let real = (Path::new(path).canonicalize())
            .map_err(|_| Diagnostic::new(format!("there is no file or folder {path}")))?;
        let is_folder = real.is_dir();
        let files = match is_folder {
            true => suite_files::find(project, &real, Path::new(""))?,
            false => vec![real],
        };
        let files = files
            .into_iter()
            .map(|file| (suite_files::real(&file), file));
        Ok(Self {
            written: path.to_owned(),
            is_folder,
            files: files.collect(),
            lines,
        })
    }

    pub(super) fn selects(&self, pickle: &Pickle) -> bool {
        self.lines.is_empty() || self.lines.iter().any(|&line| pickle.is_selected_by(line))
    }

    /// Whether it points at this very scenario, and not at the feature or rule around it.
    pub(super) fn names(&self, pickle: &Pickle) -> bool {
        self.lines.iter().any(|&line| pickle.is_named_by(line))
    }
}
