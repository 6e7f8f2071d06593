//! `junit.xml`: a `testsuite` for each suite and a `testcase` for each case, with retries as Maven Surefire writes them.

use std::io::{self, Write};
use std::time::Duration;

use greenroom_core::diagnostic::inert;
use greenroom_core::event::Task;
use greenroom_core::{Diagnostic, Verdict};
use indexmap::IndexMap;
use quick_junit::{
    FlakyOrRerun, NonSuccessKind, Property, Report, TestCase, TestCaseStatus, TestRerun, TestSuite,
    XmlString,
};

use crate::{Attempt, CaseResult, Run, Status, TaskResult, evidence, wording};

/// The name of the report, and of the suite that holds what belongs to no scenario.
const GREENROOM: &str = "greenroom";

pub(crate) fn write(run: &Run, out: impl Write) -> io::Result<()> {
    let mut suites: IndexMap<&str, Vec<TestCase>> = IndexMap::new();
    for result in &run.cases {
        let cases = suites.entry(&result.case.suite).or_default();
        cases.push(test_case(run, result));
    }
    let mut report = Report::new(GREENROOM);
    report.set_time(run.elapsed());
    report.add_test_suites(
        suites
            .into_iter()
            .map(|(name, cases)| test_suite(run, name, cases)),
    );
    report.add_test_suites(outside_scenarios(run));
    report.serialize(out).map_err(io::Error::other)
}

fn test_suite(run: &Run, name: &str, cases: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(xml(name));
    let started = humantime::format_rfc3339_seconds(run.started).to_string();
    suite.extra.insert("timestamp".into(), started.into());
    suite.set_time(cases.iter().filter_map(|case| case.time).sum());
    suite.add_properties(run.tasks.iter().filter_map(starting_point));
    suite.add_test_cases(cases);
    suite
}

/// What was done to the data that the scenarios found.
fn starting_point(TaskResult { task, note, .. }: &TaskResult) -> Option<Property> {
    let name = match task {
        Task::Reset => "reset".into(),
        Task::Seed(name) => format!("seed.{name}"),
        _ => return None,
    };
    Some(Property::new(
        xml(&name),
        xml(note.as_deref().unwrap_or("done")),
    ))
}

fn test_case(run: &Run, result: &CaseResult) -> TestCase {
    let case = &result.case;
    let mut test = TestCase::new(xml(&case.name), status(run, result));
    // CI systems tell tests apart by class and name, and one feature may run in two suites.
    test.set_classname(xml(&format!("{}.{}", case.suite, class(&case.path))));
    test.set_time(result.attempts.iter().map(Attempt::elapsed).sum());
    // Without a line, the path of an imported case may be the name of a class.
    if case.line > 0 {
        test.extra.insert("file".into(), xml(&case.path));
        test.extra
            .insert("line".into(), case.line.to_string().into());
    }
    let attachments: Vec<_> = result
        .failures()
        .flat_map(|attempt| evidence::pictures(case, attempt))
        .map(|(path, _)| format!("[[ATTACHMENT|{}]]", path.display()))
        .collect();
    if !attachments.is_empty() {
        test.set_system_out(attachments.join("\n"));
    }
    test
}

fn class(path: &str) -> String {
    path.trim_end_matches(".feature").replace('/', ".")
}

fn status(run: &Run, result: &CaseResult) -> TestCaseStatus {
    let mut failures = result.failures();
    let mut status = match result.status() {
        Status::Skipped => skipped(wording::why_skipped(result)),
        Status::Cancelled => skipped(wording::CANCELLED),
        Status::NotRun => skipped(wording::NOT_RUN),
        Status::Passed => TestCaseStatus::success(),
        Status::Flaky if run.verdict == Some(Verdict::Passed) => TestCaseStatus::success(),
        failed @ (Status::Failed | Status::Flaky) => {
            let errors = failures.next().map_or(&[][..], Attempt::errors);
            let mut status = failure(NonSuccessKind::Failure, errors);
            if failed == Status::Flaky {
                status.set_type("flaky").set_rerun_kind(FlakyOrRerun::Flaky);
            }
            status
        }
    };
    status.add_reruns(failures.map(rerun));
    status
}

fn skipped(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::skipped();
    status.set_message(reason);
    status
}

fn failure(kind: NonSuccessKind, errors: &[Diagnostic]) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(kind);
    status
        .set_message(headline(errors))
        .set_description(xml(&wording::errors(errors)));
    status
}

fn rerun(attempt: &Attempt) -> TestRerun {
    let mut rerun = TestRerun::new(NonSuccessKind::Failure);
    rerun
        .set_time(attempt.elapsed())
        .set_message(headline(attempt.errors()))
        .set_description(xml(&wording::errors(attempt.errors())));
    rerun
}

/// Where the scenarios alone would misstate the verdict, each problem is a `testcase` with an `error`.
fn outside_scenarios(run: &Run) -> Option<TestSuite> {
    let told_by_scenarios = match run.verdict {
        Some(Verdict::Passed) => run.problems.is_empty(),
        Some(Verdict::NothingRan) => run.problems.is_empty() && !run.cases.is_empty(),
        Some(Verdict::Failed) => run.count(Status::Failed) + run.count(Status::Flaky) > 0,
        _ => false,
    };
    let errors = match (told_by_scenarios, run.problems.as_slice()) {
        (true, []) => return None,
        (true, problems) => {
            let mut suite = test_suite(run, GREENROOM, Vec::new());
            suite.set_system_err(xml(&wording::errors(problems)));
            return Some(suite);
        }
        (false, []) => &[Diagnostic::new(wording::verdict(run))],
        (false, problems) => problems,
    };
    let cases = errors.chunks(1).map(|error| {
        let mut test = TestCase::new(headline(error), failure(NonSuccessKind::Error, error));
        test.set_classname(GREENROOM).set_time(Duration::ZERO);
        test
    });
    Some(test_suite(run, GREENROOM, cases.collect()))
}

fn headline(errors: &[Diagnostic]) -> XmlString {
    xml(&errors.first().map(Diagnostic::headline).unwrap_or_default())
}

/// XML has no way to write most control characters, nor U+FFFE and U+FFFF, so they get visible stand-ins.
fn xml(text: &str) -> XmlString {
    let lines: Vec<_> = text.split('\n').map(inert).collect();
    lines
        .join("\n")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
        .into()
}
