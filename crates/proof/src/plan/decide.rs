//! What becomes of each obligation, and why.

use std::collections::HashMap;

use super::written::{Need, Obligation, PlanFile};
use crate::Lane;
use crate::annotation::{is_placeholder, stages};
use crate::review::{Claim, Review, Rule, Test};
use crate::text::{folded, listed, mentions};

/// A test that breaks one of these does not prove what it says.
const UNDERMINING: [Rule; 6] = [
    Rule::LaneMismatch,
    Rule::NoAssertion,
    Rule::ConstantAssertion,
    Rule::PropertyUnused,
    Rule::UnverifiedItem,
    Rule::MockBoundary,
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Proven,
    /// Its test exists, but does not prove it yet.
    Pending,
    Uncovered,
    /// It is no matter for an integration or end-to-end test.
    Elsewhere,
    /// It lacks an environment.
    Blocked,
    Undecidable,
}

pub(super) struct Decision<'a> {
    pub obligation: &'a Obligation,
    pub status: Status,
    pub lane: Option<Lane>,
    pub reasons: Vec<String>,
    /// `PATH:LINE` of its test.
    pub test: Option<String>,
    /// If it is uncovered: the first obligation of the scenario that would prove it, by index.
    pub scenario: Option<usize>,
}

/// The existing tests, with their files, by the failure that they name.
type Existing<'a> = HashMap<String, Vec<(&'a str, &'a Test, &'a Claim)>>;

pub(super) fn decide<'a>(plan: &'a PlanFile, review: &Review) -> Vec<Decision<'a>> {
    let mut existing = Existing::new();
    for file in &review.files {
        for test in &file.tests {
            if let Some(claim) = &test.claim {
                existing
                    .entry(plain(&claim.failure))
                    .or_default()
                    .push((&file.path, test, claim));
            }
        }
    }
    let mut decisions: Vec<_> = plan
        .obligations
        .iter()
        .map(|it| place(it, plan, &existing))
        .collect();
    merge(&mut decisions);
    decisions
}

fn place<'a>(obligation: &'a Obligation, plan: &PlanFile, existing: &Existing) -> Decision<'a> {
    let decision = |status, lane, reason: String| Decision {
        obligation,
        status,
        lane,
        reasons: vec![reason],
        test: None,
        scenario: None,
    };
    if let Some(question) = obligation.question.given() {
        return decision(
            Status::Undecidable,
            None,
            format!("a question is open: {question}"),
        );
    }
    // The dearest need decides, since a cheaper lane could not expose the failure.
    let route = obligation
        .needs
        .iter()
        .map(|it| route(*it))
        .max_by_key(|(lane, _)| (lane.is_none(), *lane));
    let (lane, reason) = match route {
        Some((lane @ (None | Some(Lane::Unit)), reason)) => {
            return decision(Status::Elsewhere, lane, reason.into());
        }
        Some((Some(lane), reason)) if gaps(obligation).is_empty() => (lane, reason),
        _ => {
            return decision(
                Status::Undecidable,
                None,
                format!("it lacks {}", gaps(obligation).join("; ")),
            );
        }
    };
    let mut decision = decision(Status::Uncovered, Some(lane), reason.into());
    reuse(&mut decision, existing);
    let has_environment = obligation
        .environment
        .given()
        .or(plan.environment.as_deref())
        .is_some();
    if decision.status == Status::Uncovered && lane == Lane::Service && !has_environment {
        decision.status = Status::Blocked;
        decision
            .reasons
            .push("nothing is known to run the services: set `environment`".into());
    }
    if decision.status == Status::Uncovered && plan.targets[&lane].lacks_suite {
        let advice = format!(
            "no suite in greenroom.toml has this lane yet: add one with `lane = \"{lane}\"`"
        );
        decision.reasons.push(advice);
    }
    decision
}

/// The cheapest lane that has what is needed, if any has.
fn route(need: Need) -> (Option<Lane>, &'static str) {
    match need {
        Need::Isolation => (
            Some(Lane::Unit),
            "it shows in isolation: write a unit or component test",
        ),
        Need::Components => (
            Some(Lane::Integration),
            "it shows between components, in one process",
        ),
        Need::Browser => (
            Some(Lane::Fixture),
            "it shows in a browser, and the backend can be fixtures",
        ),
        Need::Persistence => (
            Some(Lane::Service),
            "only running services can show what is stored",
        ),
        Need::Transaction => (
            Some(Lane::Service),
            "only running services can show a transaction",
        ),
        Need::Messaging => (
            Some(Lane::Service),
            "only running services can show their messages",
        ),
        Need::ExternalContract => (
            Some(Lane::Service),
            "a mock cannot prove the contract that it stands in for",
        ),
        Need::Performance => (
            None,
            "it is a claim about speed: measure it in a performance test",
        ),
        Need::Layout => (
            None,
            "it is a claim about layout: check it in a visual test",
        ),
    }
}

