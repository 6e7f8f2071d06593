//! The parity file.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use greenroom_core::redact::Redactor;
use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Source, Template, Values, duration};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;
use toml::Spanned;

use super::{Axis, Case, Route};
use crate::{LARGEST_FILE, Swaps};

pub(super) type Steps = Vec<Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parity {
    pub(super) mutation: Option<String>,
    pub actor: Option<Spanned<String>>,
    #[serde(default)]
    pub setup: Steps,
    pub probe: Spanned<Probe>,
    pub routes: IndexMap<String, Spanned<Route>>,
    #[serde(default, rename = "case")]
    pub cases: Vec<Case>,
    #[serde(default)]
    pub(super) allow: Vec<Allowance>,
    #[serde(skip, default = "nowhere")]
    pub source: Arc<Source>,
    /// What paths in it start from.
    #[serde(skip)]
    pub(super) root: PathBuf,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Probe {
    pub http: Option<Template>,
    pub command: Option<Template>,
    #[serde(default)]
    ignore: Vec<String>,
    settle: Option<duration::Written>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Allowance {
    pub case: Spanned<String>,
    pub route: Spanned<String>,
    /// `None` is the case's own.
    pub axis: Option<Axis>,
    pub source: Spanned<String>,
}

fn nowhere() -> Arc<Source> {
    Source::new("", "").into()
}

impl Parity {
    pub fn read(file: &Path, root: &Path) -> Result<Self, Vec<Diagnostic>> {
        let source = Arc::new(Source::read_at_most(
            LARGEST_FILE,
            file,
            file.to_string_lossy(),
        )?);
        let mut parity = Self {
            root: root.into(),
            source: source.clone(),
            ..greenroom_core::toml::parse(&source)?
        };
        let mut errors = parity.mistakes();
        for case in &mut parity.cases {
            match case.load(root) {
                Ok(content) => case.content = content,
                Err(error) => errors.push(error.at(source.place(case.name.span()))),
            }
        }
        errors.is_empty().then_some(parity).ok_or(errors)
    }

    pub fn routes(&self) -> impl Iterator<Item = (&str, &Route)> + Clone {
        (self.routes.iter()).map(|(name, route)| (name.as_str(), route.get_ref()))
    }

    /// Either each route names its refusals, or all of them have statuses of one kind.
    pub(super) fn compares_classes(&self) -> bool {
        let all = |test: fn(&Route) -> bool| self.routes().all(|(_, route)| test(route));
        all(Route::has_classes)
            || all(|it| it.http.is_some() && !it.has_classes())
            || all(|it| it.command.is_some() && !it.has_classes())
    }

    fn mistakes(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut refuse = |span: Range<usize>, message: &str, advice: Option<String>| {
            errors.push(
                Diagnostic::new(message)
                    .at(self.source.place(span))
                    .notes(advice),
            );
        };
        let advice = |text: &str| Some(text.to_owned());
        if self.routes.len() < 2 {
            refuse(
                0..0,
                "it takes two routes to compare",
                advice("add one under `[routes.NAME]`"),
            );
        }
        if self.cases.is_empty() {
            refuse(
                0..0,
                "this file has no cases",
                advice("add one under `[[case]]`"),
            );
        }
        let probe = self.probe.get_ref();
        if probe.http.is_some() == probe.command.is_some() {
            refuse(
                self.probe.span(),
                "a probe has either `http` or `command`",
                None,
            );
        }
        for route in self.routes.values() {
            if let Some(mistake) = route.get_ref().mistake() {
                refuse(route.span(), mistake, None);
            }
        }
        let mut names = HashSet::new();
        for Case { name, axis, .. } in &self.cases {
            if !names.insert(name.get_ref()) {
                refuse(name.span(), "another case has this name", None);
            }
            if *axis == Axis::Classification && !self.compares_classes() {
                let how = "give each route a `class` that finds the name in its refusal, or `classes` that name its statuses";
                refuse(
                    name.span(),
                    "the routes' refusals cannot be compared",
                    advice(how),
                );
            }
        }
        for Allowance { case, route, .. } in &self.allow {
            if !names.contains(case.get_ref()) {
                refuse(
                    case.span(),
                    "there is no such case",
                    did_you_mean(case.get_ref(), &names),
                );
            }
            if !self.routes.contains_key(route.get_ref()) {
                let known = self.routes.keys();
                refuse(
                    route.span(),
                    "there is no such route",
                    did_you_mean(route.get_ref(), known),
                );
            }
        }
        errors
    }
}

impl Probe {
    /// How long the state is watched for a change that comes after the answer.
    pub fn settle(&self) -> Duration {
        self.settle.map_or(Duration::from_secs(1), |it| it.0)
    }

    /// A reading that is the same for the same state, whichever ids and unique names (`own`) this run has.
    pub fn reading(&self, text: &str, own: &Values, redactor: Redactor) -> Value {
        let mut state = serde_json::from_str(text).unwrap_or_else(|_| text.trim().into());
        self.remove_ignored(&mut state);
        Swaps::to_names(own, redactor).json(&mut state);
        state
    }

    fn remove_ignored(&self, state: &mut Value) {
        match state {
            Value::Object(fields) => {
                fields.retain(|key, _| !self.ignore.contains(key));
                fields.values_mut().for_each(|it| self.remove_ignored(it));
            }
            Value::Array(items) => items.iter_mut().for_each(|it| self.remove_ignored(it)),
            _ => {}
        }
    }
}
