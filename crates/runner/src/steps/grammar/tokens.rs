//! A step's text as words, quoted strings and regular expressions.

use std::borrow::Cow;
use std::ops::Range;

use greenroom_core::Template;
use greenroom_core::template::is_name;

/// A step with more words is no sentence, and its elements could nest without end.
pub(crate) const MOST_TOKENS: usize = 200;

#[derive(Debug, PartialEq)]
pub(crate) struct Token<'a> {
    pub kind: Kind<'a>,
    pub span: Range<usize>,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Kind<'a> {
    Word(&'a str),
    /// Without its quotes.
    Quoted(Cow<'a, str>),
    Regex {
        source: &'a str,
        flags: &'a str,
    },
}

impl<'a> Token<'a> {
    pub(crate) fn word(&self) -> Option<&'a str> {
        match self.kind {
            Kind::Word(word) => Some(word),
            _ => None,
        }
    }

    /// A string, or a placeholder with no quotes around it.
    pub(super) fn text(&self) -> Option<Template> {
        match &self.kind {
            Kind::Quoted(text) => Some(Template::parse(text)),
            _ => self.placeholder(),
        }
    }

    pub(super) fn placeholder(&self) -> Option<Template> {
        let word = self.word()?;
        is_name(word.strip_prefix("{{")?.strip_suffix("}}")?).then(|| Template::parse(word))
    }
}

/// The content of a text that is one quoted string.
pub(crate) fn unquoted(text: &str) -> Option<Cow<'_, str>> {
    match quoted(text)? {
        (Kind::Quoted(content), length) if length == text.len() => Some(content),
        _ => None,
    }
}

/// The colon that leads to a table or a doc string is no token, so it may be left out.
///
/// It stops at the first token past [`MOST_TOKENS`].
pub(crate) fn tokenize(text: &str) -> Vec<Token<'_>> {
    let text = text.trim_end().trim_end_matches([':', '：']);
    let mut tokens = Vec::with_capacity(16);
    let mut rest = text.trim_start();
    while !rest.is_empty() && tokens.len() <= MOST_TOKENS {
        let (kind, length) = quoted(rest)
            .or_else(|| regex(rest))
            .unwrap_or_else(|| word(rest));
        let start = text.len() - rest.len();
        tokens.push(Token {
            kind,
            span: start..start + length,
        });
        rest = rest[length..].trim_start();
    }
    tokens
}

/// A backslash escapes the closing quote and nothing else, as in Cucumber.
fn quoted(text: &str) -> Option<(Kind<'_>, usize)> {
    let (open, close) = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')]
        .into_iter()
        .find(|(open, _)| text.starts_with(*open))?;
    let inside = &text[open.len_utf8()..];
    // An apostrophe inside a word, as in 'it's', closes nothing.
    let closes = |at: usize| {
        "\"”".contains(close) || !inside[at + close.len_utf8()..].starts_with(char::is_alphanumeric)
    };
    let end = unescaped(inside)
        .find(|&(at, c)| c == close && closes(at))?
        .0;
    let content = match &inside[..end] {
        content if content.contains('\\') => content
            .replace(&format!("\\{close}"), &close.to_string())
            .into(),
        content => content.into(),
    };
    Some((
        Kind::Quoted(content),
        open.len_utf8() + end + close.len_utf8(),
    ))
}

/// It ends at the first slash that only flags and a space follow, so `/pages/\d+/` needs no escapes.
fn regex(text: &str) -> Option<(Kind<'_>, usize)> {
    let inside = text.strip_prefix('/')?;
    unescaped(inside)
        .filter(|&(at, c)| c == '/' && at > 0)
        .find_map(|(at, _)| {
            let after = inside[at + 1..].trim_start_matches(['i', 'm', 's', 'u']);
            let flags = &inside[at + 1..inside.len() - after.len()];
            let are_flags = after.chars().next().is_none_or(char::is_whitespace);
            are_flags.then(|| {
                (
                    Kind::Regex {
                        source: &inside[..at],
                        flags,
                    },
                    at + 2 + flags.len(),
                )
            })
        })
}

fn word(text: &str) -> (Kind<'_>, usize) {
    let length = text.find(char::is_whitespace).unwrap_or(text.len());
    (Kind::Word(&text[..length]), length)
}

/// The characters that no backslash escapes, with their offsets.
fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut escaping = false;
    text.char_indices().filter(move |&(_, c)| {
        let escaped = escaping;
        escaping = c == '\\' && !escaped;
        !escaped
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(text: &str) -> Vec<Kind<'_>> {
        tokenize(text).into_iter().map(|token| token.kind).collect()
    }

    #[test]
    fn strings_take_any_kind_of_quotes() {
        let expected = ["a \"b\"", "it's", "你 好", r"C:\dir \{{x}}", "", "a:"]
            .map(|text| Kind::Quoted(text.into()));
        assert_eq!(
            kinds(r#""a \"b\"" 'it's' “你 好”  "C:\dir \{{x}}" "" "a:":"#),
            expected
        );
    }

    #[test]
    fn a_regex_may_hold_spaces_and_slashes() {
        let expected = [
            Kind::Regex {
                source: r"pages/\d+ of",
                flags: "i",
            },
            Kind::Word("text"),
        ];
        assert_eq!(kinds(r"/pages/\d+ of/i text"), expected);
    }

    #[test]
    fn what_is_never_closed_is_a_word() {
        assert_eq!(
            kinds("\"open /path"),
            [Kind::Word("\"open"), Kind::Word("/path")]
        );
    }
}
