//! A dialogue file as it is written.

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroUsize;

use greenroom_core::Template;
use greenroom_core::duration::Written as WrittenDuration;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::dialogue::{Fail, Point};
use super::matcher::{Kind, Matcher};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct File {
    #[serde(default)]
    pub dialogue: Vec<Dialogue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Dialogue {
    /// Its name in steps and errors.
    pub id: Spanned<String>,
    /// Default: any role.
    pub role: Option<Spanned<String>>,
    /// The user's first text.
    pub input: Option<Spanned<Matcher>>,
    /// The system prompt.
    pub system: Option<Spanned<Matcher>>,
    /// What the user sees at the end.
    pub shows: Option<Template>,
    #[serde(default)]
    pub turn: Vec<Spanned<Turn>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Turn {
    /// Answers the results of these tools.
    pub after: Option<Spanned<OneOrMany<String>>>,
    /// Answers that tool's failure.
    pub after_error: Option<Spanned<String>>,
    /// Answers a later message of the user's.
    pub hears: Option<Spanned<Matcher>>,
    /// A JSON Schema that the tool's result must meet.
    pub result: Option<Spanned<toml::Value>>,
    /// Sent before the reply.
    pub reasoning: Option<Template>,
    /// The reply's text.
    pub say: Option<Template>,
    /// A tool call, or a list of them.
    pub call: Option<Spanned<OneOrMany<Call>>>,
    /// Structured output.
    pub object: Option<Spanned<toml::Value>>,
    /// An error in the provider's shape.
    pub fail: Option<Spanned<Fail>>,
    pub ends: Option<bool>,
    /// Characters in each piece of a stream.
    pub chunk: Option<NonZeroUsize>,
    /// The wait after each piece.
    pub pace: Option<WrittenDuration>,
    /// The stream waits after these words. `true` is half way.
    pub hold: Option<Spanned<Point>>,
    /// The connection breaks after these words. `true` is half way.
    pub cut: Option<Spanned<Point>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Call {
    pub tool: Spanned<String>,
    pub args: Option<Spanned<toml::Value>>,
}

/// `x` or `[x, y]`. Unlike an untagged enum, it keeps the errors and the spans of what is inside.
#[derive(Debug, Clone)]
pub(crate) struct OneOrMany<T>(pub Vec<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Vec<T>;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a string, a table, or a list of them")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(StrDeserializer::new(text))?])
            }

            fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(MapAccessDeserializer::new(table))?])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
                match Vec::deserialize(SeqAccessDeserializer::new(list))? {
                    items if items.is_empty() => Err(Error::custom("this list is empty")),
                    items => Ok(items),
                }
            }
        }
        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}

impl<'de> Deserialize<'de> for Matcher {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Table {
            contains: Option<String>,
            regex: Option<String>,
        }
        let (kind, text) = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => (Kind::Whole, text),
            table @ toml::Value::Table(_) => {
                let table = Table::deserialize(table);
                let table = table.map_err(|error| D::Error::custom(error.message()))?;
                match (table.contains, table.regex) {
                    (Some(text), None) => (Kind::Contains, text),
                    (None, Some(text)) => (Kind::Regex, text),
                    _ => return Err(Error::custom("expected one of `contains` and `regex`")),
                }
            }
            _ => {
                let forms = "expected \"text\", { contains = \"text\" } or { regex = 'text' }";
                return Err(Error::custom(forms));
            }
        };
        Self::new(kind, Template::parse(&text)).map_err(Error::custom)
    }
}

impl<'de> Deserialize<'de> for Point {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::Boolean(true) => Ok(Self::Halfway),
            toml::Value::String(text) => Ok(Self::After(text)),
            _ => Err(Error::custom(
                "expected `true`, or the words after which it happens",
            )),
        }
    }
}
