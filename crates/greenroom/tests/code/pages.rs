//! Playwright on the scenario's live page.

use std::os::unix::fs::symlink;

use greenroom_testkit::{Project, repository};

use crate::{error_of, fails_with, with_app};

fn board(scenarios: &str) -> Project {
    let project = with_app(Project::new())
        .copy("crates/greenroom/tests/code/project", "")
        .feature(scenarios);
    let packages = repository().join("node_modules");
    symlink(packages, project.path("node_modules")).unwrap();
    project
}

#[test]
fn code_and_built_in_steps_share_each_actors_tabs_and_no_others() {
    let project = board(
        r#"
      Scenario: drawing
        Given I open "/"
        And the colour scheme is dark
        When I draw a line 120 pixels long
        Then I should see "A line of 120"
        And code sees "A line of 120"
        And I should see "It is dark"
        And code finds 1 tab, and is at "/"
      Scenario: actors
        Given code opens "/mine"
        Then code finds a session cookie
        When I act as a visitor
        And I open "/theirs"
        Then code finds no session cookie
        And code finds 1 tab, and is at "/theirs"
      Scenario: tabs
        Given I open "/"
        When I click the "Other" link
        And I switch to the new tab
        Then code finds 2 tabs, and is at "/other"
        And code opens tabs
      Scenario: dialogs
        Given code opens "/"
        When I accept the next dialog
        And code presses "Remove"
        Then I should see "Removed"
        When I reload the page
        And code accepts dialogs once
        And code presses "Remove"
        Then I should see "Removed"
      Scenario: a request from before code acted is not waited for
        Given I open "/"
        And code never answers "/poll"
        When I click the "Poll" button
        And I draw a line 10 pixels long
        Then I should not see "Save failed"
      Scenario: downloads
        Given I open "/"
        When code downloads the rows
        Then the file "rows.csv" should be downloaded
        And I run "test {{rows}} = a,b"
    "#,
    );
    project.edit("greenroom.toml", "5s", "15s");
    project.run(["test", "--workers", "2"]).exits(0);
}

#[test]
fn what_code_sets_off_is_waited_for_and_guarded() {
    let project = board(
        r#"
      Scenario: acts
        Given I open "/"
        When code presses "Save"
        Then I should not see "Save failed"
      Scenario: looks
        Given code opens "/"
        When I click the "Save" button
        And code finds a session cookie
        Then I should not see "Save failed"
      Scenario: unawaited
        Given I open "/"
        Then code forgets to wait for "Never"
      Scenario: writes
        Given I open "/"
        When code presses "Post"
      Scenario: posts
        When code posts beside the page
      Scenario: surprised
        Given I open "/"
        When code presses "Remove"
      Scenario: surprised again
        Given I open "/"
        When code accepts dialogs once
        And code presses "Remove"
        And code presses "Remove"
      Scenario: enters
        Given I open "/"
        When code enters the key
      Scenario: misses
        Given I open "/"
        When code presses "Nothing" within 1 second
      Scenario: expects
        Given I open "/"
        Then code sees "Nothing" within 1 second
    "#,
    );
    project.edit("greenroom.toml", "actor = ", "read_only = true\nactor = ");
    project.run(["test", "--workers", "2"]).exits(1);
    for (scenario, parts) in [
        ("acts", &["Save failed", "main.feature:5"][..]),
        ("looks", &["Save failed", "main.feature:10"]),
        ("unawaited", &["`await` missing", "steps/board.ts:23"]),
        ("writes", &["POST /api/notes is a write"]),
        ("posts", &["POST /api/echo is a write", "steps/board.ts"]),
        ("surprised", &["unexpected confirm: \"Sure?\""]),
        ("surprised again", &["unexpected confirm: \"Sure?\""]),
        (
            "misses",
            &[
                "Timeout 1000ms",
                "--> support/board.ts:19",
                "called from steps/board.ts:13",
            ],
        ),
        (
            "expects",
            &["toHaveText", "1000ms", "--> steps/board.ts:19"],
        ),
    ] {
        fails_with(&project, scenario, parts);
    }
    let entered = error_of(&project, "enters");
    let message = entered.lines().next().unwrap();
    assert!(
        message.contains("neither") && !message.contains("-in"),
        "{entered}"
    );
}
