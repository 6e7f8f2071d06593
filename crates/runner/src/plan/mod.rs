//! What a run will do. Everything that can be refused is refused here, before a process starts.

mod features;
mod needs;
mod passwords;
mod planner;
mod select;

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use greenroom_core::Diagnostic;
use greenroom_core::event::{Case, CaseId, Feature, Kind};
use indexmap::{IndexMap, IndexSet};
use serde_json::json;

use planner::Planner;
pub(crate) use planner::Purpose;
pub(crate) use select::{Pick, Selected, everything, select};

use crate::project::Project;
use crate::steps::Step;

pub(crate) struct Plan<'p> {
    /// A scenario's position is its [`CaseId`].
    pub scenarios: Vec<Scenario<'p>>,
    /// The steps that sign in each actor whom a scenario uses.
    pub sign_ins: HashMap<&'p str, Vec<Step>>,
    /// The services and jobs to start.
    pub nodes: Vec<String>,
}

pub(crate) struct Scenario<'p> {
    pub pick: Pick<'p>,
    /// A skipped scenario's steps are not even matched.
    pub skipped: bool,
    pub steps: Vec<Step>,
    /// Whose browser it starts in. `None` is signed out.
    pub actor: Option<&'p str>,
    /// Everyone in whose browser it does something, `None` included.
    pub browsers: IndexSet<Option<&'p str>>,
    pub timeout: Duration,
}

impl<'p> Plan<'p> {
    pub(crate) fn new(
        project: &'p Project,
        selected: Selected<'p>,
        purpose: Purpose,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut planner = Planner::new(project, purpose);
        for file in &selected.files {
            passwords::written_in(file).for_each(|password| project.secrets.add(&password));
            planner.refuse_all(greenroom_gherkin::check_with_steps(
                &file.document,
                &file.source,
                &Step::is_defined,
            ));
        }
        let scenarios = selected
            .picks
            .into_iter()
            .map(|pick| planner.scenario(pick))
            .collect();
        planner.finish(scenarios)
    }

    /// The scenarios that are not skipped.
    pub(crate) fn to_run(&self) -> impl Iterator<Item = (CaseId, &Scenario<'p>)> {
        let all = self.scenarios.iter().enumerate();
        all.filter(|(_, scenario)| !scenario.skipped)
            .map(|(index, scenario)| (CaseId(index), scenario))
    }

    pub(crate) fn uses_a_browser(&self) -> bool {
        self.scenarios
            .iter()
            .any(|scenario| !scenario.browsers.is_empty())
    }

    pub(crate) fn announcement(&self) -> Kind {
        let files: IndexMap<_, _> = self
            .scenarios
            .iter()
            .map(|scenario| (Arc::as_ptr(&scenario.pick.file), &scenario.pick.file))
            .collect();
        let features = files.values().map(|file| Feature {
            path: file.source.path.clone(),
            source: file.source.text.clone(),
            document: json!(file.document),
        });
        let cases = self
            .scenarios
            .iter()
            .enumerate()
            .map(|(index, Scenario { pick, .. })| Case {
                id: CaseId(index),
                suite: pick.suite_name.to_owned(),
                path: pick.file.source.path.clone(),
                line: pick.pickle().line(),
                name: pick.pickle().name.clone(),
                tags: pick.tags().map(String::from).collect(),
                steps: pick
                    .pickle()
                    .steps
                    .iter()
                    .map(|step| format!("{}{}", step.keyword, step.text))
                    .collect(),
                pickle: json!(pick.pickle()),
            });
        Kind::Planned {
            features: features.collect(),
            cases: cases.collect(),
        }
    }
}
