//! Gemini's own dialect of schemas, as JSON Schema.

use serde_json::{Map, Value, json};

/// It has `"type": "OBJECT"`, `nullable`, names in snake_case, and counts in strings.
pub(super) fn json_schema(schema: Value) -> Value {
    let Value::Object(keywords) = schema else {
        return schema;
    };
    let mut converted = Map::new();
    for (key, value) in keywords {
        let key = camel_case(&key);
        let value = match (key.as_str(), value) {
            (_, Value::Null) => continue,
            ("type", Value::String(name)) if name == "TYPE_UNSPECIFIED" => continue,
            ("type", Value::String(name)) => name.to_lowercase().into(),
            ("properties", Value::Object(each)) => {
                let each = each.into_iter();
                each.map(|(name, it)| (name, json_schema(it))).collect()
            }
            ("anyOf" | "allOf" | "oneOf" | "items", Value::Array(each)) => {
                each.into_iter().map(json_schema).collect()
            }
            ("items" | "additionalProperties", inner) => json_schema(inner),
            (_, Value::String(count)) if key.starts_with("min") || key.starts_with("max") => {
                crate::request::parsed(count)
            }
            (_, other) => other,
        };
        converted.insert(key, value);
    }
    // An enum's values are strings whatever the type.
    if converted.get("type").is_some_and(|name| name != "string")
        && let Some(Value::Array(values)) = converted.get_mut("enum")
    {
        let typed = values.iter().filter_map(|it| it.as_str()?.parse().ok());
        let typed: Vec<Value> = typed.collect();
        values.extend(typed);
    }
    match converted.get("nullable") {
        Some(Value::Bool(true)) => json!({ "anyOf": [converted, { "type": "null" }] }),
        _ => converted.into(),
    }
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let mut camel = words.next().unwrap_or_default().to_owned();
    for word in words {
        let mut letters = word.chars();
        camel.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        camel.extend(letters);
    }
    camel
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Schema;

    #[test]
    fn the_dialect_admits_what_gemini_would() {
        let schema = json_schema(json!({
            "type": "OBJECT",
            "properties": {
                "user_name": { "type": "STRING", "nullable": true },
                "tags": { "type": "ARRAY", "min_items": "1", "items": { "type": "INTEGER", "enum": ["1", "2"] } },
            },
        }));
        let schema = Schema::compile(&schema).unwrap();
        assert!(schema.admits(&json!({ "user_name": null, "tags": [2] })));
        for wrong in [
            json!({ "user_name": 1 }),
            json!({ "tags": [] }),
            json!({ "tags": [3] }),
        ] {
            assert!(!schema.admits(&wrong), "{wrong}");
        }
    }
}
