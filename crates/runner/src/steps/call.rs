//! A use of one of the project's own steps, and the values that it hands over.

use std::sync::Arc;

use greenroom_core::{Diagnostic, Values};
use serde_json::Value;

use super::grammar::Argument;
use super::written::Attached;

/// The placeholders for what stands under the calling step.
pub(super) const DOC_STRING: &str = "docstring";
pub(super) const TABLE: &str = "table";

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    /// Its index in [`Definitions::all`](super::Definitions::all).
    Steps(usize),
    /// Its index among the program's definitions.
    Code(usize),
}

#[derive(Clone)]
pub(crate) struct Call {
    pub callee: Callee,
    pub(super) names: Arc<[String]>,
    pub(super) arguments: Arc<[Argument]>,
}

impl Call {
    pub(super) fn of_code(index: usize, names: Vec<String>, arguments: Vec<Argument>) -> Self {
        Self {
            callee: Callee::Code(index),
            names: names.into(),
            arguments: arguments.into(),
        }
    }

    pub(super) fn parameters(
        &self,
        attached: &Attached,
        values: &Values,
    ) -> Result<Vec<(String, Value)>, Diagnostic> {
        let mut parameters = Vec::new();
        for (name, argument) in self.names.iter().zip(&*self.arguments) {
            let value = match argument {
                Argument::Number(number) => number.text(values)?.parse().unwrap_or_default(),
                Argument::Text(text) => text.value(values)?,
                // An optional group that took no part.
                _ => continue,
            };
            parameters.push((name.clone(), value));
        }
        if let Some(doc_string) = &attached.doc_string {
            parameters.push((DOC_STRING.into(), doc_string.text(values)?.into()));
            // It may be handed on to a step that reads it as JSON, where its own values have to be escaped.
            parameters.push((
                format!("{DOC_STRING}.json"),
                doc_string.json(values)?.into(),
            ));
        }
        if let Some(rows) = super::arguments::rows(attached, values)? {
            let pairs = rows
                .iter()
                .filter(|row| row.len() == 2)
                .map(|row| (row[0].replace(' ', "_"), row[1].clone()));
            let named: Vec<_> = pairs
                .map(|(key, value)| (format!("{TABLE}.{key}"), value.into()))
                .collect();
            parameters.push((TABLE.into(), rows.into()));
            parameters.extend(named);
        }
        Ok(parameters)
    }
}
