//! A stack that `greenroom up` holds, as `greenroom run` finds it.

use greenroom_testkit::eventually;

use crate::compose::composed;
use crate::{project, sh, stub};

const WEB: &str = "[services.web]\ncommand = 'python3 server.py {{web.port}}'\n";

#[test]
fn no_descriptor_of_up_stays_open_in_the_stack() {
    let project = project(WEB, "true");
    sh(
        &project,
        "{ \"$0\" up 2>&1 3>&1 9>&1; } | { cat; touch ended; } >/dev/null 2>&1 &",
    );
    eventually("the pipe is closed", || project.has("ended"));
    project.run(["run"]).exits(0);
    project.run(["down"]).exits(0);
}

#[test]
fn a_command_inherits_no_descriptor() {
    let project = project(
        "",
        "test ! -e /dev/fd/7 && test ! -e /dev/fd/3 && ! read -r line",
    );
    sh(&project, "echo typed | \"$0\" test 3>lock 7>lock");
}

#[test]
fn run_uses_the_holders_values_and_matches_fingerprints_again() {
    let config = format!(
        "jobs.token.command = 'echo >> starts; echo t0k'\n{WEB}fingerprint = {{ http = '/id', json = {{ mode = 'mock' }} }}"
    );
    let project =
        project(&config, "test {{jobs.token.output}} = t0k").file("id", r#"{"mode": "mock"}"#);
    project.run(["up"]).exits(0);
    project.run(["run"]).exits(0);
    project.edit("id", "mock", "live");
    project
        .run(["run"])
        .exits(3)
        .says(r#"found "live""#)
        .says("greenroom up");
    assert_eq!(project.read("starts"), "\n");
    project.run(["down"]).exits(0);
}

#[test]
fn run_notices_a_service_that_no_longer_listens() {
    let config = "[services.cache]
        command = 'redis-server --bind 127.0.0.1 --port {{cache.port}} --save \"\"; touch gone; sleep 999'";
    let project = project(config, "redis-cli -p {{cache.port}} shutdown nosave");
    project.run(["up"]).exits(0);
    project.run(["run"]).exits(0);
    eventually("it has shut down", || project.has("gone"));
    project
        .run(["run"])
        .exits(3)
        .says("the service `cache` is not up");
    project.run(["down"]).exits(0);
}

#[test]
fn run_notices_that_a_jobs_containers_are_gone() {
    let project = composed("", "true");
    project.run(["up"]).exits(0);
    project.run(["run"]).exits(0);
    assert!(!project.has("down"));
    sh(&project, "redis-cli -p $(cat port) shutdown nosave");
    project
        .run(["run"])
        .exits(3)
        .says("the job `compose` is not up");
    project.run(["down"]).exits(3).says("the stop command");
}

#[test]
fn run_notices_changed_inputs_and_a_changed_url_variable() {
    let config = format!(
        "jobs.app = {{ command = 'cp source app', inputs = ['source'], outputs = ['app'] }}\n{WEB}url_env = 'WEB_URL'"
    );
    let project = project(&config, "true").file("source", "1");
    project.run(["up"]).exits(0);
    project.write("source", "2");
    project
        .run(["run"])
        .exits(3)
        .says("the inputs of the build `app`");
    project.write("source", "1");
    project.run(["run"]).exits(0);

    let theirs = format!("http://127.0.0.1:{}", stub(0, 200, ""));
    let project = project.env("WEB_URL", &theirs);
    project
        .run(["run"])
        .exits(3)
        .says("the variable WEB_URL has changed");
    project.run(["up"]).exits(0);
    project.run(["run"]).exits(0);
    let project = project.env("WEB_URL", "");
    project
        .run(["run"])
        .exits(3)
        .says("the variable WEB_URL has changed");
    project.run(["down"]).exits(0);
}

#[test]
fn a_part_of_the_stack_comes_up_alone_with_what_it_needs() {
    let config = format!(
        "jobs.first.command = 'touch first'\njobs.other.command = 'touch other'\n\
         reset.command = 'touch reset'\nseeds.data.command = 'touch seeded'\n{WEB}needs = ['first']"
    );
    let project = project(&config, "true");
    project.run(["up", "--only", "wbe"]).exits(2).says("web");
    project.run(["up", "--only", "web", "--failed"]).exits(2);
    project
        .run(["up", "--only", "web"])
        .exits(0)
        .says("web: http://127.0.0.1:");
    let made = ["first", "other", "reset", "seeded"].map(|file| project.has(file));
    assert_eq!(made, [true, false, false, false]);
    project.run(["run"]).exits(3).says("without `other`");
    project.run(["down"]).exits(0).says("has stopped");
}
