//! Services and jobs, and what each needs.

mod check;
#[cfg(test)]
mod tests;
mod unit;

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Source, Template, Values};
use indexmap::IndexMap;
use toml::Spanned;

use crate::build::Build;
use crate::{Job, Service};
pub(crate) use unit::{Unit, job_behind};

/// Where a project keeps its stamps. Only speed depends on finding them there.
const USUAL_STAMPS: &str = ".greenroom/stamps";

/// A graph in which nothing is wrong that can be seen without running it.
#[derive(Debug)]
pub struct Graph {
    /// In the order of the file.
    units: IndexMap<String, Unit>,
    /// For each unit, the positions of those that it needs directly.
    needs: Vec<Vec<usize>>,
    source: Arc<Source>,
}

impl Graph {
    /// `values` has `root` and `env.*`, which decide on each `url_env`.
    pub fn new(
        services: IndexMap<Spanned<String>, Service>,
        jobs: IndexMap<Spanned<String>, Job>,
        source: Arc<Source>,
        values: &Values,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut written: Vec<_> = services.into_iter().map(Unit::service).collect();
        written.extend(jobs.into_iter().map(Unit::job));
        written.sort_by_key(|unit| unit.span.start);

        let mut errors = Vec::new();
        let mut units = IndexMap::new();
        for unit in written {
            if units.contains_key(&unit.name) {
                let message = format!("`{}` is the name of both a service and a job", unit.name);
                let error = Diagnostic::new(message).at(source.place(unit.span));
                errors.push(error.note("they share one graph, so rename one of them"));
            } else {
                units.insert(unit.name.clone(), unit);
            }
        }
        let root = values.get("root").and_then(|root| root.as_str());
        let root = Path::new(root.unwrap_or_default());
        // First as written, so that no variable hides a mistake.
        let mut graph = Self::link(units, source);
        errors.extend(check::all(&graph, root));
        let mut has_changed = false;
        for unit in graph.units.values_mut() {
            has_changed |= unit.follow_url_env(values);
        }
        if has_changed && errors.is_empty() {
            graph = Self::link(graph.units, graph.source);
            errors = check::all(&graph, root);
        }
        errors.sort_by_key(|error| error.place.as_ref().map(|place| place.line));
        if errors.is_empty() {
            Ok(graph)
        } else {
            Err(errors)
        }
    }

    fn link(units: IndexMap<String, Unit>, source: Arc<Source>) -> Self {
        let positions = |unit: &Unit| {
            let needs = unit.keys.needs.iter();
            let known = needs.filter_map(|need| units.get_index_of(need.get_ref()));
            known.collect()
        };
        Self {
            needs: units.values().map(positions).collect(),
            units,
            source,
        }
    }

