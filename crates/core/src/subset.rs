//! Whether a JSON value holds everything that an expected one does, and where it does not.

use std::fmt;

use serde_json::Value;

/// One field that is not as expected.
#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    /// Such as `checks.worker.ready` or `items[2]`; empty for the value as a whole.
    pub path: String,
    pub expected: String,
    pub found: String,
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(out, "{}: ", self.path)?;
        }
        write!(out, "expected {}, found {}", self.expected, self.found)
    }
}

/// An object may have more keys than expected. An array must have as many items, each matching in order.
pub fn differences(expected: &Value, found: &Value) -> Vec<Difference> {
    let mut differences = Vec::new();
    compare("", expected, Some(found), &mut differences);
    differences
}

fn compare(path: &str, expected: &Value, found: Option<&Value>, out: &mut Vec<Difference>) {
    let mut differ = |expected: String, found: String| {
        out.push(Difference {
            path: path.to_owned(),
            expected,
            found,
        })
    };
    match (expected, found) {
        (Value::Object(expected), Some(Value::Object(found))) => {
            for (key, value) in expected {
                let path = if path.is_empty() {
                    key.clone()
                } else {
                    format!("{path}.{key}")
                };
                compare(&path, value, found.get(key), out);
            }
        }
        (Value::Array(expected), Some(Value::Array(found))) => {
            if expected.len() != found.len() {
                differ(items(expected.len()), items(found.len()));
            }
            for (index, (expected, found)) in expected.iter().zip(found).enumerate() {
                compare(&format!("{path}[{index}]"), expected, Some(found), out);
            }
        }
        (Value::Number(a), Some(Value::Number(b)))
            if (a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64() => {}
        (_, Some(found)) if expected == found => {}
        (_, Some(found)) => differ(expected.to_string(), found.to_string()),
        (_, None) => differ(expected.to_string(), "no such field".into()),
    }
}

fn items(count: usize) -> String {
    format!("{count} item{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn shown(expected: Value, found: Value) -> Vec<String> {
        differences(&expected, &found)
            .iter()
            .map(ToString::to_string)
            .collect()
    }

    #[test]
    fn further_keys_and_the_spelling_of_a_number_do_not_matter() {
        assert!(
            shown(
                json!({"a": [{"b": 3}]}),
                json!({"a": [{"b": 3.0, "c": 1}], "d": 2})
            )
            .is_empty()
        );
    }

    #[test]
    fn each_field_that_differs_is_named() {
        let expected =
            json!({"db": "e2e", "checks": {"worker": null}, "ids": [], "big": 9007199254740993u64});
        let found = json!({"db": "dev", "checks": {}, "ids": [1], "big": 9007199254740992u64});
        assert_eq!(
            shown(expected, found),
            [
                r#"db: expected "e2e", found "dev""#,
                "checks.worker: expected null, found no such field",
                "ids: expected 0 items, found 1 item",
                "big: expected 9007199254740993, found 9007199254740992",
            ]
        );
    }
}
