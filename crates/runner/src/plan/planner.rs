//! Makes a plan, gathering every error on the way.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use greenroom_core::{Diagnostic, Place};
use greenroom_llm::Script;

use super::needs::{Needs, usual_seeds};
use super::{CommandSuite, Errand, Plan, Purpose, Routine, Scenario, Selected};
use crate::config::{Lane, Suite, names};
use crate::openapi;
use crate::project::Project;
use crate::steps::{Definitions, Reader};

pub(super) struct Planner<'p> {
    pub project: &'p Project,
    pub purpose: Purpose,
    pub definitions: Arc<Definitions>,
    pub reader: Reader,
    pub contract: Option<openapi::Known>,
    pub script: Option<Script>,
    /// Off while looking at what would not run, whose variables need not be set here.
    pub requires_variables: bool,
    pub sign_ins: HashMap<&'p str, Routine<'p>>,
    pub unchecked_actors: HashSet<&'p str>,
    /// Whether that has been said.
    pub lacks_base_url: bool,
    /// The placeholders that will have a value once the stack is up.
    pub provided: BTreeSet<String>,
    pub used: BTreeSet<String>,
    errors: Vec<Diagnostic>,
    /// A step of a background or an outline is in many scenarios, and its error is said once.
    said: HashSet<(Option<(String, usize)>, String)>,
}

impl<'p> Planner<'p> {
    pub(super) fn new(project: &'p Project, purpose: Purpose) -> Result<Self, Vec<Diagnostic>> {
        let has_steps = !matches!(purpose, Purpose::Reset | Purpose::Build);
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
        Ok(Self {
            project,
            purpose,
            definitions: Arc::new(if has_steps {
                Definitions::load(project)?
            } else {
                Definitions::default()
            }),
            contract: if has_steps {
                openapi::before_start(project)?
            } else {
                None
            },
            reader: Reader::default(),
            requires_variables: true,
            script: project.script()?,
            sign_ins: HashMap::new(),
            unchecked_actors: HashSet::new(),
            lacks_base_url: false,
            provided: known
                .chain(later)
                .chain(project.graph.provides())
                .chain(project.config.llm.as_ref().map(|_| "llm.url".into()))
                .collect(),
            used: BTreeSet::new(),
            errors: Vec::new(),
            said: HashSet::new(),
        })
    }

    pub(super) fn plan(
        mut self,
        mut selected: Selected<'p>,
        errand: Option<Errand<'p>>,
    ) -> Result<Plan<'p>, Vec<Diagnostic>> {
        let Project {
            config,
            graph,
            options,
            environment,
            ..
        } = self.project;
        let opted_in = config
            .tags()
            .filter(|(name, _)| selected.opted_in.contains(name));
        let mut needs = Needs::default();
        let mut suites: Vec<&Suite> = Vec::new();
        if self.purpose.only_prepares() {
            opted_in.for_each(|(_, tag)| needs.add_tag(tag));
            // A stack can be brought up before its first scenario is written.
            suites.extend(
                selected
                    .suites
                    .iter()
                    .filter(|_| selected.picks.is_empty())
                    .map(|(_, suite)| *suite),
            );
        }

        let why_empty = std::mem::take(&mut selected.why_empty);
        let (scenarios, command_suites) = self.selection(selected)?;
        let to_run = || {
            scenarios
                .iter()
                .filter(|scenario| scenario.pick.wanted && !scenario.skipped)
        };
        for scenario in to_run() {
            needs.add(&scenario.routine.needs);
            suites.push(scenario.pick.suite);
        }
        for command in &command_suites {
            needs.add(&command.needs);
            suites.push(command.suite);
        }
        let (routes, visit) = match errand {
            Some(Errand::Parity(parity)) => (Some(self.routes(parity)), None),
            Some(Errand::Visit(destination)) => (None, Some(self.visit(destination))),
            Some(Errand::Start(names)) => {
                needs.nodes.extend(names.iter().map(String::as_str));
                (None, None)
            }
            None => (None, None),
        };
        let of_visit = visit
            .iter()
            .filter(|it| it.needs_the_stack)
            .map(|it| &it.routine);
        let of_errand: Vec<_> = routes
            .iter()
            .flat_map(|it| it.routines.iter().flatten())
            .chain(of_visit)
            .collect();
        for routine in &of_errand {
            needs.add(&routine.needs);
            // It needs the whole stack.
            suites.push(Suite::plain());
        }
        let remarks = match self.purpose {
            Purpose::Prove { .. } => self.remarks(&scenarios),
            _ => Vec::new(),
        };
        suites.dedup_by_key(|suite| std::ptr::from_ref(*suite));

