//! Proofs for people, and as JSON.

use std::time::Duration;

use greenroom_core::Verdict;
use greenroom_core::diagnostic::{cut, inert};
use serde_json::{Value, json};

use super::{Fault, Finding, Harm, Obstacle, Outcome, Proof, Trial};
use crate::output::{BAD, FAINT, GOOD, PLAIN, STRONG, UNSURE, labelled, rows, tally, timed};
use crate::text::count;

/// Faults are padded to the longest of a scenario's, up to this.
const WIDEST_FAULT: usize = 56;
const LONGEST_REMARK: usize = 240;
const LONGEST_STEP: usize = 72;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Proven,
    Waived,
    /// It slept through a fault that it has to notice.
    Weak,
    Unproven,
}

impl Status {
    const ALL: [Self; 4] = [Self::Proven, Self::Waived, Self::Weak, Self::Unproven];

    fn of(proof: &Proof) -> Self {
        let findings = proof.findings();
        let open = || findings.iter().filter(|it| it.excuse.is_none());
        match open().next() {
            None if findings.is_empty() => Self::Proven,
            None => Self::Waived,
            _ if open().all(|it| [super::NO_WHEN, super::UNPROVEN].contains(&it.rule)) => {
                Self::Unproven
            }
            _ => Self::Weak,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Waived => "waived",
            Self::Weak => "weak",
            Self::Unproven => "unproven",
        }
    }
}

pub fn opening(scenarios: usize) -> String {
    let text = format!(
        "{}, one fault at a time",
        count(scenarios, "green scenario")
    );
    format!("\n{}", labelled(STRONG, "Proving", &text))
}

pub fn passed_over(suite: &str) -> String {
    let text = format!("the suite {suite} runs a command of its own, so it is tried with no fault");
    labelled(UNSURE, "NOTE", &inert(&text))
}

pub fn not_green() -> String {
    labelled(BAD, "NOT PROVEN", "faults are tried only after a green run")
}

/// A line for the scenario, and one for each fault.
pub fn scenario(proof: &Proof) -> String {
    let status = Status::of(proof);
    let style = match status {
        Status::Proven => GOOD,
        Status::Waived => UNSURE,
        Status::Weak | Status::Unproven => BAD,
    };
    let heading = format!(
        "{STRONG}{}{STRONG:#}  {FAINT}{}:{}{FAINT:#}",
        inert(&proof.name),
        inert(&proof.place.path),
        proof.place.line
    );
    let label = status.name().to_uppercase();
    let mut lines = vec![String::new(), timed(style, &label, proof.elapsed, &heading)];
    let width = proof
        .trials
        .iter()
        .map(|it| title(&it.fault).chars().count());
    let width = width.max().unwrap_or(0).min(WIDEST_FAULT);
    lines.extend(proof.trials.iter().map(|it| trial(it, width)));
    lines.extend(proof.obstacle.iter().map(|obstacle| {
        let why = match obstacle {
            Obstacle::NoWhen => "it has no When that does anything".into(),
            Obstacle::ControlFailed(error) => format!("with no fault, it fails {error}"),
        };
        labelled(style, "untried", &inert(&cut(&why, LONGEST_REMARK)))
    }));
    for Finding { rule, excuse, .. } in proof.findings() {
        let waiver = excuse.map(|reason| inert(&format!("{rule}, because {reason}")));
        lines.extend(waiver.map(|text| labelled(UNSURE, "allowed", &text)));
    }
    let notes = proof
        .notes
        .iter()
        .map(|note| inert(&cut(note, LONGEST_REMARK)));
    lines.extend(notes.map(|note| labelled(FAINT, "note", &note)));
    lines.join("\n")
}

fn title(fault: &Fault) -> String {
    match fault {
        Fault::Declared(_) => inert(&format!("{fault}, as declared")),
        _ => inert(&fault.to_string()),
    }
}

fn trial(Trial { fault, outcome }: &Trial, width: usize) -> String {
    let is_required = !matches!(fault, Fault::Write(..) | Fault::WrongAnswer(_));
    let alarming = if is_required { BAD } else { UNSURE };
    let (style, label, detail) = match outcome {
        Outcome::Noticed { step, .. } => {
            let text = cut(step.text.trim(), LONGEST_STEP);
            (PLAIN, "noticed", format!("line {}: {text}", step.line))
        }
        Outcome::Slept => return labelled(alarming, "slept", &title(fault)),
        Outcome::Missed(why) => (alarming, "untried", cut(why, LONGEST_REMARK).into()),
    };
    let text = format!(
        "{:width$}  {FAINT}{}{FAINT:#}",
        title(fault),
        inert(&detail)
    );
    labelled(style, label, &text)
}

