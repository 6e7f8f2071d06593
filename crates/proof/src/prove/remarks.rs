//! What a scenario's comments say to `prove`: `Fault: drop POST /api/pages/*`, and waivers.

use std::path::Path;

use greenroom_core::{Diagnostic, Place, Source};

use super::Harm;
use crate::Surroundings;
use crate::annotation::{Annotations, Waiver};
use crate::outline::{Outline, Span};
use crate::text::pattern;

pattern!(
    DECLARATION,
    r#"(?i)^(?<harm>drop|fail)\s+(?:(?<method>[a-z]+|\*)\s+)?["'`“‘]?(?<target>(?:[/*]|https?://).*?)["'`”’]?$"#
);

/// In a waiver, it stands for all of the command's rules.
const ANY_RULE: &str = "prove";

#[derive(Clone)]
pub struct Declared {
    pub harm: Harm,
    /// Such as `POST /api/pages/*`.
    pub requests: String,
    pub place: Place,
}

#[derive(Default, Clone)]
pub struct Remarks {
    pub declared: Vec<Declared>,
    /// Each with its line.
    waivers: Vec<(usize, Waiver)>,
}

impl Remarks {
    /// Of the scenario, or the row of an outline, on each of these lines of a feature.
    pub fn read(source: &Source, lines: &[usize]) -> Result<Vec<Self>, Vec<Diagnostic>> {
        let unknowing = Surroundings::new(Box::new(|_| None), Box::new(|_| Vec::new()));
        let outline = Outline::of_feature(Path::new(&source.path), source.clone(), &unknowing)?;
        let annotations = Annotations::read(&outline);
        let (mut declared, mut errors) = (Vec::new(), Vec::new());
        for (owner, span) in &annotations.faults {
            match declaration(&outline, *owner, span) {
                Ok(fault) => declared.push((*owner, fault)),
                Err(error) => errors.push(error),
            }
        }
        let of_line = |&line: &usize| {
            let scenario = outline.block_at(outline.line(line).start);
            let covers = |owner: usize| outline.around(scenario).any(|block| block == owner);
            let declared = declared.iter().filter(|(owner, _)| covers(*owner));
            let waivers = annotations.waivers.iter().filter(|it| covers(it.owner));
            Self {
                declared: declared.map(|(_, fault)| fault.clone()).collect(),
                waivers: waivers
                    .map(|it| (outline.line_at(it.span.start), it.clone()))
                    .collect(),
            }
        };
        match errors.is_empty() {
            true => Ok(lines.iter().map(of_line).collect()),
            false => Err(errors),
        }
    }

    /// The reason for which the rule is waived, and what to tell someone who wants it to be.
    pub(super) fn waiver(&self, rule: &str) -> (Option<String>, String) {
        let covering =
            || (self.waivers.iter()).filter(|(_, it)| [rule, ANY_RULE].contains(&&*it.rule));
        let form = format!("# greenroom: allow {rule} because REASON");
        let advice = match covering().next() {
            Some((line, _)) => {
                format!("the waiver on line {line} does not count: write it as `{form}`")
            }
            None => format!("if that is as it should be, write above it: {form}"),
        };
        (covering().find_map(|(_, it)| it.reason.clone()), advice)
    }

    pub(super) fn reasons(&mut self) -> impl Iterator<Item = &mut String> {
        self.waivers.iter_mut().flat_map(|(_, it)| &mut it.reason)
    }
}

fn declaration(outline: &Outline, owner: usize, span: &Span) -> Result<Declared, Diagnostic> {
    let place = outline.place(span);
    let refusal = |message: &str| Diagnostic::new(message).at(place.clone());
    let (_, written) = outline
        .text(span)
        .split_once([':', '：'])
        .unwrap_or_default();
    let found = DECLARATION.captures(written.trim()).ok_or_else(|| {
        refusal("this is no fault that `prove` can cause").note(
            "write `drop` or `fail`, a method and a path, as in: # Fault: drop POST /api/pages/*",
        )
    })?;
    if outline.tests_in(owner).next().is_none() {
        return Err(refusal("this fault is declared for no scenario").note("put it above one"));
    }
    let method = found
        .name("method")
        .map_or("*".into(), |it| it.as_str().to_uppercase());
    let harm = match found["harm"].eq_ignore_ascii_case("drop") {
        true => Harm::Drop,
        false => Harm::Fail,
    };
    if harm == Harm::Drop && matches!(&*method, "GET" | "HEAD" | "OPTIONS") {
        return Err(refusal("only a write can be dropped").note("a read can `fail`"));
    }
    Ok(Declared {
        harm,
        requests: format!("{method} {}", &found["target"]),
        place,
    })
}
