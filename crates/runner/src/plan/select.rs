//! Which scenarios and command suites the command line and the profile ask for.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use greenroom_core::Diagnostic;
use greenroom_gherkin::TagExpression;
use indexmap::IndexMap;

use super::features::{FeatureFile, Library};
use super::target::Target;
use super::{Pick, left_out, suite_files};
use crate::Selection;
use crate::config::{Suite, names, unknown};
use crate::history::{self, Key};
use crate::project::Project;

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
    /// For each glob of a suite that matches no file.
    pub empty_globs: Vec<Diagnostic>,
    /// If nothing is selected, what is known to have left scenarios out.
    pub why_empty: Vec<String>,
}

pub(super) struct Filter<'a> {
    project: &'a Project,
    pub selection: &'a Selection,
    targets: Vec<Target>,
    pub failures: Option<BTreeSet<Key>>,
}

pub(crate) fn select<'p>(
    project: &'p Project,
    selection: &Selection,
) -> Result<Selected<'p>, Vec<Diagnostic>> {
    let suites = suites(project, selection)?;
    let filter = Filter::new(project, selection)?;
    let mut selected = gather(project, &filter, suites)?;
    selected.picks.retain(|pick| pick.wanted);
    if selected.picks.is_empty()
        && selected.command_suites.is_empty()
        // A mistake in a suite that was not selected does not change the verdict.
        && let Ok(all) = gather(project, &filter, all_suites(project))
    {
        selected.why_empty = left_out::reasons(&filter, &all.picks, &selected.suites);
    }
    Ok(selected)
}

/// Every scenario of every suite. Those that a plain `greenroom test` would leave out are not `wanted`.
pub(crate) fn everything(project: &Project) -> Result<Selected<'_>, Vec<Diagnostic>> {
    let selection = Selection::default();
    let usual = suites(project, &selection)?;
    let is_usual = |suite: &str| usual.iter().any(|(name, _)| *name == suite);
    let filter = Filter::new(project, &selection)?;
    let mut selected = gather(project, &filter, all_suites(project))?;
    for pick in &mut selected.picks {
        pick.wanted &= is_usual(pick.suite_name);
    }
    selected.command_suites.retain(|(name, _)| is_usual(name));
    Ok(selected)
}

fn gather<'p>(
    project: &'p Project,
    filter: &Filter,
    suites: Vec<NamedSuite<'p>>,
) -> Result<Selected<'p>, Vec<Diagnostic>> {
    let (mut command_suites, suites): (Vec<_>, Vec<_>) = suites
        .into_iter()
        .partition(|(_, suite)| suite.command.is_some());
    command_suites.retain(|(name, _)| filter.wants_command_suite(name));

    // Naming suites narrows a folder to them.
    let is_narrowed = !filter.selection.suites.is_empty()
        || (filter.selection.profile.is_some() && project.profile.suites.is_some());
    let mut unreached: IndexMap<_, _> = (filter.targets.iter())
        .filter(|target| !(target.is_folder && is_narrowed))
        .flat_map(|target| &target.files)
        .collect();
    let mut unmet_lines: Vec<_> = (filter.targets.iter())
        .flat_map(|target| target.lines.iter().map(move |line| (target, *line)))
        .collect();
    let mut library = Library::default();
    let (mut picks, mut miscounts, mut empty_globs) = (Vec::new(), Vec::new(), Vec::new());
    for &(name, suite) in &suites {
        let (mut held, errors) = (0, library.errors.len());
        for path in suite_files::of_suite(project, suite, &filter.targets, &mut empty_globs)? {
            let real = match filter.targets.is_empty() {
                true => path.clone(),
                false => suite_files::real(&path),
            };
            unreached.swap_remove(&real);
            let is_named = filter.targets.is_empty() || filter.naming(&real).next().is_some();
            if (is_named || suite.scenarios.is_some())
                && let Some(file) = library.get(&path, project)
            {
                held += file.pickles.len();
                unmet_lines.retain(|(target, line)| {
                    !(target.files.contains_key(&real)
                        && file.pickles.iter().any(|it| it.is_selected_by(*line)))
                });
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
    unreached.sort_keys();
    library.errors.extend(unreached.values().map(|file| {
        let file = project.shown(file);
        Diagnostic::new(format!("{file} is in none of the selected suites"))
            .note("a suite holds the files and folders that its `features` lists in greenroom.toml")
    }));
    if !library.errors.is_empty() {
        return Err(library.errors);
    }
    if !unmet_lines.is_empty() {
        let errors = unmet_lines.into_iter().map(|(target, line)| {
            Diagnostic::new(format!("{}:{line} selects no scenario", target.written))
                .note("`greenroom list` shows the line of each")
        });
        return Err(errors.collect());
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
        empty_globs,
        why_empty: Vec::new(),
    })
}

impl<'a> Filter<'a> {
    fn new(project: &'a Project, selection: &'a Selection) -> Result<Self, Diagnostic> {
        let targets = (selection.paths.iter()).map(|path| Target::parse(project, path));
        Ok(Self {
            project,
            selection,
            targets: targets.collect::<Result<_, _>>()?,
            failures: selection.failed.then(|| history::failures(&project.root)),
        })
    }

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
                is_asked_for: false,
                is_singled_out: self.failures.is_some()
                    || self.naming(real).any(|target| target.names(pickle)),
                wanted: false,
            };
            pick.is_asked_for = self.asks_for(&pick, real);
            pick.wanted = pick.is_asked_for
                && self.unmet_tags_of_profile(&pick).is_none()
                && self.unrequested_tags(&pick).next().is_none();
            pick
        });
        picks.collect()
    }

    fn asks_for(&self, pick: &Pick, real: &Path) -> bool {
        let pickle = pick.pickle();
        (self.targets.is_empty() || self.naming(real).any(|target| target.selects(pickle)))
            && (self.selection.tags.iter()).all(|expression| expression.matches(&pickle.tags))
            && self
                .selection
                .name
                .as_ref()
                .is_none_or(|name| name.is_match(&pickle.name))
            && self
                .failures
                .as_ref()
                .is_none_or(|failures| failures.contains(&pick.key()))
    }

    pub(super) fn unmet_tags_of_profile(&self, pick: &Pick) -> Option<&TagExpression> {
        let tags = &self.project.profile.tags.as_ref()?.0;
        (!tags.matches(&pick.pickle().tags)).then_some(tags)
    }

    /// Its opt-in tags that nothing opts in to.
    pub(super) fn unrequested_tags(&self, pick: &Pick) -> impl Iterator<Item = String> {
        pick.configured_tags(&self.project.config)
            .filter(|(name, tag)| tag.opt_in && !pick.is_singled_out && !self.requests(name))
            .map(|(name, _)| name)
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
            .filter(move |target| target.files.contains_key(file))
    }

    pub(super) fn expressions(&self) -> impl Iterator<Item = &TagExpression> {
        self.selection
            .tags
            .iter()
            .chain(self.project.profile.tags.iter().map(|tags| &tags.0))
    }

    pub(super) fn requests(&self, tag: &str) -> bool {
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
