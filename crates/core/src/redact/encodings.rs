//! The forms that a secret takes on its way through URLs, JSON, HTML, headers and Gherkin.

use std::collections::BTreeSet;
use std::fmt::Write;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::template::URL_COMPONENT;

/// A shorter piece of a secret, or of its base64, would be found in too much else.
const SHORTEST_PIECE: usize = 6;

const JAVASCRIPT_COMPONENT: &AsciiSet = &URL_COMPONENT
    .remove(b'!')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')')
    .remove(b'*');
const FORM: &AsciiSet = &URL_COMPONENT.remove(b'*').add(b'~');
const PYTHON_PATH: &AsciiSet = &URL_COMPONENT.remove(b'/');
const BROWSER_QUERY: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'<')
    .add(b'>')
    .add(b'\'');

/// Two deep, since JSON is shown in HTML, put into URLs and written in base64.
pub(super) fn of(secret: &str) -> BTreeSet<String> {
    let inner = [
        secret.to_owned(),
        in_json(secret),
        utf8_percent_encode(secret, JAVASCRIPT_COMPONENT).to_string(),
    ];
    let inner: BTreeSet<_> = inner.into_iter().chain(in_html(secret)).collect();
    inner.iter().flat_map(|form| once(form)).collect()
}

fn once(secret: &str) -> Vec<String> {
    let mut forms = vec![
        secret.to_owned(),
        secret.split_whitespace().collect::<Vec<_>>().join(" "),
    ];
    // A key of several lines is logged, and shown, line by line.
    forms.extend(
        secret
            .lines()
            .map(str::trim)
            .filter(|line| line.len() >= SHORTEST_PIECE)
            .map(String::from),
    );
    forms.extend(in_urls(secret));
    forms.extend(in_quotes(secret));
    forms.extend(in_html(secret));
    forms.extend(in_base64(secret));
    forms
}

fn in_urls(secret: &str) -> impl Iterator<Item = String> {
    [
        URL_COMPONENT,
        JAVASCRIPT_COMPONENT,
        FORM,
        PYTHON_PATH,
        BROWSER_QUERY,
    ]
    .into_iter()
    .flat_map(move |set| {
        let upper = utf8_percent_encode(secret, set).to_string();
        let lower = |piece: &str| {
            if piece.starts_with('%') {
                piece.to_lowercase()
            } else {
                piece.to_owned()
            }
        };
        let lower: String = utf8_percent_encode(secret, set).map(lower).collect();
        [
            upper.replace("%20", "+"),
            lower.replace("%20", "+"),
            upper,
            lower,
        ]
    })
}

fn in_quotes(secret: &str) -> [String; 7] {
    let json = in_json(secret);
    let backslashed = secret.replace('\\', "\\\\");
    [
        json.replace('/', "\\/"),
        with_unicode_escapes(&json, |c| !c.is_ascii()),
        with_unicode_escapes(&json, |c| "<>&".contains(c)),
        in_json(&json),
        json,
        backslashed.replace('\'', "\\'"),
        backslashed.replace('|', "\\|"),
    ]
}

fn in_json(text: &str) -> String {
    let quoted = serde_json::Value::from(text).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}

fn with_unicode_escapes(json: &str, escaped: fn(char) -> bool) -> String {
    let mut out = String::new();
    for c in json.chars() {
        if escaped(c) {
            c.encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(out, "\\u{unit:04x}"));
        } else {
            out.push(c);
        }
    }
    out
}

fn in_html(secret: &str) -> impl Iterator<Item = String> {
    let text = secret
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    [
        ("\"", "'"),
        ("&quot;", "'"),
        ("&quot;", "&#39;"),
        ("&quot;", "&#x27;"),
        ("&#34;", "&#39;"),
    ]
    .into_iter()
    .map(move |(double, single)| text.replace('"', double).replace('\'', single))
}

/// Inside a longer text, such as `user:secret`, a secret starts at any of three offsets in base64's groups.
/// For each, these are the characters that depend on the secret alone.
fn in_base64(secret: &str) -> impl Iterator<Item = String> {
    let inner = [STANDARD_NO_PAD, URL_SAFE_NO_PAD]
        .into_iter()
        .flat_map(move |engine| {
            (0..3).map(move |offset| {
                let bytes = [&[0; 2][..offset], secret.as_bytes()].concat();
                let encoded = engine.encode(&bytes);
                encoded
                    .get((offset * 8).div_ceil(6)..bytes.len() * 8 / 6)
                    .unwrap_or_default()
                    .to_owned()
            })
        });
    inner
        .chain([STANDARD_NO_PAD.encode(secret)])
        .filter(|form| form.len() >= SHORTEST_PIECE)
}

#[cfg(test)]
mod tests {
    use base64::engine::general_purpose::STANDARD;

    use super::super::tests::redactor;
    use super::*;

    #[test]
    fn each_usual_encoding_is_masked() {
        let redactor = redactor(&["p@ss \"w/1"]);
        for form in [
            "p%40ss%20%22w%2F1",
            "p%40ss+%22w%2F1",
            "p%40ss+%22w%2f1",
            "p@ss%20%22w/1",
            r#"p@ss \"w/1"#,
            r#"p@ss \"w\/1"#,
            r#"p@ss \\\"w/1"#,
            "p@ss &quot;w/1",
            "p@ss \\&quot;w/1",
            "p%2540ss%2520%2522w%252F1",
        ] {
            assert_eq!(redactor.text(form), "[redacted]", "{form}");
        }
    }

    #[test]
    fn basic_auth_is_masked_whatever_the_length_of_the_user_name() {
        let redactor = redactor(&["p@ss \"w/1"]);
        for user in ["a", "ab", "abc"] {
            let header = STANDARD.encode(format!("{user}:p@ss \"w/1"));
            assert!(redactor.text(&header).contains("[redacted]"), "{header}");
        }
    }
}
