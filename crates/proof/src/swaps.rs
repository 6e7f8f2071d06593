//! Ids and unique names differ from one run to the next. This puts one run's in the place of another's.

use std::cmp::Reverse;

use greenroom_core::Values;
use greenroom_core::redact::Redactor;
use greenroom_core::template::plain;
use serde_json::Value;

use crate::text::words;

/// A shorter value, such as `7`, may be part of any text by chance.
const DISTINCTIVE: usize = 6;

/// The longest first, so that a name is swapped before the suffix in it.
#[derive(Default)]
pub struct Swaps {
    pairs: Vec<(String, String)>,
    /// No swap cuts into its secrets, whose pieces could not be masked afterwards.
    redactor: Redactor,
}

impl Swaps {
    pub fn add(&mut self, old: &str, new: &str) {
        if !old.is_empty() && old != new {
            self.pairs.push((old.into(), new.into()));
            self.pairs.sort_by_key(|(old, _)| Reverse(old.len()));
        }
    }

    /// Adds each pair of values that stand in the same place in both.
    pub fn add_all(&mut self, old: &Value, new: &Value) {
        match (old, new) {
            (Value::Object(old), Value::Object(new)) => {
                for (old, new) in old
                    .iter()
                    .filter_map(|(key, old)| Some((old, new.get(key)?)))
                {
                    self.add_all(old, new);
                }
            }
            (Value::Array(old), Value::Array(new)) => {
                old.iter()
                    .zip(new)
                    .for_each(|(old, new)| self.add_all(old, new));
            }
            (Value::String(_) | Value::Number(_), Value::String(_) | Value::Number(_)) => {
                self.add(&plain(old), &plain(new));
            }
            _ => {}
        }
    }

    /// From each value to its placeholder.
    pub fn to_names(values: &Values, redactor: Redactor) -> Self {
        let mut swaps = Self {
            pairs: Vec::new(),
            redactor,
        };
        for (name, value) in values.iter() {
            swaps.add_all(value, &format!("{{{{{name}}}}}").into());
        }
        swaps
    }

    pub fn text(&self, text: &str) -> String {
        let distinctive = self
            .pairs
            .iter()
            .filter(|(old, _)| old.len() >= DISTINCTIVE);
        distinctive.fold(text.into(), |text, (old, new)| {
            self.replace(&text, old, new)
        })
    }

    fn replace(&self, text: &str, old: &str, new: &str) -> String {
        let masked = self.redactor.text(text);
        let (mut swapped, mut from) = (String::new(), 0);
        for (at, _) in text.match_indices(old) {
            let pieces = [&text[..at], old, &text[at + old.len()..]];
            if masked == text || pieces.map(|it| self.redactor.text(it)).concat() == masked {
                swapped.extend([&text[from..at], new]);
                from = at + old.len();
            }
        }
        swapped + &text[from..]
    }

    /// In a path, a whole segment is an id however short it is.
    pub fn url(&self, url: &str) -> String {
        let swapped = |part| {
            self.whole(part)
                .map_or_else(|| self.text(part), String::from)
        };
        url.split('/').map(swapped).collect::<Vec<_>>().join("/")
    }

    pub fn json(&self, value: &mut Value) {
        self.field("", value);
    }

    fn field(&self, key: &str, value: &mut Value) {
        let is_id = || matches!(words(key).last().map(String::as_str), Some("id" | "ids"));
        let whole = |old: &str| self.whole(old).filter(|_| is_id());
        match value {
            Value::Object(fields) => fields.iter_mut().for_each(|(key, it)| self.field(key, it)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.field(key, item)),
            Value::String(text) => {
                *text = whole(text).map_or_else(|| self.text(text), String::from)
            }
            Value::Number(number) => {
                if let Some(new) = whole(&number.to_string()) {
                    *value = new.parse().map_or_else(|_| new.into(), Value::Number);
                }
            }
            Value::Null | Value::Bool(_) => {}
        }
    }

    fn whole(&self, text: &str) -> Option<&str> {
        let (_, new) = self.pairs.iter().find(|(old, _)| old == text)?;
        Some(new)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_value_is_not_swapped_inside_a_secret() {
        let secrets = greenroom_core::redact::Secrets::default();
        secrets.add("Zq-printer-Kw");
        secrets.add("session-token");
        let mut values = Values::default();
        values.insert("team", "printer");
        values.insert("token", "session-token");
        let swaps = Swaps::to_names(&values, secrets.redactor());
        assert_eq!(
            swaps.text("printer has Zq-printer-Kw and session-token"),
            "{{team}} has Zq-printer-Kw and {{token}}"
        );
    }

    #[test]
    fn a_short_id_is_swapped_only_where_it_is_an_id() {
        let mut swaps = Swaps::default();
        swaps.add("7", "12");
        swaps.add("w1-k3x9qa", "w2-000000");
        let mut reply = json!({ "id": 7, "projectId": "7", "paid": 7, "title": "7 of w1-k3x9qa" });
        swaps.json(&mut reply);
        assert_eq!(
            reply,
            json!({ "id": 12, "projectId": "12", "paid": 7, "title": "7 of w2-000000" })
        );
        assert_eq!(swaps.url("/v7/notes/7"), "/v7/notes/12");
    }
}
