//! Patterns as people write them, respelt in the strict (Unicode) ECMAScript that the validator reads.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// An escape, a class, a count, Python's named group, or a bracket on its own.
static OUTSIDE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\{\d+,?\d*\}|\(\?P<|[{}\]]")
});

/// In a class: a set such as `\w` with the hyphens that touch it, or another escape.
static INSIDE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"(-?)(\\[dswDSW]|\\[pP]\{[^}]*\})(-?)|\\."));

fn regex(syntax: &str) -> Regex {
    Regex::new(syntax).expect("a test respells a pattern")
}

/// A pattern that is strict already keeps its meaning. One that is broken stays so, for the validator to refuse.
pub(super) fn strict(pattern: &str) -> String {
    if pattern.starts_with("(?i)") {
        return format!("(?i:{})", strict(pattern.trim_start_matches("(?i)")));
    }
    let respelt = OUTSIDE.replace_all(pattern, |found: &Captures| match &found[0] {
        bracket @ ("{" | "}" | "]") => format!(r"\{bracket}"),
        r"\A" => "^".to_owned(),
        r"\Z" | r"\z" => "$".to_owned(),
        "(?P<" => "(?<".to_owned(),
        class if class.starts_with('[') => INSIDE.replace_all(class, in_class).into_owned(),
        other => escape(other),
    });
    respelt.into_owned()
}

fn in_class(found: &Captures) -> String {
    match found.get(2) {
        Some(set) => [&escape_all(&found[1]), set.as_str(), &escape_all(&found[3])].concat(),
        None => escape(&found[0]),
    }
}

/// Strict syntax allows a backslash only before what is special. A code point is allowed anywhere.
fn escape(text: &str) -> String {
    match text.strip_prefix('\\') {
        Some(rest)
            if !rest.starts_with(|c: char| {
                c.is_ascii_alphanumeric() || r"^$\.*+?()[]{}|/".contains(c)
            }) =>
        {
            escape_all(rest)
        }
        _ => text.to_owned(),
    }
}

fn escape_all(text: &str) -> String {
    text.escape_unicode().to_string()
}
