//! `no-assertion` and `constant-assertion`: something in the test can fail.

use super::{Case, Draft, Rule, Subject};
use crate::outline::{Assertion, FILE, Fact, Language, Meaning, Span};
use crate::reach::{Beyond, Exit};
use crate::text::opens_with;

/// What a helper that asserts is usually called.
pub(super) const CHECKING_VERBS: &[&str] =
    &["assert", "expect", "verify", "check", "ensure", "should"];

/// The parser goes on after what it cannot read, but may lose tests there.
pub(super) fn unreadable(subject: &Subject) -> Option<Draft> {
    let outline = subject.outline;
    let span = outline
        .unreadable
        .iter()
        .find(|it| outline.text(it).contains('\n'))?;
    let message = "this cannot be parsed, so tests from here on may be missed";
    Some(Draft::new(Rule::NoAssertion, FILE, span, message).undecided())
}

pub(super) fn check(case: &Case, drafts: &mut Vec<Draft>) {
    let outline = case.subject.outline;
    let block = &outline.blocks[case.block];
    let own = outline.facts_in(&block.span);
    let is_plain = |(_, fact): &(Span, Fact)| {
        matches!(
            fact,
            Fact::Assertion(Assertion::Real | Assertion::Bare | Assertion::Opaque)
        )
    };
    let is_constant =
        |(_, fact): &(Span, Fact)| matches!(fact, Fact::Assertion(Assertion::Constant));
    if own.iter().any(is_plain) && !own.iter().any(is_constant) {
        return;
    }
    let reach = case.reach();
    let (mut can_fail, mut is_counted, mut doubt, mut useless) = (false, false, None, Vec::new());
    for (part, span, fact) in reach.facts() {
        let Fact::Assertion(assertion) = fact else {
            continue;
        };
        let shown = || part.outline.text(span).lines().next().unwrap_or_default();
        match assertion {
            Assertion::Count => is_counted = true,
            _ if part.is_setup => {}
            Assertion::Named(name) if reach.has_resolved(part.outline, name) => {}
            Assertion::Constant | Assertion::Reflexive => {
                useless.push((part.via.as_ref().unwrap_or(span), assertion))
            }
            Assertion::Throw if part.via.is_some() => doubt = Some(shown()),
            Assertion::Implied => doubt = Some(shown()),
            _ => can_fail = true,
        }
    }
    if is_counted {
        return;
    }
    // Among real assertions, comparing a thing with itself tests its equality.
    useless.retain(|(span, assertion)| {
        !can_fail || **assertion == Assertion::Constant && block.span.contains(&span.start)
    });
    for (span, _) in &useless {
        let draft = case.draft(
            Rule::ConstantAssertion,
            "this assertion holds whatever the app does",
        );
        drafts.push(
            draft
                .at(span)
                .note("assert something that the app returns, shows or stores"),
        );
    }
    if can_fail || !useless.is_empty() {
        return;
    }
    let mut calls = reach.exits.iter().filter(|it| it.is_called && !it.is_setup);
    let doubt = doubt
        .or_else(|| Some(calls.find(|it| may_assert(case, it))?.name))
        .or_else(|| other_doubt(case));
    drafts.push(match doubt {
        Some(doubt) => case
            .draft(
                Rule::NoAssertion,
                format!("this test asserts nothing, unless through `{doubt}`"),
            )
            .undecided(),
        None => case
            .draft(Rule::NoAssertion, "this test asserts nothing")
            .note(match outline.language {
                Language::Gherkin => "add a `Then` step that checks what the user can observe",
                _ => "it passes as long as nothing throws; assert its observable result",
            }),
    });
}

fn may_assert<'a>(case: &Case<'_, 'a>, exit: &Exit<'a>) -> bool {
    // Playwright's `check()` ticks a box, and an `expect()` that comes this far has no matcher.
    let is_named_so =
        !matches!(exit.name, "check" | "expect") && opens_with(exit.name, CHECKING_VERBS);
    match exit.to {
        Beyond::Helper => true,
        Beyond::Unknown => is_named_so,
        Beyond::App(importer, import) => {
            let found = case.subject.explorer.imported(importer, import);
            let mut facts = found
                .iter()
                .flat_map(|(outline, it)| outline.facts_in(&it.span));
            facts.any(|(_, fact)| matches!(fact, Fact::Assertion(it) if *it != Assertion::Throw))
                || is_named_so && found.iter().all(|(_, it)| it.meaning != Meaning::Function)
        }
    }
}

/// Ways to fail that are no call.
fn other_doubt<'a>(case: &Case<'_, 'a>) -> Option<&'a str> {
    let outline = case.subject.outline;
    let span = &outline.blocks[case.block].span;
    let broken = outline
        .unreadable
        .iter()
        .find(|it| it.start < span.end && span.start < it.end);
    let mut names = outline
        .uses_in(span)
        .iter()
        .map(|it| outline.text(&it.span));
    (broken.and_then(|it| outline.text(it).lines().next()))
        .or_else(|| names.find(|it| matches!(*it, "done" | "reject")))
        .or_else(|| {
            ["@ts-expect-error", "satisfies"]
                .into_iter()
                .find(|it| outline.text(span).contains(it))
        })
}
