//! `up`, `run`, `down` and the lock.

use std::process::Command;

use greenroom_testkit::{Project, Signal, built, eventually, is_alive};

use crate::{leaves, trail, with_app};

const DATA: &str = r#"
    env = { FLAVOUR = "{{env.WANTED}}" }
    reset = { paths = ["data"], command = "mkdir data; echo reset >> trail" }
    jobs.bundle = { command = "cp in.txt out.txt", inputs = ["in.txt"], outputs = ["out.txt"] }
    [seeds.smoke]
    command = """echo seed >> trail; echo '{"version": 3}' | tee data/seed"""
    verify = { http = "/data/seed", json = { version = 3 } }
"#;

fn prepared() -> Project {
    let scenario = "Scenario: a\n When I run \"echo v{{seeds.smoke.version}} >> trail\"";
    let project = with_app(DATA, scenario)
        .file("in.txt", "1")
        .env("WANTED", "plain");
    project
        .run(["up"])
        .exits(0)
        .says("app: http://127.0.0.1:")
        .does_not_say("passed");
    assert_eq!(trail(&project), "reset seed");
    project
}

fn services(project: &Project) -> Vec<u32> {
    project
        .read("pids")
        .lines()
        .map(|pid| pid.parse().unwrap())
        .collect()
}

fn alive(project: &Project) -> Vec<bool> {
    services(project).into_iter().map(is_alive).collect()
}

#[test]
fn run_uses_the_stack_that_is_up_and_changes_nothing() {
    let project = prepared();
    project.run(["run"]).exits(0);
    project.run(["run"]).exits(0).says("1 passed");
    assert_eq!(trail(&project), "v3 v3");
    assert_eq!(alive(&project), [true]);
    assert!(project.has("greenroom-results/services/app.log"));

    project.run(["down"]).exits(0);
    assert_eq!(alive(&project), [false]);
    project.run(["down"]).exits(0).says("No stack is up");
    project.run(["run"]).exits(3).says("greenroom up");
    assert_eq!(trail(&project), "");
}

#[test]
fn run_refuses_a_stack_that_is_no_longer_the_one_asked_for() {
    let project = prepared();
    for (file, old, new, why) in [
        (
            "greenroom.toml",
            "reset =",
            "timeouts.action = '1s'\nreset =",
            "greenroom.toml has changed",
        ),
        (
            "in.txt",
            "1",
            "2",
            "the inputs of the build `bundle` have changed",
        ),
        (
            "mode",
            "test",
            "live",
            r#"mode: expected "test", found "live""#,
        ),
        ("data/seed", "3", "2", "version: expected 3, found 2"),
    ] {
        project.edit(file, old, new);
        project.run(["run"]).exits(3).says(why).says("greenroom up");
        project.edit(file, new, old);
    }
    assert_eq!(trail(&project), "");
    project.run(["run"]).exits(0);
    project
        .env("WANTED", "spicy")
        .run(["run"])
        .exits(3)
        .says("the variable FLAVOUR has changed");
}

#[test]
fn run_tells_of_a_service_that_died() {
    let project = prepared();
    Command::new("kill")
        .arg(services(&project)[0].to_string())
        .status()
        .unwrap();
    eventually("it is dead", || alive(&project) == [false]);
    project
        .run(["run"])
        .exits(3)
        .says("`app`")
        .says("greenroom up");
    project.run(["up"]).exits(0);
    project.run(["run"]).exits(0);
}

#[test]
fn test_restarts_a_stack_that_is_up_unless_it_is_refused() {
    let project = prepared();
    project.run(["test", "--suite", "typo"]).exits(2);
    assert_eq!(alive(&project), [true]);
    project.run(["test"]).exits(0).says("Restarting the stack");
    assert_eq!(trail(&project), "reset seed v3");
    assert_eq!(alive(&project), [false, false]);
}

#[test]
fn down_needs_no_valid_config_and_reports_a_bad_teardown() {
    let project = with_app("jobs.a = { command = 'true', stop = 'exit 7' }", "");
    project.run(["up"]).exits(0);
    project.write("greenroom.toml", "nonsense");
    project.run(["down"]).exits(3).says("7");
    assert_eq!(alive(&project), [false]);
}

#[test]
fn up_needs_no_defined_steps_and_lets_go_of_a_pipe() {
    let project = with_app("", "Scenario: a\n When I write this later");
    let mut up = Command::new(built("greenroom"));
    let output = up
        .arg("-C")
        .arg(project.path(""))
        .arg("up")
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(alive(&project), [true]);
}

#[test]
fn a_stack_ends_with_its_project() {
    let pid = services(&prepared())[0];
    eventually("the service has stopped", || !is_alive(pid));
}

#[test]
fn up_that_fails_or_is_stopped_leaves_nothing() {
    let project = with_app("jobs.late = { command = 'exit 1', needs = ['app'] }", "");
    project.run(["up"]).exits(3).says("late");
    assert_eq!(alive(&project), [false]);

    project.edit("greenroom.toml", "exit 1", "touch waiting; sleep 999");
    for signal in [Signal::INT, Signal::KILL] {
        let up = project.start(["up"]);
        eventually("the job runs", || {
            std::fs::remove_file(project.path("waiting")).is_ok()
        });
        up.signal(signal);
        assert_eq!(up.wait().code, (signal == Signal::INT).then_some(130));
        eventually("all has stopped", || !alive(&project).contains(&true));
    }
}

#[test]
fn a_secret_that_one_run_met_is_masked_in_the_logs_of_the_next() {
    let config = "secrets = ['TOKEN']\nservices.echo.command = 'touch said; tail -f said'\nservices.echo.ready.command = 'test -e said'";
    let project = with_app(
        config,
        "Scenario: a\n When I run \"echo $TOKEN. >> said; sleep 0.2\"",
    );
    project.run(["up"]).exits(0);
    let project = project.env("TOKEN", "first-secret");
    project.run(["run"]).exits(0);
    let project = project.env("TOKEN", "second-secret");
    project.run(["run"]).exits(0);
    project.run(["down"]).exits(0);
    let log = project.read("greenroom-results/services/echo.log");
    assert!(
        log.lines().count() == 2 && !log.contains("-secret"),
        "{log}"
    );
}

#[test]
fn the_lock_names_its_holder_and_dies_with_it() {
    let project = Project::new()
        .config("")
        .feature("Scenario: a\n When I run \"touch running; sleep 999\"");
    let first = project.start(["test"]);
    eventually("it runs", || project.has("running"));
    project.write("greenroom-results/junit.xml", "the first run's");
    for command in ["test", "up", "down", "reset"] {
        project
            .run([command])
            .exits(3)
            .says(&format!("greenroom test (pid {})", first.pid()));
    }
    assert!(project.has("greenroom-results/junit.xml"));
    first.signal(Signal::KILL);
    first.wait();
    project.feature(&leaves("", "a")).run(["test"]).exits(0);
}
