//! Suites that another runner runs: the real ones, and ones whose report cannot be believed.

use std::os::unix::fs::symlink;

use greenroom_testkit::{Project, repository};

const FIXTURES: &str = "crates/greenroom/tests/fixtures";
const GREEN: &str = r#"<testsuite><testcase name="adds"/></testsuite>"#;
const RED: &str =
    r#"<testsuite><testcase name="adds"><failure message="1 is not 2"/></testcase></testsuite>"#;
const FLAKY: &str =
    r#"<testsuite><testcase name="adds"><flakyFailure message="not yet"/></testcase></testsuite>"#;
const NO_TESTS: &str = r#"<testsuite tests="0"/>"#;

/// The accounts app, with one suite: the files of a fixture, run by `command` as the admin.
fn existing(fixture: &str, command: &str, results: &str) -> Project {
    let project = Project::new()
        .copy(&format!("{FIXTURES}/accounts"), "")
        .copy(&format!("{FIXTURES}/{fixture}"), "");
    for tools in ["node_modules", ".venv"] {
        symlink(repository().join(tools), project.path(tools)).unwrap();
    }
    let suite = format!(
        "command = '{command}'\nresults = '{results}'\nenv = {{ STORAGE_STATE = '{{{{actors.admin.storage_state}}}}' }}"
    );
    project.edit(
        "greenroom.toml",
        "features = [\"features\"]\nactor = \"admin\"",
        &suite,
    );
    project
}

/// A suite that needs no app, and has each kind of report at hand in `made/`.
fn scripted(command: &str, results: &str) -> Project {
    Project::new()
        .config(&format!(
            "[suites.old]\nlane = 'integration'\ncommand = '{command}'\nresults = '{results}'\n"
        ))
        .file("made/green", GREEN)
        .file("made/red", RED)
        .file("made/flaky", FLAKY)
        .file("made/no-tests", NO_TESTS)
}

fn junit(project: &Project) -> String {
    project.read("greenroom-results/junit.xml")
}