fn findings(proofs: &[Proof], waived: bool) -> impl Iterator<Item = Finding> {
    let all = proofs.iter().flat_map(Proof::findings);
    all.filter(move |it| it.excuse.is_some() == waived)
}

/// With no fault noticed by any scenario, nothing has been shown, whatever is waived.
pub fn verdict(proofs: &[Proof]) -> Verdict {
    let mut trials = proofs.iter().flat_map(|proof| &proof.trials);
    match findings(proofs, false).next() {
        Some(_) => Verdict::Failed,
        None if trials.any(|it| matches!(it.outcome, Outcome::Noticed { .. })) => Verdict::Passed,
        None => Verdict::NothingRan,
    }
}

/// The findings and the counts. `verdict` is the whole command's.
pub fn summary(proofs: &[Proof], elapsed: Duration, verdict: Verdict) -> String {
    let mut lines = vec![String::new()];
    lines.extend(findings(proofs, false).map(|it| it.error.styled() + "\n"));
    let statuses: Vec<_> = proofs.iter().map(Status::of).collect();
    let statuses =
        Status::ALL.map(|it| (statuses.iter().filter(|own| **own == it).count(), it.name()));
    let counts = tally(proofs.len(), "scenario", statuses);
    lines.push(timed(STRONG, "Summary", elapsed, &counts));

    let trials = || proofs.iter().flat_map(|proof| &proof.trials);
    let outcomes = [
        ("noticed", "noticed"),
        ("slept", "slept through"),
        ("untried", "untried"),
    ]
    .map(|(name, words)| (trials().filter(|it| outcome(it) == name).count(), words));
    lines.push(labelled(
        STRONG,
        "Faults",
        &tally(trials().count(), "fault", outcomes),
    ));

    let open = findings(proofs, false).count();
    lines.push(match verdict {
        Verdict::Passed => labelled(GOOD, "PROVEN", "no findings"),
        Verdict::NothingRan => labelled(UNSURE, "NOT PROVEN", "no scenario was shown to go red"),
        Verdict::Failed if open > 0 => labelled(BAD, "FAILED", &count(open, "finding")),
        _ => labelled(BAD, "NOT PROVEN", "the run did not end well"),
    });
    lines.join("\n")
}

fn outcome(trial: &Trial) -> &'static str {
    match trial.outcome {
        Outcome::Noticed { .. } => "noticed",
        Outcome::Slept => "slept",
        Outcome::Missed(_) => "untried",
    }
}

pub fn json(proofs: &[Proof], verdict: Verdict) -> String {
    let scenarios = proofs.iter().map(|it| {
        let faults: Value = it.trials.iter().map(trial_as_json).collect();
        json!({ "suite": it.suite, "path": it.place.path, "line": it.place.line, "name": it.name,
            "status": Status::of(it).name(), "faults": faults, "notes": it.notes })
    });
    let listed = |waived| {
        rows(findings(proofs, waived).map(|it| {
            let place = it.error.place.as_ref();
            json!({ "rule": it.rule, "path": place.map(|it| &it.path), "line": place.map(|it| it.line),
                "message": it.error.message, "because": it.excuse })
        }))
    };
    format!(
        "{{\"passed\": {},\n\"scenarios\": {},\n\"findings\": {},\n\"waived\": {}}}",
        verdict == Verdict::Passed,
        rows(scenarios),
        listed(false),
        listed(true)
    )
}

fn trial_as_json(trial: &Trial) -> Value {
    let kind = match &trial.fault {
        Fault::WhenLeftOut => "when",
        Fault::AllDropped(_) => "drop-all",
        Fault::Declared(_) => "declared",
        Fault::Write(Harm::Drop, _) => "drop",
        Fault::Write(Harm::Fail, _) => "fail",
        Fault::WrongAnswer(_) => "answer",
    };
    let (line, detail) = match &trial.outcome {
        Outcome::Noticed { step, error } => (Some(step.line), Some(error)),
        Outcome::Missed(why) => (None, Some(why)),
        Outcome::Slept => (None, None),
    };
    json!({ "kind": kind, "fault": trial.fault.to_string(), "outcome": outcome(trial), "line": line, "detail": detail })
}
