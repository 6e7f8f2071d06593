//! Whether a value's errors can be listed at all.
//!
//! The validator explains each branch of a union that fails. Where the branches share a recursive property, that
//! doubles the work at each level of the value. So a copy of the schema goes first, whose references are counted, and
//! admit anything once the count is spent.

use std::cell::Cell;

use jsonschema::paths::Location;
use jsonschema::{Keyword, ValidationError, Validator};
use serde_json::{Map, Value, json};

pub(super) const KEYWORD: &str = "x-has-budget";

/// In references followed: for any value, and for each of its parts.
const ALLOWANCE: (usize, usize) = (5_000, 100);

thread_local!(static LEFT: Cell<usize> = const { Cell::new(0) });

struct HasBudget;

impl<'i> Keyword<'i> for HasBudget {
    /// It stands only under `if`, which asks for no errors.
    fn validate(&self, _: &'i Value) -> Result<(), ValidationError<'i>> {
        Ok(())
    }

    fn is_valid(&self, _: &'i Value) -> bool {
        LEFT.replace(LEFT.get().saturating_sub(1)) > 0
    }
}

pub(super) fn keyword<'a>(
    _: &'a Map<String, Value>,
    _: &'a Value,
    _: Location,
) -> Result<Box<dyn for<'i> Keyword<'i>>, ValidationError<'a>> {
    Ok(Box::new(HasBudget))
}

pub(super) fn meter(bundle: &mut Value) {
    let definitions = bundle.get_mut("$defs").and_then(Value::as_object_mut);
    for definition in definitions.into_iter().flat_map(Map::values_mut) {
        *definition = json!({ "if": { KEYWORD: true }, "then": definition.take() });
    }
}

pub(super) fn suffices(metered: &Validator, value: &Value) -> bool {
    LEFT.set(ALLOWANCE.0 + ALLOWANCE.1 * parts(value));
    metered.iter_errors(value).for_each(drop);
    LEFT.get() > 0
}

fn parts(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(parts).sum(),
        Value::Object(fields) => fields.values().map(parts).sum(),
        _ => 0,
    }
}
