//! `unverified-item` and `property-unused`: the code does what its annotations claim.
//!
//! A claim in a header is about all the tests under it, and any one of them can meet it.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::evidence::{Coverage, Evidence, literals};
use super::{Case, Draft, Rule};
use crate::annotation::{Entry, Key};
use crate::outline::{Assertion, Fact, Language, Span};
use crate::reach::Beyond;
use crate::text::listed;

/// For each claim, by its place and its number there: the best coverage so far, and what to say if it stays so.
#[derive(Default)]
pub(super) struct Claims(BTreeMap<(usize, usize), (Coverage, Option<Draft>)>);

impl Claims {
    pub(super) fn hear(&mut self, case: &Case) {
        let subject = case.subject;
        let (annotations, is_pending) = (&subject.annotations, subject.is_pending(case.block));
        let evidence = OnceCell::new();
        for owner in subject.outline.around(case.block) {
            for (number, (span, item)) in items(case, owner).into_iter().enumerate() {
                self.weigh((span.start, number + 1), || match is_pending {
                    true => (Coverage::Covered, None),
                    false => judge_item(
                        item,
                        evidence.get_or_init(|| Evidence::of(case)),
                        owner,
                        span,
                    ),
                });
            }
            let stated = |key| annotations.own(owner, key).next();
            if let Some(entry) = stated(Key::Property).or_else(|| stated(Key::FastCheck)) {
                self.weigh((entry.span.start, 0), || match is_pending {
                    true => (Coverage::Covered, None),
                    false => judge_property(case, owner, entry),
                });
            }
        }
    }

    fn weigh(&mut self, claim: (usize, usize), judge: impl FnOnce() -> (Coverage, Option<Draft>)) {
        let best = self.0.get(&claim).map(|(coverage, _)| *coverage);
        if best != Some(Coverage::Covered) {
            let verdict = judge();
            if Some(verdict.0) > best {
                self.0.insert(claim, verdict);
            }
        }
    }

    pub(super) fn unproven(self) -> impl Iterator<Item = Draft> {
        self.0.into_values().filter_map(|(_, draft)| draft)
    }
}

/// The listed items or, where there are none, the behavior's observable result.
fn items<'s>(case: &Case<'s, '_>, owner: usize) -> Vec<(&'s Span, &'s str)> {
    let annotations = &case.subject.annotations;
    let has_list = annotations
        .all(case.block, Key::Items)
        .any(|it| !it.is_blank());
    if !annotations.is_annotated(case.block) && case.subject.named_lane.is_none() {
        return Vec::new();
    }
    let key = if has_list { Key::Items } else { Key::Behavior };
    let entries = annotations.own(owner, key).filter(|it| !it.is_blank());
    entries
        .flat_map(|it| {
            if has_list {
                it.items()
            } else {
                Vec::from_iter(it.result())
            }
        })
        .collect()
}

fn judge_item(
    item: &str,
    evidence: &Evidence,
    owner: usize,
    span: &Span,
) -> (Coverage, Option<Draft>) {
    let literals = literals(item);
    let coverage = evidence.coverage(&literals);
    let draft = |message| Draft::new(Rule::UnverifiedItem, owner, span, message);
    let draft = match coverage {
        Coverage::Covered => None,
        Coverage::Undecided => Some(
            draft(format!(
                "the code does not show whether this is verified: {item}"
            ))
            .undecided(),
        ),
        Coverage::Absent => Some(
            draft(format!("nothing verifies this: {item}")).note(format!(
                "the test has no {}",
                listed(&literals).replace("` and `", "` or `")
            )),
        ),
    };
    (coverage, draft)
}

fn judge_property(case: &Case, owner: usize, entry: &Entry) -> (Coverage, Option<Draft>) {
    let reach = case.reach();
    if reach
        .facts()
        .any(|(.., fact)| matches!(fact, Fact::Generator))
    {
        return (Coverage::Covered, None);
    }
    let calls_unread = reach
        .exits
        .iter()
        .any(|it| it.is_called && matches!(it.to, Beyond::Helper));
    let (is_hidden, advice) = match case.subject.outline.language {
        Language::Gherkin => (
            reach.facts().any(|(part, span, fact)| {
                matches!(fact, Fact::Assertion(Assertion::Opaque))
                    && part.outline.text(span).contains("I run ")
            }),
            "a scenario tries only its examples; test the property with fast-check or Hypothesis",
        ),
        Language::Python => (calls_unread, "draw its inputs with Hypothesis: `@given(…)`"),
        _ => (calls_unread, "write it as `fc.assert(fc.property(…))`"),
    };
    let draft = |message| Draft::new(Rule::PropertyUnused, owner, &entry.span, message);
    match is_hidden {
        true => (
            Coverage::Undecided,
            Some(
                draft("the code does not show whether this property gets generated inputs")
                    .undecided(),
            ),
        ),
        false => (
            Coverage::Absent,
            Some(draft("this property is never tried on generated inputs").note(advice)),
        ),
    }
}
