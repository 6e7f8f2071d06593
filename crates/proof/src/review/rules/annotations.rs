//! `missing-annotation` and `lane-mismatch`: the annotations are all there, and agree.

use greenroom_core::suggest::{did_you_mean, nearest};

use super::{Case, Draft, Rule};
use crate::Lane;
use crate::annotation::Key;
use crate::text::{listed, pattern};

pattern!(FULL_SYSTEM, r"(?i)^\W*full[- ]system");
pattern!(FULL_UI, r"(?i)^\W*full[- ]ui");
pattern!(MOCKED_BACKEND, r"(?i)^[^,;]*mock(?:ed)? backend");
pattern!(NONE, r"(?i)^\W*none(?-u:\b)");

pub(super) fn missing(case: &Case) -> Vec<Draft> {
    let subject = case.subject;
    if subject.named_lane.is_none() && !subject.annotations.is_annotated(case.block) {
        return Vec::new();
    }
    let keys = [
        Key::Criterion,
        Key::Behavior,
        Key::Lane,
        Key::Dependency,
        Key::Failure,
        Key::Obligation,
    ];
    let (mut drafts, mut absent) = (Vec::new(), Vec::new());
    for key in keys {
        match case.nearest(key) {
            Some(entry) if entry.is_blank() => drafts.push(
                (case.draft(
                    Rule::MissingAnnotation,
                    format!("`{}` is there, but is not filled in", key.name()),
                ))
                .at(&entry.span)
                .note(advice(key)),
            ),
            // A test can be held to its purpose without the others.
            None if matches!(key, Key::Failure | Key::Obligation) => absent.push(key),
            _ => {}
        }
    }
    if !absent.is_empty() {
        let message = format!(
            "this test lacks {}",
            listed(absent.iter().map(|it| it.name()))
        );
        let mut draft = case.draft(Rule::MissingAnnotation, message);
        draft.notes = absent
            .into_iter()
            .map(|key| misspelling(case, key).unwrap_or_else(|| advice(key)))
            .collect();
        drafts.push(draft);
    }
    drafts
}

fn advice(key: Key) -> String {
    let content = match key {
        Key::Criterion => "the acceptance criterion",
        Key::Behavior => "trigger -> process -> observable result",
        Key::Lane => "integration, fixture-e2e or service-integration-e2e",
        Key::Dependency => "none, the components, full-ui (mocked backend) or full-system",
        Key::Failure => "the regression that must make it fail",
        _ => "the boundary and the state that it must assert",
    };
    format!("{}: {content}", key.name())
}

fn misspelling(case: &Case, key: Key) -> Option<String> {
    let mut unknown = case.subject.annotations.all(case.block, Key::Unknown);
    let entry = unknown.find(|it| nearest(&it.written, [key.name()]).is_some())?;
    let line = case.subject.outline.line_at(entry.span.start);
    Some(format!(
        "line {line} has `{}`; did you mean `{}:`?",
        entry.written,
        key.name()
    ))
}

pub(super) fn mismatches(case: &Case) -> Vec<Draft> {
    let subject = case.subject;
    let written = case.nearest(Key::Lane).filter(|it| !it.is_blank());
    let draft = |message| {
        let draft = case.draft(Rule::LaneMismatch, message);
        match written {
            Some(entry) => draft.at(&entry.span),
            None => draft,
        }
    };
    if let Some(value) = written
        .map(|it| it.value())
        .filter(|it| Lane::written(it).is_none())
    {
        let mut unknown = draft(format!("`{value}` is not a lane"));
        unknown
            .notes
            .extend(did_you_mean(&value, Lane::ALL.map(Lane::name)));
        return vec![unknown];
    }
    let Some(lane) = case.lane.filter(|it| *it != Lane::Unit) else {
        return Vec::new();
    };
    let mut drafts = Vec::new();
    for (other, whose, fix) in [
        (
            subject.named_lane,
            "the file's name says",
            "move it to a file of its lane",
        ),
        (
            // A skeleton may be written before there is a suite for it.
            subject
                .suite_lane
                .filter(|_| !subject.is_pending(case.block)),
            "its suite's is",
            "move it to a suite of its lane",
        ),
    ] {
        if let Some(other) = other.filter(|it| *it != lane) {
            let message = format!("this test's lane is `{lane}`, but {whose} `{other}`");
            drafts.push(draft(message).note(format!("{fix}, or correct the lane")));
        }
    }
    if let Some(entry) = case.nearest(Key::Dependency) {
        let value = entry.value();
        let fits = match lane {
            Lane::Service => ![&FULL_UI, &MOCKED_BACKEND, &NONE]
                .iter()
                .any(|it| it.is_match(&value)),
            Lane::Fixture => !FULL_SYSTEM.is_match(&value),
            _ => !FULL_SYSTEM.is_match(&value) && !FULL_UI.is_match(&value),
        };
        if !fits {
            drafts.push(
                draft(format!("the dependency `{value}` does not go with the lane `{lane}`"))
                    .at(&entry.span)
                    .note("`full-ui (mocked backend)` is `fixture-e2e`, and `full-system` is `service-integration-e2e`"),
            );
        }
    }
    drafts
}
