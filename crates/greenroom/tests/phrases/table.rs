//! Runs the features of `project/` and compares each scenario's outcome with what is written in it.
//!
//! A scenario passes, unless comments under one of its steps say otherwise:
//!
//! ```gherkin
//! When I click the "Sav" button within 200ms
//! # fails: no "Sav" button after 200ms
//! # note: nearest: the "Save" button
//! ```
//!
//! `# fails later:` is for a step whose effect fails a later step or a guard. In any of them, `…` stands for any text.

use std::collections::HashMap;
use std::fs;

use greenroom_testkit::{Project, repository};
use quick_junit::{Report, TestCaseStatus};

const FOLDER: &str = "crates/greenroom/tests/phrases";

pub(crate) struct Case {
    name: String,
    pub failure: Option<Failure>,
}

#[derive(Debug)]
pub(crate) struct Failure {
    headline: String,
    /// Its notes, and its `PATH:LINE:`.
    parts: Vec<String>,
}

impl Failure {
    pub(crate) fn is_told_by(&self, error: &str) -> bool {
        let error = error.strip_prefix("error: ").unwrap_or(error);
        let headline = error.lines().next().unwrap_or_default();
        has(&format!("^{headline}$"), &format!("^{}$", self.headline))
            && self.parts.iter().all(|part| has(error, part))
    }
}

fn has(text: &str, pattern: &str) -> bool {
    let mut pieces = pattern.split('…');
    let rest = pieces.try_fold(text, |rest, piece| Some(rest.split_once(piece)?.1));
    rest.is_some()
}

pub(crate) fn project() -> Project {
    let axe = "node_modules/axe-core/axe.min.js";
    Project::new()
        .copy(&format!("{FOLDER}/project"), "")
        .file(axe, fs::read(repository().join(axe)).unwrap())
}

pub(crate) fn cases(project: &Project, folder: &str) -> Vec<Case> {
    let mut cases: Vec<Case> = Vec::new();
    for path in project.files(folder) {
        let mut step_line = 0;
        for (index, line) in project.read(&path).lines().map(str::trim).enumerate() {
            let (key, text) = line.split_once(": ").unwrap_or_default();
            let mut fails = |parts| {
                let headline = text.into();
                cases.last_mut().unwrap().failure = Some(Failure { headline, parts });
            };
            match key {
                "# fails" => fails(vec![format!("{path}:{step_line}:")]),
                "# fails later" => fails(Vec::new()),
                "# note" => {
                    let failure = cases.last_mut().and_then(|case| case.failure.as_mut());
                    failure.unwrap().parts.push(text.into());
                }
                "Scenario" => cases.push(Case {
                    name: text.into(),
                    failure: None,
                }),
                _ if matches!(
                    line.split(' ').next(),
                    Some("Given" | "When" | "Then" | "And")
                ) =>
                {
                    step_line = index + 1;
                }
                _ => {}
            }
        }
    }
    cases
}

/// Each scenario that ran, with its error if it failed.
fn outcomes(junit: &str) -> HashMap<String, Option<String>> {
    let report = Report::deserialize_from_str(junit).unwrap();
    let mut outcomes = HashMap::new();
    for case in report
        .test_suites
        .iter()
        .flat_map(|suite| &suite.test_cases)
    {
        let error = match &case.status {
            TestCaseStatus::Success { .. } => None,
            TestCaseStatus::NonSuccess { description, .. } => {
                Some(description.as_deref().unwrap_or_default().to_owned())
            }
            TestCaseStatus::Skipped { .. } => Some("skipped".into()),
        };
        let name = case.name.as_str();
        let twin = outcomes.insert(name.to_owned(), error);
        assert!(twin.is_none(), "two scenarios are called {name}");
    }
    outcomes
}

fn exceptions(engine: &str) -> Vec<String> {
    let path = repository().join(format!("{FOLDER}/exceptions/{engine}.txt"));
    let text = fs::read_to_string(path).unwrap();
    let lines = (text.lines()).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let names = lines.map(|line| line.split_once(" => ").expect("NAME => REASON").0.into());
    names.collect()
}

/// The scenarios in `exceptions/ENGINE.txt` must go another way than is written, or be left out by `arguments`.
pub(crate) fn holds_on(engine: &str, arguments: &[&str]) {
    let project = project();
    let run = project.run([&["test", "--browser", engine, "--workers", "4"], arguments].concat());
    run.exits(1);
    let outcomes = outcomes(&project.read("greenroom-results/junit.xml"));
    let (cases, exceptions) = (cases(&project, "features"), exceptions(engine));
    let is_known = |name: &&String| cases.iter().any(|case| case.name == **name);
    let mut wrong: Vec<_> = (outcomes.keys().chain(&exceptions))
        .filter(|name| !is_known(name))
        .map(|name| format!("{name}: there is no such scenario"))
        .collect();
    for Case { name, failure } in &cases {
        let (holds, outcome) = match (failure, outcomes.get(name)) {
            (_, None) => (false, "it did not run"),
            (_, Some(None)) => (failure.is_none(), "it passed"),
            (None, Some(Some(error))) => (false, &**error),
            (Some(failure), Some(Some(error))) => (failure.is_told_by(error), &**error),
        };
        match (holds, exceptions.contains(name)) {
            (true, true) => wrong.push(format!("{name}: it is no longer an exception")),
            (false, false) => wrong.push(format!("{name}: expected {failure:?}, but:\n{outcome}")),
            _ => {}
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
