//! Matches a list of steps, follows the project's own steps down, and finds out what it all will need.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use greenroom_core::{Diagnostic, Source, Values};
use greenroom_gherkin::StepType;
use indexmap::IndexSet;
use toml::Spanned;

use super::needs::Needs;
use super::passwords;
use super::planner::Planner;
use crate::config::Suite;
use crate::steps::{Call, Callee, Definitions, Hook, Meaning, Step, Written, blame};
use crate::unique;

/// Limits on steps that are defined from steps, which could otherwise multiply without end.
const DEEPEST: usize = 32;
const MOST_STEPS: u32 = 100_000;

/// Each step, or why it has no meaning.
pub(super) type Matched = Vec<Result<Step, Diagnostic>>;

/// The steps of a scenario, a seed or a sign-in.
#[derive(Default)]
pub(crate) struct Routine<'p> {
    pub steps: Vec<Step>,
    pub part: Part<'p>,
    /// A scenario's name and tags.
    pub heading: Option<(String, Vec<String>)>,
    /// Whose browser it starts in. `None` is signed out.
    pub actor: Option<&'p str>,
    /// Likewise for API steps.
    pub api_actor: Option<&'p str>,
    /// Everyone in whose browser it does something, `None` included.
    pub browsers: IndexSet<Option<&'p str>>,
    /// Everyone as whom it calls the API.
    pub callers: IndexSet<&'p str>,
    pub reads_traffic: bool,
    pub advances_the_clock: bool,
    pub scans: bool,
    pub has_microphone: bool,
    pub uses_the_clipboard: bool,
    /// Whether a step or hook in code is given its page.
    pub has_code: bool,
    /// The ids of those that it names.
    pub dialogues: BTreeSet<String>,
    /// The sum of what its steps ask for with `within`.
    pub patience: Duration,
    /// How many steps it has, with those inside defined ones.
    pub length: u32,
    pub remembered: BTreeSet<String>,
    /// Whether a step in code sets values whose names cannot be read from it.
    pub may_remember_anything: bool,
    pub needs: Needs<'p>,
}

impl Routine<'_> {
    /// Those before it, and those after it. Only a scenario has any.
    pub(crate) fn hooks<'d>(&self, definitions: &'d Definitions) -> (Vec<&'d Step>, Vec<&'d Step>) {
        match (&definitions.code, &self.heading) {
            (Some(code), Some((_, tags))) => (
                Hook::chosen(&code.before, tags),
                Hook::chosen(&code.after, tags),
            ),
            _ => Default::default(),
        }
    }
}

/// What a routine is there for.
#[derive(Default, Clone, Copy)]
pub(crate) enum Part<'p> {
    Scenario(&'p str, &'p Suite),
    #[default]
    Preparation,
    SignIn,
}

impl<'p> Part<'p> {
    pub(crate) fn suite(self) -> Option<&'p Suite> {
        match self {
            Self::Scenario(_, suite) => Some(suite),
            _ => None,
        }
    }
}

/// A routine part of the way through.
pub(super) struct Walk<'p> {
    pub routine: Routine<'p>,
    /// Whom the last `I act as` named.
    pub acting_as: Option<Option<&'p str>>,
    pub calls_api_as_first_actor: bool,
    pub has_reply: bool,
    /// The parameters of the defined steps that are under way.
    pub known: Values,
    /// Of the step of the routine itself that is under way.
    pub index: usize,
    /// Likewise.
    pub kind: StepType,
    pub is_cleanup: bool,
    pub is_hook: bool,
    /// Whose browsers are only for hooks, or for code that may not use them. They do not make it a browser scenario.
    pub side_browsers: Vec<Option<&'p str>>,
    is_in_browser: bool,
    /// The index of the first `When` step that calls the API.
    pub api_action: Option<usize>,
    /// Whether a `When` step does anything that a user could.
    pub has_other_action: bool,
    definitions: Vec<usize>,
}

