//! The smallest pending tests that their runners accept, with every annotation.

use std::collections::BTreeMap;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use serde_json::Value;

use super::decide::{Decision, Status};
use super::written::{Obligation, PlanFile, Runner, Script, Target, Text};
use crate::Lane;
use crate::annotation::{Key, stages};
use crate::text::{pattern, words};

/// Leaves room in a file name's 255 bytes for the lane and the ending.
const LONGEST_STEM: usize = 50;

/// The obligations that one test proves. There is at least one.
struct Scenario<'a> {
    lane: Lane,
    obligations: Vec<&'a Obligation>,
    /// Their decisions, by index.
    decisions: Vec<usize>,
}

/// Writes one new file for each lane that has uncovered obligations, which are then pending.
pub(super) fn write(
    root: &Path,
    plan: &PlanFile,
    decisions: &mut [Decision],
    written: &mut Vec<(String, usize)>,
) -> Result<(), Diagnostic> {
    for (&lane, target) in &plan.targets {
        let scenarios = scenarios(decisions, lane);
        if scenarios.is_empty() {
            continue;
        }
        let (text, lines) = render(&plan.feature, &scenarios, target.runner);
        let path = create(root, &plan.feature, lane, target, &text)?;
        for (scenario, line) in scenarios.iter().zip(lines) {
            for &index in &scenario.decisions {
                let (decision, place) = (&mut decisions[index], format!("{path}:{line}"));
                decision.status = Status::Pending;
                decision.reasons.push(format!("its skeleton is {place}"));
                decision.test = Some(place);
            }
        }
        written.push((path, scenarios.len()));
    }
    Ok(())
}

fn scenarios<'a>(decisions: &[Decision<'a>], lane: Lane) -> Vec<Scenario<'a>> {
    let mut scenarios = BTreeMap::new();
    for (index, decision) in decisions.iter().enumerate() {
        if let Some(first) = decision.scenario.filter(|_| decision.lane == Some(lane)) {
            let scenario = scenarios.entry(first).or_insert_with(|| Scenario {
                lane,
                obligations: Vec::new(),
                decisions: Vec::new(),
            });
            scenario.obligations.push(decision.obligation);
            scenario.decisions.push(index);
        }
    }
    scenarios.into_values().collect()
}

/// A name that is taken gets a number, so nothing is ever overwritten.
fn create(
    root: &Path,
    feature: &str,
    lane: Lane,
    target: &Target,
    text: &str,
) -> Result<String, Diagnostic> {
    let stem: String = words(feature)
        .join("-")
        .chars()
        .take(LONGEST_STEM)
        .collect();
    let mut number = 1;
    loop {
        let stem = if number == 1 {
            stem.clone()
        } else {
            format!("{stem}-{number}")
        };
        let path: PathBuf = target
            .folder
            .join(file_name(&stem, lane, target))
            .components()
            .collect();
        let failed = |error| Diagnostic::new(format!("cannot write {}: {error}", path.display()));
        fs::create_dir_all(root.join(&target.folder)).map_err(failed)?;
        match fs::File::create_new(root.join(&path)) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            file => {
                file.and_then(|mut file| file.write_all(text.as_bytes()))
                    .map_err(failed)?;
                return Ok(path.to_string_lossy().into());
            }
        }
    }
}

fn file_name(stem: &str, lane: Lane, target: &Target) -> String {
    let infix = lane.infix();
    match (target.runner, target.script) {
        (Runner::Gherkin, _) => format!("{stem}.{infix}.feature"),
        // pytest cannot import a name with dots.
        (Runner::Pytest, _) => format!("{stem}_{infix}_test.py").replace('-', "_"),
        (_, Script::TypeScript) => format!("{stem}.{infix}.test.ts"),
        (_, Script::JavaScript) => format!("{stem}.{infix}.test.js"),
    }
}

/// The file, and the line of each test in it.
fn render(feature: &str, scenarios: &[Scenario], runner: Runner) -> (String, Vec<usize>) {
    let title = Value::from(feature);
    let (opening, comment, between, closing) = match runner {
        Runner::Vitest => (
            format!("import {{ describe, it }} from \"vitest\";\n\ndescribe({title}, () => {{\n"),
            "  //",
            "\n",
            "});\n",
        ),
        // Jest's globals work with any module system, and an import would not.
        Runner::Jest => (
            format!("describe({title}, () => {{\n"),
            "  //",
            "\n",
            "});\n",
        ),
        Runner::Playwright => (
            format!(
                "import {{ test }} from \"@playwright/test\";\n\ntest.describe({title}, () => {{\n"
            ),
            "  //",
            "\n",
            "});\n",
        ),
        Runner::Pytest => ("import pytest\n\n\n".into(), "#", "\n\n", ""),
        Runner::Gherkin => (format!("Feature: {feature}\n\n"), "  #", "\n", ""),
    };
    let mut line = opening.lines().count() + 1;
    let (mut tests, mut lines) = (Vec::new(), Vec::new());
    for scenario in scenarios {
        let annotations = scenario.annotations();
        let has_marker_line = matches!(runner, Runner::Pytest | Runner::Gherkin);
        lines.push(line + annotations.len() + usize::from(has_marker_line));
        let annotations: String = annotations
            .iter()
            .map(|it| format!("{comment} {it}\n"))
            .collect();
        let test = annotations + &scenario.pending(runner);
        line += test.lines().count() + between.len();
        tests.push(test);
    }
    (opening + &tests.join(between) + closing, lines)
}

