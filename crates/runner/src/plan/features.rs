//! Finds feature files, and reads each once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobBuilder;
use greenroom_core::{Diagnostic, Source};
use greenroom_gherkin::{self as gherkin, Document, Ids, Pickle};
use ignore::WalkBuilder;

use crate::project::Project;

pub(crate) struct FeatureFile {
    pub source: Arc<Source>,
    pub document: Document,
    pub pickles: Vec<Pickle>,
}

/// The files that have been read, and what was wrong with them.
#[derive(Default)]
pub(super) struct Library {
    ids: Ids,
    read: HashMap<PathBuf, Option<Arc<FeatureFile>>>,
    pub files: Vec<Arc<FeatureFile>>,
    pub errors: Vec<Diagnostic>,
}

impl Library {
    /// `None` if it cannot be read or parsed, which is then among the errors.
    pub(super) fn get(&mut self, path: &Path, project: &Project) -> Option<Arc<FeatureFile>> {
        if let Some(known) = self.read.get(path) {
            return known.clone();
        }
        let file = self
            .parse(path, project)
            .map_err(|errors| self.errors.extend(errors))
            .ok();
        self.files.extend(file.clone());
        self.read.insert(path.to_owned(), file.clone());
        file
    }

    fn parse(
        &mut self,
        path: &Path,
        project: &Project,
    ) -> Result<Arc<FeatureFile>, Vec<Diagnostic>> {
        let source = Arc::new(Source::read(path, project.shown(path))?);
        let document = gherkin::parse(&source, &mut self.ids)?;
        let pickles = gherkin::compile(&document, &mut self.ids);
        Ok(Arc::new(FeatureFile {
            source,
            document,
            pickles,
        }))
    }
}

/// The feature files that a file, a folder or a glob stands for, in the order of their names.
pub(super) fn find(root: &Path, written: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let is_literal =
        |part: &std::path::Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '{']);
    let literal: PathBuf = written.components().take_while(is_literal).collect();
    let start = root.join(&literal);
    if !start.exists() {
        return Err(Diagnostic::new(format!(
            "there is no file or folder {}",
            literal.display()
        )));
    }
    let glob = written
        .strip_prefix(&literal)
        .unwrap_or(written)
        .to_string_lossy();
    let glob = GlobBuilder::new(if glob.is_empty() { "**" } else { &glob })
        .literal_separator(true)
        .build();
    let glob = glob
        .map_err(|error| Diagnostic::new(error.to_string()))?
        .compile_matcher();

    let mut walk = WalkBuilder::new(&start);
    walk.standard_filters(false)
        .hidden(true)
        .follow_links(true)
        .sort_by_file_path(Ord::cmp);
    walk.filter_entry(|entry| entry.file_name() != "node_modules");
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry =
            entry.map_err(|error| Diagnostic::new(format!("cannot look for features: {error}")))?;
        let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
        let is_feature = entry
            .path()
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("feature"));
        let inside = entry.path().strip_prefix(&start).unwrap_or(entry.path());
        if is_file
            && (entry.depth() == 0
                || is_feature && inside.ancestors().any(|path| glob.is_match(path)))
        {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
