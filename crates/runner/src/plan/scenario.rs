//! What is run: scenarios, and suites that have a command of their own.

use std::time::Duration;

use greenroom_core::{Diagnostic, duration};
use indexmap::IndexSet;

use super::needs::Needs;
use super::planner::Planner;
use super::routine::Matched;
use super::{NamedSuite, Part, Pick, Routine};
use crate::config::{Lane, Suite, Tag, named, names};

pub(crate) struct Scenario<'p> {
    pub pick: Pick<'p>,
    /// A skipped scenario's steps are not even matched.
    pub skipped: bool,
    pub routine: Routine<'p>,
    pub timeout: Duration,
}

impl Scenario<'_> {
    /// Whether it opens pages of the config's base URL.
    pub(crate) fn opens_the_app(&self) -> bool {
        !self.routine.browsers.is_empty() && self.pick.suite.serve.is_none()
    }
}

pub(crate) struct CommandSuite<'p> {
    pub name: &'p str,
    pub suite: &'p Suite,
    /// Whose sign-in it is handed.
    pub actors: IndexSet<&'p str>,
    pub needs: Needs<'p>,
}

impl CommandSuite<'_> {
    /// Whether it may open pages of the config's base URL.
    pub(crate) fn opens_the_app(&self) -> bool {
        self.suite.lane == Lane::Service && self.suite.serve.is_none()
    }
}

impl<'p> Planner<'p> {
    pub(super) fn scenario(&mut self, pick: Pick<'p>, steps: Matched) -> Scenario<'p> {
        let config = &self.project.config;
        let skipped = pick.is_skipped();
        self.requires_variables = pick.wanted;
        let is_signed_out = pick.has_tag("@unauthenticated");
        let cast = Routine {
            part: Part::Scenario(pick.suite_name, pick.suite),
            actor: names(&pick.suite.actor).next().filter(|_| !is_signed_out),
            api_actor: names(&pick.suite.actor)
                .chain(names(&config.api.actor))
                .next(),
            has_microphone: pick.has_tag("@microphone"),
            heading: Some((
                pick.pickle().name.clone(),
                pick.tags().map(String::from).collect(),
            )),
            ..Routine::default()
        };
        let mut routine = self.routine(cast, steps, is_signed_out);
        for (name, tag) in pick.configured_tags(config).filter(|_| !skipped) {
            routine.needs.add_tag(tag);
            self.tag(&pick, &name, tag);
        }
        self.fit_to_the_browser(&pick, &routine);

        let timeout = self
            .timeout_tag(&pick)
            .unwrap_or_else(|| config.timeouts.scenario(routine.patience));
        let timeout = timeout + self.project.options.slow_mo() * routine.length;
        Scenario {
            pick,
            skipped,
            routine,
            timeout,
        }
    }

    pub(super) fn command_suite(&mut self, (name, suite): NamedSuite<'p>) -> CommandSuite<'p> {
        let config = &self.project.config;
        let templates = [&suite.command, &suite.results, &suite.cwd]
            .into_iter()
            .flatten()
            .chain(suite.env.values());
        let mut actors = IndexSet::new();
        let mut needs = self.each_placeholder(templates, |planner, name, needs| {
            match name
                .strip_prefix("actors.")
                .and_then(|rest| rest.strip_suffix(".storage_state"))
            {
                Some(actor) => {
                    named("actor", &config.actors, actor).map(|actor| _ = actors.insert(actor))
                }
                None => planner.placeholder(name, needs),
            }
        });
        needs.add(&self.templates(config.base_url.iter().filter(|_| suite.serve.is_none())));
        for actor in &actors {
            needs.add(self.sign_in(actor));
        }
        CommandSuite {
            name,
            suite,
            actors,
            needs,
        }
    }

    fn tag(&mut self, pick: &Pick, name: &str, tag: &Tag) {
        if let Some(required) = tag.requires.as_ref().map(|required| &required.get_ref().0)
            && !required.matches(&pick.pickle().tags)
        {
            let error = Diagnostic::new(format!(
                "a scenario tagged {name} must also match `{required}`"
            ));
            self.refuse(
                error
                    .at(pick.place())
                    .note("`requires` in greenroom.toml says so"),
            );
        }
        self.require_engine(pick, name, tag);
    }

    /// The innermost `@timeout-90s`.
    fn timeout_tag(&mut self, pick: &Pick) -> Option<Duration> {
        let mut tags = pick.pickle().tags.iter().rev();
        let (tag, written) =
            tags.find_map(|tag| Some((tag, tag.name.strip_prefix("@timeout-")?)))?;
        let place = || {
            pick.file
                .source
                .line(tag.location.line)
                .narrowed_to(&tag.name)
        };
        duration::parse(written)
            .map_err(|error| self.refuse(Diagnostic::new(error).at(place())))
            .ok()
    }
}
