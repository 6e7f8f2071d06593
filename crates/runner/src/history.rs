//! What earlier runs found: what failed, for `--failed`, and how long each scenario took.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use greenroom_core::Source;
use greenroom_report::{DURATIONS, Durations, Run};
use serde::{Deserialize, Serialize};

use crate::run::PRIVATE;

/// A scenario or a command suite, named so that it is still found when lines have moved.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Key {
    pub suite: String,
    pub path: String,
    pub name: String,
    /// How many scenarios before it in the file have the same name, as an outline's rows may.
    pub namesakes: usize,
}

impl Key {
    pub(crate) fn of_suite(suite: &str) -> Self {
        Self {
            suite: suite.into(),
            ..Self::default()
        }
    }
}

pub(crate) fn failures(root: &Path) -> BTreeSet<Key> {
    serde_json::from_slice(&fs::read(file(root)).unwrap_or_default()).unwrap_or_default()
}

/// Takes each key with whether it failed. What did not run keeps its last result.
pub(crate) fn record(root: &Path, results: &[(Key, bool)]) {
    let mut failures = failures(root);
    for (key, _) in results {
        failures.remove(key);
    }
    failures.extend(
        results
            .iter()
            .filter(|(_, failed)| *failed)
            .map(|(key, _)| key.clone()),
    );
    // A convenience, which must not change a verdict.
    _ = fs::write(file(root), serde_json::json!(failures).to_string());
}

pub(crate) fn durations(private: &Path) -> Durations {
    let source = Source::read(&private.join(DURATIONS), DURATIONS);
    source
        .and_then(|source| Durations::read(&source))
        .unwrap_or_default()
}

pub(crate) fn record_durations(private: &Path, run: &Run) {
    let mut known = durations(private);
    known.update(Durations::of(run));
    _ = File::create(private.join(DURATIONS)).and_then(|file| known.write(BufWriter::new(file)));
}

fn file(root: &Path) -> PathBuf {
    root.join(PRIVATE).join("failed.json")
}
