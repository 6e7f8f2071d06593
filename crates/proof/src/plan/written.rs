//! The file of obligations.

use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

use greenroom_core::{Diagnostic, Source};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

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
    #[serde(default)]
    pub needs: Vec<Need>,
    #[serde(default)]
    pub setup: Text,
    #[serde(default)]
    pub verify: Vec<Text>,
    #[serde(default)]
    pub boundary: Vec<Text>,
    #[serde(default)]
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
            let runner = given.runner.unwrap_or(if lane == Lane::Integration {
                Runner::Vitest
            } else {
                Runner::Gherkin
            });
            let folder = given
                .folder
                .unwrap_or_else(|| default_folder(lane, runner, surroundings));
            targets.insert(
                lane,
                Target {
                    runner,
                    folder,
                    script: written.language,
                },
            );
        }
        let has_stack = surroundings.lanes.values().any(|it| *it == Lane::Service);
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
                .or(has_stack.then_some("the stack in greenroom.toml"))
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
            } else if obligation.criterion.given().is_none() {
                refuse(
                    span,
                    "this obligation's `criterion` is empty",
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

/// Scenarios go beside those of a suite of their lane.
fn default_folder(lane: Lane, runner: Runner, surroundings: &Surroundings) -> PathBuf {
    let peers = surroundings.lanes.iter().filter(|(_, it)| **it == lane);
    match runner {
        Runner::Gherkin => peers
            .filter_map(|(file, _)| file.parent())
            .min()
            .unwrap_or(Path::new("features"))
            .into(),
        _ if lane == Lane::Integration => "tests/integration".into(),
        _ => "tests/e2e".into(),
    }
}
