//! What a command will do. Everything that can be refused is refused here, before a process starts.

mod code;
mod data;
mod engine;
mod features;
mod left_out;
mod matching;
mod needs;
mod operations;
mod parity;
pub(crate) mod passwords;
mod pick;
mod placeholders;
mod planner;
mod remarks;
mod routine;
mod scenario;
mod select;
mod suite_files;
mod target;
mod visit;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use greenroom_core::Diagnostic;
use greenroom_core::event::{Case, CaseId, Feature, Kind, Message};
use greenroom_proof::parity::Parity;
use indexmap::IndexMap;

pub(crate) use data::{Reset, Seed};
pub(crate) use parity::{INPUT, INPUT_FILE, Routes};
pub(crate) use pick::Pick;
use planner::Planner;
pub(crate) use remarks::Remarked;
pub(crate) use routine::{Part, Routine};
pub(crate) use scenario::{CommandSuite, Scenario};
pub(crate) use select::{NamedSuite, Selected, everything, select};
pub(crate) use suite_files::strays;
pub(crate) use visit::{Destination, Visit};

use crate::openapi;
use crate::project::Project;
use crate::steps::Definitions;

/// The command that a plan is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Test,
    /// Against the stack that is up.
    Run,
    Up,
    Seed,
    Reset,
    Build,
    /// Also looks at the parts of the config that the selection does not use.
    Check,
    /// As `Test`, and then each scenario again with faults.
    Prove {
        as_json: bool,
    },
    Parity {
        as_json: bool,
    },
    Inspect,
}