fn gaps(obligation: &Obligation) -> Vec<&'static str> {
    let gaps = [
        (
            stages(&obligation.behavior.0).len() < 2,
            "a `behavior` of the form `trigger -> observable result`",
        ),
        (
            is_placeholder(&obligation.failure.0),
            "the `failure` that must make its test fail",
        ),
        (
            obligation.needs.is_empty(),
            "what it `needs` to expose the failure",
        ),
    ];
    gaps.into_iter()
        .filter_map(|(is_gap, what)| is_gap.then_some(what))
        .collect()
}

/// Takes the best of the tests that have the same failure at the same boundary.
fn reuse(decision: &mut Decision, existing: &Existing) {
    let obligation = decision.obligation;
    let mut best = None;
    let mut near_miss = None;
    for (path, test, claim) in existing
        .get(&plain(&obligation.failure.0))
        .into_iter()
        .flatten()
    {
        let place = format!("{path}:{}", test.line);
        if let Some(difference) = difference(decision, test, claim) {
            near_miss.get_or_insert(format!("{place} names the same failure, but {difference}"));
        } else if best
            .as_ref()
            .is_none_or(|(_, shortfall): &(_, Option<_>)| shortfall.is_some())
        {
            best = Some((place, shortfall(test, claim)));
        }
    }
    let Some((place, shortfall)) = best else {
        return decision.reasons.extend(near_miss);
    };
    decision.status = if shortfall.is_some() {
        Status::Pending
    } else {
        Status::Proven
    };
    let but = shortfall
        .map(|it| format!(", but {it}"))
        .unwrap_or_default();
    decision
        .reasons
        .push(format!("{place} has the same boundary and failure{but}"));
    decision.test = Some(place);
}

fn difference(decision: &Decision, test: &Test, claim: &Claim) -> Option<String> {
    let obligation = decision.obligation;
    let names = obligation
        .boundary
        .iter()
        .chain(&obligation.real)
        .filter_map(|it| it.given());
    let unmet: Vec<_> = names.filter(|it| !mentions(&claim.boundary, it)).collect();
    // A test that does not state its set-up is taken at its word on the failure.
    let has_other_setup = claim.setup.as_ref().is_some_and(|setup| {
        plain(setup) != plain(obligation.setup.given().unwrap_or("none"))
            || claim.behavior.as_deref().map(trigger) != Some(trigger(&obligation.behavior.0))
    });
    match test.lane {
        None => Some("has no lane".into()),
        Some(lane) if test.lane != decision.lane => Some(format!("is in the lane `{lane}`")),
        _ if !unmet.is_empty() => Some(format!("does not depend on {}", listed(unmet))),
        _ => has_other_setup.then(|| "has another set-up or trigger".into()),
    }
}

fn shortfall(test: &Test, claim: &Claim) -> Option<String> {
    if test.is_pending {
        return Some("is not written yet".into());
    }
    let broken = UNDERMINING.iter().filter(|it| claim.broken.contains(it));
    let broken: Vec<_> = broken.map(|it| it.name()).collect();
    match test.is_skipped {
        true => Some("is skipped".into()),
        false => (!broken.is_empty()).then(|| format!("`review` finds {}", listed(broken))),
    }
}

/// One scenario proves the obligations with one lane, set-up, trigger and failure.
fn merge(decisions: &mut [Decision]) {
    let mut scenarios = HashMap::new();
    for (index, decision) in decisions
        .iter_mut()
        .enumerate()
        .filter(|(_, it)| it.status == Status::Uncovered)
    {
        let it = decision.obligation;
        let key = (
            decision.lane.map(Lane::name),
            plain(&it.setup.0),
            trigger(&it.behavior.0),
            plain(&it.failure.0),
        );
        let (first, id) = *scenarios.entry(key).or_insert((index, it.id()));
        decision.scenario = Some(first);
        if first != index {
            decision.reasons.push(format!(
                "one scenario proves it with `{id}`: the set-up, trigger and failure are the same"
            ));
        }
    }
}

fn trigger(behavior: &str) -> String {
    plain(stages(behavior).first().unwrap_or(&""))
}

/// Letter case, line breaks and a last full stop make no difference. Signs do: `< 0` is not `> 0`.
fn plain(text: &str) -> String {
    folded(text).trim_end_matches(['.', '。']).to_lowercase()
}
