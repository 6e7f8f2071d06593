//! What a Gherkin step does: as the runner says or, if it does not know the step, by its keyword.

use greenroom_gherkin::{PickleStep, StepType};

use super::facts::{is_name_key, is_parent_key, is_shared, private_part};
use super::{Assertion, Fact};
use crate::surroundings::{Check, Post, StepFacts, StepLookup};
use crate::text::pattern;

pattern!(
    /// Checks that hold on every page, or of every reply. It sees a step with its doc string.
    VACUOUS,
    r#"(?x)^(?: I\ should\ see\ (?:""|'') | .*\ should\ contain\ (?:""|'') | the\ URL\ should\ match\ /\^?\.[*+]?\$?/
      | I\ run\ ["'](?:true|:|exit\ 0)["'] | .*\ should\ (?:eventually\ )?match:\s*\{\s*\} )$"#
);

pub(super) fn facts(step: &PickleStep, lookup: &StepLookup) -> Vec<Fact> {
    let known = lookup(step).unwrap_or_else(|| StepFacts {
        check: Check::Unknown,
        ..StepFacts::default()
    });
    let private_parts = known.selectors.iter().filter_map(|it| private_part(it));
    let selectors = private_parts.map(|private_part| Fact::Selector {
        private_part,
        is_dom: false,
    });
    let assertion = assertion(step, known.check).map(Fact::Assertion);
    selectors
        .chain(assertion)
        .chain(known.stubs.into_iter().map(Fact::Stub))
        .chain(known.code.into_iter().map(|it| Fact::Code(it.into())))
        .chain(known.posts.iter().find_map(fixed_name))
        .collect()
}

fn assertion(step: &PickleStep, check: Check) -> Option<Assertion> {
    let assertion = match (check, step.kind) {
        (Check::Stated, _) => Assertion::Real,
        // What a `Given` checks on its way is part of the set-up.
        (Check::None, _) | (_, StepType::Context) => return None,
        (Check::Constant, _) => Assertion::Constant,
        (Check::Status, _) => Assertion::Real,
        (Check::Elsewhere, _) | (Check::Success | Check::Unknown, StepType::Outcome) => {
            Assertion::Opaque
        }
        (Check::Success | Check::Unknown, StepType::Unknown) => Assertion::Implied,
        (Check::Success | Check::Unknown, StepType::Action) => return None,
    };
    let body = step.doc_string.as_ref().map_or("", |it| it.content.trim());
    let is_vacuous = VACUOUS.is_match(&format!("{}{body}", step.text));
    Some(if is_vacuous {
        Assertion::Constant
    } else {
        assertion
    })
}

/// A placeholder in one name, or in its parent's id, is enough to tell a record from others.
fn fixed_name(post: &Post) -> Option<Fact> {
    let varies = |(key, value): &(String, String)| {
        value.contains("{{") && (is_name_key(key) || is_parent_key(key))
    };
    let (_, name) = post.fields.iter().find(|(key, _)| is_name_key(key))?;
    let is_fixed = is_shared(&post.address) && !post.fields.iter().any(varies);
    is_fixed.then(|| Fact::FixedName(format!("\"{name}\"")))
}
