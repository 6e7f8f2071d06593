//! Wrong answers that are well formed, so that only a test of their content can notice.

use serde_json::Value;

use crate::schema::Schema;
use crate::script::leaves;

/// No word of a real answer, and so of what a dialogue `shows`, is likely to be part of it.
const WRONG: &str = "Xqzv jxkq vzqx";

pub(super) fn text(right: &str) -> String {
    match right == WRONG {
        true => WRONG.to_uppercase(),
        false => WRONG.to_owned(),
    }
}

/// Changes each part that the schema lets it change.
pub(super) fn json(right: &Value, schema: Option<&Schema>) -> Value {
    let mut wrong = right.clone();
    let choices = schema.map(Schema::choices).unwrap_or_default();
    let mut others: Vec<Value> = Vec::new();
    for (pointer, leaf) in leaves(right) {
        match leaf {
            Value::String(right) => others.push(text(right).into()),
            Value::Bool(flag) => others.push((!flag).into()),
            Value::Number(number) => match number.as_i64() {
                Some(whole) => others.extend([1, -1].map(|by| whole.wrapping_add(by).into())),
                None => others.extend(number.as_f64().map(|it| (it / 2.0 + 0.01).into())),
            },
            _ => {}
        }
        others.extend(choices.iter().filter(|it| *it != leaf).cloned());
        let changed = others.drain(..).find_map(|other| {
            let mut changed = wrong.clone();
            *changed.pointer_mut(&pointer)? = other;
            schema
                .is_none_or(|it| it.admits(&changed))
                .then_some(changed)
        });
        wrong = changed.unwrap_or(wrong);
    }
    wrong
}
