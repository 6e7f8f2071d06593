//! Which scenarios and command suites the command line and the profile ask for.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use greenroom_core::Diagnostic;
use greenroom_gherkin::TagExpression;
use indexmap::IndexSet;

use super::Pick;
use super::features::{FeatureFile, Library};
use super::target::Target;
use crate::config::{Suite, names, unknown};
use crate::history::{self, Key};
use crate::project::Project;
use crate::{Selection, files};

/// The suite of a project that names none.
const ONLY_SUITE: &str = "default";

pub(crate) type NamedSuite<'p> = (&'p str, &'p Suite);

#[derive(Default)]
pub(crate) struct Selected<'p> {
    pub picks: Vec<Pick<'p>>,
    pub command_suites: Vec<NamedSuite<'p>>,
    /// The suites of features that were looked through.
    pub suites: Vec<NamedSuite<'p>>,
    /// Every file that was read to find the picks.
    pub files: Vec<Arc<FeatureFile>>,
    /// The opt-in tags that the tag expressions ask for.
    pub opted_in: Vec<String>,
    /// For each suite that holds another number of scenarios than it pins.
    pub miscounts: Vec<Diagnostic>,
}

struct Filter<'a> {
    project: &'a Project,
    selection: &'a Selection,
    targets: Vec<Target>,
    failures: Option<BTreeSet<Key>>,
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
    let is_usual = |suite: &str| usual.iter().any(|(name, _)| *name == suite);
    let mut selected = gather(project, &selection, all_suites(project))?;
    for pick in &mut selected.picks {
        pick.wanted &= is_usual(pick.suite_name);
    }
    selected.command_suites.retain(|(name, _)| is_usual(name));
    Ok(selected)
}

fn gather<'p>(
    project: &'p Project,
    selection: &Selection,
    suites: Vec<NamedSuite<'p>>,
) -> Result<Selected<'p>, Vec<Diagnostic>> {
    let filter = Filter {
        project,
        selection,
        targets: (selection.paths.iter().map(|path| Target::parse(path)))
            .collect::<Result<_, _>>()?,
        failures: selection.failed.then(|| history::failures(&project.root)),
    };
    let (mut command_suites, suites): (Vec<_>, Vec<_>) = suites
        .into_iter()
        .partition(|(_, suite)| suite.command.is_some());
    command_suites.retain(|(name, _)| filter.wants_command_suite(name));

    let mut unreached: Vec<_> = filter
        .targets
        .iter()
        .filter(|target| target.path.is_file())
        .collect();
    let mut library = Library::default();
    let (mut picks, mut miscounts) = (Vec::new(), Vec::new());
    for &(name, suite) in &suites {
        let (mut held, errors) = (0, library.errors.len());
        for path in feature_files(project, suite, &filter.targets)? {
            let real = match filter.targets.is_empty() {
                true => path.clone(),
                false => path.canonicalize().unwrap_or(path.clone()),
            };
            unreached.retain(|target| target.path != real);
            let is_named = filter.targets.is_empty() || filter.naming(&real).next().is_some();
            if (is_named || suite.scenarios.is_some())
                && let Some(file) = library.get(&path, project)
            {
                held += file.pickles.len();
                picks.extend(
                    is_named
                        .then(|| filter.picks((name, suite), &file, &real))
                        .into_iter()
                        .flatten(),
                );
            }
        }
        if library.errors.len() == errors {
            miscounts.extend(super::miscount(project, (name, suite), held));
        }
    }
    library.errors.extend(unreached.into_iter().map(|target| {
        Diagnostic::new(format!(
            "{} is in none of the selected suites",
            target.written
        ))
        .note("a suite holds the files and folders that its `features` lists in greenroom.toml")
    }));
    if !library.errors.is_empty() {
        return Err(library.errors);
    }
    let opt_in = project
        .config
        .tags()
        .filter(|(_, tag)| tag.opt_in)
        .map(|(name, _)| name);
    Ok(Selected {
        picks,
        command_suites,
        suites,
        files: library.files,
        opted_in: opt_in.filter(|tag| filter.requests(tag)).collect(),
        miscounts,
    })
}

