//! A plan for people, and as JSON.

use std::collections::BTreeMap;

use greenroom_core::diagnostic::inert;
use serde_json::{Value, json};

use super::decide::{Decision, Status};
use crate::text::count;

/// The new files, each with its number of skeletons.
type Written = [(String, usize)];

fn name(status: Status) -> &'static str {
    match status {
        Status::Proven => "proven",
        Status::Pending => "pending",
        Status::Uncovered => "uncovered",
        Status::Elsewhere => "elsewhere",
        Status::Blocked => "blocked",
        Status::Undecidable => "undecidable",
    }
}

pub(super) fn text(decisions: &[Decision], written: &Written) -> String {
    let mut lines = Vec::new();
    let mut totals = BTreeMap::new();
    for decision in decisions {
        *totals.entry(decision.status).or_insert(0) += 1;
        let lane = decision
            .lane
            .map(|it| format!(" ({it})"))
            .unwrap_or_default();
        lines.push(format!(
            "{:12} {}{lane}",
            name(decision.status),
            decision.obligation.id()
        ));
        lines.extend(
            decision
                .reasons
                .iter()
                .map(|reason| format!("{:14} {reason}", "")),
        );
    }
    lines.push(String::new());
    lines.extend(
        written
            .iter()
            .map(|(path, tests)| format!("Wrote {} to {path}", count(*tests, "skeleton"))),
    );

    let totals: Vec<_> = totals
        .into_iter()
        .map(|(status, total)| format!("{total} {}", name(status)))
        .collect();
    let is_unwritten = |(index, it): &(usize, &Decision)| {
        it.status == Status::Uncovered && it.scenario == Some(*index)
    };
    let next = match decisions.iter().enumerate().filter(is_unwritten).count() {
        0 if decisions
            .iter()
            .all(|it| matches!(it.status, Status::Proven | Status::Elsewhere)) =>
        {
            " No new test is needed.".into()
        }
        0 => String::new(),
        needed => format!(" `--write` makes {}.", count(needed, "skeleton")),
    };
    lines.push(format!(
        "{}: {}.{next}",
        count(decisions.len(), "obligation"),
        totals.join(", ")
    ));
    lines
        .iter()
        .map(|line| inert(line))
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn json(decisions: &[Decision], written: &Written) -> String {
    let obligations = decisions.iter().map(|it| {
        json!({ "id": it.obligation.id(), "status": name(it.status), "lane": it.lane, "reason": it.reasons.join("; "), "test": it.test })
    });
    let written = written.iter().map(|(path, _)| path.as_str());
    format!(
        "{:#}",
        json!({ "obligations": Value::from_iter(obligations), "written": Value::from_iter(written) })
    )
}
