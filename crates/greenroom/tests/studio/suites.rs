//! The example app's own suites, green as they are and red when the app is broken.

use std::process::Command;

use greenroom_testkit::{Project, repository, studio};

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
fn every_suite_passes_and_the_reports_agree() {
    let project = studio();
    project
        .run(["test", "--profile", "all", "--tags", "@axe or not @axe"])
        .exits(0)
        .says("44 passed")
        .says("of 25 operations exercised");
    assert_eq!(as_cucumber_reads_it(&project).matches("PASSED").count(), 44);
    let junit = project.read("greenroom-results/junit.xml");
    assert_eq!(junit.matches("<testcase ").count(), 44);
}

#[test]
fn each_profile_and_tag_selects_what_it_should() {
    let project = studio();
    for (selection, count) in [
        (&[][..], 11),
        (&["--profile", "regression"], 25),
        (&["--profile", "all"], 36),
        (&["--profile", "all", "--tags", "@browser-smoke"], 1),
        (&["--tags", "@axe"], 8),
        (&["--tags", "@axe and @wcag-aa"], 4),
        (&["--tags", "@axe and @wcag-a and @page-editor"], 1),
    ] {
        let listed = project.run([&["list", "--json"], selection].concat());
        let listed = listed.exits(0).json();
        assert_eq!(listed.as_array().unwrap().len(), count, "{selection:?}");
    }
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
fn a_field_with_no_label_fails_the_scan_of_its_page() {
    let project = studio();
    project.edit(
        "web/index.html",
        "<label>Title <input",
        "<p>Title</p><label><input",
    );
    project
        .run(["test", "--tags", "@axe and @wcag-a and @page-editor"])
        .exits(1)
        .says("/label");
}

#[test]
fn a_renamed_field_in_the_document_turns_the_stubbed_and_the_live_suite_red() {
    let project = studio();
    project.edit(
        "openapi.yaml",
        "title, archived, pages",
        "title, is_archived, pages",
    );
    project.edit(
        "openapi.yaml",
        "archived: { type: boolean }\n        pages",
        "is_archived: { type: boolean }\n        pages",
    );
    for (suite, scenario) in [
        ("ui", "markup"),
        ("smoke", "sorted"),
        ("projects", "new name"),
    ] {
        project
            .run(["test", "--suite", suite, "--name", scenario])
            .exits(1)
            .says("breaks the contract")
            .says("is_archived")
            .says("#/components/schemas/Project");
        assert_eq!(project.failures().len(), 1);
        if suite == "ui" {
            assert!(!project.has("greenroom-results/services/studio.log"));
        }
    }
}
