//! Flattens a document's backgrounds, rules and outlines into pickles.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::ast::{Cell, Child, Document, Examples, Feature, KeywordType, Row, Scenario, Step, Tag};
use crate::pickle::Reach;
use crate::{DocString, Id, Ids, Pickle, PickleStep, StepType, Table};

/// One pickle for each scenario and for each example row of an outline, in the order of the file.
pub fn compile(document: &Document, ids: &mut Ids) -> Vec<Pickle> {
    let Some(feature) = &document.feature else {
        return Vec::new();
    };
    let mut compiler = Compiler {
        uri: &document.uri,
        feature,
        feature_name: feature.heading.name.as_str().into(),
        feature_lines: head(1, &feature.children),
        rule: None,
        tags: feature.tags.iter().collect(),
        background: Vec::new(),
        ids,
        pickles: Vec::new(),
    };
    compiler.children(&feature.children);
    compiler.pickles
}

/// From `first` to just before the first scenario or rule.
fn head(first: usize, children: &[Child]) -> RangeInclusive<usize> {
    let next = children
        .iter()
        .find(|child| !matches!(child, Child::Background(_)));
    first..=next.map_or(first, |child| child.first_line() - 1)
}

struct Compiler<'a> {
    uri: &'a Arc<str>,
    feature: &'a Feature,
    feature_name: Arc<str>,
    feature_lines: RangeInclusive<usize>,
    rule: Option<(Arc<str>, RangeInclusive<usize>)>,
    tags: Vec<&'a Tag>,
    background: Vec<&'a Step>,
    ids: &'a mut Ids,
    pickles: Vec<Pickle>,
}

impl<'a> Compiler<'a> {
    fn children(&mut self, children: &'a [Child]) {
        for child in children {
            match child {
                Child::Background(background) => self.background.extend(&background.steps),
                Child::Scenario(scenario) if scenario.examples.is_empty() => {
                    self.pickle(scenario, None)
                }
                Child::Scenario(outline) => {
                    for examples in &outline.examples {
                        let Some(header) = &examples.table_header else {
                            continue;
                        };
                        for row in &examples.table_body {
                            self.pickle(
                                outline,
                                Some(Example {
                                    examples,
                                    header,
                                    row,
                                }),
                            );
                        }
                    }
                }
                Child::Rule(rule) => {
                    let (tags, steps) = (self.tags.len(), self.background.len());
                    self.rule = Some((
                        rule.heading.name.as_str().into(),
                        head(child.first_line(), &rule.children),
                    ));
                    self.tags.extend(&rule.tags);
                    self.children(&rule.children);
                    self.tags.truncate(tags);
                    self.background.truncate(steps);
                }
            }
        }
    }

    fn pickle(&mut self, scenario: &Scenario, example: Option<Example>) {
        let Scenario { heading, tags, .. } = scenario;
        let steps = self.steps(&scenario.steps, example);
        let example_tags = example.iter().flat_map(|example| &example.examples.tags);
        let first_examples = scenario.examples.first();
        let last_line = first_examples.map_or(scenario.last_line, |first| {
            first.heading.first_line(&first.tags) - 1
        });
        self.pickles.push(Pickle {
            id: self.ids.fresh(),
            uri: self.uri.clone(),
            location: example.map_or(heading.location, |example| example.row.location),
            ast_node_ids: node_ids(scenario.id, example),
            name: filled(&heading.name, example).into_owned(),
            language: self.feature.language,
            tags: self
                .tags
                .iter()
                .copied()
                .chain(tags)
                .chain(example_tags)
                .cloned()
                .collect(),
            steps,
            feature: self.feature_name.clone(),
            rule: self.rule.as_ref().map(|(name, _)| name.clone()),
            reach: Reach {
                feature: self.feature_lines.clone(),
                rule: self.rule.as_ref().map(|(_, lines)| lines.clone()),
                scenario: heading.first_line(tags)..=last_line,
                examples: example.map(
                    |Example {
                         examples, header, ..
                     }| {
                        examples.heading.first_line(&examples.tags)..=header.location.line
                    },
                ),
            },
        });
    }

    fn steps(&mut self, own: &[Step], example: Option<Example>) -> Vec<PickleStep> {
        // A background alone does not make a scenario.
        if own.is_empty() {
            return Vec::new();
        }
        let background = self.background.iter().map(|&step| (step, None));
        let mut kind = StepType::Unknown;
        let steps = background
            .chain(own.iter().map(|step| (step, example)))
            .map(|(step, example)| {
                kind = match step.keyword_type {
                    KeywordType::Context => StepType::Context,
                    KeywordType::Action => StepType::Action,
                    KeywordType::Outcome => StepType::Outcome,
                    KeywordType::Unknown => StepType::Unknown,
                    KeywordType::Conjunction => kind,
                };
                pickle_step(self.ids.fresh(), step, kind, example)
            });
        steps.collect()
    }
}

#[derive(Clone, Copy)]
struct Example<'a> {
    examples: &'a Examples,
    header: &'a Row,
    row: &'a Row,
}

fn pickle_step(id: Id, step: &Step, kind: StepType, example: Option<Example>) -> PickleStep {
    let shared = |text: &Arc<str>| match filled(text, example) {
        Cow::Borrowed(_) => text.clone(),
        Cow::Owned(text) => text.into(),
    };
    let values = |row: &Row| {
        row.cells
            .iter()
            .map(|cell| filled(&cell.value, example).into_owned())
            .collect()
    };
    PickleStep {
        id,
        ast_node_ids: node_ids(step.id, example),
        keyword: step.keyword,
        kind,
        text: shared(&step.text),
        line: step.location.line,
        doc_string: step.doc_string.as_ref().map(|doc_string| DocString {
            content: shared(&doc_string.content),
            media_type: doc_string.media_type.as_ref().map(shared),
            line: doc_string.location.line,
        }),
        table: step.data_table.as_ref().map(|table| Table {
            rows: table.rows.iter().map(values).collect(),
            line: table.location.line,
        }),
    }
}

fn node_ids(node: Id, example: Option<Example>) -> Vec<Id> {
    std::iter::once(node)
        .chain(example.map(|example| example.row.id))
        .collect()
}

/// Replaces each `<column>` in one pass, so that a value is never read as a name.
fn filled<'a>(text: &'a str, example: Option<Example>) -> Cow<'a, str> {
    let Some(Example { header, row, .. }) = example.filter(|_| text.contains('<')) else {
        return text.into();
    };
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('<') {
        let (value, after) = match column_at(after, &header.cells) {
            Some((column, after)) => (row.cells[column].value.as_str(), after),
            None => ("<", after),
        };
        result.extend([before, value]);
        rest = after;
    }
    (result + rest).into()
}

/// The column whose name and a `>` open `text`, and the text after them.
pub(crate) fn column_at<'a>(text: &'a str, columns: &[Cell]) -> Option<(usize, &'a str)> {
    let after = |column: &Cell| text.strip_prefix(column.value.as_str())?.strip_prefix('>');
    columns
        .iter()
        .enumerate()
        .find_map(|(index, column)| Some((index, after(column)?)))
}
