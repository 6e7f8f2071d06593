//! Skeletons are pending to their real runners, and `review` finds nothing else in them.

use std::os::unix::fs::symlink;
use std::process::Command;

use greenroom_testkit::{Project, repository};

use crate::reported;

/// With text that could end a string or a comment.
const OBLIGATIONS: &str = r#"
[[obligation]]
id = "AC-1 订单"
criterion = """A "paid" order's total */ is \\ ${shown} <once>
in {{full}}"""
behavior = "pay twice → the \"Paid\" badge is shown"
failure = "it is charged twice"
needs = ["NEED"]
setup = "a cart with <2> items"
boundary = ["Cart", "Payments"]
real = ["PostgreSQL"]
property = "`charges(order) <= 1`"
verify = ["the status is 409", "Note: \"Paid\" is shown"]

[[obligation]]
id = "2"
criterion = "An empty cart is refused"
behavior = "pay -> 422"
failure = "an empty order is stored"
needs = ["NEED"]
"#;

fn written(runner: &str, lane: &str, need: &str) -> Project {
    let obligations = OBLIGATIONS.replace("NEED", need);
    let project = Project::new()
        .config("base_url = 'http://localhost:3000'")
        .file("package.json", "{}")
        .file(
            "orders.toml",
            format!("lanes.{lane}.runner = '{runner}'\n{obligations}"),
        );
    for tools in ["node_modules", ".venv"] {
        symlink(repository().join(tools), project.path(tools)).unwrap();
    }
    let plan = project.run(["plan", "orders.toml", "--write", "--json"]);
    let plan = plan.exits(0).json();
    let tests = plan["obligations"].as_array().unwrap().iter();
    let pending: Vec<_> = tests
        .map(|it| format!("left-pending {}", crate::text(&it["test"])))
        .collect();
    assert_eq!(reported(&project, "findings"), pending);
    assert_eq!(reported(&project, "undecided"), [""; 0]);
    project
        .run(["plan", "orders.toml"])
        .exits(1)
        .says("2 obligations: 2 pending");
    project
}

fn passes_saying(project: &Project, command: &str, expected: &str) {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).env("NO_COLOR", "1");
    let done = shell.current_dir(project.path("")).output().unwrap();
    let said = String::from_utf8([done.stdout, done.stderr].concat()).unwrap();
    assert!(done.status.success() && said.contains(expected), "{said}");
}

#[test]
fn vitest() {
    let project = written("vitest", "integration", "components");
    passes_saying(&project, "npx vitest run --no-cache", "2 todo (2)");
}

#[test]
fn jest() {
    let project = written("jest", "integration", "components");
    passes_saying(&project, "npx jest", "2 todo, 2 total");
}

#[test]
fn playwright() {
    let project = written("playwright", "fixture-e2e", "browser");
    passes_saying(&project, "npx playwright test", "2 skipped");
}

#[test]
fn pytest() {
    let project = written("pytest", "service-integration-e2e", "persistence");
    passes_saying(&project, ".venv/bin/pytest -W error", "2 skipped");
}

#[test]
fn gherkin() {
    for (lane, need) in [
        ("service-integration-e2e", "persistence"),
        ("fixture-e2e", "browser"),
    ] {
        let project = written("gherkin", lane, need);
        let plan = project.run(["plan", "orders.toml"]).output();
        let suites = plan
            .split_once("add to greenroom.toml:")
            .unwrap_or_default()
            .1;
        assert_eq!(
            suites.contains("lane = \"fixture-e2e\""),
            lane == "fixture-e2e",
            "{plan}"
        );
        project.write("greenroom.toml", project.read("greenroom.toml") + suites);
        project.run(["check"]).exits(0).says("2 scenarios");
        project.run(["test"]).exits(4).says("2 skipped");
    }
}
