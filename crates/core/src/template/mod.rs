//! Text with `{{dotted.name}}` placeholders. A value put into it stays a value: it is never parsed again.

mod shell;
mod values;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

pub use shell::Script;
pub use values::Values;

use crate::Diagnostic;

/// Everything but the unreserved characters of RFC 3986.
pub const URL_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// Values that are made of values can double at each turn.
const MOST_MEBIBYTES: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Template {
    parts: Vec<Part>,
    /// Where the config file has it; empty for any other template.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Part {
    Text(String),
    Name(String),
}

impl Template {
    /// Anything that is not a placeholder is text, so this cannot fail. `\{{name}}` is the text `{{name}}`.
    pub fn parse(mut rest: &str) -> Self {
        if !rest.contains('{') {
            return Self::verbatim(rest);
        }
        let mut template = Self::default();
        while let Some(at) = rest.find("{{") {
            let (before, from_braces) = rest.split_at(at);
            let Some((name, length)) = placeholder(from_braces) else {
                template.push_text(&rest[..=at]);
                rest = &rest[at + 1..];
                continue;
            };
            if let Some(before) = before.strip_suffix('\\') {
                template.push_text(before);
                template.push_text(&from_braces[..length]);
            } else {
                template.push_text(before);
                template.parts.push(Part::Name(name.to_owned()));
            }
            rest = &from_braces[length..];
        }
        template.push_text(rest);
        template
    }

    /// Text that has no placeholders, whatever it looks like.
    pub fn verbatim(text: &str) -> Self {
        let part = (!text.is_empty()).then(|| Part::Text(text.to_owned()));
        Self {
            parts: part.map_or_else(Vec::new, |part| vec![part]),
            span: 0..0,
        }
    }

    fn push_text(&mut self, text: &str) {
        match self.parts.last_mut() {
            Some(Part::Text(last)) => last.push_str(text),
            _ if text.is_empty() => {}
            _ => self.parts.push(Part::Text(text.to_owned())),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| match part {
            Part::Name(name) => Some(name.as_str()),
            Part::Text(_) => None,
        })
    }

    /// The text, if there is no placeholder in it.
    pub fn literal(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// With each value as it is.
    pub fn text(&self, values: &Values) -> Result<String, Diagnostic> {
        self.render(values, |_, value| plain(value).into_owned())
    }

    /// With each value percent-encoded, unless it opens the URL.
    pub fn url(&self, values: &Values) -> Result<String, Diagnostic> {
        self.render(values, |before, value| match before {
            "" => plain(value).into_owned(),
            _ => utf8_percent_encode(&plain(value), URL_COMPONENT).to_string(),
        })
    }

    /// As JSON text. Inside a string a value is escaped; outside one it is written as the JSON that it is.
    pub fn json(&self, values: &Values) -> Result<String, Diagnostic> {
        let (mut read, mut in_string, mut escaped) = (0, false, false);
        self.render(values, |before, value| {
            for byte in before[std::mem::replace(&mut read, before.len())..].bytes() {
                in_string ^= byte == b'"' && !escaped;
                escaped = byte == b'\\' && !escaped;
            }
            if !in_string {
                return value.to_string();
            }
            let quoted = Value::from(plain(value)).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        })
    }

    /// The value itself if this is one placeholder and nothing else; otherwise the text.
    pub fn value(&self, values: &Values) -> Result<Value, Diagnostic> {
        match self.parts.as_slice() {
            [Part::Name(name)] => values.require(name).cloned(),
            _ => self.text(values).map(Value::String),
        }
    }

    /// With each value as `encode` makes it, given the text so far.
    pub fn render(
        &self,
        values: &Values,
        mut encode: impl FnMut(&str, &Value) -> String,
    ) -> Result<String, Diagnostic> {
        let mut out = String::new();
        for part in &self.parts {
            match part {
                Part::Text(text) => out.push_str(text),
                Part::Name(name) => {
                    let encoded = encode(&out, values.require(name)?);
                    if out.len() + encoded.len() > MOST_MEBIBYTES << 20 {
                        return Err(Diagnostic::new(format!(
                            "with `{{{{{name}}}}}` filled in, this is longer than the limit of {MOST_MEBIBYTES} MiB"
                        )));
                    }
                    out.push_str(&encoded);
                }
            }
        }
        Ok(out)
    }
}

/// A value as text: a string without its quotes, anything else as JSON.
pub fn plain(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.into(),
        other => other.to_string().into(),
    }
}

