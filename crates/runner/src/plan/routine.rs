//! Matches a list of steps, and finds out what it will need.

use greenroom_browser::{Element, Kind, Name};
use greenroom_core::Diagnostic;
use indexmap::IndexSet;
use toml::Spanned;

use super::needs::Needs;
use super::passwords;
use super::planner::Planner;
use crate::config::named;
use crate::steps::{Operation, Step, Written, class_name_in};

/// The steps of a scenario, a seed or a sign-in.
#[derive(Default)]
pub(crate) struct Routine<'p> {
    pub steps: Vec<Step>,
    /// Who it starts as. `None` is signed out.
    pub actor: Option<&'p str>,
    /// Everyone in whose browser it does something, `None` included.
    pub browsers: IndexSet<Option<&'p str>>,
    pub needs: Needs<'p>,
}

/// A routine part of the way through.
struct Walk<'p> {
    routine: Routine<'p>,
    actor: Option<&'p str>,
}

impl<'p> Planner<'p> {
    /// Plans the sign-ins of its actors too.
    pub(super) fn routine(
        &mut self,
        actor: Option<&'p str>,
        written: impl Iterator<Item = Written>,
    ) -> Routine<'p> {
        let mut routine = self.walk(actor, written);
        for actor in routine.browsers.iter().flatten() {
            routine.needs.add(self.sign_in(actor));
        }
        routine
    }

    pub(super) fn in_config(
        &self,
        steps: &'p [Spanned<String>],
    ) -> impl Iterator<Item = Written> + use<'p> {
        let source = &self.project.source;
        steps.iter().map(|step| Written::in_config(step, source))
    }

    /// Gives what signing in needs.
    pub(super) fn sign_in(&mut self, name: &'p str) -> &Needs<'p> {
        // One that was planned for a scenario that will not run has not had its variables checked.
        if !self.sign_ins.contains_key(name)
            || (self.requires_variables && self.unchecked_actors.remove(name))
        {
            let actor = &self.project.config.actors[name];
            let mut routine = self.walk(None, self.in_config(&actor.sign_in));
            for step in &routine.steps {
                if let Ok(Operation::ActAs(_)) = step.preview() {
                    self.refuse(
                        Diagnostic::new("an actor cannot sign in as another").at(step.place()),
                    );
                }
            }
            let check = actor
                .check
                .iter()
                .flat_map(|check| check.get_ref().templates());
            routine.needs.add(&self.later_templates(check));
            routine.needs.add_names(self.project, &actor.needs);
            self.unchecked_actors
                .extend(Some(name).filter(|_| !self.requires_variables));
            self.sign_ins.insert(name, routine);
        }
        &self.sign_ins[name].needs
    }

    fn walk(
        &mut self,
        actor: Option<&'p str>,
        written: impl Iterator<Item = Written>,
    ) -> Routine<'p> {
        let mut walk = Walk {
            routine: Routine {
                actor,
                ..Routine::default()
            },
            actor,
        };
        for written in written {
            match Step::parse(written) {
                Ok(step) => {
                    self.step(&step, &mut walk);
                    walk.routine.steps.push(step);
                }
                Err(error) => self.refuse(error),
            }
        }
        if !walk.routine.browsers.is_empty() {
            walk.routine
                .needs
                .add(&self.templates(&self.project.config.base_url));
        }
        walk.routine
    }

    fn step(&mut self, step: &Step, walk: &mut Walk<'p>) {
        for name in step.placeholders() {
            if let Err(error) = self.placeholder(name, &mut walk.routine.needs) {
                self.refuse(error.at(step.place_of_placeholder(name)));
            }
        }
        if let Err(error) = step
            .preview()
            .and_then(|operation| self.operation(step, &operation, walk))
        {
            self.refuse(error.at(step.place()));
        }
    }

    fn operation(
        &mut self,
        step: &Step,
        operation: &Operation,
        walk: &mut Walk<'p>,
    ) -> Result<(), Diagnostic> {
        let config = &self.project.config;
        match operation {
            Operation::ActAs(name) => walk.actor = Some(named("actor", &config.actors, name)?),
            Operation::Browser(operation) => {
                walk.routine.browsers.insert(walk.actor);
                passwords::typed_by(step)
                    .iter()
                    .for_each(|password| self.project.secrets.add(password));
                let is_relative = operation
                    .url()
                    .is_some_and(|url| !url.contains(':') && step.placeholders().next().is_none());
                if is_relative
                    && config.base_url.is_none()
                    && !std::mem::replace(&mut self.lacks_base_url, true)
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
