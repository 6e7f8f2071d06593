//! A reset deletes test data, and nothing else. No path here leads out of the test's own temporary folder.

use greenroom_testkit::{Project, Signal, eventually};

use crate::{HOLD, project, sh, wait_for};

#[test]
fn one_wrong_path_keeps_all_from_being_deleted() {
    let around = Project::new()
        .file(
            "app/features/a.feature",
            "Feature: A\nScenario: a\n* I run \"true\"",
        )
        .file("app/e2e.env", "")
        .file("app/data/row", "")
        .file("app/src/main.js", "")
        .file("outside/row", "");
    sh(
        &around,
        "cd app; git init; git add src; ln -s ../outside out",
    );
    let outside = around.path("outside");
    for (path, why) in [
        ("..", "leads out of the project"),
        (outside.to_str().unwrap(), "leads out of the project"),
        (".", "is the whole project"),
        ("out", "is a link out of the project"),
        ("out/row", "leads through the link `out`"),
        ("src", "tracked by git"),
        (".git", "is git's own"),
        ("greenroom.toml", "which Greenroom needs"),
        ("e2e.env", "which Greenroom needs"),
        ("features/a.feature", "which Greenroom needs"),
        (".greenroom", "which Greenroom needs"),
        ("greenroom-results", "which Greenroom needs"),
    ] {
        let config = format!("env_file = 'e2e.env'\nreset.paths = ['data', '{path}']");
        around.write("app/greenroom.toml", config);
        around
            .run(["-C", "app", "test"])
            .exits(2)
            .says(why)
            .says("greenroom.toml:2");
        assert!(
            around.has("app/data/row") && around.has("outside/row"),
            "after {path}"
        );
    }
}

#[test]
fn paths_are_cleared_before_anything_starts_and_links_are_not_followed() {
    let config = "reset.paths = ['data']\njobs.migrate = { command = 'mkdir data' }";
    let project = project(config, "true")
        .file("data/old", "")
        .file("uploads/photo", "");
    sh(&project, "ln -s ../uploads data/uploads");
    project.run(["test"]).exits(0);
    assert!(!project.has("data/old") && project.has("uploads/photo"));
}

#[test]
fn what_a_killed_runs_service_writes_while_stopping_is_cleared_too() {
    let config = r#"reset.paths = ["data"]
        [services.db]
        command = "trap 'touch stopping; sleep 0.5; mkdir -p data; touch data/dump; exit' TERM; echo up; while :; do sleep 0.05; done"
        ready = { log = "up" }"#;
    let project = project(config, HOLD);
    let running = project.start(["test"]);
    wait_for(&project, "running");
    running.signal(Signal::KILL);
    running.wait();
    eventually("it is stopping", || project.has("stopping"));
    project.write(
        "greenroom.toml",
        "reset.paths = ['data']\njobs.a.command = 'test ! -e data'",
    );
    project.write("go", "");
    project.run(["test"]).exits(0);
}
