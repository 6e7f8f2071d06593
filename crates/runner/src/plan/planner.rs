//! Turns picks into scenarios, gathering every error on the way.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Duration;

use greenroom_browser::{Element, Kind, Name};
use greenroom_core::{Diagnostic, Place, Template, Values, duration};
use indexmap::IndexSet;

use super::{Pick, Plan, Scenario, needs, passwords};
use crate::config::unknown;
use crate::project::Project;
use crate::steps::{Operation, Step, Written, class_name_in};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Run,
    /// Also looks at the actors, services and jobs that no scenario uses.
    Check,
}

pub(super) struct Planner<'p> {
    project: &'p Project,
    purpose: Purpose,
    /// Off while looking at what would not run, whose variables need not be set here.
    requires_variables: bool,
    /// The placeholders that will have a value once the stack is up.
    provided: BTreeSet<String>,
    used: BTreeSet<String>,
    sign_ins: HashMap<&'p str, Vec<Step>>,
    needs_base_url: bool,
    errors: Vec<Diagnostic>,
    /// A step of a background or an outline is in many scenarios, and its error is said once.
    said: HashSet<(Option<(String, usize)>, String)>,
}

/// What a list of steps turns out to do.
#[derive(Default)]
struct Routine<'p> {
    steps: Vec<Step>,
    actor: Option<&'p str>,
    browsers: IndexSet<Option<&'p str>>,
}

impl<'p> Planner<'p> {
    pub(super) fn new(project: &'p Project, purpose: Purpose) -> Self {
        let known = project
            .environment
            .values
            .iter()
            .map(|(name, _)| name.to_owned());
        let later = project
            .environment
            .variables
            .keys()
            .map(|name| format!("env.{name}"));
        Self {
            project,
            purpose,
            requires_variables: true,
            provided: known.chain(later).chain(project.graph.provides()).collect(),
            used: BTreeSet::new(),
            sign_ins: HashMap::new(),
            needs_base_url: false,
            errors: Vec::new(),
            said: HashSet::new(),
        }
    }

    pub(super) fn scenario(&mut self, pick: Pick<'p>) -> Scenario<'p> {
        let skipped = pick.has_tag("@skip");
        self.requires_variables = pick.wanted;
        let actor = pick
            .suite
            .actor
            .as_ref()
            .filter(|_| !pick.has_tag("@unauthenticated"));
        let actor = actor.map(|actor| actor.get_ref().as_str());
        let written = pick.pickle().steps.iter().filter(|_| !skipped);
        let Routine {
            steps, browsers, ..
        } = self.routine(
            actor,
            written.map(|step| Written::in_feature(step, &pick.file.source)),
        );
        let asked_by_steps = steps.iter().filter_map(|step| step.within).sum();
        let timeout = self
            .timeout_tag(&pick)
            .unwrap_or_else(|| self.project.config.timeouts.scenario(asked_by_steps));
        Scenario {
            pick,
            skipped,
            steps,
            actor,
            browsers,
            timeout,
        }
    }

    pub(super) fn finish(
        mut self,
        scenarios: Vec<Scenario<'p>>,
    ) -> Result<Plan<'p>, Vec<Diagnostic>> {
        let Project {
            config,
            environment,
            graph,
            ..
        } = self.project;
        let to_run: Vec<_> = scenarios
            .iter()
            .filter(|scenario| scenario.pick.wanted && !scenario.skipped)
            .collect();
        let browsers: IndexSet<_> = to_run
            .iter()
            .flat_map(|scenario| &scenario.browsers)
            .collect();
        let pages = || config.base_url.iter().chain(&config.warm_up);

        self.requires_variables = !to_run.is_empty();
        self.templates(environment.variables.values());
        self.templates(pages().filter(|_| !browsers.is_empty()));
        browsers
            .into_iter()
            .flatten()
            .for_each(|actor| self.sign_in(actor));
        let nodes = needs::nodes(self.project, &to_run, self.used.iter().map(String::as_str));
        nodes
            .iter()
            .for_each(|node| self.templates(graph.templates(node)));

        if self.purpose == Purpose::Check {
            self.requires_variables = false;
            self.templates(pages());
            config
                .actors
                .keys()
                .for_each(|actor| self.sign_in(actor.get_ref()));
            graph
                .names()
                .for_each(|node| self.templates(graph.templates(node)));
        }
        if self.errors.is_empty() {
            Ok(Plan {
                scenarios,
                sign_ins: self.sign_ins,
                nodes,
            })
        } else {
            Err(self.errors)
        }
    }

