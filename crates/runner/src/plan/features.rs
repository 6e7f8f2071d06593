//! Reads each feature file once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use greenroom_core::{Diagnostic, Source};
use greenroom_gherkin::{self as gherkin, Document, Ids, Pickle};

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
