//! The folders under `failures/`.

use std::fs;
use std::path::Path;

use crate::script::{Script, failure, picture};

fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn each_failed_attempt_has_its_error_and_its_attachments() {
    let results = Script::of_every_status().results();
    let failures = results.path().join("failures");
    assert_eq!(
        names(&failures),
        [
            "2-save-a-page",
            "2-save-a-page-attempt-2",
            "3-rename-a-page",
            "5-发布-撤回页面"
        ]
    );
    let retry = failures.join("2-save-a-page-attempt-2");
    assert_eq!(
        fs::read(retry.join("screenshot.png")).unwrap(),
        *picture("").bytes
    );
    insta::assert_snapshot!(fs::read_to_string(retry.join("failure.md")).unwrap());
}

#[test]
fn any_name_gives_a_short_file_name_of_its_own() {
    let long = "页".repeat(500);
    let titles = ["../..", &long, &long];
    let mut script = Script::planning(3, |case| case.name = titles[case.id.0].into());
    for case in 0..3 {
        script = script.attempt(case, &[false], failure("no"));
    }
    let mut run = script.run();
    run.cases[0].attempts[0].attachments = ["../a.png", "A.png", "failure.md", ".."]
        .map(picture)
        .into();
    let results = tempfile::tempdir().unwrap();
    greenroom_report::write(&run, results.path()).unwrap();

    let (failures, cut) = (results.path().join("failures"), "页".repeat(20));
    assert_eq!(
        names(&failures),
        ["1-unnamed".into(), format!("2-{cut}"), format!("3-{cut}")]
    );
    assert_eq!(
        names(failures.join("1-unnamed")),
        [
            "a-2.png",
            "a.png",
            "failure-2.md",
            "failure.md",
            "unnamed.unnamed"
        ]
    );
}

#[test]
fn an_earlier_runs_evidence_goes_and_nothing_else() {
    let results = Script::of_every_status().results();
    fs::create_dir(results.path().join("failures/2024-notes")).unwrap();
    greenroom_report::write(&Script::of(1).run(), results.path()).unwrap();
    assert_eq!(names(results.path().join("failures")), ["2024-notes"]);
}

#[test]
fn a_file_that_cannot_be_written_is_named() {
    let results = tempfile::tempdir().unwrap();
    fs::create_dir(results.path().join("junit.xml")).unwrap();
    let error = greenroom_report::write(&Script::of(1).run(), results.path()).unwrap_err();
    assert!(error.message.contains("junit.xml"), "{error}");
}
