//! The shapes that OpenAI's and Anthropic's requests have in common.

use serde::Deserialize;
use serde_json::Value;

use crate::request::{Choice, Format};

/// A message's content: a string, or a list of parts.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of parts")]
pub(super) enum Content<P = Part> {
    Text(String),
    Parts(Vec<P>),
}

/// A part without text is an attachment.
#[derive(Deserialize)]
pub(super) struct Part {
    text: Option<String>,
}

impl<P> Default for Content<P> {
    fn default() -> Self {
        Self::Parts(Vec::new())
    }
}

impl Content {
    pub(super) fn has_attachment(&self) -> bool {
        matches!(self, Self::Parts(parts) if parts.iter().any(|part| part.text.is_none()))
    }

    pub(super) fn text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Parts(parts) => {
                let texts: Vec<_> = parts.into_iter().filter_map(|part| part.text).collect();
                texts.join("\n")
            }
        }
    }
}

/// `"required"`, `{ "type": "any" }`, `{ "type": "function", "function": { "name": … } }` and their like.
pub(super) fn choice(written: &Value) -> Choice {
    let name = written["name"].as_str();
    if let Some(name) = name.or(written["function"]["name"].as_str()) {
        return Choice::Only(name.to_owned());
    }
    let modes = [
        written,
        &written["mode"],
        &written["allowed_tools"]["mode"],
        &written["type"],
    ];
    match modes.into_iter().find_map(Value::as_str) {
        Some("none") => Choice::Never,
        Some("required" | "any") => Choice::Any,
        _ => Choice::Free,
    }
}

/// `{ "type": "json_schema", "schema": … }`, with the schema one level down in Chat Completions.
pub(super) fn format(written: &Value) -> Format {
    let schema = written.get("schema");
    let schema = schema.or(written["json_schema"].get("schema"));
    match written["type"].as_str() {
        Some("json_schema" | "json_object") => Format::Json(schema.cloned()),
        _ => Format::Text,
    }
}
