//! The example app's own suites, green as they are and red when the app is broken.

use std::process::Command;

use greenroom_testkit::{Project, built, repository};

/// A copy of the example that uses the binary built for these tests, and waits less before it fails.
fn studio() -> Project {
    let target = built("studio").ancestors().nth(2).unwrap().to_owned();
    let project = Project::new()
        .copy("examples/studio", "")
        .env("CARGO_TARGET_DIR", target.to_str().unwrap());
    project.edit("greenroom.toml", "cargo build --quiet", "true");
    project
}

/// What Cucumber's own formatter makes of the run: a `STATUS name` line for each scenario.
fn as_cucumber_reads_it(project: &Project) -> String {
    let mut formatter = Command::new("node");
    formatter.arg(repository().join("crates/report/tests/format-messages.js"));
    let output = formatter
        .arg(project.path("greenroom-results/messages.ndjson"))
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn its_default_suites_pass() {
    let project = studio();
    project.run(["test"]).exits(0).says("11 passed");
    assert_eq!(as_cucumber_reads_it(&project).matches("PASSED").count(), 11);
    assert_eq!(
        project
            .read("greenroom-results/junit.xml")
            .matches("<testcase ")
            .count(),
        11
    );
}

#[test]
fn a_broken_page_is_red_with_the_step_the_nearest_element_and_a_picture() {
    let project = studio();
    project.edit("web/index.html", "Show archived", "Show archive");
    project.edit(
        "greenroom.toml",
        "secrets =",
        "timeouts = { action = \"5s\", expect = \"5s\" }\nsecrets =",
    );
    project
        .run(["test", "--name", "(?i)archived"])
        .exits(1)
        .says("error: no \"Show archived\" checkbox after 5s")
        .says("nearest: the \"Show archive\" checkbox")
        .says("screenshot.png");
    assert!(as_cucumber_reads_it(&project).contains("FAILED"));
    let evidence = project.files("greenroom-results/failures");
    assert!(
        evidence
            .iter()
            .any(|file| project.read(file).starts_with("\u{fffd}PNG")),
        "{evidence:?}"
    );
}

#[test]
fn a_backend_on_the_wrong_database_runs_no_scenario() {
    let project = studio();
    project.edit(".env.e2e", "data/e2e", "data/dev");
    project
        .run(["test"])
        .exits(3)
        .says("database_profile: expected \"e2e\", found \"dev\"")
        .does_not_say("sign");
}
