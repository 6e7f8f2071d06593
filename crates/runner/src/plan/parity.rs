//! Plans each case of a parity file, through each of its routes.

use greenroom_core::Template;
use greenroom_proof::parity::{Case, Parity, Route, Way};

use super::Routine;
use super::planner::Planner;
use crate::config::{named, names};

/// The placeholders of a case's input.
pub(crate) const INPUT: &str = "input";
pub(crate) const INPUT_FILE: &str = "input_file";

pub(crate) struct Routes<'p> {
    pub parity: &'p Parity,
    /// For each case and each route: the set-up, the route's `steps`, and its `refusal`.
    pub routines: Vec<Vec<Routine<'p>>>,
}

impl<'p> Planner<'p> {
    pub(super) fn routes(&mut self, parity: &'p Parity) -> Routes<'p> {
        let config = &self.project.config;
        let own = parity.actor.as_ref().and_then(|actor| {
            let known = named("actor", &config.actors, actor.get_ref());
            known
                .map_err(|error| self.refuse(error.at(parity.source.place(actor.span()))))
                .ok()
        });
        let actor = own.or(names(&config.api.actor).next());
        let mut routines = Vec::new();
        for case in &parity.cases {
            let routes = parity.routes();
            routines.push(
                routes
                    .map(|(_, route)| self.passage(parity, case, route, actor))
                    .collect(),
            );
        }
        Routes { parity, routines }
    }

    fn passage(
        &mut self,
        parity: &'p Parity,
        case: &'p Case,
        route: &'p Route,
        actor: Option<&'p str>,
    ) -> Routine<'p> {
        let steps = [&parity.setup, &case.setup, &route.steps, &route.refusal];
        let steps = self.in_file(steps.into_iter().flatten(), &parity.source);
        let input = (case.content.iter()).flat_map(|_| [INPUT, INPUT_FILE].map(String::from));
        let cast = Routine {
            actor,
            api_actor: actor,
            remembered: case.values.keys().cloned().chain(input).collect(),
            ..Routine::default()
        };
        let mut routine = self.routine(cast, steps, false);

        let (probe, way) = (parity.probe.get_ref(), route.way());
        let mut templates: Vec<&Template> = [&probe.http, &probe.command, &case.content]
            .into_iter()
            .flatten()
            .collect();
        match &way {
            Way::Http { url, body, .. } => templates.extend([url].into_iter().chain(*body)),
            Way::Command(command) => templates.push(command),
            Way::Steps => {}
        }
        for (template, name) in templates
            .iter()
            .flat_map(|it| it.names().map(move |name| (it, name)))
        {
            if let Err(error) = self.value(name, &mut routine) {
                let place = parity.source.place(template.span.clone());
                let error = error.at(place.narrowed_to(&format!("{{{{{name}}}}}")));
                self.refuse(error.note(format!("in the case \"{}\"", case.name())));
            }
        }
        if probe.http.is_some() || matches!(way, Way::Http { .. }) {
            let config = &self.project.config;
            routine
                .needs
                .add(&self.templates(config.api.url.as_ref().or(config.base_url.as_ref())));
            if let Some(actor) = actor {
                routine.callers.insert(actor);
                routine.needs.add(self.sign_in(actor));
            }
        }
        routine
    }
}
