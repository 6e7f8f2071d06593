//! What a probe expects of an answer: its `status` and its `json`.

use std::fmt;
use std::ops::Range;

use greenroom_core::subset::{Difference, differences};
use greenroom_core::template::plain;
use greenroom_core::{Diagnostic, Template, Values};
use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

/// One status, or a list of them.
#[derive(Debug, Clone)]
pub(super) struct Statuses(Vec<u16>);

impl Statuses {
    pub(super) fn contains(&self, status: u16) -> bool {
        self.0.contains(&status)
    }
}

impl fmt::Display for Statuses {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all: Vec<_> = self.0.iter().map(u16::to_string).collect();
        out.write_str(&all.join(" or "))
    }
}

impl<'de> Deserialize<'de> for Statuses {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = match toml::Value::deserialize(deserializer)? {
            toml::Value::Array(list) => list,
            one => vec![one],
        };
        let status = |value: &toml::Value| {
            let number = u16::try_from(value.as_integer()?).ok()?;
            (100..600).contains(&number).then_some(number)
        };
        match written.iter().map(status).collect::<Option<Vec<_>>>() {
            Some(statuses) if !statuses.is_empty() => Ok(Self(statuses)),
            _ => Err(de::Error::custom(
                "expected an HTTP status or a list of them, such as 200 or [200, 401]",
            )),
        }
    }
}

/// JSON whose strings may hold placeholders.
#[derive(Debug, Clone)]
pub(super) enum Json {
    Text(Template),
    Scalar(Value),
    List(Vec<Json>),
    Object(Vec<(String, Json)>),
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = toml::Spanned::<toml::Value>::deserialize(deserializer)?;
        Ok(Self::new(written.get_ref(), &written.span()))
    }
}

impl Json {
    fn new(value: &toml::Value, span: &Range<usize>) -> Self {
        match value {
            toml::Value::String(text) => {
                let mut template = Template::parse(text);
                template.span = span.clone();
                Self::Text(template)
            }
            toml::Value::Integer(number) => Self::Scalar((*number).into()),
            toml::Value::Float(number) => Self::Scalar((*number).into()),
            toml::Value::Boolean(truth) => Self::Scalar((*truth).into()),
            toml::Value::Datetime(time) => Self::Scalar(time.to_string().into()),
            toml::Value::Array(items) => {
                Self::List(items.iter().map(|item| Self::new(item, span)).collect())
            }
            toml::Value::Table(table) => {
                let field = |(key, value): (&String, _)| (key.clone(), Self::new(value, span));
                Self::Object(table.iter().map(field).collect())
            }
        }
    }

    pub(super) fn templates(&self) -> Vec<&Template> {
        match self {
            Self::Text(template) => vec![template],
            Self::Scalar(_) => Vec::new(),
            Self::List(items) => items.iter().flat_map(Self::templates).collect(),
            Self::Object(fields) => fields
                .iter()
                .flat_map(|(_, json)| json.templates())
                .collect(),
        }
    }

    pub(super) fn differences(
        &self,
        found: &Value,
        values: &Values,
    ) -> Result<Vec<Difference>, Diagnostic> {
        Ok(differences(&self.render(found, values)?, found))
    }

    fn render(&self, found: &Value, values: &Values) -> Result<Value, Diagnostic> {
        match self {
            Self::Text(template) => {
                let text = template.text(values)?;
                // TOML makes the user quote `{{db.port}}`, so its quotes do not say that it is a string.
                let is_same =
                    template.literal().is_none() && !found.is_null() && plain(found) == text;
                Ok(if is_same { found.clone() } else { text.into() })
            }
            Self::Scalar(value) => Ok(value.clone()),
            Self::List(items) => {
                let items = items.iter().enumerate();
                items
                    .map(|(at, item)| item.render(&found[at], values))
                    .collect()
            }
            Self::Object(fields) => fields
                .iter()
                .map(|(key, json)| Ok((key.clone(), json.render(&found[key], values)?)))
                .collect(),
        }
    }
}
