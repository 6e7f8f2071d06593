//! The files that are refused whole: too large to read or to expand, or not made of lines.

use greenroom_core::{Diagnostic, Source};

use crate::ast::{Child, Feature, Scenario, Step};

const FILE_MEGABYTES: usize = 16;
const FILE_LINES: usize = 500_000;
const EXPANDED_MEGABYTES: u64 = 512;
/// Roughly the bytes that a pickle, a step, a tag or a cell takes beside its text.
const PICKLE: u64 = 300;
const STEP: u64 = 200;
const ITEM: u64 = 40;

pub(super) fn check_text(source: &Source) -> Result<(), Diagnostic> {
    let Source { path, text } = source;
    if text.len() > FILE_MEGABYTES << 20 || text.lines().count() > FILE_LINES {
        let limit = format!("{FILE_MEGABYTES} MB or {FILE_LINES} lines");
        return Err(Diagnostic::new(format!(
            "{path} is past the limit of {limit} for a feature file"
        ))
        .note("split it into several files"));
    }
    if text.contains('\0') {
        return Err(
            Diagnostic::new(format!("{path} holds NUL bytes, as UTF-16 text does"))
                .note("save it with the encoding UTF-8"),
        );
    }
    // Gherkin would read all that follows as part of the same line, and so lose it.
    let mut returns = text.match_indices('\r').map(|(at, _)| at);
    match returns.find(|&at| !matches!(text.as_bytes().get(at + 1), None | Some(b'\r' | b'\n'))) {
        Some(at) => Err(
            Diagnostic::new("a line ends with a carriage return (CR) alone")
                .at(source.place(at..at + 1))
                .note("save the file with LF or CRLF line endings"),
        ),
        None => Ok(()),
    }
}

/// Rows multiply steps, so a small file can stand for more than memory holds.
pub(super) fn check_expansion(feature: &Feature, path: &str) -> Result<(), Diagnostic> {
    if expanded(&feature.children, ITEM * feature.tags.len() as u64) <= EXPANDED_MEGABYTES << 20 {
        return Ok(());
    }
    Err(Diagnostic::new(format!("the scenarios of {path} expand past the limit of {EXPANDED_MEGABYTES} MB"))
        .note("each example row repeats the steps of its outline and backgrounds: use fewer rows, or split the file"))
}

/// An upper bound on the work of compiling `children`, of which each pickle inherits `inherited`.
fn expanded(children: &[Child], mut inherited: u64) -> u64 {
    let mut total = 0u64;
    for child in children {
        total = total.saturating_add(match child {
            Child::Background(background) => {
                inherited += weigh(&background.steps).0;
                0
            }
            Child::Scenario(scenario) => expanded_scenario(scenario, inherited),
            Child::Rule(rule) => {
                expanded(&rule.children, inherited + ITEM * rule.tags.len() as u64)
            }
        });
    }
    total
}

fn expanded_scenario(scenario: &Scenario, inherited: u64) -> u64 {
    let name = &scenario.heading.name;
    let (steps, holes) = weigh(&scenario.steps);
    let holes = holes + name.matches('<').count() as u64;
    let once = inherited + PICKLE + steps + name.len() as u64 + ITEM * scenario.tags.len() as u64;
    let rows = scenario.examples.iter().flat_map(|examples| {
        examples
            .table_header
            .iter()
            .chain(&examples.table_body)
            .map(|row| {
                let longest = row
                    .cells
                    .iter()
                    .map(|cell| cell.value.len())
                    .max()
                    .unwrap_or(0);
                once + ITEM * examples.tags.len() as u64
                    + holes * (longest + row.cells.len()) as u64
            })
    });
    rows.fold(once, u64::saturating_add)
}

/// The bytes of `steps`, and how many places in them could take a value.
fn weigh(steps: &[Step]) -> (u64, u64) {
    let (mut bytes, mut holes) = (STEP * steps.len() as u64, 0);
    for step in steps {
        let doc_string = step
            .doc_string
            .iter()
            .flat_map(|doc| doc.media_type.iter().chain([&doc.content]));
        let cells = step
            .data_table
            .iter()
            .flat_map(|table| &table.rows)
            .flat_map(|row| &row.cells);
        let texts = doc_string.chain([&step.text]).map(|text| &**text);
        for text in texts.chain(cells.map(|cell| cell.value.as_str())) {
            bytes += ITEM + text.len() as u64;
            holes += text.matches('<').count() as u64;
        }
    }
    (bytes, holes)
}