impl<'a> Scenario<'a> {
    fn annotations(&self) -> Vec<String> {
        let first = self.obligations[0];
        let mut lines = Vec::new();
        let mut add = |key: Key, values: &[&str]| {
            lines.extend(values.iter().map(|it| format!("{}: {it}", key.name())))
        };
        let (boundary, real) = (
            self.all(|it| &it.boundary).join(", "),
            self.all(|it| &it.real).join(", "),
        );
        let (whole, crossed) = match self.lane {
            Lane::Service => ("full-system", "the running services"),
            Lane::Fixture => ("full-ui (mocked backend)", "the browser"),
            _ if boundary.is_empty() => ("none", "the real components"),
            _ => ("", ""),
        };
        let dependency = distinct([whole, &boundary]).join(", ");
        let obligation = format!(
            "through {}, assert: {}",
            if boundary.is_empty() {
                crossed
            } else {
                &boundary
            },
            self.results().join("; ")
        );

        for it in &self.obligations {
            add(Key::Criterion, &[&format!("\"{}\"", it.criterion.0)]);
        }
        add(
            Key::Behavior,
            &self.all(|it| std::slice::from_ref(&it.behavior)),
        );
        add(Key::Lane, &[self.lane.name()]);
        add(Key::Dependency, &[&dependency]);
        add(Key::RealDependency, &distinct([real.as_str()]));
        add(Key::Setup, &[first.setup.given().unwrap_or("none")]);
        add(Key::Failure, &[&first.failure.0]);
        add(Key::Obligation, &[&obligation]);
        add(
            Key::Property,
            &self.all(|it| std::slice::from_ref(&it.property)),
        );
        lines.push(format!("{}:", Key::Items.name()));
        lines.extend(self.items().iter().map(|item| format!("- {item}")));
        lines
    }

    fn pending(&self, runner: Runner) -> String {
        pattern!(NO_IDENTIFIER, r"\P{XID_Continue}");
        let first = self.obligations[0];
        let ids: Vec<_> = self.obligations.iter().map(|it| it.id()).collect();
        let name = format!("{}: {}", ids.join(", "), first.criterion.0);
        let title = Value::from(name.as_str());
        match runner {
            Runner::Vitest | Runner::Jest => format!("  it.todo({title});\n"),
            Runner::Playwright => format!("  test.fixme({title}, () => {{}});\n"),
            Runner::Pytest => {
                let name = words(first.id()).join("_");
                let name = NO_IDENTIFIER.replace_all(&name, "_");
                format!("@pytest.mark.skip(reason=\"pending\")\ndef test_{name}():\n    pass\n")
            }
            Runner::Gherkin => {
                let mut text = format!("  @skip @todo\n  Scenario: {name}\n");
                let given = first.setup.given().map(|it| ("Given", it));
                let when = ("When", stages(&first.behavior.0)[0]);
                let then = std::iter::once("Then")
                    .chain(std::iter::repeat("And"))
                    .zip(self.items());
                for (keyword, step) in given.into_iter().chain([when]).chain(then) {
                    text += &format!("    {keyword} {step}\n");
                }
                text
            }
        }
    }

    fn all(&self, field: impl Fn(&'a Obligation) -> &'a [Text]) -> Vec<&'a str> {
        distinct(
            self.obligations
                .iter()
                .flat_map(|it| field(it))
                .map(|it| it.0.as_str()),
        )
    }

    fn results(&self) -> Vec<&'a str> {
        distinct(
            self.obligations
                .iter()
                .filter_map(|it| stages(&it.behavior.0).pop()),
        )
    }

    /// What each obligation lists or, if it lists nothing, its observable result.
    fn items(&self) -> Vec<&'a str> {
        distinct(self.obligations.iter().flat_map(|it| {
            let listed: Vec<_> = it.verify.iter().filter_map(Text::given).collect();
            if listed.is_empty() {
                Vec::from_iter(stages(&it.behavior.0).pop())
            } else {
                listed
            }
        }))
    }
}

/// In order, without repeats or empty ones.
fn distinct<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::from([""]);
    texts.into_iter().filter(|it| seen.insert(*it)).collect()
}
