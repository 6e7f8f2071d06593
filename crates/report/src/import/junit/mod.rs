//! JUnit XML, which has no standard: each runner writes a dialect of its own.

mod features;
mod pytest;
mod xml;

use std::time::Duration;

use greenroom_core::event::Message;
use greenroom_core::{Diagnostic, Source};
use serde_json::Value;

use self::xml::Element;
use super::{Attempt, Ending, Report, Test, text, unknown_format};

const SUITES: &[&str] = &["testsuites", "testsuite"];
const FAILURES: &[&str] = &["failure", "error"];
/// Failed attempts before one that passed.
const FLAKY: &[&str] = &["flakyFailure", "flakyError"];
/// Failed attempts after the first, in a test that never passed.
const RERUNS: &[&str] = &["rerunFailure", "rerunError"];

/// Values of `status` and `result`, which CTest, GoogleTest and behave write beside or instead of an element.
const FAILED: &[&str] = &["fail", "failed", "failure", "error"];
const SKIPPED: &[&str] = &["skipped", "notrun", "disabled", "untested"];

const NO_REASON: &str = "failed, and the report does not say why";

pub(super) fn read(source: &Source, id_prefix: &str) -> Result<Report, Diagnostic> {
    let roots = xml::parse(source)?;
    if roots.is_empty()
        || roots
            .iter()
            .any(|root| !SUITES.contains(&root.name.as_str()))
    {
        return Err(unknown_format(source));
    }
    let mut report = Report::default();
    for root in roots {
        read_suite(&root, &source.path, &mut report);
    }
    report.features = features::stand_ins(&mut report.tests, id_prefix);
    Ok(report)
}

/// Returns how many failures it accounts for.
fn read_suite(suite: &Element, file: &str, report: &mut Report) -> usize {
    let name = suite.attribute("name").unwrap_or(file);
    let mut problems = Vec::new();
    let mut found = 0;
    let mut of_pytest = Vec::new();
    for child in &suite.children {
        match child.name.as_str() {
            "testcase" => match test(child, suite.attribute("file").unwrap_or(name)) {
                Some(test) => {
                    found += test.attempts.iter().map(failure_count).sum::<usize>();
                    match name {
                        pytest::SUITE => of_pytest.push((child.attribute("classname"), test)),
                        _ => report.tests.push(test),
                    }
                }
                // As pytest leaves it when it is stopped.
                None => {
                    problems.push(Diagnostic::new(
                        "a test has no name, so it may never have finished",
                    ));
                    problems.extend(errors(child));
                }
            },
            element if FAILURES.contains(&element) => problems.push(error(child)),
            element if SUITES.contains(&element) => found += read_suite(child, file, report),
            _ => {}
        }
    }
    report.tests.extend(pytest::join_repeats(of_pytest));
    found += problems.len();
    let count = |kind| {
        suite
            .attribute(kind)
            .and_then(|count| count.parse::<u32>().ok())
    };
    let counted = count("failures").unwrap_or(0) as usize + count("errors").unwrap_or(0) as usize;
    if counted > found {
        let message = format!(
            "the report has more failures and errors in its totals ({counted}) than in its tests ({found})"
        );
        problems.push(Diagnostic::new(message).notes(output(suite)));
    }
    let origin = match suite.attribute("name") {
        Some(name) => format!("from \"{name}\" in {file}"),
        None => format!("from {file}"),
    };
    report
        .problems
        .extend(problems.into_iter().map(|problem| problem.note(&origin)));
    counted.max(found)
}

fn failure_count(attempt: &Attempt) -> usize {
    match &attempt.ending {
        Ending::Failed(errors) => errors.len(),
        _ => 0,
    }
}

fn test(case: &Element, suite: &str) -> Option<Test> {
    let name = case.attribute("name")?;
    // Jest repeats the name as the class.
    let class = case.attribute("classname").filter(|&class| class != name);
    let file = case.attribute("file");
    let line = file
        .and(case.attribute("line"))
        .and_then(|line| line.parse().ok());
    Some(Test {
        path: file.or(class).unwrap_or(suite).into(),
        line: line.unwrap_or(0),
        name: text::plain(name),
        tags: Vec::new(),
        steps: Vec::new(),
        pickle: Message::of(&Value::Null),
        attempts: attempts(case),
    })
}

fn attempts(case: &Element) -> Vec<Attempt> {
    let retries = |names| {
        case.children_named(names)
            .map(|retry| attempt(retry, failed(retry, vec![error(retry)])))
    };
    let mut attempts: Vec<_> = retries(FLAKY).collect();
    attempts.push(attempt(case, ending(case)));
    attempts.extend(retries(RERUNS));
    attempts
}

fn ending(case: &Element) -> Ending {
    let says = |values: &[&str]| {
        let mut said = ["status", "result"]
            .into_iter()
            .filter_map(|name| case.attribute(name));
        said.any(|said| values.contains(&said.to_lowercase().as_str()))
    };
    match errors(case) {
        errors if !errors.is_empty() => failed(case, errors),
        _ if says(FAILED) => failed(case, vec![Diagnostic::new(NO_REASON)]),
        _ if says(SKIPPED) || case.children_named(&["skipped"]).next().is_some() => Ending::Skipped,
        _ => Ending::Passed,
    }
}

fn failed(element: &Element, mut errors: Vec<Diagnostic>) -> Ending {
    if let Some(last) = errors.last_mut() {
        last.notes.extend(output(element));
    }
    Ending::Failed(errors)
}

fn attempt(element: &Element, ending: Ending) -> Attempt {
    // Surefire groups thousands with commas.
    let seconds = element
        .attribute("time")
        .and_then(|time| time.replace(',', "").parse().ok());
    Attempt {
        ending,
        elapsed: Duration::try_from_secs_f64(seconds.unwrap_or(0.0)).unwrap_or_default(),
        steps: Vec::new(),
        attachments: Vec::new(),
    }
}

fn errors(case: &Element) -> Vec<Diagnostic> {
    case.children_named(FAILURES).map(error).collect()
}

fn error(failure: &Element) -> Diagnostic {
    let detail = failure
        .children_named(&["stackTrace"])
        .next()
        .unwrap_or(failure);
    let summary = failure.attribute("message").unwrap_or_default();
    text::error(summary, &detail.text, NO_REASON)
}

fn output(element: &Element) -> impl Iterator<Item = String> {
    let streams = element.children_named(&["system-out", "system-err"]);
    streams.filter_map(|stream| text::output(&stream.name, &stream.text))
}
