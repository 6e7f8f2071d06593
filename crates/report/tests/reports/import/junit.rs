//! JUnit XML, in the dialects of real runners.

use std::fmt::Write;
use std::fs;
use std::time::Duration;

use greenroom_core::Verdict;
use greenroom_core::event::Outcome;
use insta::assert_snapshot;

use super::{import, outline, run};
use crate::messages::read_officially;
use crate::script::Script;
use crate::terminal::shown;

const RUNNERS: [&str; 7] = [
    "playwright",
    "pytest",
    "vitest",
    "jest",
    "cucumber-js",
    "surefire",
    "gotestsum",
];

fn sample(runner: &str) -> String {
    let folder = env!("CARGO_MANIFEST_DIR");
    fs::read_to_string(format!("{folder}/tests/samples/{runner}.xml")).unwrap()
}

#[test]
fn each_runners_report() {
    let mut all = String::new();
    for runner in RUNNERS {
        let lines = outline(&run(&sample(runner)));
        writeln!(all, "{runner}\n  {}", lines.join("\n  ")).unwrap();
    }
    assert_snapshot!(all);
}

#[test]
fn an_imported_run_on_the_terminal_and_as_junit() {
    let script = Script::default()
        .importing(&sample("surefire"))
        .finish(Verdict::Failed);
    assert_snapshot!(shown(&script) + "\n" + &script.result_file("junit.xml"));
}

#[test]
fn cucumbers_formatter_reads_imported_tests_beside_our_own() {
    let script = Script::of(1)
        .attempt(0, &[true, true], Outcome::Passed)
        .importing(&sample("surefire"))
        .importing(&sample("surefire"));
    let (statuses, _) = read_officially(&script.finish(Verdict::Failed));
    let imported = [
        "FAILED totals",
        "PASSED adds",
        "SKIPPED ships",
        "PASSED retries",
    ];
    assert_eq!(
        statuses,
        [&["PASSED Open a page"][..], &imported, &imported].concat()
    );
}

#[test]
fn whatever_says_not_green_is_a_failure_or_a_problem() {
    let no_reason = "Failed a | failed, and the report does not say why";
    for (inside, expected) in [
        (r#"<testcase name="a" status="fail"/>"#, &[no_reason][..]),
        (
            r#"<testcase name="a"><skipped/><error/></testcase>"#,
            &[no_reason],
        ),
        (
            r#"<testcase name="a"><rerunError/></testcase>"#,
            &[no_reason],
        ),
        (
            r#"<testcase name="a"><flakyFailure/><skipped/></testcase>"#,
            &[no_reason],
        ),
        (r#"<testcase name="a" status="notrun"/>"#, &["Skipped a"]),
        (
            r#"<error message="no database"/>"#,
            &["Problem no database"],
        ),
        (
            r#"<testsuite><testsuite><testcase name="a"><failure/></testcase></testsuite></testsuite>"#,
            &[no_reason],
        ),
        (
            r#"<testsuite errors="1"><testcase name="a"/></testsuite>"#,
            &[
                "Passed a",
                "Problem the report has more failures and errors in its totals (1) than in its tests (0)",
            ],
        ),
        (
            r#"<testcase name="b"/></testsuite><testsuite><testcase name="a"><error/></testcase>"#,
            &["Passed b", no_reason],
        ),
        ("", &[]),
    ] {
        assert_eq!(
            outline(&run(&format!("<testsuite>{inside}</testsuite>"))),
            expected,
            "{inside}"
        );
    }
}

#[test]
fn a_report_cut_anywhere_is_refused() {
    let whole = sample("surefire");
    for (end, _) in whole.trim_end().char_indices() {
        assert!(import(&whole[..end], 0).is_err(), "{}", &whole[..end]);
    }
    assert!(import(&format!("{whole}Killed"), 0).is_err());
    assert!(import(&"<testsuite>".repeat(100_000), 0).is_err());
}

#[test]
fn a_bom_and_crlf_change_nothing() {
    for clean in RUNNERS.map(sample) {
        let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        assert_eq!(format!("{:?}", run(&saved)), format!("{:?}", run(&clean)));
    }
}

#[test]
fn colour_codes_go_however_they_are_written() {
    for escape in [
        "\x1b",
        "&#27;",
        "&#x1b;",
        "#x1B",
        "&amp;amp#27;",
        "\u{fffd}",
    ] {
        let text = format!("{escape}[1;31m茶{escape}[0m &lt; 2");
        let xml = format!(
            r#"<testsuite><testcase name="{text}"><failure>{text}<![CDATA[ &lt;]]></failure></testcase></testsuite>"#
        );
        assert_eq!(outline(&run(&xml)), ["Failed 茶 < 2 | 茶 < 2 &lt;"]);
    }
}

#[test]
fn a_time_is_kept_if_it_is_one() {
    for (time, millis) in [
        ("1,234.5", 1_234_500),
        ("NaN", 0),
        ("-1", 0),
        ("1e18", 604_800_000),
    ] {
        let run = run(&format!(
            r#"<testsuite><testcase name="a" time="{time}"/></testsuite>"#
        ));
        assert_eq!(
            run.cases[0].attempts[0].elapsed(),
            Duration::from_millis(millis)
        );
    }
}