#[track_caller]
fn assert_red_in_every_file(project: &Project) {
    let junit = junit(project);
    assert!(
        junit.contains("<failure") || junit.contains("<error"),
        "{junit}"
    );
    let messages = project.read("greenroom-results/messages.ndjson");
    assert!(messages.contains(r#""success":false"#), "{messages}");
}

#[test]
fn playwright_passes_signed_in() {
    let project = existing(
        "playwright",
        "npx playwright test --grep-invert @red",
        "out.xml",
    );
    project
        .run(["test"])
        .exits(0)
        .says("2 scenarios: 1 passed, 1 skipped");
    assert!(junit(&project).contains(r#"<testcase name="greets the admin""#));
    let log = project.read("greenroom-results/services/suite-main.log");
    assert!(log.contains("Running 2 tests"), "{log}");
}

#[test]
fn playwright_fails_with_its_error_and_its_retries() {
    let project = existing(
        "playwright",
        "npx playwright test --grep @red --retries 1",
        "out.xml",
    );
    project
        .run(["test"])
        .exits(1)
        .says("2 scenarios: 1 failed, 1 flaky")
        .says("Received: \"Hello, admin\"")
        .says("greenroom test --suite main");
    assert_red_in_every_file(&project);
}

fn cucumber(arguments: &str) -> Project {
    let command = format!(
        "npx cucumber-js legacy --import legacy/steps.js --format message:out.ndjson {arguments}"
    );
    existing("cucumber", &command, "out.ndjson")
}

#[test]
fn cucumber_passes_unless_it_breaks_after_its_scenarios() {
    let project = cucumber("--tags \"not @red and not @flaky\"");
    project
        .run(["test"])
        .exits(0)
        .says("2 scenarios: 2 passed")
        .says("legacy/api.feature:10");

    let project = project.env("BREAK_HOOK", "1");
    project
        .run(["test"])
        .exits(1)
        .says("error: the last hook broke")
        .says("in a hook of the whole run");
    let log = project.read("greenroom-results/services/suite-main.log");
    assert!(log.contains("the last hook broke"), "{log}");
    assert_red_in_every_file(&project);
}

#[test]
fn cucumber_fails_at_its_steps() {
    let project = cucumber("--retry 1 --retry-tag-filter @flaky");
    project
        .run(["test"])
        .exits(1)
        .says("8 scenarios: 2 passed, 4 failed, 1 flaky, 1 skipped")
        .says("15 |     Then the status is 200")
        .says("no definition matches this step");
    assert_red_in_every_file(&project);
}

#[test]
fn pytest_passes_signed_in() {
    let project = existing(
        "pytest",
        ".venv/bin/pytest --junitxml out.xml -k \"not test_red\"",
        "out.xml",
    );
    project
        .run(["test"])
        .exits(0)
        .says("2 scenarios: 1 passed, 1 skipped");
}

#[test]
fn pytest_fails_and_the_cookie_that_it_prints_is_redacted() {
    let project = existing("pytest", ".venv/bin/pytest --junitxml out.xml", "out.xml");
    let run = project
        .run(["test"])
        .exits(1)
        .says("4 scenarios: 1 passed, 2 failed, 1 skipped")
        .says("the database is away")
        .says("session=[redacted]");
    assert_red_in_every_file(&project);

    let cookie = &project.read("out.xml").split_once("session=").unwrap().1[..36].to_owned();
    run.does_not_say(cookie);
    for file in project.files("greenroom-results") {
        assert!(!project.read(&file).contains(cookie), "{file}");
    }
}

#[test]
fn only_a_green_report_and_a_green_exit_together_pass() {
    scripted("cp made/green out.xml", "out.xml")
        .run(["test"])
        .exits(0);
    for (command, reason) in [
        ("cp made/red out.xml", "1 is not 2"),
        ("cp made/green out.xml; exit 1", "status 1"),
        ("true", "out.xml"),
        (": > out.xml", "out.xml is empty"),
        ("head -c 40 made/green > out.xml", "cut short"),
        ("cp made/no-tests out.xml", "no test"),
    ] {
        let project = scripted(command, "out.xml");
        project.run(["test"]).exits(1).says(reason);
        assert_red_in_every_file(&project);
    }
}

#[test]
fn the_report_of_the_run_before_proves_nothing() {
    let project = scripted(
        "[ -e done ] || cp made/green out.xml; touch done",
        "out.xml",
    );
    project.run(["test"]).exits(0);
    project.run(["test"]).exits(1).does_not_say("1 passed");
    assert_red_in_every_file(&project);
}

#[test]
fn a_glob_reads_every_report_that_the_command_wrote() {
    let project = scripted(
        "cp made/green a.xml; cp made/no-tests b.xml; cp made/green c.xml",
        "*.xml",
    );
    project.run(["test"]).exits(0).says("2 scenarios: 2 passed");
    project.edit("greenroom.toml", "green c.xml", "red c.xml");
    project.run(["test"]).exits(1).says("1 passed, 1 failed");
}

#[test]
fn a_test_that_its_runner_retried_is_flaky() {
    let project = scripted("cp made/flaky out.xml", "out.xml");
    project.run(["test"]).exits(1).says("1 flaky");
    assert_red_in_every_file(&project);
    project.run(["test", "--allow-flaky"]).exits(0);
    assert!(!junit(&project).contains("<failure"));
}

#[test]
fn a_suite_that_skipped_everything_ran_nothing() {
    let skipped = r#"<testsuite><testcase name="adds"><skipped/></testcase></testsuite>"#;
    let project = scripted("cp made/skipped out.xml", "out.xml").file("made/skipped", skipped);
    project.run(["test"]).exits(4);
    assert!(junit(&project).contains("skipped by its runner"));
}

#[test]
fn a_pinned_count_holds_for_the_report() {
    let project = scripted("cp made/green out.xml", "out.xml");
    project.edit("greenroom.toml", "results", "scenarios = 1\nresults");
    project.run(["test"]).exits(0);
    project.edit("greenroom.toml", "scenarios = 1", "scenarios = 2");
    project.run(["test"]).exits(1).says("scenarios = 2");
}
