//! What the runner knows of a project, and this crate cannot find out.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use greenroom_core::redact::Secrets;
use greenroom_core::{Diagnostic, Place};
use greenroom_gherkin::{Pickle, PickleStep};

use crate::Lane;

/// Says what a Gherkin step does. `None` means that the step is not Greenroom's, and is judged by its keyword.
pub type StepLookup = Box<dyn Fn(&PickleStep) -> Option<StepFacts> + Sync>;

/// Says where the `Before` and `After` hooks of a scenario are defined.
pub type HookLookup = Box<dyn Fn(&Pickle) -> Vec<Place> + Sync>;

pub struct Surroundings {
    pub root: PathBuf,
    /// The lane of each feature file's suite, by the file's real path.
    pub lanes: HashMap<PathBuf, Lane>,
    /// From `root`: where a new feature would join a suite of each lane.
    pub folders: BTreeMap<Lane, PathBuf>,
    /// Whether a config says how to reach the running app.
    pub has_stack: bool,
    /// Whether the config names any suite. The first that it names replaces the usual one.
    pub has_suites: bool,
    pub secrets: Secrets,
    pub step: StepLookup,
    pub hooks: HookLookup,
}

/// What a step does, itself or through the steps that define it. Placeholders are left as they are written.
#[derive(Default)]
pub struct StepFacts {
    pub check: Check,
    /// The requests that it answers in the server's place.
    pub stubs: Vec<String>,
    pub posts: Vec<Post>,
    /// The CSS selectors that it uses.
    pub selectors: Vec<String>,
    /// Where the steps in code that it runs are defined.
    pub code: Vec<Place>,
}

/// What a step checks. Of several steps, the greatest counts.
#[derive(Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Check {
    #[default]
    None,
    /// Something that cannot fail.
    Constant,
    /// Only that its request or command succeeds.
    Success,
    /// What it does cannot be read.
    Unknown,
    /// The status that its request gets.
    Status,
    /// What the step itself says.
    Stated,
    /// What a definition or a dialogue says.
    Elsewhere,
}

/// A request that may make a record.
pub struct Post {
    pub address: String,
    /// The keys of its body or form that hold text.
    pub fields: Vec<(String, String)>,
}

impl Surroundings {
    /// A project with no config, in the current folder.
    pub fn new(step: StepLookup, hooks: HookLookup) -> Self {
        Self {
            root: ".".into(),
            lanes: HashMap::new(),
            folders: BTreeMap::new(),
            has_stack: false,
            has_suites: false,
            secrets: Secrets::default(),
            step,
            hooks,
        }
    }

    /// Without links, as the paths of resolved imports are.
    pub(crate) fn real_root(&self) -> Result<PathBuf, Diagnostic> {
        self.root.canonicalize().map_err(|error| {
            Diagnostic::new(format!("cannot read {}: {error}", self.root.display()))
        })
    }
}
