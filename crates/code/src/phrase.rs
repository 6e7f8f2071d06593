//! Matches a step against a Cucumber Expression or a JavaScript regular expression, without Node.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use cucumber_expressions::{Alternative, Expression, SingleExpression};
use greenroom_core::Diagnostic;
use greenroom_core::suggest::did_you_mean;
use regress::{Match, Regex};

/// What a placeholder stands for is not known yet, so it passes for a parameter of any type.
const PLACEHOLDER: &str = r"\{\{[^{}]+\}\}";
const INTEGER: &str = r"-?\d+";
const DECIMAL: &str = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?";
const BUILT_IN: [(&str, &str); 11] = [
    ("int", INTEGER),
    ("float", DECIMAL),
    ("word", r"\S+"),
    ("string", r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”"#),
    ("", ".*"),
    ("byte", INTEGER),
    ("short", INTEGER),
    ("long", INTEGER),
    ("biginteger", INTEGER),
    ("double", DECIMAL),
    ("bigdecimal", DECIMAL),
];

pub struct Phrase {
    /// As it is written.
    pub shown: String,
    regex: Regex,
    /// Every step that matches starts with this, which spares most of them the regex.
    start: String,
    /// The types of an expression's parameters. A regular expression has groups instead.
    kinds: Option<Vec<String>>,
}

impl Phrase {
    pub(crate) fn regex(source: &str, flags: &str) -> Result<Self, Diagnostic> {
        Ok(Self {
            shown: format!("/{source}/{flags}"),
            regex: compile(source, flags)?,
            start: String::new(),
            kinds: None,
        })
    }

    /// `own` has the regexps of the project's parameter types.
    pub(crate) fn expression(
        written: &str,
        own: &BTreeMap<String, Vec<String>>,
    ) -> Result<Self, Diagnostic> {
        let sentence = written.trim().trim_end_matches([':', '：']).trim_end();
        let parts = Expression::parse(sentence).map_err(|error| {
            Diagnostic::new(format!("this is not a Cucumber Expression: {written}"))
                .note(error.to_string())
                .note(r"for a plain ( { or /, write \\( \\{ or \\/")
        })?;
        let (mut pattern, mut kinds) = (String::new(), Vec::new());
        for part in parts.iter() {
            pattern += &match part {
                SingleExpression::Text(text) => literal(text),
                SingleExpression::Whitespaces(_) => r"\s+".into(),
                SingleExpression::Optional(text) => optional(text),
                SingleExpression::Alternation(all) => {
                    let piece = |piece: &Alternative<_>| match piece {
                        Alternative::<cucumber_expressions::Spanned>::Text(text) => literal(text),
                        Alternative::Optional(text) => optional(text),
                    };
                    let each = all.iter().map(|pieces| pieces.iter().map(piece).collect());
                    format!("(?:{})", each.collect::<Vec<String>>().join("|"))
                }
                SingleExpression::Parameter(name) => {
                    kinds.push(name.input.to_string());
                    let values = values_of(name, own)?;
                    format!("(?<p{}>{values}|{PLACEHOLDER})", kinds.len())
                }
            };
        }
        let flags = if pattern.contains(r"\p{") { "u" } else { "" };
        Ok(Self {
            shown: written.into(),
            regex: compile(&format!("^{pattern}$"), flags)?,
            start: match parts.first() {
                Some(SingleExpression::Text(text)) => unescaped(text),
                _ => String::new(),
            },
            kinds: Some(kinds),
        })
    }

    /// The type of the parameter at this position. It is empty for plain text.
    pub fn kind(&self, at: usize) -> &str {
        let kind = self.kinds.as_ref().and_then(|kinds| kinds.get(at));
        kind.map_or("", String::as_str)
    }

    /// Where each argument is, if the step matches. An optional group may have none.
    pub fn find(&self, text: &str) -> Option<Vec<Option<Range<usize>>>> {
        if !text.starts_with(&self.start) {
            return None;
        }
        let found = self.regex.find(text);
        let Some(kinds) = &self.kinds else {
            let found = found.or_else(|| self.find_with_digits(text))?;
            return Some(found.captures);
        };
        let found = found?;
        let groups = (1..=kinds.len()).map(|number| found.named_group(&format!("p{number}")));
        Some(groups.collect())
    }

    /// With digits for each placeholder, which `\d+` and `\w+` accept. A group has all of one, or none of it.
    fn find_with_digits(&self, text: &str) -> Option<Match> {
        static ANY: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(PLACEHOLDER).expect("it is valid"));
        if !text.contains("{{") {
            return None;
        }
        // Every position stays where it is.
        let digits = ANY.replace_all_with(text, |name| "1".repeat(name.range.len()));
        let found = self.regex.find(&digits)?;
        let is_inside = |at| {
            ANY.find_iter(text)
                .any(|name| name.start() < at && at < name.end())
        };
        let mut groups = found.captures.iter().flatten();
        let cuts_one = groups.any(|group| is_inside(group.start) || is_inside(group.end));
        (!cuts_one).then_some(found)
    }
}

