//! `afterwards`, however the scenario ends.

use greenroom_testkit::eventually;

use crate::{notes, test, writes};

const TWO: &str = "Given a note called \"A\"\nAnd a note called \"B\"\n";
const LAST_FIRST: [&str; 2] = [
    "DELETE /api/notes/2 204 by ann",
    "DELETE /api/notes/1 204 by ann",
];

#[test]
fn it_runs_last_first_after_a_pass_a_failure_or_a_timeout() {
    for (step, code) in [("true", 0), ("false", 1), ("sleep 99", 1)] {
        let project = notes(&format!("{TWO}When I run \"{step}\""));
        project.edit("features/main.feature", "Scenario", "@timeout-3s\nScenario");
        test(&project).exits(code);
        assert_eq!(writes(&project)[2..], LAST_FIRST);
    }
}

#[test]
fn it_runs_after_ctrl_c() {
    let project = notes(&format!("{TWO}When I run \"touch running; sleep 99\""));
    let running = project.start(["test"]);
    eventually("the step runs", || project.has("running"));
    running.press_ctrl_c();
    running.wait().exits(130);
    assert_eq!(writes(&project)[2..], LAST_FIRST);
}

#[test]
fn its_failure_fails_a_pass_and_follows_a_failure_and_every_entry_is_tried() {
    let project = notes(&format!(
        "{TWO}And afterwards I send GET \"/api/boom\"\nWhen I run \"true\""
    ));
    test(&project)
        .exits(1)
        .says("cleanup failed: GET /api/boom answered 500");
    assert_eq!(writes(&project)[2..], LAST_FIRST);
    project.edit("features/main.feature", "true", "exit 4");
    let output = test(&project).exits(1).output();
    assert!(
        output.find("status 4").unwrap() < output.find("cleanup failed").unwrap(),
        "{output}"
    );
}

#[test]
fn what_is_gone_already_and_a_sign_out_in_the_browser_do_not_break_it() {
    let steps = format!(
        "{TWO}And I send DELETE \"/api/notes/2\"\nWhen I open \"/\"\nAnd I click the \"Sign out\" button\nThen I should see \"Failed\""
    );
    let project = notes(&steps);
    test(&project).exits(0);
    assert_eq!(
        writes(&project)[4..],
        ["DELETE /api/notes/2 404 by ann", LAST_FIRST[1]]
    );
}

#[test]
fn it_can_use_the_browser_and_a_value_that_the_page_received() {
    let steps = r#"
        Given I open "/"
        And afterwards I add the note "Last"
        When I add the note "A"
        And I remember "$.id" from the response to POST "/api/notes" as "id"
        And afterwards I send DELETE "/api/notes/{{id}}"
        Then the page should have sent POST "/api/notes"
          """
          { "title": "A" }
          """
        And the response status should be 201
    "#;
    let project = notes(steps);
    test(&project).exits(0);
    assert_eq!(
        writes(&project)[1..],
        [LAST_FIRST[1], "POST /api/notes 201 by ann"]
    );
}

#[test]
fn a_later_signal_skips_the_cleanup() {
    let project = greenroom_testkit::Project::new().config("").feature(
        "Scenario: a\n* afterwards I run \"touch cleaning; sleep 99; touch cleaned\"\n* I run \"touch running; sleep 99\"",
    );
    let running = project.start(["test"]);
    eventually("the step runs", || project.has("running"));
    running.press_ctrl_c();
    eventually("the cleanup runs", || project.has("cleaning"));
    // Any sooner, it would be taken for a wrapper's copy of the first.
    std::thread::sleep(std::time::Duration::from_millis(400));
    running.signal(greenroom_testkit::Signal::TERM);
    running.wait().exits(143);
    assert!(!project.has("cleaned"));
}
