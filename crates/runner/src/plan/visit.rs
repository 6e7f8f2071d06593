//! Plans the one page that `inspect` opens.

use greenroom_core::Template;

use super::Routine;
use super::planner::Planner;
use crate::config::named;

/// As the command line asks for it.
pub(crate) struct Destination {
    pub url: Template,
    pub actor: Option<String>,
}

pub(crate) struct Visit<'p> {
    pub url: &'p Template,
    /// It has no steps.
    pub routine: Routine<'p>,
    /// A whole URL that is opened signed out is taken to be served already.
    pub needs_the_stack: bool,
}

impl<'p> Planner<'p> {
    pub(super) fn visit(&mut self, Destination { url, actor }: &'p Destination) -> Visit<'p> {
        let config = &self.project.config;
        let actor = actor.as_ref().and_then(|name| {
            named("actor", &config.actors, name)
                .map_err(|error| self.refuse(error))
                .ok()
        });
        let mut routine = Routine {
            actor,
            browsers: [actor].into(),
            ..Routine::default()
        };
        let needs_the_stack =
            actor.is_some() || url.literal().is_none_or(|url| !url.contains("://"));
        if needs_the_stack {
            routine.needs.add(&self.templates(&config.base_url));
            for name in url.names() {
                _ = self
                    .value(name, &mut routine)
                    .map_err(|error| self.refuse(error));
            }
        }
        if let Some(actor) = actor {
            routine.needs.add(self.sign_in(actor));
        }
        Visit {
            url,
            routine,
            needs_the_stack,
        }
    }
}