/// What a command does on the stack, in place of scenarios.
#[derive(Clone, Copy)]
enum Errand<'p> {
    Parity(&'p Parity),
    Visit(&'p Destination),
    /// Only starts these services and jobs.
    Start(&'p [String]),
}

impl Purpose {
    pub(crate) fn runs_scenarios(self) -> bool {
        matches!(self, Self::Test | Self::Run | Self::Prove { .. })
    }

    /// Whether an audit's report is JSON. `None` if the command has no audit.
    pub(crate) fn audit_as_json(self) -> Option<bool> {
        match self {
            Self::Prove { as_json } | Self::Parity { as_json } => Some(as_json),
            _ => None,
        }
    }

    /// Whether standard output is kept for its result, which a program may read.
    pub(crate) fn keeps_stdout(self) -> bool {
        self == Self::Inspect || self.audit_as_json() == Some(true)
    }

    /// Whether it gets the stack ready for the selection, and runs none of it.
    fn only_prepares(self) -> bool {
        matches!(self, Self::Up | Self::Seed)
    }
}

pub(crate) struct Plan<'p> {
    pub purpose: Purpose,
    pub scenarios: Vec<Scenario<'p>>,
    /// See [`Selected::why_empty`].
    pub why_empty: Vec<String>,
    /// Under `prove`, one for each scenario.
    pub remarks: Vec<Remarked>,
    /// Under `parity`.
    pub routes: Option<Routes<'p>>,
    /// Under `inspect`.
    pub visit: Option<Visit<'p>>,
    /// How many times each scenario runs.
    rounds: usize,
    pub command_suites: Vec<CommandSuite<'p>>,
    /// How each actor who takes part signs in.
    pub sign_ins: HashMap<&'p str, Routine<'p>>,
    pub definitions: Arc<Definitions>,
    pub contract: Option<openapi::Known>,
    /// The dialogues, if there is a model mock.
    pub script: Option<greenroom_llm::Script>,
    pub reset: Option<Reset>,
    /// The services and jobs to start.
    pub nodes: Vec<String>,
    /// Each after those that it needs.
    pub seeds: Vec<Seed<'p>>,
    /// Every placeholder of the config that anything here uses.
    pub placeholders: BTreeSet<String>,
}

impl<'p> Plan<'p> {
    pub(crate) fn new(
        project: &'p Project,
        selected: Selected<'p>,
        purpose: Purpose,
    ) -> Result<Self, Vec<Diagnostic>> {
        Planner::new(project, purpose)?.plan(selected, None)
    }

    pub(crate) fn of_parity(
        project: &'p Project,
        parity: &'p Parity,
        as_json: bool,
    ) -> Result<Self, Vec<Diagnostic>> {
        Planner::new(project, Purpose::Parity { as_json })?
            .plan(Selected::default(), Some(Errand::Parity(parity)))
    }

    pub(crate) fn of_visit(
        project: &'p Project,
        to: &'p Destination,
    ) -> Result<Self, Vec<Diagnostic>> {
        Planner::new(project, Purpose::Inspect)?.plan(Selected::default(), Some(Errand::Visit(to)))
    }

    /// For `up --only`. It has no suite, and so no reset, seeds or warm-up.
    pub(crate) fn of_nodes(
        project: &'p Project,
        names: &'p [String],
    ) -> Result<Self, Vec<Diagnostic>> {
        names
            .iter()
            .try_for_each(|name| project.graph.require(name))?;
        Planner::new(project, Purpose::Up)?.plan(Selected::default(), Some(Errand::Start(names)))
    }

    /// Whether any step will be performed, those of sign-ins aside.
    pub(crate) fn has_steps(&self) -> bool {
        self.to_run().next().is_some()
            || self.routes.is_some()
            || self
                .visit
                .as_ref()
                .is_some_and(|visit| visit.needs_the_stack)
            || self.seeds.iter().any(|seed| !seed.routine.steps.is_empty())
    }

    /// Each scenario, once for each round.
    pub(crate) fn cases(&self) -> impl Iterator<Item = (CaseId, &Scenario<'p>)> {
        let cases = (0..self.rounds).flat_map(|_| &self.scenarios).enumerate();
        cases.map(|(index, scenario)| (CaseId(index), scenario))
    }

    pub(crate) fn to_run(&self) -> impl Iterator<Item = (CaseId, &Scenario<'p>)> {
        self.cases().filter(|(_, scenario)| !scenario.skipped)
    }

    pub(crate) fn announcement(&self) -> Kind {
        let files = self.scenarios.iter().map(|scenario| &scenario.pick.file);
        let files: IndexMap<_, _> = files.map(|file| (Arc::as_ptr(file), file)).collect();
        let features = files.values().map(|file| Feature {
            path: file.source.path.clone(),
            source: file.source.text.clone(),
            document: Message::of(&file.document),
        });
        // The rounds of a scenario share its message.
        let pickles: Vec<_> = (self.scenarios.iter())
            .map(|scenario| Message::of(scenario.pick.pickle()))
            .collect();
        let cases = self.cases().zip(pickles.iter().cycle());
        let cases = cases.map(|((id, Scenario { pick, .. }), pickle)| {
            let steps = pick.pickle().steps.iter();
            Case {
                id,
                suite: pick.suite_name.to_owned(),
                path: pick.file.source.path.clone(),
                line: pick.pickle().line(),
                name: pick.pickle().name.clone(),
                tags: pick.tags().map(String::from).collect(),
                steps: steps
                    .map(|step| [step.keyword, &*step.text].concat())
                    .collect(),
                pickle: pickle.clone(),
            }
        });
        Kind::Planned {
            features: features.collect(),
            cases: cases.collect(),
        }
    }
}

/// The error for a suite that holds another number of scenarios than it pins.
pub(crate) fn miscount(
    project: &Project,
    (name, suite): NamedSuite,
    held: usize,
) -> Option<Diagnostic> {
    let pinned = suite
        .scenarios
        .as_ref()
        .filter(|pinned| *pinned.get_ref() != held)?;
    let message = format!("the suite `{name}` holds {held} scenarios, not {pinned}");
    let error = Diagnostic::new(message).at(project.source.place(pinned.span()));
    Some(error.note(format!("if that is intended, write: scenarios = {held}")))
}
