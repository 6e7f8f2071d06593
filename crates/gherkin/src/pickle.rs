//! A flat scenario: all that running it needs, with no syntax left.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{Id, Location, Tag};

/// One scenario, or one example row of an outline.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Pickle {
    pub id: Id,
    /// The path of the source.
    pub uri: Arc<str>,
    /// Of the scenario or, for an outline, of the example row.
    pub location: Location,
    /// The scenario's id, then the example row's.
    pub ast_node_ids: Vec<Id>,
    /// With an example row's values put in.
    pub name: String,
    pub language: &'static str,
    /// The feature's, the rule's, the scenario's and the examples', in that order.
    #[serde(serialize_with = "tag_messages")]
    pub tags: Vec<Tag>,
    /// Those of the backgrounds come first.
    pub steps: Vec<PickleStep>,
    /// The name of the feature.
    #[serde(skip)]
    pub feature: Arc<str>,
    /// The name of the rule, if it is in one.
    #[serde(skip)]
    pub rule: Option<Arc<str>>,
    #[serde(skip)]
    pub(crate) reach: Reach,
}

/// The lines that select a pickle, beside its own. Each range opens with the tags and ends before the first child.
#[derive(Debug, Clone)]
pub(crate) struct Reach {
    pub(crate) feature: RangeInclusive<usize>,
    pub(crate) rule: Option<RangeInclusive<usize>>,
    pub(crate) scenario: RangeInclusive<usize>,
    pub(crate) examples: Option<RangeInclusive<usize>>,
}

#[derive(Debug, Clone)]
pub struct PickleStep {
    pub id: Id,
    /// The step's id, then the example row's.
    pub ast_node_ids: Vec<Id>,
    /// As written, with the space after it in the languages that put one: `{keyword}{text}` is the step.
    pub keyword: &'static str,
    pub kind: StepType,
    pub text: Arc<str>,
    pub line: usize,
    /// A step can have both this and a table.
    pub doc_string: Option<DocString>,
    pub table: Option<Table>,
}

/// Given, When or Then. And and But take the type of the step before them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum StepType {
    Context,
    Action,
    Outcome,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct DocString {
    pub content: Arc<str>,
    pub media_type: Option<Arc<str>>,
    /// Of the opening delimiter.
    pub line: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    /// At least one, and all equally long.
    pub rows: Vec<Vec<String>>,
    /// Of the first row.
    pub line: usize,
}

impl Pickle {
    /// The line of the scenario or, for an outline, of the example row.
    pub fn line(&self) -> usize {
        self.location.line
    }

    /// Whether `PATH:LINE` selects this. It does for the line of its row, and for any line (tags, description, steps,
    /// table header) of its examples or its scenario, or of the heading or background of its rule or its feature.
    pub fn is_selected_by(&self, line: usize) -> bool {
        let mut around = self.reach.rule.iter().chain([&self.reach.feature]);
        self.is_named_by(line) || around.any(|lines| lines.contains(&line))
    }

    /// As [`is_selected_by`](Self::is_selected_by), but the lines of the rule and the feature do not count.
    pub fn is_named_by(&self, line: usize) -> bool {
        let mut own = self.reach.examples.iter().chain([&self.reach.scenario]);
        line == self.line() || own.any(|lines| lines.contains(&line))
    }
}

impl PickleStep {
    fn argument_message(&self) -> Option<Value> {
        let mut argument = Value::Null;
        if let Some(doc_string) = &self.doc_string {
            argument["docString"]["content"] = json!(doc_string.content);
            if let Some(media_type) = &doc_string.media_type {
                argument["docString"]["mediaType"] = json!(media_type);
            }
        }
        if let Some(table) = &self.table {
            let cell = |value| json!({ "value": value });
            let rows = table
                .rows
                .iter()
                .map(|row| json!({ "cells": Value::from_iter(row.iter().map(cell)) }));
            argument["dataTable"]["rows"] = rows.collect();
        }
        if let (Some(doc_string), Some(table)) = (&self.doc_string, &self.table) {
            let table_first = table.line < doc_string.line;
            argument["docString"]["argumentIndex"] = json!(if table_first { 2 } else { 1 });
            argument["dataTable"]["argumentIndex"] = json!(if table_first { 1 } else { 2 });
        }
        argument.is_object().then_some(argument)
    }
}

impl Serialize for PickleStep {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut message = serializer.serialize_map(None)?;
        message.serialize_entry("id", &self.id)?;
        message.serialize_entry("astNodeIds", &self.ast_node_ids)?;
        message.serialize_entry("type", &self.kind)?;
        message.serialize_entry("text", &self.text)?;
        if let Some(argument) = self.argument_message() {
            message.serialize_entry("argument", &argument)?;
        }
        message.end()
    }
}

fn tag_messages<S: Serializer>(tags: &[Tag], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(
        tags.iter()
            .map(|tag| json!({ "name": tag.name, "astNodeId": tag.id })),
    )
}