        self.requires_variables = !suites.is_empty()
            || matches!(errand, Some(Errand::Start(_)))
            || matches!(self.purpose, Purpose::Reset | Purpose::Build);
        self.templates(environment.variables.values());
        if to_run().any(Scenario::opens_the_app)
            || command_suites.iter().any(CommandSuite::opens_the_app)
        {
            needs.add(&self.later_templates(&config.warm_up));
        }
        if to_run().next().is_some()
            || !of_errand.is_empty()
            || (self.purpose.only_prepares() && !suites.is_empty())
        {
            self.templates(&config.api.url);
            // Even a suite with no back end needs the service that its contract comes from.
            needs
                .nodes
                .extend(self.templates(&config.api.openapi).mentioned);
        }
        self.dialogues();
        let uses_data = suites.iter().any(|suite| suite.lane == Lane::Service);
        needs
            .seeds
            .extend(usual_seeds(self.project).into_iter().filter(|_| uses_data));
        suites
            .iter()
            .for_each(|suite| needs.add_suite(self.project, suite));

        // What `up` has started needs its variables no more.
        self.requires_variables &= self.purpose != Purpose::Run;
        let seeds = self.seeds(needs.seeds.iter().copied());
        seeds.iter().for_each(|seed| needs.add(&seed.needs));
        let resets = match self.purpose {
            Purpose::Test
            | Purpose::Up
            | Purpose::Check
            | Purpose::Prove { .. }
            | Purpose::Parity { .. } => uses_data && !options.no_reset,
            other => other == Purpose::Reset,
        };
        let reset = resets.then(|| self.reset()).flatten();
        let nodes = match self.purpose {
            Purpose::Build => graph.closure(graph.builds()),
            _ => graph.closure(&needs.nodes),
        };
        for node in nodes
            .iter()
            .chain(reset.iter().flat_map(|reset| &reset.nodes))
        {
            self.templates(graph.templates(node));
        }

        if self.purpose == Purpose::Check {
            self.rest_of_the_config();
        }
        if !self.errors.is_empty() {
            return Err(self.errors);
        }
        Ok(Plan {
            purpose: self.purpose,
            scenarios,
            why_empty,
            remarks,
            routes,
            visit,
            rounds: options.repeat.map_or(1, |rounds| rounds.get().into()),
            command_suites,
            sign_ins: self.sign_ins,
            definitions: self.definitions,
            contract: self.contract,
            script: self.script,
            reset,
            nodes,
            seeds,
            placeholders: self.used,
        })
    }

    fn selection(
        &mut self,
        selected: Selected<'p>,
    ) -> Result<(Vec<Scenario<'p>>, Vec<CommandSuite<'p>>), Diagnostic> {
        self.refuse_all(selected.miscounts);
        if !self.purpose.only_prepares() {
            self.refuse_all(selected.empty_globs);
        }
        let scenarios = self.scenarios(&selected.files, selected.picks)?;
        self.requires_variables = true;
        let command_suites = selected
            .command_suites
            .into_iter()
            .map(|suite| self.command_suite(suite))
            .collect();
        if self.purpose.only_prepares() {
            // Scenarios are being written while the stack is up. Only what is wrong with the config stops it.
            let config = &self.project.source.path;
            self.errors.retain(|error| {
                error
                    .place
                    .as_ref()
                    .is_some_and(|place| place.path == *config)
            });
        }
        Ok((scenarios, command_suites))
    }

    /// They bring no needs: a value that a dialogue lacks is an error only if that dialogue is played.
    fn dialogues(&mut self) {
        let used = self
            .script
            .iter()
            .flat_map(Script::placeholders)
            .map(|(name, place)| (name.to_owned(), place));

        for (name, place) in used
            .filter(|(name, _)| !name.starts_with("env."))
            .collect::<Vec<_>>()
        {
            if let Err(error) = self.placeholder(&name, &mut Needs::default()) {
                self.refuse(error.at(place));
            }
        }
    }

    fn rest_of_the_config(&mut self) {
        let Project { config, graph, .. } = self.project;
        self.requires_variables = false;
        self.later_templates(config.base_url.iter().chain(&config.warm_up));
        self.templates(config.api.url.iter().chain(&config.api.openapi));
        self.refuse_all(self.definitions.mistakes());
        self.refuse_all(
            self.contract
                .iter()
                .flat_map(|known| known.contract.problems())
                .collect(),
        );
        self.reset();
        self.seeds(names(config.seeds.keys()));
        for actor in names(config.actors.keys()) {
            self.sign_in(actor);
        }
        for (name, suite) in config
            .suites
            .iter()
            .filter(|(_, suite)| suite.command.is_some())
        {
            self.command_suite((name.get_ref(), suite));
        }
        for node in graph.names() {
            self.templates(graph.templates(node));
        }
    }

    pub(super) fn place(&self, span: std::ops::Range<usize>) -> Place {
        self.project.source.place(span)
    }

    pub(super) fn refuse_all(&mut self, errors: Vec<Diagnostic>) {
        errors.into_iter().for_each(|error| self.refuse(error));
    }

    pub(super) fn refuse(&mut self, error: Diagnostic) {
        let line = error
            .place
            .as_ref()
            .map(|place| (place.path.clone(), place.line));
        if self.said.insert((line, error.message.clone())) {
            self.errors.push(error);
        }
    }
}