    fn sign_in(&mut self, name: &'p str) {
        if self.sign_ins.contains_key(name) {
            return;
        }
        let Project {
            config,
            source,
            secrets,
            ..
        } = self.project;
        let actor = &config.actors[name];
        let routine = self.routine(
            None,
            actor
                .sign_in
                .iter()
                .map(|step| Written::in_config(step, source)),
        );
        for step in &routine.steps {
            passwords::typed_by(step)
                .iter()
                .for_each(|password| secrets.add(password));
            if let Ok(Operation::ActAs(_)) = step.preview() {
                self.refuse(Diagnostic::new("an actor cannot sign in as another").at(step.place()));
            }
        }
        self.templates(
            actor
                .check
                .iter()
                .flat_map(|check| check.get_ref().templates()),
        );
        self.sign_ins.insert(name, routine.steps);
    }

    fn routine(
        &mut self,
        actor: Option<&'p str>,
        written: impl Iterator<Item = Written>,
    ) -> Routine<'p> {
        let mut routine = Routine {
            actor,
            ..Routine::default()
        };
        for written in written {
            match Step::parse(written) {
                Ok(step) => self.step(step, &mut routine),
                Err(error) => self.refuse(error),
            }
        }
        routine
    }

    fn step(&mut self, step: Step, routine: &mut Routine<'p>) {
        for name in step.placeholders() {
            self.placeholder(name, || step.place_of_placeholder(name));
        }
        if let Err(error) = step
            .preview()
            .and_then(|operation| self.operation(&step, &operation, routine))
        {
            self.refuse(error.at(step.place()));
        }
        routine.steps.push(step);
    }

    fn operation(
        &mut self,
        step: &Step,
        operation: &Operation,
        routine: &mut Routine<'p>,
    ) -> Result<(), Diagnostic> {
        let config = &self.project.config;
        match operation {
            Operation::ActAs(name) => {
                let known = config.actors.get_key_value(name.as_str());
                let (actor, _) = known.ok_or_else(|| {
                    unknown(
                        "actor",
                        name,
                        config.actors.keys().map(|name| name.get_ref()),
                    )
                })?;
                routine.actor = Some(actor.get_ref());
            }
            Operation::Browser(operation) => {
                routine.browsers.insert(routine.actor);
                let is_relative = operation
                    .url()
                    .is_some_and(|url| !url.contains(':') && step.placeholders().next().is_none());
                if is_relative
                    && config.base_url.is_none()
                    && !std::mem::replace(&mut self.needs_base_url, true)
                {
                    return Err(crate::run::no_base_url());
                }
                if !config.allow.class_selectors {
                    step.preview_elements()
                        .try_for_each(|element| refuse_class_names(&element))?;
                }
            }
            Operation::Run(_) => {}
        }
        Ok(())
    }

    fn templates(&mut self, templates: impl IntoIterator<Item = &'p Template>) {
        let source = &self.project.source;
        for template in templates {
            for name in template.names() {
                self.placeholder(name, || {
                    source
                        .place(template.span.clone())
                        .narrowed_to(&format!("{{{{{name}}}}}"))
                });
            }
        }
    }

    fn placeholder(&mut self, name: &str, place: impl FnOnce() -> Place) {
        if self.provided.contains(name) {
            self.used.insert(name.to_owned());
        } else if self.requires_variables || !name.starts_with("env.") {
            self.refuse(Values::unknown(name, &self.provided).at(place()));
        }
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

    pub(super) fn refuse_all(&mut self, errors: Vec<Diagnostic>) {
        errors.into_iter().for_each(|error| self.refuse(error));
    }

    fn refuse(&mut self, error: Diagnostic) {
        let line = error
            .place
            .as_ref()
            .map(|place| (place.path.clone(), place.line));
        if self.said.insert((line, error.message.clone())) {
            self.errors.push(error);
        }
    }
}

fn refuse_class_names(element: &Element) -> Result<(), Diagnostic> {
    if let (Kind::SELECTOR, Some(Name::Exact(selector))) = (element.kind, &element.name)
        && let Some(class) = class_name_in(selector)
    {
        return Err(Diagnostic::new(format!("`{class}` is a class name, which can change with the page's styling"))
            .note("name the element by its role and name, or give it a data-testid and write: the \"ID\" element")
            .note("to allow class names, add to greenroom.toml:\n[allow]\nclass_selectors = true"));
    }
    element.within.as_deref().map_or(Ok(()), refuse_class_names)
}
