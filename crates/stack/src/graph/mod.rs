//! Services and jobs, and what each needs.

mod check;
#[cfg(test)]
mod tests;
mod unit;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Source, Template};
use indexmap::IndexMap;
use toml::Spanned;

use crate::{Job, Service};
pub(crate) use unit::{Unit, job_behind};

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
    pub fn new(
        services: IndexMap<Spanned<String>, Service>,
        jobs: IndexMap<Spanned<String>, Job>,
        source: Arc<Source>,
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
        let positions = |unit: &Unit| {
            let needs = unit.keys.needs.iter();
            let known = needs.filter_map(|need| units.get_index_of(need.get_ref()));
            known.collect()
        };
        let needs = units.values().map(positions).collect();
        let graph = Self {
            units,
            needs,
            source,
        };
        errors.extend(check::all(&graph));
        errors.sort_by_key(|error| error.place.as_ref().map(|place| place.line));
        if errors.is_empty() {
            Ok(graph)
        } else {
            Err(errors)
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
        let of_unit = |unit: &Unit| {
            let mut names = match unit.is_job {
                true => vec![unit.output_name()],
                false => vec![unit.port_name(), unit.url_name()],
            };
            names.extend(unit.extra_port_names());
            names
        };
        self.units.values().flat_map(of_unit).collect()
    }

    /// Every template of this service or job, those of its probes included.
    pub fn templates(&self, name: &str) -> Vec<&Template> {
        let unit = self.units.get(name).into_iter();
        unit.flat_map(|unit| unit.launch_templates().chain(unit.later_templates()))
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
