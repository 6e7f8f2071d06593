//! Values as URLs, headers and forms carry them: as text, whose type only a schema can tell.

pub(crate) mod form;
pub(crate) mod media;
mod style;

use indexmap::IndexMap;
use serde_json::{Number, Value};

use crate::schema::Shape;
pub(crate) use style::Style;

/// Brackets in a name that nest deeper than this are part of the last key.
const DEEPEST: usize = 32;
/// How many lists a single value may stand for, one inside the other. A schema may be a list of itself.
const MOST_WRAPS: usize = 2;

#[derive(Clone)]
pub(crate) enum Raw {
    Text(String),
    /// It came as JSON, so its types are its own.
    Typed(Value),
    List(Vec<Raw>),
    Fields(IndexMap<String, Raw>),
}

pub(crate) type Pair = (String, Raw);

/// How to read `5` where a schema admits both a string and a number.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Prefer {
    Typed,
    Text,
}

/// The fields of a query or a URL-encoded form.
pub(crate) fn pairs(encoded: &[u8]) -> Vec<Pair> {
    let pairs = url::form_urlencoded::parse(encoded).into_owned();
    pairs.map(|(name, text)| (name, Raw::Text(text))).collect()
}

/// Adds the value of `name`, followed by `brackets` such as `[size][]`. A name that repeats makes a list.
fn insert(fields: &mut IndexMap<String, Raw>, name: &str, brackets: &str, value: Raw) {
    let keys = brackets
        .splitn(DEEPEST, '[')
        .map(|it| it.trim_end_matches(']'));
    let (mut fields, mut name) = (fields, name);
    for key in keys.filter(|key| !key.is_empty()) {
        let inner = fields.entry(name.to_owned());
        match inner.or_insert_with(|| Raw::Fields(IndexMap::new())) {
            Raw::Fields(inner) => (fields, name) = (inner, key),
            other => return other.push(Raw::Fields([(key.to_owned(), value)].into())),
        }
    }
    match fields.get_mut(name) {
        Some(earlier) => earlier.push(value),
        None => drop(fields.insert(name.to_owned(), value)),
    }
}

impl Raw {
    pub(crate) fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    fn push(&mut self, value: Self) {
        match self {
            Self::List(items) => items.push(value),
            first => *first = Self::List(vec![first.clone(), value]),
        }
    }

    /// The value that a schema of this shape takes it for. What fits no type of the shape stays as it is.
    pub(crate) fn typed(&self, shape: &Shape, prefer: Prefer) -> Value {
        self.typed_within(MOST_WRAPS, shape, prefer)
    }

    fn typed_within(&self, wraps: usize, shape: &Shape, prefer: Prefer) -> Value {
        let list = |items: &mut dyn Iterator<Item = &Self>| {
            let items = items.enumerate();
            items
                .map(|(at, item)| item.typed(&shape.item(at), prefer))
                .collect()
        };
        let value = match self {
            Self::Text(text) => scalar(text, shape, prefer),
            Self::Typed(value) => value.clone(),
            Self::List(items) => list(&mut items.iter()),
            Self::Fields(fields)
                if shape.admits("array")
                    && fields.keys().all(|key| key.parse::<usize>().is_ok()) =>
            {
                list(&mut fields.values())
            }
            Self::Fields(fields) => fields
                .iter()
                .map(|(name, field)| (name.clone(), field.typed(&shape.property(name), prefer)))
                .collect(),
        };
        // A list of one looks like a single value.
        if wraps > 0 && shape.admits("array") && !shape.admits_type_of(&value) {
            return [self.typed_within(wraps - 1, &shape.item(0), prefer)].into();
        }
        value
    }
}

fn scalar(text: &str, shape: &Shape, prefer: Prefer) -> Value {
    let integer = text.parse::<i128>().ok().and_then(Number::from_i128);
    let number = integer.or_else(|| Number::from_f64(text.parse().ok()?));
    let is = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    let readings = [
        (prefer == Prefer::Text).then(|| text.into()),
        number.map(Value::Number),
        is(["true", "1"]).then_some(Value::Bool(true)),
        is(["false", "0"]).then_some(Value::Bool(false)),
        is(["null", ""]).then_some(Value::Null),
    ];
    let mut readings = readings.into_iter().flatten();
    readings
        .find(|it| shape.admits_type_of(it))
        .unwrap_or_else(|| text.into())
}
