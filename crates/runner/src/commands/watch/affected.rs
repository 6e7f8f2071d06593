//! Which scenarios a saved file bears on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::plan::{Plan, Routine, Scenario};
use crate::project::Project;

/// Command suites read none of these files.
pub(super) fn keep(plan: &mut Plan, project: &Project, saved: &BTreeSet<PathBuf>) {
    let affected: BTreeSet<_> = saved
        .iter()
        .flat_map(|file| by(file, plan, project))
        .collect();
    let mut positions = 0..;
    plan.scenarios
        .retain(|_| positions.next().is_some_and(|at| affected.contains(&at)));
    plan.command_suites.clear();
}

fn by(file: &Path, plan: &Plan, project: &Project) -> Vec<usize> {
    let those = |test: &dyn Fn(&Scenario) -> bool| {
        (0..plan.scenarios.len())
            .filter(|at| test(&plan.scenarios[*at]))
            .collect::<Vec<_>>()
    };
    if file.extension().is_some_and(|ending| ending == "toml") {
        let dialogues = std::fs::read_to_string(file).unwrap_or_default();
        // A scenario may lead to a dialogue without naming it or typing its input.
        let mentioning = those(&|scenario| mentions(scenario, &dialogues));
        return if mentioning.is_empty() {
            those(&|_| true)
        } else {
            mentioning
        };
    }
    let path = project.shown(file);
    let uses = |routine: &Routine| {
        routine
            .steps
            .iter()
            .any(|step| step.rests_on(&path, &plan.definitions))
    };
    those(&|Scenario { pick, routine, .. }| {
        let mut actors = routine.browsers.iter().flatten().chain(&routine.callers);
        pick.file.source.path == path
            || uses(routine)
            || actors.any(|actor| plan.sign_ins.get(actor).is_some_and(uses))
    })
}

/// Whether the file holds the id of a dialogue that it names, or a text that one of its steps quotes.
fn mentions(scenario: &Scenario, dialogues: &str) -> bool {
    let steps = scenario.pick.pickle().steps.iter();
    let quoted = steps.flat_map(|step| step.text.split(['"', '“', '”']).skip(1).step_by(2));
    let mut texts = quoted.chain(scenario.routine.dialogues.iter().map(String::as_str));
    texts.any(|text| {
        dialogues.contains(&format!("\"{text}\"")) || dialogues.contains(&format!("'{text}'"))
    })
}