    /// Of every service and job, in the order of the file.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.units.keys().map(String::as_str)
    }

    /// These names and all that they need, in the order of the file. Unknown names are left out: see [`Self::require`].
    pub fn closure(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
        let position = |name: &str| self.units.get_index_of(name);
        let known = names.into_iter().filter_map(|name| position(name.as_ref()));
        let reached = self.reach(known).into_iter();
        reached.map(|at| self.units[at].name.clone()).collect()
    }

    /// Refuses a name that is neither a service's nor a job's. The caller adds the place.
    pub fn require(&self, name: &str) -> Result<(), Diagnostic> {
        self.position(name).map(drop)
    }

    /// The placeholders that the graph defines.
    pub fn provides(&self) -> Vec<String> {
        self.units.values().flat_map(Unit::provides).collect()
    }

    /// Every template of this service or job, those of its probes included.
    pub fn templates(&self, name: &str) -> Vec<&Template> {
        let unit = self.units.get(name).into_iter();
        unit.flat_map(|unit| unit.launch_templates().chain(unit.later_templates()))
            .collect()
    }

    /// The service or job that defines a placeholder such as `api.url` or `jobs.token.output`.
    pub fn behind(&self, placeholder: &str) -> Option<&str> {
        let name = job_behind(placeholder).or(placeholder.split('.').next())?;
        let unit = self.units.get(name)?;
        let is_defined = unit.provides().iter().any(|name| name == placeholder);
        is_defined.then_some(&unit.name)
    }

    /// The name and URL of each service that has one in `values`.
    pub fn urls(&self, values: &Values) -> Vec<(String, String)> {
        let with_url = |unit: &Unit| {
            let url = values.get(&unit.url_name())?.as_str()?;
            Some((unit.name.clone(), url.to_owned()))
        };
        let services = self.units().filter(|unit| !unit.is_job);
        services.filter_map(with_url).collect()
    }

    /// The URL of each of the services' `ports` that has a number in `values`.
    pub fn extra_urls(&self, values: &Values) -> Vec<String> {
        let names = self.units().flat_map(Unit::extra_port_names);
        let ports = names.filter_map(|name| values.get(&name)?.as_u64()?.try_into().ok());
        ports
            .map(|port| crate::ports::Address::local(port).url)
            .collect()
    }

    /// For what changes data: refuses to need, even indirectly, someone else's service that has no fingerprint.
    ///
    /// The caller adds the place. Unknown names are left out: see [`Self::require`].
    pub fn require_proven(
        &self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<(), Diagnostic> {
        let needed = self.closure(names);
        let mut needed = needed.iter().map(|name| &self.units[name]);
        let unproven = needed.find(|unit| unit.is_outside() && unit.keys.fingerprint.is_none());
        let Some(Unit { name, keys, .. }) = unproven else {
            return Ok(());
        };
        let switched = keys.url_env.as_ref().map(|variable| {
            format!(
                "`{name}` is someone else's since {} is set",
                variable.get_ref()
            )
        });
        let message =
            format!("this needs `{name}`, which Greenroom does not start and cannot verify");
        Err(Diagnostic::new(message).notes(switched).note(format!(
            "give `{name}` a `fingerprint`, so that the wrong data cannot be changed"
        )))
    }

    /// The names of the jobs that have `inputs` and `outputs`.
    pub fn builds(&self) -> Vec<String> {
        let builds = self.units().filter(|unit| unit.globs().is_some());
        builds.map(|unit| unit.name.clone()).collect()
    }

    /// Of a build's inputs as they are now, to compare with [`Supervisor::built`](crate::Supervisor::built). It blocks.
    pub fn inputs_digest(&self, job: &str, root: &Path) -> Result<String, Diagnostic> {
        let build = self.build(self.position(job)?, root);
        let build = build.ok_or_else(|| Diagnostic::new(format!("`{job}` is not a build")))?;
        build.inputs_digest(&root.join(USUAL_STAMPS))
    }

    pub(crate) fn build(&self, at: usize, root: &Path) -> Option<Build> {
        let unit = self.unit(at);
        Some(Build::new(&unit.name, unit.globs()?, root, &self.source))
    }

    pub(crate) fn positions(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>, Diagnostic> {
        names
            .iter()
            .map(|name| self.position(name.as_ref()))
            .collect()
    }

    pub(crate) fn position(&self, name: &str) -> Result<usize, Diagnostic> {
        self.units.get_index_of(name).ok_or_else(|| {
            Diagnostic::new(format!("there is no service or job called `{name}`"))
                .notes(did_you_mean(name, self.names()))
        })
    }

    pub(crate) fn unit(&self, at: usize) -> &Unit {
        &self.units[at]
    }

    pub(crate) fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.values()
    }

    pub(crate) fn needs(&self, at: usize) -> &[usize] {
        &self.needs[at]
    }

    /// All that a unit needs, directly or not.
    pub(crate) fn beneath(&self, at: usize) -> BTreeSet<usize> {
        self.reach(self.needs[at].iter().copied())
    }

    /// Whether a unit needs the one called `name`, directly or not.
    pub(crate) fn rests_on(&self, at: usize, name: &str) -> bool {
        let other = self.units.get_index_of(name);
        other.is_some_and(|other| self.beneath(at).contains(&other))
    }

    pub(crate) fn reach(&self, from: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut open: Vec<_> = from.into_iter().collect();
        while let Some(at) = open.pop() {
            if reached.insert(at) {
                open.extend(&self.needs[at]);
            }
        }
        reached
    }

    pub(crate) fn error(&self, span: &Range<usize>, message: impl Into<String>) -> Diagnostic {
        self.placed(Diagnostic::new(message), span)
    }

    /// Gives the error this place, unless it has one or the span is not of the config.
    pub(crate) fn placed(&self, error: Diagnostic, span: &Range<usize>) -> Diagnostic {
        if error.place.is_some() || span.is_empty() {
            return error;
        }
        error.at(self.source.place(span.clone()))
    }
}
