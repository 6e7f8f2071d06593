//! The values that placeholders stand for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Diagnostic;
use crate::suggest::nearest;

/// By dotted name. A value keeps its JSON type, so that a remembered number is still one in a JSON body.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Values(BTreeMap<String, Value>);

impl Values {
    pub fn insert(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        self.0.insert(name.into(), value.into());
    }

    /// Also each field of an object, and each item of a list, as `name.field` and `name.0`.
    pub fn insert_with_fields(&mut self, name: &str, value: Value) {
        let fields: Vec<_> = match &value {
            Value::Object(fields) => fields
                .iter()
                .map(|(key, field)| (key.clone(), field))
                .collect(),
            Value::Array(items) => (items.iter().enumerate())
                .map(|(at, item)| (at.to_string(), item))
                .collect(),
            _ => Vec::new(),
        };
        for (key, field) in fields {
            self.insert_with_fields(&format!("{name}.{key}"), field.clone());
        }
        self.insert(name, value);
    }

    /// Removes it and its fields, and gives them.
    pub fn take(&mut self, name: &str) -> Self {
        let is_own = |key: &str| {
            key.strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let own: Vec<_> = self.0.keys().filter(|key| is_own(key)).cloned().collect();
        own.iter()
            .filter_map(|key| self.0.remove_entry(key))
            .collect()
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    pub fn require(&self, name: &str) -> Result<&Value, Diagnostic> {
        self.get(name)
            .ok_or_else(|| Self::unknown(name, self.0.keys()))
    }

    /// The error for a placeholder that is none of `known`.
    pub fn unknown<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> Diagnostic {
        // Variables are compared without `env.`, which would make all short ones look alike.
        let prefix = if name.starts_with("env.") { "env." } else { "" };
        let known: Vec<S> = known.into_iter().collect();
        let alike = known
            .iter()
            .filter_map(|known| known.as_ref().strip_prefix(prefix));
        let meant = nearest(&name[prefix.len()..], alike)
            .map(|meant| format!("did you mean `{prefix}{meant}`?"));
        match name.strip_prefix("env.") {
            Some(variable) => Diagnostic::new(format!("the variable {variable} is not set"))
                .notes(meant)
                .note("set it in the shell, in the `env_file`, or under `env` in greenroom.toml"),
            None => Diagnostic::new(format!("unknown placeholder `{{{{{name}}}}}`")).note(
                meant.unwrap_or_else(|| format!("if it is plain text, write `\\{{{{{name}}}}}`")),
            ),
        }
    }
}

impl<N: Into<String>, V: Into<Value>> Extend<(N, V)> for Values {
    fn extend<I: IntoIterator<Item = (N, V)>>(&mut self, values: I) {
        self.0.extend(
            values
                .into_iter()
                .map(|(name, value)| (name.into(), value.into())),
        );
    }
}

impl<N: Into<String>, V: Into<Value>> FromIterator<(N, V)> for Values {
    fn from_iter<I: IntoIterator<Item = (N, V)>>(values: I) -> Self {
        let mut collected = Self::default();
        collected.extend(values);
        collected
    }
}

impl IntoIterator for Values {
    type Item = (String, Value);
    type IntoIter = std::collections::btree_map::IntoIter<String, Value>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
