//! The findings of all cases, for people and as JSON.

use std::time::Duration;

use greenroom_core::diagnostic::{cut, inert};
use greenroom_core::redact::Redactor;
use greenroom_core::{Diagnostic, Verdict};
use serde_json::{Value, json};

use super::compare::{Difference, Taken};
use super::{Axis, Comparison, Parity, Way, offer};
use crate::output::timed;
use crate::output::{BAD, FAINT, GOOD, STRONG, UNSURE, labelled, rows, tally};
use crate::text::{count, folded};

/// The rule of a finding that is no difference: something that kept the routes from being compared.
const UNPROVEN: &str = "unproven";

struct Finding {
    rule: &'static str,
    case: Option<String>,
    route: Option<String>,
    error: Diagnostic,
    scenario: Option<String>,
}

pub fn opening(parity: &Parity) -> String {
    let names: Vec<_> = parity.routes().map(|(name, _)| name).collect();
    let mutation = parity.mutation.as_ref().unwrap_or(&parity.source.path);
    let text = format!(
        "{mutation}: {} through {}",
        count(parity.cases.len(), "case"),
        names.join(", ")
    );
    format!("\n{}\n", labelled(STRONG, "Comparing", &inert(&text)))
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
    let (axis, name) = (comparison.case.axis.name(), inert(comparison.case.name()));
    let mut heading = format!("{FAINT}{axis:14}{FAINT:#}  {name}");
    let mut lines = Vec::new();
    let conduct = |it: &Taken| inert(&conduct(it, comparison.parity.compares_classes()));
    match comparison.taken.as_slice() {
        [first, ..] if status == "same" => {
            heading += &format!("  {FAINT}{}{FAINT:#}", conduct(first))
        }
        all => lines.extend(
            all.iter()
                .map(|it| labelled(FAINT, &inert(it.name), &conduct(it))),
        ),
    }
    let differences = comparison.differences();
    let sources = differences.iter().filter_map(Difference::source);
    lines.extend(sources.map(|source| labelled(FAINT, "by", &inert(source))));
    lines.insert(0, labelled(style, &status.to_uppercase(), &heading));
    redactor.text(&lines.join("\n")).into_owned()
}

