//! What can be expected of a JSON value.

use greenroom_core::template::plain;
use greenroom_core::{Diagnostic, subset};
use serde_json::Value;

use crate::steps::api::{JsonCheck, JsonPath};

const MOST_DIFFERENCES: usize = 20;

pub(super) fn judge(
    body: &Value,
    path: Option<&JsonPath>,
    check: &JsonCheck,
) -> Result<(), Diagnostic> {
    let subject = path.map_or("the response".into(), |path| {
        format!("{path} in the response")
    });
    let refuse = |what: &str| Err(Diagnostic::new(format!("{subject} {what}")));
    let single = || path.map_or(Ok(body), |path| one(path, body));
    // The matches of a path that can have several, or else the items of the one list that it names.
    let items = || match path {
        Some(path) if path.is_plural() => Ok(path.find(body)),
        _ => single()?
            .as_array()
            .map(|items| items.iter().collect())
            .ok_or_else(|| Diagnostic::new(format!("{subject} is not a list"))),
    };
    match check {
        JsonCheck::Matches(expected) => {
            let found = match path {
                Some(path) if path.is_plural() && expected.is_array() => {
                    &path.find(body).into_iter().cloned().collect()
                }
                _ => single()?,
            };
            let differences = differences(expected, found);
            if differences.is_empty() {
                Ok(())
            } else {
                refuse("does not match").map_err(|error| error.notes(differences))
            }
        }
        JsonCheck::Includes { item, wanted } => {
            let nearest = items()?
                .into_iter()
                .map(|found| differences(item, found))
                .min_by_key(Vec::len);
            match (nearest, wanted) {
                (Some(none), false) if none.is_empty() => refuse("has such an item"),
                (Some(some), true) if !some.is_empty() => refuse("has no such item")
                    .map_err(|error| error.note(format!("the nearest has {}", some.join("; ")))),
                (None, true) => refuse("has no items"),
                _ => Ok(()),
            }
        }
        JsonCheck::Is { text, wanted } => compare(&subject, &plain(single()?), text, *wanted),
        JsonCheck::Exists(wanted) => {
            match (path.is_some_and(|path| !path.find(body).is_empty()), wanted) {
                (false, true) => refuse("does not exist"),
                (true, false) => refuse("exists"),
                _ => Ok(()),
            }
        }
        JsonCheck::Length(expected) => match items()?.len() {
            found if found == *expected => Ok(()),
            found => refuse(&format!("has {found} items, not {expected}")),
        },
    }
}

pub(super) fn one<'v>(path: &JsonPath, body: &'v Value) -> Result<&'v Value, Diagnostic> {
    match path.find(body)[..] {
        [found] => Ok(found),
        [] => Err(Diagnostic::new(format!(
            "{path} finds nothing in the response"
        ))),
        ref several => Err(Diagnostic::new(format!(
            "{path} finds {} values in the response, not one",
            several.len()
        ))),
    }
}

pub(super) fn compare(
    subject: &str,
    found: &str,
    expected: &str,
    wanted: bool,
) -> Result<(), Diagnostic> {
    match (found == expected, wanted) {
        (false, true) => Err(Diagnostic::new(format!(
            "{subject} is \"{found}\", not \"{expected}\""
        ))),
        (true, false) => Err(Diagnostic::new(format!("{subject} is \"{found}\""))),
        _ => Ok(()),
    }
}

/// A line for each, up to a number that can be read.
pub(super) fn differences(expected: &Value, found: &Value) -> Vec<String> {
    let all = subset::differences(expected, found);
    let more = all
        .len()
        .checked_sub(MOST_DIFFERENCES + 1)
        .map(|more| format!("and {} more", more + 1));
    all.iter()
        .take(MOST_DIFFERENCES)
        .map(ToString::to_string)
        .chain(more)
        .collect()
}
