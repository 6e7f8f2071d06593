//! Where a value stands in its file. Nothing here runs before there is something to report.

use std::collections::HashMap;
use std::ops::Range;

use greenroom_core::{Diagnostic, Place};
use serde_json::Value;
use serde_saphyr::granit_parser::{Event, Parser};

use super::{File, Identity, Node, child, step};

/// A longer line is a minified document, and no help to a reader.
const LONGEST_LINE: usize = 400;

/// The bytes of each value's key or, for an item, of its start.
pub(super) type Spans = HashMap<Identity, Range<usize>>;

impl Node<'_> {
    /// Points `diagnostic` at this value: at its line, and in a note by its JSON pointer.
    pub(crate) fn blame(self, diagnostic: Diagnostic) -> Diagnostic {
        let trail = trail(&self.file.root, self.value).unwrap_or_default();
        let spans = self.file.spans.get_or_init(|| spans(self.file));
        // What a YAML alias brought in has no span of its own, so the alias stands for it.
        let span = trail.iter().find_map(|(_, value)| spans.get(value));
        let pointer: String = trail.iter().rev().map(|(step, _)| step.as_str()).collect();
        at(
            diagnostic.note(format!("see {}#{pointer}", self.file_name())),
            span.map(|span| self.file.source.place(span.clone())),
        )
    }
}

pub(super) fn at(diagnostic: Diagnostic, place: Option<Place>) -> Diagnostic {
    match place {
        Some(place) if place.text.len() <= LONGEST_LINE => diagnostic.at(place),
        _ => diagnostic,
    }
}

/// The steps from `sought` up to `value`, each with the value that it leads to.
fn trail(value: &Value, sought: &Value) -> Option<Vec<(String, Identity)>> {
    if std::ptr::eq(value, sought) {
        return Some(Vec::new());
    }
    let (mut trail, step, child) = match value {
        Value::Object(members) => members
            .iter()
            .find_map(|(key, member)| Some((trail(member, sought)?, step(key), member)))?,
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(at, item)| Some((trail(item, sought)?, format!("/{at}"), item)))?,
        _ => return None,
    };
    trail.push((step, Identity::of(child)));
    Some(trail)
}

/// A mapping or sequence that the parser is inside.
struct Open<'v> {
    value: Option<&'v Value>,
    is_mapping: bool,
    /// Keys count too.
    children: usize,
    /// What the last key stands for.
    member: Option<&'v Value>,
}

/// Walks the text and the value side by side. JSON is YAML, so one parser serves both.
fn spans(file: &File) -> Spans {
    let text = &file.source.text;
    let mut spans = Spans::new();
    if !text.trim_end().contains('\n') {
        return spans;
    }
    let mut open: Vec<Open> = Vec::new();
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let (key, opens_mapping) = match &event {
            Event::Scalar { value, .. } => (&**value, None),
            Event::Alias { .. } => ("", None),
            Event::MappingStart { .. } => ("", Some(true)),
            Event::SequenceStart { .. } => ("", Some(false)),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                open.pop();
                continue;
            }
            _ => continue,
        };
        let value = open
            .last_mut()
            .map_or(Some(&file.root), |parent| parent.next(key));
        if let (Some(value), Some(bytes)) = (value, span.byte_range()) {
            spans.entry(Identity::of(value)).or_insert(bytes);
        }
        open.extend(opens_mapping.map(|is_mapping| Open {
            value,
            is_mapping,
            children: 0,
            member: None,
        }));
    }
    spans
}

impl<'v> Open<'v> {
    /// The value that the next child, whose text is `key`, is or names.
    fn next(&mut self, key: &str) -> Option<&'v Value> {
        let at = self.children;
        self.children += 1;
        if !self.is_mapping {
            return self.value?.get(at);
        }
        if at.is_multiple_of(2) {
            self.member = child(self.value?, key);
        }
        self.member
    }
}