/// Such as "refused as invalid, nothing changed".
fn conduct(Taken { seen, class, .. }: &Taken, with_class: bool) -> String {
    let answer = match class.as_ref().filter(|_| with_class) {
        _ if seen.answer.is_accepted => "accepted".into(),
        Some(class) => format!("refused as {}", cut(&folded(class), 60)),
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

fn words_of(
    Taken {
        name, route, seen, ..
    }: &Taken,
) -> String {
    let how = match (route.way(), seen.answer.code) {
        (Way::Http { .. }, Some(status)) => format!("answered {status}"),
        (_, Some(status)) => format!("exited with status {status}"),
        _ if seen.answer.is_accepted => "passed its steps".into(),
        _ => "failed its last step".into(),
    };
    let text = folded(&seen.answer.text);
    format!(
        "`{name}` {how}{}{}",
        if text.is_empty() { "" } else { ": " },
        cut(&text, 160)
    )
}

fn findings(parity: &Parity, comparisons: &[Comparison]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for comparison in comparisons {
        let (case, place) = (
            comparison.case.name(),
            parity.source.place(comparison.case.name.span()),
        );
        for trouble in &comparison.troubles {
            let mut error = trouble.clone();
            error.place.get_or_insert_with(|| place.clone().into());
            findings.push(Finding {
                rule: UNPROVEN,
                case: Some(case.into()),
                route: None,
                error,
                scenario: None,
            });
        }
        for difference in comparison
            .differences()
            .iter()
            .filter(|it| it.source().is_none())
        {
            let Difference {
                axis, odd, model, ..
            } = difference;
            let flaws = difference.allowances.iter().flat_map(|(_, flaw)| flaw);
            let error = Diagnostic::new(format!("{}: {}", axis.name(), difference.message()))
                .at(place.clone())
                .notes([odd, model].map(|it| words_of(it)))
                .notes(difference.damage())
                .notes(flaws.map(|flaw| format!("its allowance does not count: {flaw}")))
                .note(format!(
                    "if a requirement, a design document or an ADR says that it should, add:\n[[allow]]\ncase = {}\nroute = {}\naxis = \"{}\"\nsource = \"PATH\"",
                    toml::Value::from(case), toml::Value::from(odd.name), axis.name()
                ));
            findings.push(Finding {
                rule: axis.name(),
                case: Some(case.into()),
                route: Some(odd.name.into()),
                error,
                scenario: Some(offer::scenario(comparison, difference)),
            });
        }
    }
    if comparisons.len() == parity.cases.len() {
        findings.extend(idle_routes(parity, comparisons));
    }
    findings
}

/// Routes that are all broken, or a probe that sees nothing, would agree on every case.
fn idle_routes(parity: &Parity, comparisons: &[Comparison]) -> Vec<Finding> {
    let taken = || comparisons.iter().flat_map(|it| &it.taken);
    let mut findings = Vec::new();
    for (name, route) in &parity.routes {
        let own = || taken().filter(|it| it.name == name);
        let accepted = || own().filter(|it| it.seen.answer.is_accepted);
        let error = match (own().next(), accepted().next()) {
            (Some(first), None) => Diagnostic::new(format!(
                "`{name}` refused every case, so it may not work at all"
            ))
            .note(words_of(first))
            .note("add a case with an input that is good"),
            (_, Some(_)) if accepted().all(|it| !it.seen.has_changed()) => {
                Diagnostic::new(format!("the probe never saw `{name}` change anything"))
                    .note("it has to read the state that the mutation changes")
            }
            _ => continue,
        };
        findings.push(Finding {
            rule: UNPROVEN,
            case: None,
            route: Some(name.clone()),
            error: error.at(parity.source.place(route.span())),
            scenario: None,
        });
    }
    findings
}

/// What limits the comparison, and changes no verdict.
fn notes(parity: &Parity, comparisons: &[Comparison]) -> Vec<String> {
    let mut notes = Vec::new();
    for axis in Axis::ALL {
        let own = || comparisons.iter().filter(|it| it.case.axis == axis);
        let is_lenient = own()
            .flat_map(|it| &it.taken)
            .all(|it| it.seen.answer.is_accepted);
        match own().next() {
            None => notes.push(format!("no case is about {}", axis.name())),
            _ if is_lenient && axis != Axis::Order => {
                notes.push(format!("no route refused a case about {}", axis.name()));
            }
            _ => {}
        }
    }
    let differences: Vec<_> = comparisons
        .iter()
        .flat_map(Comparison::differences)
        .collect();
    for allowance in &parity.allow {
        let mut heard = differences.iter().flat_map(|it| &it.allowances);
        if !heard.any(|(it, _)| std::ptr::eq(*it, allowance)) {
            let line = parity.source.place(allowance.case.span()).line;
            notes.push(format!(
                "the allowance on line {line} is for no difference that was seen"
            ));
        }
    }
    notes
}

pub fn verdict(parity: &Parity, comparisons: &[Comparison]) -> Verdict {
    match findings(parity, comparisons).is_empty() {
        true if comparisons.len() < parity.cases.len() => Verdict::NothingRan,
        true => Verdict::Passed,
        false => Verdict::Failed,
    }
}

fn redacted(parity: &Parity, comparisons: &[Comparison], redactor: &Redactor) -> Vec<Finding> {
    let mut findings = findings(parity, comparisons);
    for it in &mut findings {
        redactor.diagnostic(&mut it.error);
        for text in [&mut it.case, &mut it.scenario].into_iter().flatten() {
            *text = redactor.text(text).into_owned();
        }
    }
    findings
}

/// The findings and the counts. `verdict` is the whole command's.
pub fn summary(
    parity: &Parity,
    comparisons: &[Comparison],
    elapsed: Duration,
    verdict: Verdict,
    redactor: &Redactor,
) -> String {
    let findings = redacted(parity, comparisons, redactor);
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
                "class": it.class.as_ref().map(|it| redactor.text(it)), "changed": it.seen.has_changed() })
        });
        let differences = comparison.differences();
        json!({ "name": redactor.text(comparison.case.name()), "axis": comparison.case.axis.name(), "status": status(comparison),
            "routes": Value::from_iter(routes), "allowed_by": Value::from_iter(differences.iter().filter_map(Difference::source)) })
    });
    let findings = redacted(parity, comparisons, redactor).into_iter().map(|it| {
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
