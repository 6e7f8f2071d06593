//! What a Gherkin step does: as the runner says or, if it does not know the step, by its keyword and wording.

use greenroom_gherkin::{PickleStep, StepType};

use super::facts::{is_name_key, is_no_creation, private_part};
use super::{Assertion, Fact, Outline, Span};
use crate::surroundings::{StepFacts, StepLookup};
use crate::text::{pattern, quotations};

// These see a step with its strings blanked out, so that no word of the user's is taken for one of ours.
pattern!(
    CHECK,
    r"(?x)^(?: I\ should\ (?:not\ )?see\ (?:the\ |\d|\s) | I\ (?:send|call)\ .*\ expecting\ \d | (?:the\ |GET\ |a\ tab\ |\s).*
      \ should\ (?:not\ |eventually\ )?(?:be|contain|have|match|include|meet) )"
);
pattern!(
    ACTION,
    r"(?x)^(?: afterwards\ | the\ API\ (?:answers|fails)\ | I\ (?:open|reload|go\ back|switch\ to|act\ as|(?:double-|right-)?click
      |hover|drag|scroll|(?:un)?check\ the|select|upload|accept|fill|type|compose|press|remember|set\ the\ request) )"
);
pattern!(COMMAND, r"^I (?:run|send [A-Z]+|call the) ");
pattern!(STUB, r"^the API (?:answers|fails) [A-Z]+ ");
pattern!(CREATION, r#"^I (?:send POST |call the ["'“]create)"#);
pattern!(
    SELECTOR,
    r#"(?:"((?:\\"|[^"])*)"|'([^']*)'|“([^”]*)”) selector"#
);
pattern!(
    /// Checks that hold on every page, or of every reply.
    VACUOUS,
    r#"(?x)^(?: I\ should\ see\ (?:""|'') | .*\ should\ contain\ (?:""|'') | the\ URL\ should\ match\ /\^?\.[*+]?\$?/
      | I\ run\ ["'](?:true|:|exit\ 0)["'] | .*\ should\ (?:eventually\ )?match:\s*\{\s*\} )$"#
);
pattern!(
    /// A key and its string, in JSON or in a row of a table.
    FIELD,
    r#""(\w+)"\s*:\s*("(?:\\.|[^"\\])*")|(?m:^)\s*\|\s*(\w+)\s*\|\s*([^|\n]*[^|\s])\s*\|\s*(?m:$)"#
);

/// `span` is the step as it is written, with its doc string or table.
pub(super) fn facts(
    step: &PickleStep,
    span: &Span,
    lookup: &StepLookup,
    outline: &Outline,
) -> Vec<Fact> {
    let (quoted, wording) = quotations(&step.text);
    let known = lookup(&step.text);
    let assertion = assertion(step, &wording, known.as_ref());
    let known = known.unwrap_or_else(|| StepFacts {
        asserts: false,
        stubs_api: STUB.is_match(&wording),
        creates_data: CREATION.is_match(&step.text),
        selectors: selectors(&step.text),
    });
    let address = quoted.first().copied().unwrap_or(&step.text);
    let mut facts = Vec::from_iter(assertion.map(Fact::Assertion));
    if known.stubs_api {
        facts.push(Fact::Stub(address.into()));
    }
    if known.creates_data && !is_no_creation(address) && !wording.contains(" expecting 4") {
        facts.extend(creation(step, span, outline));
    }
    let private_parts = known.selectors.iter().filter_map(|it| private_part(it));
    facts.extend(private_parts.map(|private_part| Fact::Selector {
        private_part,
        is_dom: false,
    }));
    facts
}

fn assertion(step: &PickleStep, wording: &str, known: Option<&StepFacts>) -> Option<Assertion> {
    let is_outcome = step.kind == StepType::Outcome;
    let body = step.doc_string.as_ref().map_or("", |it| &it.content);
    let is_check = CHECK.is_match(wording) && !wording.contains("the outcome of");
    if ACTION.is_match(wording) && known.is_none_or(|it| !it.asserts) {
        None
    } else if VACUOUS.is_match(&format!("{}{}", step.text, body.trim())) {
        (is_check || is_outcome).then_some(Assertion::Constant)
    } else if is_check {
        Some(Assertion::Real)
    } else if COMMAND.is_match(wording) {
        // It fails on a bad status, which is a check only where the scenario says so.
        is_outcome.then_some(Assertion::Opaque)
    } else {
        match (known, step.kind) {
            (_, StepType::Context) => None,
            (Some(known), _) => known.asserts.then_some(Assertion::Opaque),
            (None, StepType::Outcome) => Some(Assertion::Opaque),
            (None, StepType::Unknown) => Some(Assertion::Implied),
            (None, StepType::Action) => None,
        }
    }
}

fn selectors(text: &str) -> Vec<String> {
    let found = SELECTOR
        .captures_iter(text)
        .filter_map(|it| it.iter().skip(1).flatten().next());
    found.map(|it| it.as_str().replace("\\\"", "\"")).collect()
}

/// The names in the step's body or, if it is a defined step with none, its own strings.
fn creation(step: &PickleStep, span: &Span, outline: &Outline) -> Option<Fact> {
    let written = outline.text(span);
    let mut names = Vec::new();
    for field in FIELD.captures_iter(written) {
        let mut groups = field.iter().skip(1).flatten();
        let (key, value) = (groups.next()?, groups.next()?);
        if is_name_key(key.as_str()) {
            names.push(span.start + value.start()..span.start + value.end());
        }
    }
    if names.is_empty() && !COMMAND.is_match(&step.text) {
        let name = *quotations(&step.text).0.first()?;
        let at = span.start + written.find(name)?;
        names.push(at..at + name.len());
    }
    // A placeholder may be unique, and so may what an outline's row puts in.
    let body = step.doc_string.as_ref().map_or("", |it| &it.content);
    let is_filled_in = |name: &Span| {
        let name = outline.text(name);
        name.contains("{{") || name.contains('<') && (body.contains("{{") || body.is_empty())
    };
    (!names.is_empty() && !names.iter().any(is_filled_in))
        .then_some(Fact::Creation { names, by: None })
}
