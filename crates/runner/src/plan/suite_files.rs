//! Which feature files a suite holds, and which no suite does.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use indexmap::IndexSet;

use super::target::Target;
use crate::config::Suite;
use crate::project::Project;
use crate::{files, steps};

/// A glob that matches nothing is added to `empty_globs`.
pub(super) fn of_suite(
    project: &Project,
    suite: &Suite,
    targets: &[Target],
    empty_globs: &mut Vec<Diagnostic>,
) -> Result<IndexSet<PathBuf>, Diagnostic> {
    let mut held = IndexSet::new();
    if project.config.suites.is_empty() {
        let usual = Path::new("features");
        if targets.is_empty() && project.root.join(usual).exists() {
            held.extend(find(project, &project.root, usual)?);
        }
        held.extend(targets.iter().flat_map(|it| it.files.values().cloned()));
    }
    for written in &suite.features {
        let (path, place) = (written.get_ref(), || project.source.place(written.span()));
        let found = find(project, &project.root, path).map_err(|error| error.at(place()))?;
        if found.is_empty() && files::literal_part(path) != *path {
            let message = format!("{} matches no feature file", path.display());
            empty_globs.push(Diagnostic::new(message).at(place()));
        }
        held.extend(found);
    }
    Ok(held)
}

/// The feature files that are in no suite, in the folders around those that suites list.
pub(crate) fn strays(project: &Project) -> BTreeSet<PathBuf> {
    let listed = || {
        let suites = project.config.suites.values();
        suites.flat_map(|suite| suite.features.iter().map(|written| written.get_ref()))
    };
    let found = |path: &PathBuf| find(project, &project.root, path).unwrap_or_default();
    let held: HashSet<_> = listed().flat_map(found).map(|file| real(&file)).collect();
    let around: BTreeSet<_> = listed()
        .map(|path| {
            let literal = files::literal_part(path);
            // The whole project, or what is above it, may hold features that are another tool's.
            let parent = literal.parent().filter(|it| it.file_name().is_some());
            parent.unwrap_or(&literal).to_owned()
        })
        .collect();
    let beside = around.iter().flat_map(found);
    beside.filter(|file| !held.contains(&real(file))).collect()
}

/// The files under `steps/` define steps, and are not features.
pub(super) fn find(
    project: &Project,
    from: &Path,
    path: &Path,
) -> Result<Vec<PathBuf>, Diagnostic> {
    let definitions = project.root.join(steps::FOLDER);
    let mut found = files::find(from, path, &["feature"])?;
    found.retain(|file| !file.starts_with(&definitions));
    Ok(found)
}

/// The same for every way to the file.
pub(super) fn real(file: &Path) -> PathBuf {
    file.canonicalize().unwrap_or_else(|_| file.to_owned())
}
