//! The forms of a phrase, and reading a step at each of their pieces.
//!
//! A phrase is declared as the manual shows it: `E should [not] be enabled|disabled`. `E` is an element, `"name"` a
//! string, `/regex/` a regular expression, `N` a number, `METHOD` an HTTP method and `KINDS` elements to count. `a|b` is either word, and
//! `[…]` may be left out.

use std::mem::discriminant;

use greenroom_core::{Diagnostic, Template, Values};

use super::element::ElementPhrase;
use super::tokens::{Kind, Token, tokenize};

/// Of a regular expression as it is written. Its parser recurses into groups, and is slow on many alternatives.
const LONGEST_PATTERN: usize = 4000;
const MOST_GROUPS: usize = 100;

/// A phrase with each of its optional parts either taken or left out.
pub(crate) struct Form(pub(super) Vec<Piece>);

#[derive(Clone)]
pub(super) enum Piece {
    /// Any one of these.
    Words(Vec<&'static str>),
    /// With the name that the manual gives it.
    Text(String),
    Regex,
    Number,
    Element,
    Elements,
}

/// What a step says at one piece of a form.
#[derive(Debug, Clone)]
pub(crate) enum Argument {
    Word(&'static str),
    Text(Template),
    Regex(Box<Pattern>),
    Number(Template),
    Element(Box<ElementPhrase>),
}

/// A JavaScript regular expression.
#[derive(Debug, Clone)]
pub(crate) struct Pattern {
    pub source: Template,
    pub flags: String,
}

impl Form {
    pub(crate) fn all(phrase: &'static str) -> Vec<Self> {
        let mut forms = vec![Vec::new()];
        for (index, part) in phrase.split(['[', ']']).enumerate() {
            let is_optional = index % 2 == 1;
            let without = if is_optional {
                forms.clone()
            } else {
                Vec::new()
            };
            forms
                .iter_mut()
                .for_each(|form| form.extend(tokenize(part).into_iter().map(Piece::of)));
            forms.splice(..0, without);
        }
        forms.into_iter().map(Self).collect()
    }
}

impl Piece {
    fn of(token: Token<'static>) -> Self {
        match token.kind {
            Kind::Word("E") => Self::Element,
            Kind::Word("KINDS") => Self::Elements,
            Kind::Word("N") => Self::Number,
            Kind::Word("METHOD") => Self::Words(crate::request_pattern::METHODS.into()),
            Kind::Word(words) => Self::Words(words.split('|').collect()),
            Kind::Quoted(name) => Self::Text(name.into_owned()),
            Kind::Regex { .. } => Self::Regex,
        }
    }

    /// Whether the two differ at most in their names.
    pub(super) fn reads_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Words(ours), Self::Words(theirs)) => ours == theirs,
            _ => discriminant(self) == discriminant(other),
        }
    }

    pub(super) fn read<'t, 'a>(
        &self,
        tokens: &'t [Token<'a>],
    ) -> Option<(Argument, &'t [Token<'a>])> {
        let element = |(element, rest)| (Argument::Element(Box::new(element)), rest);
        let (first, rest) = tokens.split_first()?;
        let argument = match (self, &first.kind) {
            (Self::Element, _) => return ElementPhrase::one(tokens).map(element),
            (Self::Elements, _) => return ElementPhrase::several(tokens).map(element),
            (Self::Words(words), Kind::Word(word)) => Argument::Word(
                words
                    .iter()
                    .find(|known| known.eq_ignore_ascii_case(word))?,
            ),
            (Self::Text(_), _) => Argument::Text(first.text()?),
            (Self::Regex, Kind::Regex { source, flags }) => {
                Argument::Regex(Pattern::new(source, flags).into())
            }
            (Self::Number, Kind::Word(word)) if word.parse::<usize>().is_ok() => {
                Argument::Number(Template::verbatim(word))
            }
            (Self::Number, _) => Argument::Number(first.placeholder()?),
            _ => return None,
        };
        Some((argument, rest))
    }
}

impl Argument {
    pub(crate) fn templates(&self) -> impl Iterator<Item = &Template> {
        let (own, element) = match self {
            Self::Word(_) => (None, None),
            Self::Text(text) | Self::Number(text) => (Some(text), None),
            Self::Regex(pattern) => (Some(&pattern.source), None),
            Self::Element(element) => (None, Some(&**element)),
        };
        let elements = std::iter::successors(element, |element| element.within());
        own.into_iter()
            .chain(elements.flat_map(ElementPhrase::own_templates))
    }
}

impl Pattern {
    pub(super) fn new(source: &str, flags: &str) -> Self {
        Self {
            source: Template::parse(source),
            flags: flags.to_owned(),
        }
    }

    /// A value in it matches itself.
    pub(crate) fn resolve(
        &self,
        values: &Values,
    ) -> Result<greenroom_browser::Pattern, Diagnostic> {
        let written = self.source.to_string();
        if written.len() > LONGEST_PATTERN || written.matches('(').count() > MOST_GROUPS {
            return Err(Diagnostic::new(format!(
                "a regular expression may have {LONGEST_PATTERN} bytes and {MOST_GROUPS} groups"
            )));
        }
        let source = self.source.render(values, |_, value| {
            regress::escape(&greenroom_core::template::plain(value))
        })?;
        match regress::Regex::with_flags(&source, self.flags.as_str()) {
            Ok(_) => Ok(greenroom_browser::Pattern {
                source,
                flags: self.flags.clone(),
            }),
            Err(error) => Err(Diagnostic::new(format!(
                "/{written}/ is not a regular expression: {}",
                error.text.to_lowercase()
            ))),
        }
    }
}

#[cfg(test)]
impl Form {
    /// A step that has this form.
    pub(crate) fn example(&self) -> String {
        let words = self.0.iter().map(|piece| match piece {
            Piece::Words(words) => words[words.len() - 1].to_owned(),
            Piece::Text(name) => format!("\"{name}\""),
            Piece::Regex => "/a+/".into(),
            Piece::Number => "200".into(),
            Piece::Element => "the \"Save\" button".into(),
            Piece::Elements => "listitem elements".into(),
        });
        words.collect::<Vec<_>>().join(" ")
    }
}
