//! Hears of saved features, steps, dialogues and settings, and of nothing else in the project.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use greenroom_core::Diagnostic;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};
use tokio::time::timeout;

use crate::project::{CONFIG, Project};
use crate::{Selection, files, steps};

/// An editor saves in several steps, and "save all" saves several files.
const QUIET: Duration = Duration::from_millis(60);
const CODE: [&str; 8] = ["ts", "js", "mts", "mjs", "cts", "cjs", "tsx", "jsx"];

pub(super) struct Saves {
    watcher: RecommendedWatcher,
    paths: UnboundedReceiver<PathBuf>,
    /// The files of which a change needs a new stack.
    settings: Vec<PathBuf>,
    /// Each file or folder, with the endings that count in it.
    sources: Vec<(PathBuf, Vec<&'static str>)>,
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot watch for saved files: {error}"))
}

impl Saves {
    pub(super) fn new(root: &Path) -> Result<Self, Diagnostic> {
        let (sender, paths) = unbounded_channel();
        let hear = move |event: notify::Result<Event>| {
            let changes = event.into_iter().filter(|event| !event.kind.is_access());
            changes
                .flat_map(|event| event.paths)
                .for_each(|path| _ = sender.send(path));
        };
        let mut watcher = notify::recommended_watcher(hear).map_err(cannot_watch)?;
        watcher
            .watch(root, RecursiveMode::NonRecursive)
            .map_err(cannot_watch)?;
        Ok(Self {
            watcher,
            paths,
            settings: vec![root.join(CONFIG)],
            sources: Vec::new(),
        })
    }

    /// Takes up the places that the project names now.
    pub(super) fn follow(
        &mut self,
        project: &Project,
        selection: &Selection,
    ) -> Result<(), Diagnostic> {
        let Project { root, config, .. } = project;
        let from_root = |path: &Path| root.join(path).canonicalize().unwrap_or(root.join(path));
        let of_suites = config.suites.values().flat_map(|suite| &suite.features);
        let named = selection
            .paths
            .iter()
            .filter_map(|path| std::path::absolute(path.split(':').next()?).ok());
        let features = of_suites
            .map(|path| files::literal_part(path.get_ref()))
            .chain(named)
            .chain(["features".into()]);
        self.sources = features
            .map(|path| (from_root(&path), vec!["feature"]))
            .collect();
        self.sources
            .push((root.join(steps::FOLDER), [&CODE[..], &["feature"]].concat()));
        self.sources.extend(
            config
                .llm
                .iter()
                .map(|llm| (from_root(llm.path()), vec!["toml"])),
        );
        self.settings = vec![root.join(CONFIG)];
        self.settings
            .extend(config.env_file.iter().map(|file| from_root(file.get_ref())));

        for path in self
            .sources
            .iter()
            .map(|(path, _)| path)
            .chain(&self.settings)
        {
            // An editor may save by putting a new file in the old one's place.
            let watched = match path.parent() {
                _ if path.is_dir() => self.watcher.watch(path, RecursiveMode::Recursive),
                Some(folder)
                    if folder.is_dir()
                        && !self
                            .sources
                            .iter()
                            .any(|(other, _)| folder.starts_with(other)) =>
                {
                    self.watcher.watch(folder, RecursiveMode::NonRecursive)
                }
                _ => Ok(()),
            };
            watched.map_err(cannot_watch)?;
        }
        Ok(())
    }

    /// Those saved together, or during the last run.
    pub(super) async fn next(&mut self) -> BTreeSet<PathBuf> {
        let mut saved = BTreeSet::new();
        loop {
            let patience = if saved.is_empty() {
                Duration::MAX
            } else {
                QUIET
            };
            match timeout(patience, self.paths.recv()).await {
                Ok(Some(path)) => saved.extend(self.counts(&path).then_some(path)),
                _ => return saved,
            }
        }
    }

    pub(super) fn has_settings(&self, saved: &BTreeSet<PathBuf>) -> bool {
        self.settings.iter().any(|file| saved.contains(file))
    }

    /// A new folder counts too, so that it gets watched.
    fn counts(&self, path: &Path) -> bool {
        let is_hidden = path
            .file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with('.'));
        let has_ending = |endings: &[&str]| {
            path.extension()
                .is_some_and(|own| endings.iter().any(|ending| own == *ending))
        };
        let is_in = |(source, endings): &(PathBuf, Vec<&str>)| {
            path == source || (path.starts_with(source) && has_ending(endings) && !is_hidden)
        };
        self.settings.iter().any(|file| file == path) || self.sources.iter().any(is_in)
    }
}
