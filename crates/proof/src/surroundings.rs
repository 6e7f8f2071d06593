//! What the runner knows of a project, and this crate cannot find out.

use std::collections::HashMap;
use std::path::PathBuf;

use greenroom_core::Diagnostic;

use crate::Lane;

/// Says what a Gherkin step does, given its text with no keyword. `None` means that the step is unknown.
pub type StepLookup = Box<dyn Fn(&str) -> Option<StepFacts>>;

/// The default is a project with no config, in the current folder.
pub struct Surroundings {
    pub root: PathBuf,
    /// The lane of each feature file's suite, by the file's path from `root`.
    pub lanes: HashMap<PathBuf, Lane>,
    /// A step that it does not know is judged by its keyword and its wording.
    pub step: StepLookup,
}

/// What a step does, itself or through the steps that define it.
#[derive(Debug, Default, Clone)]
pub struct StepFacts {
    pub asserts: bool,
    pub stubs_api: bool,
    pub creates_data: bool,
    /// The CSS selectors that it uses.
    pub selectors: Vec<String>,
}

impl Default for Surroundings {
    fn default() -> Self {
        Self {
            root: ".".into(),
            lanes: HashMap::new(),
            step: Box::new(|_| None),
        }
    }
}

impl Surroundings {
    /// Without links, as the paths of resolved imports are.
    pub(crate) fn real_root(&self) -> Result<PathBuf, Diagnostic> {
        self.root.canonicalize().map_err(|error| {
            Diagnostic::new(format!("cannot read {}: {error}", self.root.display()))
        })
    }
}