fn values_of(kind: &str, own: &BTreeMap<String, Vec<String>>) -> Result<String, Diagnostic> {
    let built_in = BUILT_IN.iter().find(|(name, _)| *name == kind);
    let own_values = own.get(kind).map(|regexps| regexps.join("|"));
    let values = own_values.or(built_in.map(|(_, values)| (*values).into()));
    values.ok_or_else(|| {
        let known = BUILT_IN.iter().map(|(name, _)| *name);
        let known = known.chain(own.keys().map(String::as_str));
        Diagnostic::new(format!("there is no parameter type {{{kind}}}"))
            .notes(did_you_mean(kind, known))
            .note("use {int}, {float}, {word}, {string} or {}, or add it with defineParameterType")
    })
}

fn compile(source: &str, flags: &str) -> Result<Regex, Diagnostic> {
    Regex::with_flags(source, flags)
        .map_err(|error| Diagnostic::new(format!("cannot use /{source}/: {error}")))
}

fn literal(text: &str) -> String {
    regress::escape(&unescaped(text))
}

fn optional(text: &str) -> String {
    format!("(?:{})?", literal(text))
}

fn unescaped(text: &str) -> String {
    let mut characters = text.chars();
    let next = || match characters.next()? {
        '\\' => characters.next(),
        plain => Some(plain),
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn arguments(phrase: &Phrase, text: &str) -> Option<String> {
        let spans = phrase.find(text)?.into_iter();
        let all: Vec<_> = spans.map(|it| it.map_or("-", |it| &text[it])).collect();
        Some(all.join("|"))
    }

    #[test]
    fn expressions_match_as_cucumbers_do() {
        let own = BTreeMap::from([("point".into(), vec![r"(\d+),(\d+)".into()])]);
        for (written, text, expected) in [
            ("I have {int} pen(s)", "I have -1 pen", Some("-1")),
            ("I have {int} pen(s)", "I have 1.5 pens", None),
            ("I have {int} pen(s)", "I have 2 pens now", None),
            ("I have {int} pen(s)", "I have {{n}}  pens", Some("{{n}}")),
            ("a/an {word} at {float}", "an 猫 at .5", Some("猫|.5")),
            ("say {string}:", r#"say "a \" b""#, Some(r#""a \" b""#)),
            ("从{point}到{point}", "从1,2到3,4", Some("1,2|3,4")),
            (r"a\/b \(c) $5. {}", "a/b (c) $5. x y", Some("x y")),
            (r"a\/b \(c) $5. {}", "a/b (c) $5! x y", None),
        ] {
            let phrase = Phrase::expression(written, &own).unwrap();
            assert_eq!(arguments(&phrase, text).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn a_regular_expression_has_javascripts_syntax_and_takes_placeholders() {
        let phrase = Phrase::regex(r"^i (?!never)\w+ (\d+)( times)?$", "i").unwrap();
        assert_eq!(arguments(&phrase, "I hop 3").unwrap(), "3|-");
        assert_eq!(arguments(&phrase, "I hop {{数}}").unwrap(), "{{数}}|-");
        assert_eq!(arguments(&phrase, "I never 3 times"), None);
    }

    #[test]
    fn a_group_does_not_take_part_of_a_placeholder() {
        let phrase = Phrase::regex(r"^room (\d{3})(\d*)$", "").unwrap();
        assert_eq!(arguments(&phrase, "room {{数}}"), None);
        assert_eq!(arguments(&phrase, "room 101{{数}}").unwrap(), "101|{{数}}");
    }
}
