//! Steps in TypeScript and JavaScript, in real Node, with the real Playwright.

mod faults;
mod loading;
mod pages;
mod values;

use greenroom_testkit::{Finished, Project};

/// With steps/own.ts, whose `code` starts on line 2, and no packages.
fn coded(code: &str, scenarios: &str) -> Project {
    let imports = "import { After, Before, Given, Then, When, defineParameterType } from 'greenroom'; import * as fs from 'node:fs';";
    let note = r"function note(...all: unknown[]) { fs.appendFileSync('seen', all.map((it) => JSON.stringify(it)).join(' ') + '\n'); }";
    let code = code.trim_start_matches('\n');
    Project::new()
        .config("")
        .file("steps/own.ts", format!("{imports}\n{code}\n{note}"))
        .feature(scenarios)
}

/// Adds the notes app, where scenarios are signed in as `ann`.
fn with_app(project: Project) -> Project {
    project.copy("crates/greenroom/tests/fixtures/notes", "")
}

fn test(project: &Project) -> Finished {
    project.run(["test", "--workers", "1"])
}

/// The whole error of the scenario with this name. It is empty if that passed.
#[track_caller]
fn error_of(project: &Project, name: &str) -> String {
    let junit = project.read("greenroom-results/junit.xml");
    let start = format!("<testcase name=\"{name}\"");
    let (_, case) = junit.split_once(&start).expect(&junit);
    let case = case.split("<testcase").next().unwrap();
    let error = case.split_once("<failure").unwrap_or_default().1;
    let entities = [("&quot;", "\""), ("&gt;", ">"), ("&apos;", "'")];
    (entities.iter()).fold(error.into(), |text, (from, to)| text.replace(from, to))
}

#[track_caller]
fn fails_with(project: &Project, name: &str, parts: &[&str]) {
    let error = error_of(project, name);
    for part in parts {
        assert!(error.contains(part), "{name}: no {part:?} in:\n{error}");
    }
}
