//! Comparisons and their findings, for people and as JSON.

use std::time::Duration;

use greenroom_core::Verdict;
use greenroom_core::diagnostic::{cut, inert};
use greenroom_core::redact::Redactor;
use serde_json::{Value, json};

use super::compare::{Difference, Taken};
use super::finding::{Finding, UNPROVEN, findings, notes};
use super::{Comparison, Parity};
use crate::output::{BAD, FAINT, GOOD, STRONG, UNSURE, labelled, rows, tally, timed};
use crate::text::{count, folded};

pub fn opening(parity: &Parity, redactor: &Redactor) -> String {
    let names: Vec<_> = parity.routes().map(|(name, _)| name).collect();
    let mutation = parity.mutation.as_ref().unwrap_or(&parity.source.path);
    let text = format!(
        "{mutation}: {} through {}",
        count(parity.cases.len(), "case"),
        names.join(", ")
    );
    format!(
        "\n{}\n",
        labelled(STRONG, "Comparing", &inert(&redactor.text(&text)))
    )
}

fn status(comparison: &Comparison) -> &'static str {
    match comparison.differences().as_slice() {
        _ if !comparison.troubles.is_empty() => UNPROVEN,
        [] => "same",
        all if all.iter().all(|it| it.source().is_some()) => "allowed",
        _ => "differs",
    }
}

/// One line if the routes agree, and otherwise one more for each.
pub fn case(comparison: &Comparison, redactor: &Redactor) -> String {
    let status = status(comparison);
    let style = match status {
        "same" => GOOD,
        "allowed" => UNSURE,
        _ => BAD,
    };
    let shown = |text: &str| inert(&redactor.text(text));
    let (axis, name) = (comparison.case.axis.name(), shown(comparison.case.name()));
    let mut heading = format!("{FAINT}{axis:14}{FAINT:#}  {name}");
    let mut lines = Vec::new();
    let conduct = |it: &Taken| inert(&conduct(it, comparison.parity.compares_classes(), redactor));
    match comparison.taken.as_slice() {
        [first, ..] if status == "same" => {
            heading += &format!("  {FAINT}{}{FAINT:#}", conduct(first))
        }
        all => lines.extend(
            all.iter()
                .map(|it| labelled(FAINT, &shown(it.name), &conduct(it))),
        ),
    }
    let differences = comparison.differences();
    let sources = differences.iter().filter_map(Difference::source);
    lines.extend(sources.map(|source| labelled(FAINT, "by", &shown(source))));
    lines.insert(0, labelled(style, &status.to_uppercase(), &heading));
    lines.join("\n")
}

/// Such as "refused as invalid, nothing changed".
fn conduct(taken: &Taken, with_class: bool, redactor: &Redactor) -> String {
    let seen = &taken.seen;
    let answer = match taken.shown_class(redactor).filter(|_| with_class) {
        _ if seen.answer.is_accepted => "accepted".into(),
        Some(class) => format!("refused as {}", cut(&folded(&class), 60)),
        None => "refused".into(),
    };
    let effect = match seen.has_changed() {
        false => "nothing changed",
        true if !seen.answer.is_accepted => "but the state changed",
        true if seen.after != seen.settled => "stored only later",
        true => "stored",
    };
    format!("{answer}, {effect}")
}

pub fn verdict(parity: &Parity, comparisons: &[Comparison]) -> Verdict {
    match findings(parity, comparisons, &Redactor::default()).is_empty() {
        true if comparisons.len() < parity.cases.len() => Verdict::NothingRan,
        true => Verdict::Passed,
        false => Verdict::Failed,
    }
}

/// The findings and the counts. `verdict` is the whole command's.
pub fn summary(
    parity: &Parity,
    comparisons: &[Comparison],
    elapsed: Duration,
    verdict: Verdict,
    redactor: &Redactor,
) -> String {
    let findings = findings(parity, comparisons, redactor);
    let mut lines = vec![String::new()];
    for Finding {
        error, scenario, ..
    } in &findings
    {
        lines.push(error.styled() + "\n");
        if let Some(scenario) = scenario {
            lines.push(format!(
                "  {FAINT}# This fails until the routes agree.{FAINT:#}"
            ));
            lines.extend(scenario.lines().map(|line| format!("  {}", inert(line))));
            lines.push(String::new());
        }
    }
    let statuses = [
        ("same", "the same"),
        ("allowed", "allowed"),
        ("differs", "different"),
        (UNPROVEN, UNPROVEN),
    ]
    .map(|(name, words)| {
        (
            comparisons.iter().filter(|it| status(it) == name).count(),
            words,
        )
    });
    lines.push(timed(
        STRONG,
        "Summary",
        elapsed,
        &tally(comparisons.len(), "case", statuses),
    ));
    lines.extend(
        notes(parity, comparisons)
            .iter()
            .map(|it| labelled(UNSURE, "Note", it)),
    );
    lines.push(match verdict {
        Verdict::Passed => labelled(GOOD, "PASSED", "no difference is unexplained"),
        Verdict::Failed if !findings.is_empty() => {
            labelled(BAD, "FAILED", &count(findings.len(), "finding"))
        }
        _ => labelled(BAD, "FAILED", "the run did not end well"),
    });
    lines.join("\n")
}

pub fn json(
    parity: &Parity,
    comparisons: &[Comparison],
    verdict: Verdict,
    redactor: &Redactor,
) -> String {
    let cases = comparisons.iter().map(|comparison| {
        let routes = comparison.taken.iter().map(|it| {
            json!({ "route": it.name, "accepted": it.seen.answer.is_accepted, "status": it.seen.answer.code,
                "class": it.shown_class(redactor), "changed": it.seen.has_changed() })
        });
        let differences = comparison.differences();
        json!({ "name": redactor.text(comparison.case.name()), "axis": comparison.case.axis.name(), "status": status(comparison),
            "routes": Value::from_iter(routes), "allowed_by": Value::from_iter(differences.iter().filter_map(Difference::source)) })
    });
    let findings = findings(parity, comparisons, redactor).into_iter().map(|it| {
        let place = it.error.place.as_ref();
        json!({ "rule": it.rule, "path": place.map(|it| &it.path), "line": place.map(|it| it.line),
            "message": it.error.message, "case": it.case, "route": it.route, "scenario": it.scenario })
    });
    format!(
        "{{\"passed\": {},\n\"cases\": {},\n\"findings\": {},\n\"notes\": {}}}",
        verdict == Verdict::Passed,
        rows(cases),
        rows(findings),
        rows(notes(parity, comparisons).into_iter().map(Value::from))
    )
}
