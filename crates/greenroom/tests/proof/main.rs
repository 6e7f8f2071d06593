//! `prove` and `parity`, on Studio and on a small app.

mod faults;
mod parity;
mod routes;
mod secrets;
mod weakened;

use greenroom_testkit::Project;
use serde_json::Value;

/// Its CSRF token is good for one write, so no two runs of a scenario can share a session.
fn notes() -> Project {
    let project = Project::new().copy("crates/greenroom/tests/fixtures/notes", "");
    project.edit(
        "greenroom.toml",
        "[actors.ann]",
        "[actors.ann]\nscope = 'scenario'",
    );
    project
}

/// These fields of each item, joined by " | ".
fn table(items: &Value, fields: &[&str]) -> Vec<String> {
    let cell = |it: &Value| it.as_str().map_or(it.to_string(), String::from);
    let row = |item: &Value| Vec::from_iter(fields.iter().map(|it| cell(&item[it]))).join(" | ");
    items.as_array().unwrap().iter().map(row).collect()
}

/// From `prove --json`: a scenario's status, then what came of each fault.
#[track_caller]
fn proof_of(report: &Value, name: &str) -> Vec<String> {
    let mut scenarios = report["scenarios"].as_array().unwrap().iter();
    let scenario = scenarios.find(|it| it["name"] == name).expect(name);
    let status = scenario["status"].as_str().unwrap().into();
    [
        vec![status],
        table(&scenario["faults"], &["outcome", "fault"]),
    ]
    .concat()
}