/// Whether `{{name}}` would be a placeholder.
pub fn is_name(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(is_word_character);
    name.split('.').all(is_word)
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

/// The name and the length of the placeholder that `text` starts with.
fn placeholder(text: &str) -> Option<(&str, usize)> {
    let inside = text.strip_prefix("{{")?;
    let end = inside.find(|c| !(is_word_character(c) || c == '.' || c == ' '))?;
    let name = inside[..end].trim();
    (inside[end..].starts_with("}}") && is_name(name)).then_some((name, end + 4))
}

/// As the user wrote it, but for escapes.
impl fmt::Display for Template {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts.iter().try_for_each(|part| match part {
            Part::Text(text) => out.write_str(text),
            Part::Name(name) => write!(out, "{{{{{name}}}}}"),
        })
    }
}

/// From TOML, with its span. `PORT = 3000` and `DEBUG = true` mean their text.
impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = toml::Spanned::<toml::Value>::deserialize(deserializer)?;
        let span = written.span();
        let template = match written.into_inner() {
            toml::Value::String(text) => Self::parse(&text),
            value @ (toml::Value::Integer(_) | toml::Value::Boolean(_)) => {
                Self::parse(&value.to_string())
            }
            other => {
                return Err(de::Error::custom(format!(
                    "expected a string in quotes, not this {}",
                    other.type_str()
                )));
            }
        };
        Ok(Self { span, ..template })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values() -> Values {
        Values::from_iter([
            ("web.url", "http://127.0.0.1:80"),
            ("标题", "a/b c&{{web.url}}"),
        ])
    }

    #[test]
    fn only_dotted_names_are_placeholders() {
        let template =
            Template::parse(r"{{.State}} \{{name}} {{json .}} {{{web.url}}} {{ web.url }} {{");
        let expected =
            "{{.State}} {{name}} {{json .}} {http://127.0.0.1:80} http://127.0.0.1:80 {{";
        assert_eq!(template.text(&values()).unwrap(), expected);
    }

    #[test]
    fn a_value_is_not_parsed_again() {
        assert_eq!(
            Template::parse("{{标题}}").text(&values()).unwrap(),
            "a/b c&{{web.url}}"
        );
    }

    #[test]
    fn in_a_url_only_the_opening_value_keeps_its_punctuation() {
        let url = Template::parse("{{web.url}}/p?q={{标题}}")
            .url(&values())
            .unwrap();
        assert_eq!(
            url,
            "http://127.0.0.1:80/p?q=a%2Fb%20c%26%7B%7Bweb.url%7D%7D"
        );
    }

    #[test]
    fn values_cannot_multiply_without_end() {
        let values = Values::from_iter([("a", "x".repeat(9 << 20))]);
        assert!(Template::parse("{{a}}").text(&values).is_ok());
        let error = Template::parse("{{a}}{{a}}").text(&values).err().unwrap();
        assert!(error.message.ends_with("the limit of 16 MiB"));
    }

    #[test]
    fn an_unknown_name_is_an_error_with_the_nearest() {
        let error = Template::parse("{{web.ulr}}").text(&values()).unwrap_err();
        assert_eq!(error.message, "unknown placeholder `{{web.ulr}}`");
        assert_eq!(error.notes, ["did you mean `web.url`?"]);
    }
}
