//! What is wrong over all the cases, and what limits the comparison.

use greenroom_core::Diagnostic;
use greenroom_core::diagnostic::cut;
use greenroom_core::redact::Redactor;

use super::compare::{Difference, Taken};
use super::{Axis, Comparison, Parity, Way, offer};
use crate::text::folded;

/// The rule of a finding that is no difference: something that kept the routes from being compared.
pub(super) const UNPROVEN: &str = "unproven";

pub(super) struct Finding {
    pub rule: &'static str,
    pub case: Option<String>,
    pub route: Option<String>,
    pub error: Diagnostic,
    pub scenario: Option<String>,
}

/// Of an answer, as a finding quotes it.
const LONGEST_ANSWER: usize = 160;

fn words_of(
    Taken {
        name, route, seen, ..
    }: &Taken,
    redactor: &Redactor,
) -> String {
    let how = match (route.way(), seen.answer.code) {
        (Way::Http { .. }, Some(status)) => format!("answered {status}"),
        (_, Some(status)) => format!("exited with status {status}"),
        _ if seen.answer.is_accepted => "passed its steps".into(),
        _ => "failed its last step".into(),
    };
    let text = folded(&redactor.text(&seen.answer.text));
    format!(
        "`{name}` {how}{}{}",
        if text.is_empty() { "" } else { ": " },
        cut(&text, LONGEST_ANSWER)
    )
}

/// With their secrets masked.
pub(super) fn findings(
    parity: &Parity,
    comparisons: &[Comparison],
    redactor: &Redactor,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for comparison in comparisons {
        let (case, place) = (
            &*redactor.text(comparison.case.name()),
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
            let error = Diagnostic::new(format!("{}: {}", axis.name(), difference.message(redactor)))
                .at(place.clone())
                .notes([odd, model].map(|it| words_of(it, redactor)))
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
                scenario: Some(offer::scenario(comparison, difference, redactor)),
            });
        }
    }
    if comparisons.len() == parity.cases.len() {
        findings.extend(idle_routes(parity, comparisons, redactor));
    }
    for finding in &mut findings {
        redactor.diagnostic(&mut finding.error);
    }
    findings
}

/// Routes that are all broken, or a probe that sees nothing, would agree on every case.
fn idle_routes(parity: &Parity, comparisons: &[Comparison], redactor: &Redactor) -> Vec<Finding> {
    let taken = || comparisons.iter().flat_map(|it| &it.taken);
    let mut findings = Vec::new();
    for (name, route) in &parity.routes {
        let own = || taken().filter(|it| it.name == name);
        let accepted = || own().filter(|it| it.seen.answer.is_accepted);
        let error = match (own().next(), accepted().next()) {
            (Some(first), None) => Diagnostic::new(format!(
                "`{name}` refused every case, so it may not work at all"
            ))
            .note(words_of(first, redactor))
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
pub(super) fn notes(parity: &Parity, comparisons: &[Comparison]) -> Vec<String> {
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
