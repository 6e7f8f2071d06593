//! What is gathered, what happens when it cannot be, and that text from outside stays text.

use crate::{echo, left_by};

#[test]
fn a_failure_has_each_actors_page_and_a_pass_leaves_nothing() {
    let project = echo("[actors.guest]\nsign_in = ['I open \"/\"']").feature(
        r#"
  Scenario: Passing
    When I open "/?say=before"
    Then I should see "before"
  Scenario: Failing
    Given I open "/?say=first"
    And I act as "guest"
    When I open "/?say=second"
    And I click the "Send" button
"#,
    );
    project
        .run(["test", "--workers", "1"])
        .exits(1)
        .says("Likely cause: backend")
        .says("POST /api/fail?typed= answered 500 (echo_failed) at step 4");
    let read = |name| project.read(&left_by(&project, "failing", name));
    assert!(
        read("screenshot.png").contains("PNG") && read("screenshot-signed-out.png").contains("PNG")
    );
    assert!(
        read("page.html").contains("Content-Security-Policy")
            && read("page-2.html").contains("<pre>first</pre>")
    );
    assert!(read("accessibility.txt").contains("button \"Send\""));
    let summary = read("failure.md");
    assert!(
        summary.contains("    2  error: first\n    3  error: second"),
        "{summary}"
    );
    assert!(
        summary.contains("Uncaught: Error") && !summary.contains("before"),
        "{summary}"
    );
    assert!(
        project
            .files("greenroom-results")
            .iter()
            .all(|file| !file.contains("passing") && !file.contains("pictures"))
    );
}

#[test]
fn trouble_with_a_diagnosis_is_noted_and_the_failure_stays() {
    let project = echo("[diagnose.hangs]\ncommand = 'echo begun; sleep 60'\ntimeout = '300ms'\n[diagnose.unset]\ncommand = 'echo {{env.NOT_SET_ANYWHERE}}'")
        .feature("Scenario: Failing\n When I send GET \"/api/fail\"");
    project
        .run(["test"])
        .exits(1)
        .says("error: GET /api/fail answered 500");
    let summary = project.read(&left_by(&project, "failing", "failure.md"));
    let (gathered, trouble) = summary.split_once("## Not collected").unwrap();
    assert!(
        gathered.contains("begun")
            && trouble.contains("diagnose hangs")
            && trouble.contains("NOT_SET_ANYWHERE"),
        "{summary}"
    );
}

#[test]
fn an_id_is_found_in_a_reply_and_a_capture_that_finds_none_is_noted() {
    let config = r#"
        diagnose.run = { capture = '<pre>run:(?<id>[^<]+)', command = "echo state of {{id}}" }
        diagnose.job = { capture = '/jobs/(?<id>[^/?]+)', command = "echo state of {{id}}" }
    "#;
    // The second reply holds `/jobs/7` in the clear, with the rest of the page behind it.
    let project = echo(config).feature(
        r#"
  Scenario: Failing
    Given I send GET "/?say=run:r42"
    And I send GET "/?say=%2Fjobs%2F7"
    When I send GET "/api/fail"
"#,
    );
    project.run(["test"]).exits(1);
    let summary = project.read(&left_by(&project, "failing", "failure.md"));
    let (gathered, trouble) = summary.split_once("## Not collected").expect(&summary);
    assert!(
        gathered.contains("state of r42")
            && trouble.contains("diagnose job was not run: its `capture` matched nothing"),
        "{summary}"
    );
    let evidence = project.read(&left_by(&project, "failing", "evidence.md"));
    assert!(!evidence.contains("<pre>"), "{evidence}");
}

#[test]
fn an_id_is_found_in_a_successful_reply_to_the_page() {
    let config = r#"
        diagnose.run = { capture = '"run":"(?<id>[^"]+)', command = "echo state of {{id}}" }
        suites.own = { features = ["features"], serve = "site" }
    "#;
    let page = "<script>fetch('run.json').then((it) => it.json()).then(() => { throw new Error('late') })</script>";
    let project = echo(config)
        .file("site/index.html", page)
        .file("site/run.json", r#"{"run":"r43"}"#)
        .feature("Scenario: Failing\n When I open \"/\"");
    project.run(["test"]).exits(1);
    let summary = project.read(&left_by(&project, "failing", "failure.md"));
    assert!(summary.contains("state of r43"), "{summary}");
}

#[test]
fn a_placeholder_that_the_capture_does_not_give_is_refused() {
    let project = echo("[diagnose.run]\ncapture = '/runs/(?<id>.+)'\ncommand = 'show {{idd}}'");
    project
        .run(["check"])
        .exits(2)
        .says("greenroom.toml:4")
        .says("idd");
}

#[test]
fn text_from_the_app_is_no_command_to_a_shell_a_terminal_or_github() {
    let project = echo("[diagnose.run]\ncapture = '/api/(?<id>[^/?]+)'\ncommand = 'echo \"<{{id}}>\" {{id}}'")
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", "summary.md")
        .feature("Scenario: 100%, of: `it`\n When I send GET \"/api/$(touch%20ran);'%22`touch%20ran`?say=%07%0A::error::forged%0A```%0Aerror%20%23%23[error]\"");
    let workspace = project.path("..").canonicalize().unwrap();
    let project = project.env("GITHUB_WORKSPACE", workspace.to_str().unwrap());
    let output = project.run(["test"]).exits(1).output();
    assert!(!project.has("ran") && !output.contains('\x07'));
    let summary = project.read(&left_by(&project, "it", "failure.md"));
    assert!(
        summary.contains("<$(touch ran);'\"`touch ran`>") && summary.contains("````text"),
        "{summary}"
    );

    let password = output
        .lines()
        .next()
        .unwrap()
        .strip_prefix("::stop-commands::")
        .unwrap();
    let (_, commands) = output.split_once(&format!("\n::{password}::\n")).unwrap();
    let folder = project
        .path("")
        .file_name()
        .unwrap()
        .to_string_lossy()
        .into_owned();
    assert!(commands.starts_with(&format!("::error file={folder}/features/main.feature,line=3,title=100%25%2C of%3A `it`::GET /api/")), "{commands}");
    assert_eq!(commands.trim().lines().count(), 1);
    assert!(
        project
            .read("summary.md")
            .contains("❌ Greenroom: 1 scenario failed")
    );
}
