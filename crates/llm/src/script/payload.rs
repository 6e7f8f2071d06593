//! JSON with placeholders in its strings: a call's arguments, or an `object`.

use greenroom_core::{Diagnostic, Template, Values};
use serde_json::Value;

use crate::schema::Schema;

#[derive(Debug)]
pub(crate) struct Payload {
    json: Value,
    /// Every string of `json`, by its JSON pointer.
    strings: Vec<(String, Template)>,
}

/// A table or a list; or JSON in a string, since TOML cannot say `null`.
pub(super) fn json(written: &toml::Value) -> Result<Value, Diagnostic> {
    match written {
        toml::Value::String(text) => serde_json::from_str(text).map_err(|error| {
            Diagnostic::new(format!("this string is not JSON: {error}"))
                .note("write a table, as in { city = \"Oslo\" }, or JSON in a string")
        }),
        other => Ok(converted(other)),
    }
}

fn converted(written: &toml::Value) -> Value {
    match written {
        toml::Value::String(text) => text.as_str().into(),
        toml::Value::Integer(number) => (*number).into(),
        toml::Value::Float(number) => (*number).into(),
        toml::Value::Boolean(flag) => (*flag).into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.iter().map(converted).collect(),
        toml::Value::Table(table) => {
            let entries = table.iter();
            entries.map(|(key, item)| (key, converted(item))).collect()
        }
    }
}

/// Each value that holds no others, by its JSON pointer.
pub(crate) fn leaves(json: &Value) -> Vec<(String, &Value)> {
    let children: Vec<(String, &Value)> = match json {
        Value::Array(items) => (0..).map(|at: usize| at.to_string()).zip(items).collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, item)| (key.replace('~', "~0").replace('/', "~1"), item))
            .collect(),
        leaf => return vec![(String::new(), leaf)],
    };
    let below = |(step, child)| {
        let leaves = leaves(child).into_iter();
        leaves.map(move |(rest, leaf)| (format!("/{step}{rest}"), leaf))
    };
    children.into_iter().flat_map(below).collect()
}

impl Payload {
    pub(super) fn new(json: Value) -> Self {
        let strings = leaves(&json).into_iter();
        let strings = strings
            .filter_map(|(pointer, leaf)| Some((pointer, Template::parse(leaf.as_str()?))))
            .collect();
        Self { json, strings }
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.strings.iter().flat_map(|(_, text)| text.names())
    }

    /// A placeholder that stands alone keeps its value's type, unless `schema` wants text for a number or a number for
    /// text: a capture is always text, and a dialogue has no other way to say what it means.
    pub(crate) fn render(
        &self,
        values: &Values,
        schema: Option<&Schema>,
    ) -> Result<Value, Diagnostic> {
        let mut json = self.json.clone();
        let mut alone = Vec::new();
        for (pointer, template) in &self.strings {
            let value = match template.names().next() {
                Some(name) if template.to_string() == format!("{{{{{name}}}}}") => {
                    alone.push(pointer);
                    values.require(name)?.clone()
                }
                _ => template.text(values)?.into(),
            };
            if let Some(slot) = json.pointer_mut(pointer) {
                *slot = value;
            }
        }
        let Some(schema) = schema.filter(|_| !alone.is_empty()) else {
            return Ok(json);
        };
        let faulty = schema.faulty_parts(&json);
        let mut retyped = json.clone();
        for pointer in alone.into_iter().filter(|at| faulty.contains(at)) {
            match retyped.pointer_mut(pointer) {
                Some(slot @ Value::Number(_)) => *slot = slot.to_string().into(),
                Some(slot) => {
                    if let Some(Ok(value)) = slot.as_str().map(str::parse) {
                        *slot = value;
                    }
                }
                None => {}
            }
        }
        Ok(if schema.admits(&retyped) {
            retyped
        } else {
            json
        })
    }
}
