//! The file of obligations.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::marker::PhantomData;
use std::path::{Component, Path, PathBuf};

use greenroom_core::{Diagnostic, Source};
use serde::de::{self, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::frameworks;
use crate::annotation::is_placeholder;
use crate::text::{folded, words};
use crate::{Lane, Surroundings};

pub(super) struct PlanFile {
    pub feature: String,
    pub obligations: Vec<Obligation>,
    /// For each lane but `unit`.
    pub targets: BTreeMap<Lane, Target>,
    /// What runs the services, for the obligations that do not say.
    pub environment: Option<String>,
}

/// Where a lane's skeletons go.
pub(super) struct Target {
    pub runner: Runner,
    pub folder: PathBuf,
    pub script: Script,
    /// Its scenarios could not run in their lane.
    pub lacks_suite: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    feature: Option<Spanned<Text>>,
    environment: Option<Text>,
    #[serde(default)]
    language: Script,
    #[serde(default)]
    lanes: BTreeMap<Lane, Spanned<WrittenLane>>,
    #[serde(default)]
    obligation: Vec<Obligation>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenLane {
    runner: Option<Runner>,
    folder: Option<PathBuf>,
}

/// What is not known yet may be left out: that makes the obligation undecidable, not the file wrong.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Obligation {
    pub id: Spanned<Text>,
    pub criterion: Text,
    #[serde(default, alias = "behaviour")]
    pub behavior: Text,
    #[serde(default)]
    pub failure: Text,
    #[serde(default, deserialize_with = "list")]
    pub needs: Vec<Need>,
    #[serde(default)]
    pub setup: Text,
    #[serde(default, deserialize_with = "list")]
    pub verify: Vec<Text>,
    #[serde(default, deserialize_with = "list")]
    pub boundary: Vec<Text>,
    #[serde(default, deserialize_with = "list")]
    pub real: Vec<Text>,
    #[serde(default)]
    pub property: Text,
    #[serde(default)]
    pub environment: Text,
    #[serde(default)]
    pub question: Text,
}

/// On one line, so that it cannot leave the comment that it is put in.
#[derive(Default, Clone)]
pub(super) struct Text(pub String);

/// What it takes to expose a failure.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Need {
    Isolation,
    Components,
    Browser,
    Persistence,
    Transaction,
    Messaging,
    ExternalContract,
    Performance,
    Layout,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Runner {
    Vitest,
    Jest,
    Playwright,
    Pytest,
    Gherkin,
}

#[derive(Default, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Script {
    #[default]
    TypeScript,
    JavaScript,
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self(folded(&text)))
    }
}

impl Text {
    pub(super) fn given(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|it| !it.is_empty())
    }
}

impl Obligation {
    pub(super) fn id(&self) -> &str {
        &self.id.get_ref().0
    }
}

impl PlanFile {
    pub(super) fn read(
        source: &Source,
        surroundings: &Surroundings,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut written: Written = greenroom_core::toml::parse(source)?;
        let errors = written.mistakes(source);
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut targets = BTreeMap::new();
        for lane in [Lane::Integration, Lane::Fixture, Lane::Service] {
            let given = written
                .lanes
                .remove(&lane)
                .map(Spanned::into_inner)
                .unwrap_or_default();
            let runner = given
                .runner
                .unwrap_or_else(|| frameworks::runner(lane, surroundings));
            let folder = given
                .folder
                .unwrap_or_else(|| frameworks::folder(lane, runner, surroundings));
            let lacks_suite = runner == Runner::Gherkin
                && surroundings.has_stack
                && !surroundings.folders.contains_key(&lane);
            targets.insert(
                lane,
                Target {
                    runner,
                    folder,
                    script: written.language,
                    lacks_suite,
                },
            );
        }
        let environment = written.environment.as_ref().and_then(Text::given);
        let stem = Path::new(&source.path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        Ok(Self {
            feature: written
                .feature
                .map_or_else(|| folded(&stem), |it| it.into_inner().0),
            environment: environment
                .or(surroundings
                    .has_stack
                    .then_some("the stack in greenroom.toml"))
                .map(String::from),
            obligations: written.obligation,
            targets,
        })
    }
}

impl Written {
    fn mistakes(&self, source: &Source) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut refuse = |span, message: &str, advice: &str| {
            errors.push(Diagnostic::new(message).at(source.place(span)).note(advice));
        };
        if self.obligation.is_empty() {
            refuse(
                0..0,
                "this file has no obligations",
                "add one under `[[obligation]]`",
            );
        }
        if let Some(feature) = self
            .feature
            .as_ref()
            .filter(|it| words(&it.get_ref().0).is_empty())
        {
            refuse(
                feature.span(),
                "this name has no letter or digit",
                "files are named after it",
            );
        }
        let mut ids = HashSet::new();
        for obligation in &self.obligation {
            let (span, id) = (obligation.id.span(), words(obligation.id()));
            if id.is_empty() || !ids.insert(id) {
                refuse(
                    span,
                    "this id is empty, or is another obligation's",
                    "tests are named after it; letter case and punctuation do not count",
                );
            } else if is_placeholder(&obligation.criterion.0) {
                refuse(
                    span,
                    "this obligation's `criterion` is not filled in",
                    "quote the acceptance criterion",
                );
            }
        }
        for (lane, table) in &self.lanes {
            let WrittenLane { runner, folder } = table.get_ref();
            let is_inside = |it: &PathBuf| {
                it.components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
            };
            if *lane == Lane::Unit {
                refuse(
                    table.span(),
                    "`plan` writes no unit tests",
                    "remove this table",
                );
            } else if *lane == Lane::Integration && *runner == Some(Runner::Gherkin) {
                refuse(
                    table.span(),
                    "Gherkin does not run in-process",
                    "choose `vitest`, `jest` or `pytest`",
                );
            } else if !folder.as_ref().is_none_or(is_inside) {
                refuse(
                    table.span(),
                    "this lane's `folder` is not inside the project",
                    "write it from the project's root, with no `..`",
                );
            }
        }
        errors
    }
}

/// A list of one may be written without its brackets.
fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    struct List<T>(PhantomData<T>);
    impl<'de, T: Deserialize<'de>> Visitor<'de> for List<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
            out.write_str("a string, or a list of them")
        }

        fn visit_str<E: de::Error>(self, one: &str) -> Result<Vec<T>, E> {
            T::deserialize(one.into_deserializer()).map(|one| vec![one])
        }

        fn visit_seq<A: SeqAccess<'de>>(self, all: A) -> Result<Vec<T>, A::Error> {
            Vec::deserialize(de::value::SeqAccessDeserializer::new(all))
        }
    }
    from.deserialize_any(List(PhantomData))
}
