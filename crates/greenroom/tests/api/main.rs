//! API steps, cleanup, contracts, lanes, guards and defined steps, against a small real app.

mod calls;
mod cleanup;
mod contracts;
mod defined;
mod guards;
mod lanes;

use greenroom_testkit::{Finished, Project};

/// With one scenario, whose steps start on line 3.
fn notes(steps: &str) -> Project {
    Project::new()
        .copy("crates/greenroom/tests/fixtures/notes", "")
        .feature(&format!("Scenario: a\n{}", steps.trim_start()))
}

fn configured(project: Project, old: &str, new: &str) -> Project {
    project.edit("greenroom.toml", old, new);
    project
}

fn with_contract(project: Project) -> Project {
    configured(project, "[api]", "[api]\nopenapi = 'openapi.yaml'")
}

fn test(project: &Project) -> Finished {
    project.run(["test", "--workers", "1"])
}

/// What the app was asked to change, after signing in.
fn writes(project: &Project) -> Vec<String> {
    let log = project.read("greenroom-results/services/app.log");
    log.lines()
        .filter(|line| !line.starts_with("GET") && !line.contains("/login"))
        .map(String::from)
        .collect()
}
