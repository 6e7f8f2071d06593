//! Which services, jobs and seeds something needs.

use std::collections::BTreeSet;

use crate::config::{Lane, Name, Suite, Tag, names};
use crate::project::Project;

#[derive(Default, Clone)]
pub(crate) struct Needs<'p> {
    /// Services and jobs.
    pub nodes: BTreeSet<&'p str>,
    /// Those whose address it uses, which is not always a reason to start them.
    pub mentioned: BTreeSet<&'p str>,
    pub seeds: BTreeSet<&'p str>,
}

impl<'p> Needs<'p> {
    pub(super) fn add(&mut self, other: &Self) {
        self.nodes.extend(&other.nodes);
        self.mentioned.extend(&other.mentioned);
        self.seeds.extend(&other.seeds);
    }

    /// Adds a `needs` list that may name seeds too.
    pub(super) fn add_names(&mut self, project: &Project, needs: &'p [Name]) {
        self.nodes
            .extend(names(needs).filter(|name| project.graph.require(name).is_ok()));
        self.seeds
            .extend(names(needs).filter(|name| project.config.seeds.contains_key(*name)));
    }

    pub(super) fn add_tag(&mut self, tag: &'p Tag) {
        self.nodes.extend(names(&tag.needs));
        self.seeds.extend(names(&tag.seeds));
    }

    /// Adds what a suite asks for, or else what its lane does. It comes last, since that depends on `mentioned`.
    pub(super) fn add_suite(&mut self, project: &'p Project, suite: &'p Suite) {
        let graph = &project.graph;
        let is_job = |name: &str| graph.behind(&format!("jobs.{name}.output")).is_some();
        match (&suite.needs, suite.lane) {
            (Some(needs), _) => self.nodes.extend(names(needs)),
            (None, Lane::Integration) => {}
            (None, Lane::Fixture) => {
                let without_services = usual_nodes(project)
                    .filter(|name| graph.closure([name]).iter().all(|name| is_job(name)));
                self.nodes
                    .extend(without_services.chain(self.mentioned.iter().copied()));
            }
            (None, Lane::Service) => self
                .nodes
                .extend(usual_nodes(project).chain(self.mentioned.iter().copied())),
        }
    }
}

/// The profile's, or else all but those of opt-in tags.
pub(super) fn usual_seeds(project: &Project) -> Vec<&str> {
    let is_optional =
        |seed: &str| opt_in_tags(project).any(|tag| names(&tag.seeds).any(|name| name == seed));
    match &project.profile.seeds {
        Some(listed) => names(listed).collect(),
        None => names(project.config.seeds.keys())
            .filter(|seed| !is_optional(seed))
            .collect(),
    }
}

/// The whole graph, less what only an opt-in tag needs.
fn usual_nodes(project: &Project) -> impl Iterator<Item = &str> {
    let graph = &project.graph;
    let asked: BTreeSet<_> = opt_in_tags(project)
        .flat_map(|tag| names(&tag.needs))
        .collect();
    let optional = graph.closure(&asked);
    let usual: Vec<_> = graph
        .names()
        .filter(|name| optional.iter().all(|optional| optional != name))
        .collect();
    // A front end may use its back end's address without waiting for it.
    let templates = usual.iter().flat_map(|name| graph.templates(name));
    let mentioned = templates
        .flat_map(|template| template.names())
        .filter_map(|name| graph.behind(name));
    let mentioned: Vec<_> = mentioned.filter(|name| !asked.contains(name)).collect();
    usual.into_iter().chain(mentioned)
}

fn opt_in_tags(project: &Project) -> impl Iterator<Item = &Tag> {
    project.config.tags.values().filter(|tag| tag.opt_in)
}
