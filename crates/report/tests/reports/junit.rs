//! `junit.xml`, as a CI system reads it.

use greenroom_core::event::{CaseId, Kind, Outcome, Task};
use greenroom_core::{Diagnostic, Verdict};
use insta::assert_snapshot;

use crate::script::{Script, failure};

#[track_caller]
fn assert_totals(script: Script, [tests, skipped, failures, errors]: [usize; 4]) -> String {
    let xml = script.result_file("junit.xml");
    let totals = format!(
        r#"<testsuites name="greenroom" tests="{tests}" skipped="{skipped}" failures="{failures}" errors="{errors}""#
    );
    assert!(xml.contains(&totals), "{xml}");
    xml
}

fn problem() -> Kind {
    Kind::Problem(Diagnostic::new("web would not stop"))
}

#[test]
fn every_status() {
    assert_snapshot!(Script::of_every_status().result_file("junit.xml"));
}

#[test]
fn a_run_that_is_not_green_has_an_error_though_no_scenario_failed() {
    let passed = || Script::of(1).attempt(0, &[true, true], Outcome::Passed);
    assert_totals(
        passed().emit(problem()).finish(Verdict::Environment),
        [2, 0, 0, 1],
    );
    assert_totals(
        passed().emit(problem()).finish(Verdict::Failed),
        [2, 0, 0, 1],
    );
    assert_totals(passed().finish(Verdict::Interrupted), [2, 0, 0, 1]);
    assert_totals(passed(), [2, 0, 0, 1]);
    assert_totals(Script::of(0).finish(Verdict::NothingRan), [1, 0, 0, 1]);
}

#[test]
fn scenarios_that_tell_the_verdict_are_the_only_testcases() {
    assert_totals(
        Script::of(1)
            .attempt(0, &[true, true], Outcome::Passed)
            .finish(Verdict::Passed),
        [1, 0, 0, 0],
    );
    assert_totals(
        Script::of(1)
            .emit(Kind::Skipped(CaseId(0)))
            .finish(Verdict::NothingRan),
        [1, 1, 0, 0],
    );
    let failed = Script::of(2)
        .attempt(0, &[false], failure("no"))
        .emit(problem());
    let xml = assert_totals(failed.finish(Verdict::Failed), [2, 1, 1, 0]);
    assert!(xml.contains("web would not stop"));
}

#[test]
fn a_flaky_scenario_fails_unless_the_run_allowed_it() {
    let flaky = || {
        Script::of(1)
            .retried(0, &[false], failure("no"))
            .attempt(0, &[true, true], Outcome::Passed)
    };
    assert_totals(flaky().finish(Verdict::Failed), [1, 0, 1, 0]);
    let xml = assert_totals(flaky().finish(Verdict::Passed), [1, 0, 0, 0]);
    assert!(xml.contains("<flakyFailure"));
}

#[test]
fn a_failure_holds_the_whole_error() {
    let (message, note) = ("m".repeat(5000), "n".repeat(5000));
    let error = Diagnostic::new(&message).note(&note);
    let script = Script::of(1).attempt(0, &[false], Outcome::Failed(vec![error]));
    let xml = script.finish(Verdict::Failed).result_file("junit.xml");
    assert!(xml.contains(&message) && xml.contains(&note), "{xml}");
}

#[test]
fn the_reset_and_the_seeds_are_properties() {
    let script = Script::of(1)
        .task(Task::Reset, None)
        .task(Task::Seed("smoke".into()), Some("verified"));
    let xml = script.result_file("junit.xml");
    assert!(
        xml.contains(r#"<property name="reset" value="done"/>"#),
        "{xml}"
    );
    assert!(xml.contains(r#"<property name="seed.smoke" value="verified"/>"#));
}

#[test]
fn any_text_stays_text() {
    let text = "<a b=\"c\">&]]>\0\x1b[0m\u{ffff}";
    let script =
        Script::planning(1, |case| case.name = text.into()).attempt(0, &[false], failure(text));
    let xml = script.finish(Verdict::Failed).result_file("junit.xml");
    // In the name, the message and the body.
    let escaped = "&lt;a b=&quot;c&quot;&gt;&amp;]]&gt;␀␛[0m\u{fffd}";
    assert_eq!(xml.matches(escaped).count(), 3, "{xml}");
}
