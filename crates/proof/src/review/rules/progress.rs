//! `left-pending` and `stale-skip`: tests that do not run.

use super::{Case, Draft, Rule, Subject};
use crate::outline::Kind;
use crate::review::blame::{self, Age};

const MOST_DAYS: u64 = 30;

pub(super) fn left_pending(case: &Case) -> Draft {
    case.draft(Rule::LeftPending, "this test is still pending")
        .note("it proves nothing until it is written")
}

pub(super) fn stale_skips(subject: &Subject, drafts: &mut Vec<Draft>) {
    let outline = subject.outline;
    let mut reasoned = Vec::new();
    for (index, block) in outline.blocks.iter().enumerate() {
        let is_written = || {
            outline
                .tests_in(index)
                .any(|test| !subject.is_pending(test))
        };
        let Some(skip) = block
            .skip
            .as_ref()
            .filter(|_| block.kind != Kind::Hook && is_written())
        else {
            continue;
        };
        let line = outline.line_at(skip.span.start);
        let mut lines = [
            line,
            outline.line_at(block.span.start),
            outline.line_at(block.head.start),
        ]
        .into_iter();
        if skip.has_reason || lines.any(|it| subject.annotations.has_remark(it)) {
            reasoned.push((line, index, &skip.span));
        } else {
            let draft = Draft::new(
                Rule::StaleSkip,
                index,
                &skip.span,
                "this skip gives no reason",
            );
            drafts.push(draft.note("say why, in the skip or in a comment right above it"));
        }
    }
    reasoned.sort_by_key(|(line, ..)| *line);
    reasoned.dedup_by_key(|(line, ..)| *line);
    let lines: Vec<_> = reasoned.iter().map(|(line, ..)| *line).collect();
    let ages = blame::ages(&outline.file, &lines);
    for (number, (_, block, span)) in reasoned.into_iter().enumerate() {
        let draft = |message| Draft::new(Rule::StaleSkip, block, span, message);
        match ages.as_ref().map(|ages| ages.get(number)) {
            Ok(Some(&Age { days, .. })) if days > MOST_DAYS => {
                drafts.push(
                    draft(format!("this skip is {days} days old"))
                        .note("make the test run again, or delete it"),
                );
            }
            Ok(Some(age)) if age.is_cut_off => {
                drafts.push(
                    draft("the age of this skip is unknown in a shallow clone".into()).undecided(),
                );
            }
            Ok(_) => {}
            Err(why) => {
                drafts.push(draft(format!("the age of this skip is unknown: {why}")).undecided())
            }
        }
    }
}
