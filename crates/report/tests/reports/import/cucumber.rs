//! Cucumber Messages, as the real cucumber-js writes them.

use std::process::Command;

use greenroom_core::Verdict;
use greenroom_core::event::Outcome;
use greenroom_report::Status;
use insta::assert_snapshot;

use super::{import, outline, run};
use crate::messages::read_officially;
use crate::script::Script;

fn cucumber(arguments: &[&str]) -> String {
    let folder = env!("CARGO_MANIFEST_DIR");
    let output = Command::new(format!("{folder}/../../node_modules/.bin/cucumber-js"))
        .args(["--import", "steps.js", "--format", "message"])
        .args(["--retry", "1", "--retry-tag-filter", "@flaky"])
        .args(arguments)
        .current_dir(format!("{folder}/tests/cucumber"))
        .output()
        .expect("this test needs `npm ci`");
    String::from_utf8(output.stdout).unwrap()
}

fn green() -> String {
    cucumber(&["shop.feature", "--tags", "@green"])
}

#[test]
fn every_way_for_a_scenario_to_end() {
    let run = run(&cucumber(&["shop.feature"]));
    assert_snapshot!(outline(&run).join("\n"));

    let row = &run.cases[1].case;
    assert_eq!((row.path.as_str(), row.line), ("shop.feature", 12));
    assert_eq!(row.tags, ["@green"]);
    assert_eq!(row.steps, ["Given it works", "When it works"]);

    let pay = &run.cases[2].attempts[0];
    let passed: Vec<_> = pay.steps.iter().map(|step| step.passed).collect();
    assert_eq!(passed, [true, true, false]);
    assert!(pay.errors()[0].whole().contains("16 |     Then it breaks"));
    let hook = run.cases[8].attempts[0].errors()[0].whole();
    assert!(hook.contains("in the hook \"open the shop\""), "{hook}");
}

#[test]
fn only_pictures_stay_attachments_since_nothing_redacts_those() {
    let run = run(&cucumber(&["shop.feature", "--name", "Pay"]));
    let pay = &run.cases[0].attempts[0];
    let kept: Vec<_> = pay
        .attachments
        .iter()
        .map(|kept| (kept.name.as_str(), &*kept.bytes))
        .collect();
    assert_eq!(kept, [("image.png", &b"\x89PNG"[..])]);
    let notes = pay.errors().last().unwrap().whole();
    for text in ["paying with card 4242", "{\"token\":\"abc\"}", "trace.zip"] {
        assert!(notes.contains(text), "{text} is not in {notes}");
    }
}

#[test]
fn cucumbers_formatter_reads_imported_scenarios_beside_our_own() {
    let messages = cucumber(&["shop.feature"]);
    let script = Script::of(1)
        .attempt(0, &[true, true], Outcome::Passed)
        .importing(&messages)
        .importing(&messages.repeat(2));
    let (statuses, _) = read_officially(&script.finish(Verdict::Failed));
    let imported = [
        "PASSED Buy 茶",
        "PASSED Buy cake",
        "FAILED Pay",
        "FAILED Undefined",
        "FAILED Pending",
        "FAILED Ambiguous",
        "PASSED Flaky",
        "SKIPPED Skipped",
        "FAILED Broken before",
        "FAILED Broken after",
    ];
    assert_eq!(statuses[1..], imported.repeat(3));
}

#[test]
fn a_stream_that_lacks_its_end_or_any_result_is_not_green() {
    let whole = green();
    let is_green = |text: &str| {
        import(text, 0)
            .is_ok_and(|_| run(text).problems.is_empty() && run(text).count(Status::Passed) == 2)
    };
    assert!(is_green(&whole));
    assert!(is_green(&format!(
        "\u{feff}{}\r\n",
        whole.replace('\n', "\r\n")
    )));
    for line in whole.lines() {
        let start = whole.find(line).unwrap();
        assert!(!is_green(&whole[..start]), "without all from {line}");
        assert!(import(&whole[..start + 5], 0).is_err(), "cut in {line}");
        if line.starts_with("{\"test") && line.contains("Finished\":") {
            assert!(
                !run(&whole.replace(line, "")).problems.is_empty(),
                "without {line}"
            );
        }
    }
}

#[test]
fn a_run_that_failed_outside_its_scenarios_is_a_problem() {
    let whole = green();
    let problems = |text: &str| outline(&run(text)).split_off(2);
    assert_eq!(
        problems(&whole.replace("\"success\":true", "\"success\":false")),
        ["Problem the run failed outside its scenarios"]
    );
    let hook = r#"{"testRunHookFinished":{"result":{"status":"FAILED","message":"no database","duration":{"seconds":0,"nanos":0}}}}"#;
    assert_eq!(problems(&format!("{whole}{hook}")), ["Problem no database"]);
}

#[test]
fn a_feature_that_cucumber_could_not_parse_is_a_problem() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.feature");
    std::fs::write(&path, "Featur: a\n").unwrap();
    let problems = run(&cucumber(&[path.to_str().unwrap()])).problems;
    assert!(problems[0].message.ends_with("bad.feature"), "{problems:?}");
}

#[test]
fn a_dry_run_passes_nothing() {
    let run = run(&cucumber(&[
        "shop.feature",
        "--tags",
        "@green",
        "--dry-run",
    ]));
    assert_eq!(outline(&run), ["Skipped Buy 茶", "Skipped Buy cake"]);
}
