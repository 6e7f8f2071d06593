//! Retries, repeats, order, and running what failed.

use greenroom_testkit::Project;

use crate::{leaves, trail};

const FLAKY: &str = "Scenario: flaky\n When I run \"echo try >> trail; rm once || ! touch once\"\n";

#[test]
fn a_pass_on_retry_is_not_green_unless_that_is_allowed() {
    let project = Project::new().config("").feature(FLAKY);
    project
        .run(["test", "--retries", "2"])
        .exits(1)
        .says("1 flaky");
    assert_eq!(trail(&project), "try try");
    assert_eq!(
        project
            .read("greenroom-results/messages.ndjson")
            .matches("\"testCaseStarted\":")
            .count(),
        2
    );
    project
        .run(["test", "--retries", "2", "--allow-flaky"])
        .exits(0);

    let project = project.config("profiles.default = { retries = 2, allow_flaky = true }");
    project.run(["test"]).exits(0);
    project.run(["test", "--retries", "0"]).exits(1);
}

#[test]
fn retries_have_an_end() {
    let project = Project::new()
        .config("")
        .feature("Scenario: a\n When I run \"echo try >> trail; false\"");
    project
        .run(["test", "--retries", "2", "--allow-flaky"])
        .exits(1)
        .says("1 failed");
    assert_eq!(trail(&project), "try try try");
}

#[test]
fn each_repeat_counts() {
    let project = Project::new().config("").feature(FLAKY);
    project
        .run(["test", "--repeat", "4", "--workers", "1"])
        .exits(1)
        .says("2 failed")
        .says("2 passed");
}

#[test]
fn the_printed_seed_gives_the_same_order_again() {
    let names: Vec<_> = ('a'..='p').map(String::from).collect();
    let project = Project::new().config("").feature(
        &names
            .iter()
            .map(|name| leaves("", name))
            .collect::<String>(),
    );
    let output = project
        .run(["test", "--workers", "1", "--shuffle"])
        .exits(0)
        .output();
    let order = trail(&project);
    assert_ne!(order, names.join(" "));
    let again = output
        .split_whitespace()
        .find(|word| word.starts_with("--shuffle="))
        .unwrap();
    project.run(["test", "--workers", "1", again]).exits(0);
    assert_eq!(trail(&project), order);
}

#[test]
fn failed_runs_what_failed_even_when_its_line_has_moved() {
    let outline = "Scenario Outline: same\n When I run \"echo <n> >> trail; test ! -e <n>\"\n Examples:\n | n |\n | x |\n | y |";
    let project = Project::new().config("").feature(outline).file("y", "");
    project.run(["test", "--failed"]).exits(4);
    project.run(["test", "--workers", "1"]).exits(1);
    std::fs::remove_file(project.path("y")).unwrap();
    let project = project.feature(&(leaves("", "new") + outline));
    project.run(["test", "--failed"]).exits(0);
    assert_eq!(trail(&project), "x y y");
    project.run(["test", "--failed"]).exits(4);
}

#[test]
fn fail_fast_starts_nothing_after_a_failure() {
    let project = Project::new()
        .config("")
        .feature(&(leaves("", "a") + FLAKY + &leaves("", "b")));
    project
        .run(["test", "--workers", "1", "--fail-fast"])
        .exits(1);
    assert_eq!(trail(&project), "a try");
}

#[test]
fn a_serial_scenario_runs_alone() {
    let alone = "@serial\nScenario: s\n When I run \"mkdir room && sleep 0.1 && test ! -e crowd && rmdir room\"\n";
    let other = "Scenario: o\n When I run \"touch crowd; sleep 0.1; rm -f crowd\"\n";
    let project = Project::new()
        .config("")
        .feature(&[alone, other, alone, other].concat());
    project
        .run(["test", "--workers", "4"])
        .exits(0)
        .says("4 passed");
}
