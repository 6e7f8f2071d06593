//! `private-selector` and `literal-name`: what breaks a test though the app is right.

use super::{Case, Draft, Rule, Subject};
use crate::Lane;
use crate::outline::{Fact, Language, Meaning, Outline, Span};
use crate::reach::{Beyond, Part};
use crate::text::pattern;

pattern!(
    UNIQUE,
    r"(?i)uniq|uuid|random|nanoid|faker|Date\.now|time\(\)|timestamp|workerIndex"
);
pattern!(
    /// A record that is meant to be refused is never made, or needs the very same name.
    REFUSAL,
    r"(?-u:\b)4(?:0[0139]|22)(?-u:\b)"
);

pub(super) fn private_selectors(subject: &Subject, drafts: &mut Vec<Draft>) {
    let outline = subject.outline;
    for (span, fact) in &outline.facts {
        let Fact::Selector {
            private_part,
            is_dom,
        } = fact
        else {
            continue;
        };
        let block = outline.block_at(span.start);
        if *is_dom && subject.lane(block) <= Some(Lane::Unit) {
            continue;
        }
        let what = if private_part.starts_with([':', '/', '>']) {
            "structure"
        } else {
            "styling"
        };
        let message = format!("`{private_part}` ties this selector to the page's {what}");
        drafts.push(
            Draft::new(Rule::PrivateSelector, block, span, message)
                .note("find the element by its role, its text or a data-testid"),
        );
    }
}

pub(super) fn literal_names(case: &Case, drafts: &mut Vec<Draft>) {
    let outline = case.subject.outline;
    let is_gherkin = outline.language == Language::Gherkin;
    // With no lane given, scenarios and Playwright's tests run against the stack.
    let shares_data = case.lane.map_or_else(
        || {
            is_gherkin
                || outline
                    .imports
                    .iter()
                    .any(|it| it.from == "@playwright/test" || it.from.starts_with("playwright."))
        },
        |lane| lane == Lane::Service,
    );
    if !shares_data {
        return;
    }
    let reach = case.reach();
    let is_refused = reach.facts().any(|(part, span, fact)| {
        !is_gherkin
            && !part.is_setup
            && matches!(fact, Fact::Assertion(_))
            && REFUSAL.is_match(part.outline.text(span))
    });
    for (part, span, fact) in reach.facts().filter(|_| !is_refused) {
        let fixed = match fact {
            Fact::FixedName(name) => Some(name.as_str()),
            Fact::Creation { names, by } => fixed_name(case, part, names, by.as_ref()),
            _ => None,
        };
        let Some(fixed) = fixed else {
            continue;
        };
        let advice = match is_gherkin {
            true => "use a placeholder such as `{{unique.project}}`",
            false => "add something unique to it, such as a random suffix",
        };
        drafts.push(
            case.draft(Rule::LiteralName, format!("this makes a record with the fixed name {fixed}"))
                .at(part.via.as_ref().unwrap_or(span))
                .note("parallel tests and earlier runs share the data, and can leave or find the same name")
                .note(advice),
        );
    }
}

/// The first of a record's names, if none of them varies. `by` is the function that is given them.
fn fixed_name<'a>(
    case: &Case<'_, 'a>,
    part: &Part<'a>,
    names: &[Span],
    by: Option<&Span>,
) -> Option<&'a str> {
    let values = names.iter().map(|name| fixed_value(part.outline, name));
    let values: Vec<_> = values.collect::<Option<_>>()?;
    let is_excused = by.is_some_and(|by| {
        let callee = Part {
            span: by.clone(),
            ..part.clone()
        };
        case.lane.is_none() || may_make_unique(case, callee)
    });
    values.first().copied().filter(|_| !is_excused)
}

/// The literal that a name is, or stands for.
fn fixed_value<'a>(outline: &'a Outline, name: &Span) -> Option<&'a str> {
    let text = outline.text(name);
    if text.ends_with(['"', '\'', '`']) {
        return Some(text);
    }
    match outline.names.visible(text, name.start) {
        [only] if only.meaning == Meaning::Literal => Some(outline.text(&only.span)),
        _ => None,
    }
}

/// Whether the function that is given the name may add to it.
fn may_make_unique<'a>(case: &Case<'_, 'a>, callee: Part<'a>) -> bool {
    let reach = case.subject.explorer.reach_from(vec![callee]);
    UNIQUE.is_match(&reach.code()) || reach.exits.iter().any(|it| matches!(it.to, Beyond::Helper))
}