impl Filter<'_> {
    fn picks<'p>(
        &self,
        (suite_name, suite): NamedSuite<'p>,
        file: &Arc<FeatureFile>,
        real: &Path,
    ) -> Vec<Pick<'p>> {
        let mut seen = HashMap::new();
        let picks = file.pickles.iter().enumerate().map(|(index, pickle)| {
            let namesakes = *seen
                .entry(&pickle.name)
                .and_modify(|count| *count += 1)
                .or_insert(0);
            let mut pick = Pick {
                suite_name,
                suite,
                file: file.clone(),
                index,
                namesakes,
                wanted: false,
            };
            pick.wanted = self.wants(&pick, real);
            pick
        });
        picks.collect()
    }

    fn wants(&self, pick: &Pick, real: &Path) -> bool {
        let pickle = pick.pickle();
        let is_asked_for =
            self.failures.is_some() || self.naming(real).any(|target| target.names(pickle));
        let mut opt_in = pick
            .configured_tags(&self.project.config)
            .filter(|(_, tag)| tag.opt_in);
        (self.targets.is_empty() || self.naming(real).any(|target| target.selects(pickle)))
            && self
                .expressions()
                .all(|expression| expression.matches(&pickle.tags))
            && self
                .selection
                .name
                .as_ref()
                .is_none_or(|name| name.is_match(&pickle.name))
            && self
                .failures
                .as_ref()
                .is_none_or(|failures| failures.contains(&pick.key()))
            && (is_asked_for || opt_in.all(|(tag, _)| self.requests(&tag)))
    }

    /// Its tests are not known beforehand, so it counts as one scenario with no path, name or tags.
    fn wants_command_suite(&self, name: &str) -> bool {
        self.targets.is_empty()
            && self.selection.name.is_none()
            && self
                .expressions()
                .all(|expression| expression.matches(&[] as &[&str]))
            && self
                .failures
                .as_ref()
                .is_none_or(|failures| failures.contains(&Key::of_suite(name)))
    }

    fn naming(&self, file: &Path) -> impl Iterator<Item = &Target> {
        self.targets
            .iter()
            .filter(move |target| file.starts_with(&target.path))
    }

    fn expressions(&self) -> impl Iterator<Item = &TagExpression> {
        self.selection
            .tags
            .iter()
            .chain(self.project.profile.tags.iter().map(|tags| &tags.0))
    }

    fn requests(&self, tag: &str) -> bool {
        self.expressions()
            .any(|expression| expression.requests(tag))
    }
}

/// A path or `--failed` asks for scenarios wherever they are, so the default profile's suites do not hold it back.
fn suites<'p>(
    project: &'p Project,
    selection: &Selection,
) -> Result<Vec<NamedSuite<'p>>, Diagnostic> {
    let mut all = all_suites(project);
    let known = || all.iter().map(|(name, _)| *name);
    if let Some(name) = selection
        .suites
        .iter()
        .find(|wanted| known().all(|name| name != *wanted))
    {
        return Err(unknown("suite", name, known()));
    }
    let is_bound = selection.profile.is_some() || (selection.paths.is_empty() && !selection.failed);
    let of_profile = project.profile.suites.as_ref().filter(|_| is_bound);
    all.retain(|(name, _)| match of_profile {
        _ if !selection.suites.is_empty() => selection.suites.iter().any(|wanted| wanted == name),
        Some(listed) => names(listed).any(|listed| listed == *name),
        None => true,
    });
    Ok(all)
}

fn all_suites(project: &Project) -> Vec<NamedSuite<'_>> {
    let suites = &project.config.suites;
    if suites.is_empty() {
        return vec![(ONLY_SUITE, Suite::plain())];
    }
    names(suites.keys()).zip(suites.values()).collect()
}

fn feature_files(
    project: &Project,
    suite: &Suite,
    targets: &[Target],
) -> Result<IndexSet<PathBuf>, Diagnostic> {
    let find = |path: &Path| files::find(&project.root, path, &["feature"]);
    let mut files = IndexSet::new();
    if project.config.suites.is_empty() {
        let usual = Some(Path::new("features"))
            .filter(|usual| targets.is_empty() && project.root.join(usual).exists());
        for path in targets
            .iter()
            .map(|target| target.path.as_path())
            .chain(usual)
        {
            files.extend(find(path)?);
        }
    }
    for written in &suite.features {
        files.extend(
            find(written.get_ref())
                .map_err(|error| error.at(project.source.place(written.span())))?,
        );
    }
    Ok(files)
}
