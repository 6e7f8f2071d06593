//! A scenario, in one of the suites that hold it.

use std::sync::Arc;

use greenroom_core::Place;
use greenroom_gherkin::Pickle;
use greenroom_report::Durations;

use super::features::FeatureFile;
use crate::config::{Config, Suite, Tag};
use crate::history::Key;

pub(crate) struct Pick<'p> {
    pub suite_name: &'p str,
    pub suite: &'p Suite,
    pub file: Arc<FeatureFile>,
    pub(super) index: usize,
    /// See [`Key::namesakes`].
    pub(super) namesakes: usize,
    /// Whether the command line's paths, `--tags`, `--name` and `--failed` all let it through.
    pub(super) is_asked_for: bool,
    /// Whether `--failed` or its line points at it, which opts in to its tags.
    pub(super) is_singled_out: bool,
    pub wanted: bool,
}

impl Pick<'_> {
    pub(crate) fn pickle(&self) -> &Pickle {
        &self.file.pickles[self.index]
    }

    pub(crate) fn place(&self) -> Place {
        self.file.source.line(self.pickle().line())
    }

    pub(crate) fn tags(&self) -> impl Iterator<Item = &str> {
        self.pickle().tags.iter().map(|tag| &*tag.name)
    }

    pub(crate) fn has_tag(&self, tag: &str) -> bool {
        self.tags().any(|own| own == tag)
    }

    pub(crate) fn is_skipped(&self) -> bool {
        self.has_tag("@skip")
    }

    /// Those of its tags that `[tags]` says something of.
    pub(crate) fn configured_tags<'c>(
        &self,
        config: &'c Config,
    ) -> impl Iterator<Item = (String, &'c Tag)> {
        config.tags().filter(|(name, _)| self.has_tag(name))
    }

    /// In milliseconds.
    pub(crate) fn duration(&self, known: &Durations) -> Option<u64> {
        known.of_scenario(self.suite_name, &self.file.source.path, &self.pickle().name)
    }

    pub(crate) fn key(&self) -> Key {
        Key {
            suite: self.suite_name.to_owned(),
            path: self.file.source.path.clone(),
            name: self.pickle().name.clone(),
            namesakes: self.namesakes,
        }
    }
}
