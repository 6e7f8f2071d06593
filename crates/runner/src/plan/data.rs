//! Plans the reset and the seeds.

use std::path::PathBuf;

use greenroom_core::Diagnostic;
use greenroom_stack::reset::Paths;

use super::Routine;
use super::needs::Needs;
use super::planner::Planner;
use crate::config::{self, names};
use crate::project::{CONFIG, Project};
use crate::{files, run, steps};

pub(crate) struct Reset {
    pub paths: Paths,
    /// What the reset command needs.
    pub nodes: Vec<String>,
}

pub(crate) struct Seed<'p> {
    pub name: &'p str,
    pub settings: &'p config::Seed,
    pub routine: Routine<'p>,
    pub needs: Needs<'p>,
    /// Those of `requires_env` that are not set.
    pub missing: Vec<&'p str>,
}

impl<'p> Planner<'p> {
    pub(super) fn reset(&mut self) -> Option<Reset> {
        let Project {
            root,
            config,
            graph,
            source,
            ..
        } = self.project;
        let reset = &config.reset;
        if reset.paths.is_empty() && reset.command.is_none() {
            return None;
        }
        let mut needs = self.templates(reset.command.iter().chain(reset.env.values()));
        needs.nodes.extend(names(&reset.needs));
        if let Some(command) = &reset.command
            && let Err(error) = graph.require_proven(needs.nodes.union(&needs.mentioned))
        {
            self.refuse(error.at(self.place(command.span.clone())));
        }
        let paths = Paths::check(root, &reset.paths, &self.own_files(), source);
        let paths = paths.map_err(|errors| self.refuse_all(errors)).ok()?;
        Some(Reset {
            paths,
            nodes: graph.closure(&needs.nodes),
        })
    }

    /// What no reset may delete.
    fn own_files(&self) -> Vec<PathBuf> {
        let Project { root, config, .. } = self.project;
        let features = config.suites.values().flat_map(|suite| &suite.features);
        let written = features
            .chain(&config.env_file)
            .map(|path| files::literal_part(path.get_ref()));
        let usual = [CONFIG, "features", steps::FOLDER, run::PRIVATE].map(PathBuf::from);
        let own = written
            .chain(usual)
            .map(|path| root.join(path))
            .filter(|path| path != root);
        own.chain([self.project.results.clone()]).collect()
    }

    /// These seeds and all that they need, each after its needs.
    pub(super) fn seeds(&mut self, names: impl Iterator<Item = &'p str>) -> Vec<Seed<'p>> {
        let mut names: Vec<_> = names.collect();
        names.sort_by_key(|name| self.project.config.seeds.get_index_of(*name));
        let mut planned = Vec::new();
        for name in names {
            self.add_seed(name, &mut Vec::new(), &mut planned);
        }
        planned
    }

    fn add_seed(&mut self, name: &'p str, waiting: &mut Vec<&'p str>, planned: &mut Vec<Seed<'p>>) {
        if planned.iter().any(|seed| seed.name == name) {
            return;
        }
        let Some((key, settings)) = self.project.config.seeds.get_key_value(name) else {
            return;
        };
        let place = self.place(key.span());
        if let Some(at) = waiting.iter().position(|other| *other == name) {
            let circle = [&waiting[at..], &[name]].concat().join(" → ");
            return self.refuse(
                Diagnostic::new(format!("seeds need each other in a circle: {circle}")).at(place),
            );
        }
        let seed = self.seed(name, settings);
        if let Err(error) = self.project.graph.require_proven(&seed.needs.nodes) {
            self.refuse(error.at(place));
        }
        waiting.push(name);
        for need in &seed.needs.seeds {
            self.add_seed(need, waiting, planned);
        }
        waiting.pop();
        planned.push(seed);
    }

    fn seed(&mut self, name: &'p str, settings: &'p config::Seed) -> Seed<'p> {
        let required = settings.requires_env.iter().map(String::as_str);
        let missing: Vec<_> = required
            .filter(|name| self.project.variable(name).is_none())
            .collect();
        let requires_variables = self.requires_variables;
        // A blocked seed never runs, and its missing variables are reported as that.
        self.requires_variables &= missing.is_empty();

        let actor = settings
            .actor
            .as_ref()
            .map(|actor| actor.get_ref().as_str());
        let steps = self.in_config(&settings.steps);
        let routine = self.routine(
            Routine {
                actor,
                api_actor: actor,
                ..Routine::default()
            },
            steps,
            false,
        );
        let verify = settings
            .verify
            .iter()
            .flat_map(|verify| verify.get_ref().templates());
        let command = settings
            .command
            .iter()
            .chain(&settings.cwd)
            .chain(settings.env.values());
        let mut needs = self.later_templates(command.chain(verify));
        needs.add(&routine.needs);
        needs.add_names(self.project, &settings.needs);
        needs.nodes.extend(&needs.mentioned);
        // Its `verify` may use its own values, and a service may have its name.
        needs.seeds.remove(name);

        self.requires_variables = requires_variables;
        Seed {
            name,
            settings,
            routine,
            needs,
            missing,
        }
    }
}
