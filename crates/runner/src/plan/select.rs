//! Which scenarios the command line and the profile ask for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use greenroom_core::Diagnostic;
use greenroom_gherkin::Pickle;
use indexmap::IndexSet;

use super::features::{self, FeatureFile, Library};
use crate::Selection;
use crate::config::{Suite, unknown};
use crate::project::Project;

/// The suite of a project that names none.
const ONLY_SUITE: &str = "default";
static NO_SETTINGS: std::sync::LazyLock<Suite> = std::sync::LazyLock::new(Suite::default);

/// A scenario, in one of the suites that hold it.
pub(crate) struct Pick<'p> {
    pub suite_name: &'p str,
    pub suite: &'p Suite,
    pub file: Arc<FeatureFile>,
    index: usize,
    pub wanted: bool,
}

impl Pick<'_> {
    pub(crate) fn pickle(&self) -> &Pickle {
        &self.file.pickles[self.index]
    }

    pub(crate) fn tags(&self) -> impl Iterator<Item = &str> {
        self.pickle().tags.iter().map(|tag| &*tag.name)
    }

    pub(crate) fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own == tag)
    }
}

pub(crate) struct Selected<'p> {
    pub picks: Vec<Pick<'p>>,
    /// Every file that was read to find them.
    pub files: Vec<Arc<FeatureFile>>,
}

/// A `PATH[:LINE]` of the command line.
struct Target {
    written: String,
    /// Canonical.
    path: PathBuf,
    lines: Vec<usize>,
}

pub(crate) fn select<'p>(
    project: &'p Project,
    selection: &Selection,
) -> Result<Selected<'p>, Vec<Diagnostic>> {
    let mut selected = gather(project, selection, suites(project, selection)?)?;
    selected.picks.retain(|pick| pick.wanted);
    Ok(selected)
}

/// Every scenario of every suite. Those that a plain `greenroom test` would leave out are not `wanted`.
pub(crate) fn everything(project: &Project) -> Result<Selected<'_>, Vec<Diagnostic>> {
    let selection = Selection::default();
    let usual = suites(project, &selection)?;
    let mut selected = gather(project, &selection, all_suites(project))?;
    for pick in &mut selected.picks {
        pick.wanted &= usual.iter().any(|(name, _)| *name == pick.suite_name);
    }
    Ok(selected)
}

fn gather<'p>(
    project: &'p Project,
    selection: &Selection,
    suites: Vec<(&'p str, &'p Suite)>,
) -> Result<Selected<'p>, Vec<Diagnostic>> {
    let targets = selection
        .paths
        .iter()
        .map(|path| Target::parse(path))
        .collect::<Result<Vec<_>, _>>()?;
    let mut unreached: Vec<_> = targets
        .iter()
        .filter(|target| target.path.is_file())
        .collect();
    let mut library = Library::default();
    let mut picks = Vec::new();
    for (suite_name, suite) in suites {
        for path in files(project, suite_name, suite, &targets)? {
            let real = if targets.is_empty() {
                path.clone()
            } else {
                path.canonicalize().unwrap_or(path.clone())
            };
            let naming: Vec<_> = targets
                .iter()
                .filter(|target| real.starts_with(&target.path))
                .collect();
            unreached.retain(|target| target.path != real);
            if naming.is_empty() && !targets.is_empty() {
                continue;
            }
            let Some(file) = library.get(&path, project) else {
                continue;
            };
            picks.extend(file.pickles.iter().enumerate().map(|(index, pickle)| {
                let wanted = is_wanted(pickle, &naming, project, selection);
                Pick {
                    suite_name,
                    suite,
                    file: file.clone(),
                    index,
                    wanted,
                }
            }));
        }
    }
    library.errors.extend(unreached.into_iter().map(|target| {
        Diagnostic::new(format!(
            "{} is in none of the selected suites",
            target.written
        ))
        .note("a suite holds the files and folders that its `features` lists in greenroom.toml")
    }));
    if library.errors.is_empty() {
        Ok(Selected {
            picks,
            files: library.files,
        })
    } else {
        Err(library.errors)
    }
}

fn is_wanted(
    pickle: &Pickle,
    naming: &[&Target],
    project: &Project,
    selection: &Selection,
) -> bool {
    let mut expressions = selection
        .tags
        .iter()
        .chain(project.profile.tags.iter().map(|tags| &tags.0));
    (naming.is_empty() || naming.iter().any(|target| target.selects(pickle)))
        && expressions.all(|expression| expression.matches(&pickle.tags))
        && selection
            .name
            .as_ref()
            .is_none_or(|name| name.is_match(&pickle.name))
}

/// A path asks for its scenarios wherever they are, so the default profile's list of suites does not hold it back.
fn suites<'p>(
    project: &'p Project,
    selection: &Selection,
) -> Result<Vec<(&'p str, &'p Suite)>, Diagnostic> {
    let mut all = all_suites(project);
    let names = || all.iter().map(|(name, _)| *name);
    if let Some(name) = selection
        .suites
        .iter()
        .find(|wanted| names().all(|name| name != *wanted))
    {
        return Err(unknown("suite", name, names()));
    }
    let of_profile = project
        .profile
        .suites
        .as_ref()
        .filter(|_| selection.paths.is_empty() || selection.profile.is_some());
    all.retain(|(name, _)| match of_profile {
        _ if !selection.suites.is_empty() => selection.suites.iter().any(|wanted| wanted == name),
        Some(listed) => listed.iter().any(|listed| listed.get_ref() == name),
        None => true,
    });
    Ok(all)
}

fn all_suites(project: &Project) -> Vec<(&str, &Suite)> {
    let mut all: Vec<_> = project
        .config
        .suites
        .iter()
        .map(|(name, suite)| (name.get_ref().as_str(), suite))
        .collect();
    if all.is_empty() {
        all.push((ONLY_SUITE, &NO_SETTINGS));
    }
    all
}

fn files(
    project: &Project,
    name: &str,
    suite: &Suite,
    targets: &[Target],
) -> Result<IndexSet<PathBuf>, Diagnostic> {
    let mut files = IndexSet::new();
    if project.config.suites.is_empty() {
        let usual = Some(Path::new("features"))
            .filter(|usual| targets.is_empty() && project.root.join(usual).exists());
        for path in targets
            .iter()
            .map(|target| target.path.as_path())
            .chain(usual)
        {
            files.extend(features::find(&project.root, path)?);
        }
    } else if suite.features.is_empty() {
        let place = project
            .config
            .suites
            .get_key_value(name)
            .map(|(name, _)| project.source.place(name.span()));
        let error = Diagnostic::new(format!("the suite `{name}` has no `features`"));
        return Err(place
            .into_iter()
            .fold(error, Diagnostic::at)
            .note(format!("add: features = [\"features/{name}\"]")));
    }
    for written in &suite.features {
        let found = features::find(&project.root, written.get_ref());
        files.extend(found.map_err(|error| error.at(project.source.place(written.span())))?);
    }
    Ok(files)
}

impl Target {
    fn parse(written: &str) -> Result<Self, Diagnostic> {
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

    fn selects(&self, pickle: &Pickle) -> bool {
        self.lines.is_empty() || self.lines.iter().any(|&line| pickle.is_selected_by(line))
    }
}