impl<'p> Planner<'p> {
    /// Takes a routine that has only its part and its actors. Plans the sign-ins of its actors too.
    pub(super) fn routine(
        &mut self,
        routine: Routine<'p>,
        steps: Matched,
        is_signed_out: bool,
    ) -> Routine<'p> {
        let Walk {
            mut routine,
            calls_api_as_first_actor,
            api_action,
            has_other_action,
            is_in_browser,
            ..
        } = self.walk(routine, steps);
        if !is_in_browser {
            // With no browser, there is only the API client for `@unauthenticated` to speak of.
            routine.api_actor = routine.api_actor.filter(|_| !is_signed_out);
        } else if let Some(index) = api_action.filter(|_| !has_other_action) {
            let advice = "the action under test belongs to the browser: do it there, and move API calls that prepare data to Given";
            self.refuse(
                Diagnostic::new("this browser scenario's When is only API calls")
                    .at(routine.steps[index].place())
                    .note(advice),
            );
        }
        routine
            .callers
            .extend(routine.api_actor.filter(|_| calls_api_as_first_actor));
        for actor in routine.browsers.iter().flatten().chain(&routine.callers) {
            routine.needs.add(self.sign_in(actor));
        }
        routine
    }

    pub(super) fn in_config(&mut self, steps: &[Spanned<String>]) -> Matched {
        self.in_file(steps.iter(), &self.project.source)
    }

    pub(super) fn in_file<'s>(
        &mut self,
        steps: impl Iterator<Item = &'s Spanned<String>>,
        source: &Arc<Source>,
    ) -> Matched {
        let written = steps.map(|step| Written::in_config(step, source));
        written
            .map(|written| self.reader.step(written?, &self.definitions))
            .collect()
    }

    /// Gives what signing in needs.
    pub(super) fn sign_in(&mut self, name: &'p str) -> &Needs<'p> {
        // One that was planned for a scenario that will not run has not had its variables checked.
        if !self.sign_ins.contains_key(name)
            || (self.requires_variables && self.unchecked_actors.remove(name))
        {
            let actor = &self.project.config.actors[name];
            let steps = self.in_config(&actor.sign_in);
            let mut routine = self
                .walk(
                    Routine {
                        part: Part::SignIn,
                        ..Routine::default()
                    },
                    steps,
                )
                .routine;
            let check = actor
                .check
                .iter()
                .flat_map(|check| check.get_ref().templates());
            let needs = self.each_placeholder(
                check.chain(actor.headers.values()),
                |planner, name, needs| {
                    if planner.is_remembered(name, &routine) {
                        Ok(())
                    } else {
                        planner.placeholder(name, needs)
                    }
                },
            );
            routine.needs.add(&needs);
            routine.needs.add_names(self.project, &actor.needs);
            self.unchecked_actors
                .extend((!self.requires_variables).then_some(name));
            self.sign_ins.insert(name, routine);
        }
        &self.sign_ins[name].needs
    }

    fn walk(&mut self, routine: Routine<'p>, steps: Matched) -> Walk<'p> {
        let mut walk = Walk {
            routine,
            acting_as: None,
            calls_api_as_first_actor: false,
            has_reply: false,
            known: Values::default(),
            index: 0,
            kind: StepType::Unknown,
            is_cleanup: false,
            is_hook: false,
            side_browsers: Vec::new(),
            is_in_browser: false,
            api_action: None,
            has_other_action: false,
            definitions: Vec::new(),
        };
        let definitions = self.definitions.clone();
        let hooks = (!steps.is_empty()).then(|| walk.routine.hooks(&definitions));
        let (before, after) = hooks.unwrap_or_default();
        self.hooks(&before, &mut walk);
        let steps = steps.into_iter().filter_map(|step| {
            let step = step.map_err(|error| self.refuse(error)).ok()?;
            walk.kind = step.kind();
            if walk.routine.part.suite().is_none() {
                passwords::written_in_step(&step)
                    .iter()
                    .for_each(|password| self.project.secrets.add(password));
            }
            self.step(&[&step], &mut walk);
            walk.index += 1;
            Some(step)
        });
        walk.routine.steps = steps.collect();
        self.hooks(&after, &mut walk);
        walk.is_in_browser = !walk.routine.browsers.is_empty();
        walk.routine.browsers.extend(walk.side_browsers.drain(..));
        let is_served = walk
            .routine
            .part
            .suite()
            .is_some_and(|suite| suite.serve.is_some());
        if !walk.routine.browsers.is_empty() && !is_served {
            walk.routine
                .needs
                .add(&self.templates(&self.project.config.base_url));
        }
        walk
    }

    /// They act as the scenario's first actor.
    fn hooks(&mut self, hooks: &[&Step], walk: &mut Walk<'p>) {
        (walk.acting_as, walk.kind, walk.is_hook) = (None, StepType::Unknown, true);
        hooks.iter().for_each(|hook| self.step(&[hook], walk));
        walk.is_hook = false;
    }

    /// Checks a placeholder that is filled in after the routine's steps.
    pub(super) fn value(
        &mut self,
        name: &str,
        routine: &mut Routine<'p>,
    ) -> Result<(), Diagnostic> {
        match self.is_remembered(name, routine) || unique::is_known(name) {
            true => Ok(()),
            false => self.placeholder(name, &mut routine.needs),
        }
    }

    fn is_remembered(&self, name: &str, routine: &Routine) -> bool {
        is_among(name, &routine.remembered)
            || (routine.may_remember_anything && !self.is_of_the_config(name))
    }

    /// Looks at the last step of the chain.
    fn step(&mut self, chain: &[&Step], walk: &mut Walk<'p>) {
        let Some(&step) = chain.last() else { return };
        walk.routine.length += 1;
        walk.routine.patience += step.within.unwrap_or_default();
        for name in step.placeholders() {
            let is_own = walk.known.get(name).is_some()
                || self.is_remembered(name, &walk.routine)
                || unique::is_known(name);
            if !is_own
                && !is_field_of_a_parameter(name, &walk.known)
                && let Err(error) = self.placeholder(name, &mut walk.routine.needs)
            {
                let error = with_own_names(error, name, walk);
                self.refuse(blame(error.at(step.place_of_placeholder(name)), chain));
            }
        }
        let values = step.stand_ins(&walk.known);
        let result = match &step.meaning {
            Meaning::BuiltIn(..) => step
                .operation(&values)
                .and_then(|operation| self.operation(chain, &operation, &values, walk)),
            Meaning::Defined(call) => match call.callee {
                Callee::Steps(index) => self.call(call, index, chain, &values, walk),
                Callee::Code(index) => self.code(index, chain, walk),
            },
            Meaning::Afterwards(later) => {
                let before = (
                    walk.acting_as,
                    walk.has_reply,
                    std::mem::replace(&mut walk.is_cleanup, true),
                );
                self.step(&[&chain[..chain.len() - 1], &[&**later]].concat(), walk);
                (walk.acting_as, walk.has_reply, walk.is_cleanup) = before;
                Ok(())
            }
        };
        if let Err(error) = result {
            self.refuse(blame(error, chain));
        }
    }

    fn call(
        &mut self,
        call: &Call,
        index: usize,
        chain: &[&Step],
        values: &Values,
        walk: &mut Walk<'p>,
    ) -> Result<(), Diagnostic> {
        let definitions = self.definitions.clone();
        let (definition, step) = (&definitions.all()[index], chain[chain.len() - 1]);
        if walk.definitions.contains(&index) {
            return Err(definition.cycle());
        }
        if walk.definitions.len() == DEEPEST || walk.routine.length > MOST_STEPS {
            return Err(Diagnostic::new(format!(
                "defined steps may nest {DEEPEST} deep, and come to {MOST_STEPS} steps"
            )));
        }
        let outer = walk.known.clone();
        for (name, value) in step.parameters(call, values)? {
            walk.known.insert(name, value);
        }
        walk.definitions.push(index);
        for inner in &definition.steps {
            match inner {
                Ok(inner) => self.step(&[chain, &[inner]].concat(), walk),
                Err(error) => self.refuse(error.clone()),
            }
        }
        walk.definitions.pop();
        walk.known = outer;
        Ok(())
    }
}

/// A name with no dot is more likely a slip for one of the routine's own values than for one of the config's.
fn with_own_names(error: Diagnostic, name: &str, walk: &Walk) -> Diagnostic {
    if name.contains('.') {
        return error;
    }
    let own = walk
        .routine
        .remembered
        .iter()
        .map(String::as_str)
        .chain(walk.known.iter().map(|(name, _)| name));
    Values::unknown(name, own.chain(["root"])).note("no step before this one remembers it")
}

/// Whether it is one of these names, or a field of one.
fn is_among(name: &str, names: &BTreeSet<String>) -> bool {
    names.contains(name.split('.').next().unwrap_or(name))
}

/// Only a parameter that was given a placeholder can turn out to have fields.
fn is_field_of_a_parameter(name: &str, known: &Values) -> bool {
    name.split_once('.').is_some_and(|(parameter, _)| {
        known
            .get(parameter)
            .is_some_and(serde_json::Value::is_number)
    })
}
