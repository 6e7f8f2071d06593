//! The lane `fixture-e2e`, and its stubs.

use greenroom_testkit::Project;

use crate::{configured, notes, test, with_contract};

const LIST: &str = "Given the API answers GET \"/api/notes\" with 200:\n\"\"\"\n[{ \"id\": 1, \"title\": \"Stubbed\" }]\n\"\"\"\n";

fn stubbed(steps: &str) -> Project {
    configured(
        notes(steps),
        "actor = \"ann\"",
        "lane = 'fixture-e2e'\nserve = 'web'",
    )
}

#[test]
fn it_serves_the_folder_and_starts_no_service() {
    let project = with_contract(stubbed(&format!(
        "{LIST}When I open \"/any/route\"\nThen I should see \"Stubbed\""
    )));
    test(&project).exits(0);
    assert!(!project.has("greenroom-results/services/app.log"));
}

#[test]
fn stubs_can_be_slow_and_can_fail_and_the_latest_answers() {
    let steps = format!(
        r#"{LIST}
        And the API answers GET "/api/*" with 500 after 2 seconds
        When I open "/"
        Then I should see "Loading"
        And I should see "Failed"
        Given the API fails GET "/api/notes"
        When I reload the page
        Then I should see "Failed"
        "#
    );
    test(&stubbed(&steps)).exits(0);
}

#[test]
fn a_call_that_nothing_stubs_fails_at_once() {
    let steps = format!(
        "{LIST}When I open \"/\"\nAnd I add the note \"A\"\nThen I should see \"never\" within 10 minutes"
    );
    test(&stubbed(&steps))
        .exits(1)
        .says("the page called POST /api/notes, which nothing stubs");
    test(&stubbed("When I open \"/\""))
        .exits(1)
        .says(r#"the API answers GET "/api/notes" with 200:"#);
}

#[test]
fn a_stub_that_has_drifted_fails_even_if_it_is_never_called() {
    let project = with_contract(stubbed(&LIST.replace("title", "name")));
    test(&project)
        .exits(1)
        .says("listNotes")
        .says("title")
        .says("main.feature:3");
}

#[test]
fn each_lane_refuses_what_belongs_to_the_other() {
    test(&notes(LIST))
        .exits(2)
        .says("only in the lane fixture-e2e");
    test(&stubbed("Given a note called \"A\""))
        .exits(2)
        .says("no back end");
}
