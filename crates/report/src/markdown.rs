//! A failed attempt as Markdown: short for a ticket or a coding assistant, or with all of its evidence.
//!
//! Text from outside stands only in code, fenced by more backticks than it holds.

use greenroom_core::diagnostic::{cut, inert};
use greenroom_core::evidence::{Evidence, Level, Request};

use crate::{Attempt, CaseResult, cause, evidence, wording};

/// Of each part of the short form.
const MOST_LINES: usize = 25;
const LONGEST_LINE: usize = 400;

/// The text of `failure.md`.
pub(crate) fn failure(result: &CaseResult, attempt: &Attempt) -> String {
    let case = &result.case;
    let mut parts = vec![
        format!("# Failed: {}", code(&case.name)),
        format!(
            "{}, suite {}, attempt {}",
            code(&wording::location(case)),
            code(&case.suite),
            attempt.number
        ),
    ];
    if let Some(cause) = attempt.cause() {
        parts.push(format!("## Likely cause: {}", cause::suspect(cause)));
        parts.push(fenced(wording::grounds(cause)));
    }
    parts.extend(section("Error", vec![wording::errors(attempt.errors())]));
    parts.extend(section("Steps", steps(result, attempt)));
    parts.extend(
        attempt
            .evidence
            .iter()
            .flat_map(|evidence| sections(evidence, true)),
    );
    let files = evidence::files(case, attempt).into_iter();
    parts.extend(section(
        "More, in the results folder",
        files.map(|(path, _)| path.display().to_string()).collect(),
    ));
    parts.extend(section("To run it again", vec![wording::rerun(result)]));
    parts.join("\n\n") + "\n"
}

/// The text of `evidence.md`.
pub(crate) fn evidence(evidence: &Evidence) -> String {
    format!("# Evidence\n\n{}\n", sections(evidence, false).join("\n\n"))
}

fn steps(result: &CaseResult, attempt: &Attempt) -> Vec<String> {
    let marked = result.case.steps.iter().enumerate().map(|(index, step)| {
        let mark = match attempt.steps.iter().find(|step| step.index == index) {
            Some(step) if step.passed => "passed",
            Some(_) => "FAILED",
            None => "",
        };
        format!("{:>2} {mark:6} {step}", index + 1)
    });
    marked.collect()
}

fn sections(evidence: &Evidence, is_short: bool) -> Vec<String> {
    let pages = evidence.pages.iter().map(|page| {
        format!(
            "{}: {} ({})",
            page.actor.as_deref().unwrap_or("signed out"),
            page.url,
            page.title
        )
    });
    let requests = evidence
        .requests
        .iter()
        .filter(|request| !is_short || request.has_failed());
    let console = evidence
        .console
        .iter()
        .filter(|it| !is_short || it.level != Level::Warning)
        .map(|it| {
            let source = it
                .source
                .iter()
                .flat_map(|source| source.lines())
                .take(if is_short { 3 } else { usize::MAX });
            source.fold(format!("{:?}: {}", it.level, it.text), |text, line| {
                format!("{text}\n    {}", line.trim())
            })
        });
    let mut parts = vec![
        ("Pages".to_owned(), pages.collect::<Vec<_>>()),
        (
            (if is_short {
                "Failed requests"
            } else {
                "Requests"
            })
            .into(),
            requests.map(request).collect(),
        ),
        ("Console".into(), console.collect()),
        (
            "Model calls".into(),
            evidence
                .model_calls
                .iter()
                .map(|call| call.summary.clone())
                .collect(),
        ),
    ];
    for log in &evidence.logs {
        let lines = log
            .lines
            .iter()
            .map(|line| format!("{:>5}  {}", line.number, line.text));
        parts.push((format!("Log of {}", code(&log.service)), lines.collect()));
    }
    for diagnosis in &evidence.diagnoses {
        parts.push((
            format!("Diagnose {}", code(&diagnosis.title)),
            vec![diagnosis.output.clone()],
        ));
    }
    parts.push(("Not collected".into(), evidence.trouble.clone()));
    let parts = parts.into_iter();
    parts
        .filter_map(|(title, lines)| {
            section(&title, if is_short { abridged(&lines) } else { lines })
        })
        .collect()
}

fn request(request: &Request) -> String {
    let stub = if request.is_stubbed {
        ", by a stub"
    } else {
        ""
    };
    let body = request.body.as_ref().map(|body| format!("\n    {body}"));
    format!("{}{stub}{}", request.headline(), body.unwrap_or_default())
}

/// Keeps more of the end, which is nearer to the failure.
fn abridged(texts: &[String]) -> Vec<String> {
    let lines = texts.iter().flat_map(|text| text.lines());
    let mut lines: Vec<_> = lines
        .map(|line| cut(line, LONGEST_LINE).into_owned())
        .collect();
    if lines.len() > MOST_LINES {
        let middle = MOST_LINES / 5..lines.len() - MOST_LINES * 4 / 5;
        let gap = format!("… {} more lines are in evidence.md", middle.len());
        lines.splice(middle, [gap]);
    }
    lines
}

fn section(title: &str, lines: Vec<String>) -> Option<String> {
    (!lines.is_empty()).then(|| format!("## {title}\n\n{}", fenced(lines)))
}

pub(crate) fn fenced(texts: Vec<String>) -> String {
    let lines: Vec<_> = texts
        .iter()
        .flat_map(|text| text.lines())
        .map(inert)
        .collect();
    let text = lines.join("\n");
    let fence = "`".repeat(backticks(&text).max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

pub(crate) fn code(text: &str) -> String {
    let (fence, space) = match backticks(text) {
        0 => ("`".to_owned(), ""),
        most => ("`".repeat(most + 1), " "),
    };
    format!("{fence}{space}{}{space}{fence}", inert(text))
}

/// The most in a row.
fn backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}
