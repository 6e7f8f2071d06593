//! A call that goes wrong fails the run, and the scenario that caused it.

use crate::{MISS, app};

/// Were the miss not to end its scenario at once, this step would fail with an error of its own.
const NEVER: &str = "Then I wait for \"never\"";

/// A scenario that is running throughout the other, whose steps these are.
fn beside_a_bystander(steps: &str) -> String {
    format!(
        r#"
        Scenario: Bystander
          When the app hears "Say hello"
          And I run "touch begun"
          Then I wait for "ended"
        Scenario: Other
          Given afterwards I run "touch ended"
          And I wait for "begun"
          {steps}
        "#
    )
}

#[test]
fn a_swallowed_miss_ends_the_scenario_that_sent_the_text_and_no_other() {
    let steps = format!("When the app hears \"Say  hullo\"\n{NEVER}");
    let project = app(&beside_a_bystander(&steps));
    project
        .run(["test", "--workers", "2"])
        .exits(1)
        .says("1 passed, 1 failed")
        .says("nearest: the dialogue \"greeting\"");
    assert!(project.failures()["Other"].contains(MISS));
}

#[test]
fn a_miss_whose_sender_cannot_be_told_fails_the_run_and_lists_the_scenarios() {
    let project = app(&beside_a_bystander(
        "When the app hears \"Private {{unique.word}}\"",
    ));
    project
        .run(["test", "--workers", "2"])
        .exits(1)
        .says(MISS)
        .says("Bystander (features/main.feature:2)")
        .says("Other (features/main.feature:6)")
        .does_not_say("Private E2E");
}

#[test]
fn a_scenario_that_runs_alone_is_to_blame_whatever_the_text() {
    let project = app(&format!(
        "Scenario: a\nWhen the app hears \"{{{{unique.word}}}}\"\n{NEVER}"
    ));
    project.run(["test"]).exits(1);
    assert!(project.failures()["a"].contains(MISS));
}

#[test]
fn a_late_miss_is_not_blamed_on_the_next_scenario() {
    let project = app(r#"
        Scenario: Early
          When I send POST "/queue" with '{"text": "Say hullo"}'
        Scenario: Next
          When I send POST "/flush" with "{}"
    "#);
    project
        .run(["test", "--workers", "1"])
        .exits(1)
        .says("had already ended: Early");
    assert!(!project.failures().contains_key("Next"));
}

#[test]
fn a_retry_that_passes_does_not_excuse_a_miss() {
    let project = app(r#"
        Scenario: a
          Given I remember the output of "[ -e again ] && echo Say hello || echo Eh; touch again" as "text"
          When the app hears "{{text}}"
    "#);
    project
        .run(["test", "--retries", "1", "--allow-flaky"])
        .exits(1)
        .says("1 flaky");
}

#[test]
fn a_miss_fails_a_command_suite_that_passes() {
    let project = app("Scenario: a\nWhen I run \"true\"").file(
        "legacy.js",
        r#"
        const body = JSON.stringify({ text: process.env.TEXT });
        await fetch(`${process.argv[2]}/ask`, { method: 'POST', body });
        console.log('<testsuite><testcase name="It asks"/></testsuite>');
        "#,
    );
    project.append(
        "greenroom.toml",
        "[suites.legacy]\ncommand = 'node legacy.js {{app.url}} > out.xml'\nresults = 'out.xml'",
    );
    let project = project.env("TEXT", "Say hello");
    project.run(["test", "--suite", "legacy"]).exits(0);
    let project = project.env("TEXT", "Say hullo");
    project
        .run(["test", "--suite", "legacy"])
        .exits(1)
        .says(MISS);
}

#[test]
fn a_tool_call_that_the_app_never_answers_fails_the_run() {
    let project = app("Scenario: a\nWhen the app hears \"Is it raining?\"");
    project.edit("greenroom.toml", "5s", "300ms");
    project
        .run(["test"])
        .exits(1)
        .says("the app sent no result for the call to `forecast`");
}

#[test]
fn each_phrase_fails_unless_its_own_scenario_made_it_true() {
    let project = app(r#"
        Scenario: Passes
          When the app hears "Say hello"
          Then the "greeting" dialogue should have finished
          When I send POST "/begin" with '{"text": "Tell a story"}'
          Then the "story" dialogue should be held
          When I release the "story" dialogue
          Then the "story" dialogue should have finished
        Scenario: Finished
          Then the "greeting" dialogue should have finished within 200 milliseconds
        Scenario: Held
          When the app hears "Say hello"
          Then the "greeting" dialogue should be held within 200 milliseconds
        Scenario: Released
          When I release the "story" dialogue within 200 milliseconds
        Scenario: Abandoned
          When I send POST "/begin" with '{"text": "Tell a story"}'
          Then the "story" dialogue should be held
          And the "story" dialogue should have been abandoned within 200 milliseconds
    "#);
    project
        .run(["test", "--workers", "4"])
        .exits(1)
        .says("1 passed, 4 failed");
    let failures = project.failures();
    for (scenario, error) in [
        ("Finished", "the app has not begun it"),
        ("Held", "its last turn heard the opening input"),
        ("Released", "has not been held after 200ms"),
        ("Abandoned", "has not been abandoned after 200ms"),
    ] {
        assert!(failures[scenario].contains(error), "{failures:#?}");
    }
}
