//! `messages.ndjson`, as Cucumber's own tools read it.

use std::fs;
use std::process::Command;

use greenroom_core::Verdict;
use greenroom_core::event::{Case, CaseId, Outcome};
use serde_json::Value;

use crate::script::{Script, failure, plan};

/// The status of each scenario, and the run's `success`, once the schema and the HTML formatter have accepted the file.
pub(crate) fn read_officially(script: &Script) -> (Vec<String>, bool) {
    let results = script.results();
    let (messages, html) = (
        results.path().join("messages.ndjson"),
        results.path().join("cucumber.html"),
    );
    let output = Command::new("node")
        .arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/tests/format-messages.js"
        ))
        .args([&messages, &html])
        .output()
        .expect("this test needs Node");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert!(fs::read_to_string(html).unwrap().contains("Open a page"));

    let messages = fs::read_to_string(messages).unwrap();
    let last: Value = serde_json::from_str(messages.lines().last().unwrap()).unwrap();
    let statuses = String::from_utf8(output.stdout).unwrap();
    (
        statuses.lines().map(String::from).collect(),
        last["testRunFinished"]["success"].as_bool().unwrap(),
    )
}

#[test]
fn every_status_is_read_as_it_was_meant() {
    let (statuses, success) = read_officially(&Script::of_every_status());
    let expected = [
        "PASSED Open a page",
        "FAILED Save a page",
        "PASSED Rename a page",
        "SKIPPED Print a page",
        "FAILED 发布/撤回页面",
        "SKIPPED Export as PDF",
        "SKIPPED Export as HTML",
    ];
    assert_eq!(statuses, expected);
    assert!(!success);
}

#[test]
fn two_suites_may_share_a_feature() {
    let (feature, cases) = plan();
    let again = Case {
        id: CaseId(1),
        suite: "again".into(),
        ..cases[0].clone()
    };
    let script = Script::of(1)
        .plan(feature, vec![again])
        .attempt(0, &[true, true], Outcome::Passed)
        .attempt(1, &[true, true], Outcome::Passed);
    let (statuses, success) = read_officially(&script.finish(Verdict::Passed));
    assert_eq!(statuses, ["PASSED Open a page"; 2]);
    assert!(success);
}

#[test]
fn each_repeat_of_a_scenario_has_its_own_result() {
    let first = plan().1.remove(0);
    let script = Script::planning(3, |case| {
        *case = Case {
            id: case.id,
            ..first.clone()
        }
    })
    .attempt(0, &[true, true], Outcome::Passed)
    .attempt(1, &[true, false], failure("no"));
    let (statuses, _) = read_officially(&script.finish(Verdict::Failed));
    assert_eq!(
        statuses,
        [
            "PASSED Open a page",
            "FAILED Open a page",
            "SKIPPED Open a page"
        ]
    );
}

#[test]
fn a_case_that_ends_outside_its_steps_is_not_passed() {
    let script = Script::of(3)
        .attempt(0, &[true, true], Outcome::Cancelled)
        .attempt(1, &[], failure("the browser crashed"))
        .retried(2, &[false], failure("no"))
        .attempt(2, &[true], Outcome::Cancelled);
    let (statuses, _) = read_officially(&script.finish(Verdict::Interrupted));
    assert_eq!(
        statuses,
        [
            "SKIPPED Open a page",
            "FAILED Save a page",
            "FAILED Rename a page"
        ]
    );
}

#[test]
fn a_problem_is_a_failed_hook_of_the_run() {
    let messages = Script::of_every_status().result_file("messages.ndjson");
    let hook: Value = serde_json::from_str(messages.lines().nth_back(1).unwrap()).unwrap();
    let result = &hook["testRunHookFinished"]["result"];
    assert_eq!(result["status"], "FAILED");
    assert!(
        result["message"]
            .as_str()
            .unwrap()
            .contains("service web exited")
    );
}
