//! Signing in, and keeping what it involves out of the results.

use greenroom_testkit::Project;

const CHECK: &str = "check = { http = \"/api/me\" }";
const GREETED: &str =
    "Scenario: greeted\n When I open \"/\"\n Then I should see the \"Hello, admin\" heading\n";
const SIGNS_OUT: &str = "Scenario: signs out\n When I open \"/\"\n And I click the \"Sign out\" button\n \
    And I reload the page\n Then I should see the \"Signed out\" heading\n";

fn accounts(scenarios: &[&str]) -> Project {
    Project::new()
        .copy("crates/greenroom/tests/fixtures/accounts", "")
        .feature(&scenarios.concat())
}

fn sign_ins(project: &Project) -> usize {
    project
        .read("greenroom-results/services/app.log")
        .matches("signed in:")
        .count()
}

#[track_caller]
fn assert_nowhere(project: &Project, output: &str, forms: &[&str]) {
    let files = [
        project.files("greenroom-results"),
        project.files(".greenroom"),
    ]
    .concat();
    for (place, text) in files
        .iter()
        .map(|file| (file.as_str(), project.read(file)))
        .chain([("the output", output.into())])
    {
        for form in forms {
            assert!(!text.contains(form), "{form:?} is in {place}:\n{text}");
        }
    }
}

#[test]
fn the_scope_says_who_shares_a_sign_in() {
    for (scope, expected) in [("run", 1), ("worker", 2), ("scenario", 3)] {
        let project = accounts(&[GREETED; 3]);
        project.edit(
            "greenroom.toml",
            CHECK,
            &format!("{CHECK}\nscope = \"{scope}\""),
        );
        project.run(["test", "--workers", "2"]).exits(0);
        assert_eq!(sign_ins(&project), expected, "{scope}");
    }
}

#[test]
fn an_unauthenticated_scenario_starts_signed_out_and_signs_nobody_in() {
    let project = accounts(&[
        "@unauthenticated\nScenario: a\n When I open \"/\"\n Then I should see \"Signed out\"",
    ]);
    project.run(["test"]).exits(0);
    assert_eq!(sign_ins(&project), 0);
}

#[test]
fn signing_out_in_one_scenario_does_not_break_the_next() {
    for (token_in, check) in [("cookie", CHECK), ("cookie", ""), ("localStorage", "")] {
        let project = accounts(&[GREETED, SIGNS_OUT, GREETED]).env("TOKEN_IN", token_in);
        project.edit("greenroom.toml", CHECK, check);
        project.run(["test", "--workers", "1"]).exits(0);
        assert_eq!(sign_ins(&project), 2, "{token_in} {check}");
    }
}

#[test]
fn a_sign_in_that_has_expired_is_renewed() {
    let project = accounts(&[
        "Scenario: slow\n When I open \"/\"\n And I run \"sleep 4\"\n",
        GREETED,
    ])
    .env("LIFETIME_MS", "4000");
    project.run(["test", "--workers", "1"]).exits(0);
    assert_eq!(sign_ins(&project), 2);
}

#[test]
fn each_actor_of_a_scenario_has_a_browser_of_their_own() {
    let then = " When I act as \"editor\"\n And I open \"/\"\n Then I should see the \"Hello, editor\" heading\n \
        When I act as \"admin\"\n Then I should see the \"Hello, admin\" heading";
    accounts(&[GREETED, then]).run(["test"]).exits(0);
}

#[test]
fn a_sign_in_that_fails_is_the_environments_fault() {
    let project = accounts(&[GREETED; 3]);
    project.edit(
        "greenroom.toml",
        "\"Hello, admin\" heading",
        "\"Welcome\" heading within 1 second",
    );
    let run = project
        .run(["test"])
        .exits(3)
        .says("`admin` could not sign in")
        .says("greenroom.toml:15");
    assert_eq!(run.output().matches("could not sign in").count(), 1);

    let project = accounts(&[GREETED]).env("LIFETIME_MS", "0");
    project.edit("greenroom.toml", "Hello, admin", "Signed out");
    project
        .run(["test"])
        .exits(3)
        .says("its `check` does not hold")
        .says("401");
}

#[test]
fn pages_are_warmed_up_signed_in_before_any_scenario() {
    let project = accounts(&["Scenario: a\n When I open \"/first\""]);
    project.edit(
        "greenroom.toml",
        "secrets =",
        "warm_up = [\"/warm\"]\nsecrets =",
    );
    project.run(["test"]).exits(0);
    assert!(
        project
            .read("greenroom-results/services/app.log")
            .contains("opened: /warm by admin\nopened: /first by admin")
    );
}

#[test]
fn no_encoding_of_a_secret_or_a_cookie_is_in_any_output() {
    let project = accounts(&[r#"
        Scenario: a command prints it
          When I open "/"
          And I run "sh halves.sh; printf %0395d 0; echo {{env.PASSWORD}}; false"
    "#]);
    project.write("halves.sh", "printf 'p@s'; sleep 0.1; echo 's \"w/1'");
    let run = project.run(["test"]).exits(1).says("[redacted]");
    assert_nowhere(
        &project,
        &run.output(),
        &["p@s", "p%40ss", "w/1", "w%2F1", "cEBzcyAidy8x"],
    );
    assert!(
        project
            .read("greenroom-results/services/app.log")
            .contains("signed in: admin [redacted]")
    );
}

#[test]
fn a_password_written_in_a_feature_is_masked_in_its_source_too() {
    let project = accounts(&[r#"
        @unauthenticated
        Scenario: a wrong password is refused
          When I open "/"
          And I fill the "PIN" field with "typed-4821"
          And I fill the "Password" field with "wrong"
          Then I should see "typed-4821" within 100ms
          And I fill the "Password" field with "never-reached"
    "#]);
    let run = project.run(["test"]).exits(1);
    assert_nowhere(&project, &run.output(), &["typed-4821", "never-reached"]);
    assert!(
        project
            .read("greenroom-results/junit.xml")
            .contains("name=\"a wrong password is refused\"")
    );
}

#[test]
fn one_secret_is_not_taken_for_another() {
    let project = accounts(&[r#"
        @unauthenticated
        Scenario: a
          When I open "/"
          And I fill the "Password" field with "another-secret"
          And I press "Enter"
          Then the status should contain "Refused: another-secret"
          And the status should contain "Refused: {{env.PASSWORD}}" within 100ms
    "#]);
    let run = project.run(["test"]).exits(1).says("main.feature:8");
    assert_nowhere(&project, &run.output(), &["another-secret", "p@ss"]);
}
