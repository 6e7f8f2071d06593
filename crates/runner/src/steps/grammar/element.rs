//! The element grammar: `the [first|second|…|last] ["NAME"|/REGEX/] KIND [containing "TEXT"] [in ELEMENT]`.

use std::ops::Range;

use greenroom_browser::{Element, Kind as ElementKind, Name, Ordinal};
use greenroom_core::{Diagnostic, Template, Values};

use super::form::Pattern;
use super::tokens::{Kind, Token};

/// An element whose names may still hold placeholders.
#[derive(Debug, Clone)]
pub(crate) struct ElementPhrase {
    /// Bytes of the step's text.
    pub span: Range<usize>,
    ordinal: Option<Ordinal>,
    name: Option<NamePhrase>,
    kind: ElementKind,
    containing: Option<Template>,
    within: Option<Box<ElementPhrase>>,
}

#[derive(Debug, Clone)]
enum NamePhrase {
    Exact(Template),
    Regex(Box<Pattern>),
}

type Parsed<'t, 'a, T> = Option<(T, &'t [Token<'a>])>;

impl ElementPhrase {
    /// `the second "Delete" button in …`
    pub(crate) fn one<'t, 'a>(tokens: &'t [Token<'a>]) -> Parsed<'t, 'a, Self> {
        let (ordinal, rest) = optional(after(tokens, "the")?, |token| {
            Ordinal::from_word(token.word()?)
        });
        let (name, rest) = optional(rest, name);
        let (kind, rest) = next(rest, |token| ElementKind::from_word(token.word()?))?;
        Self::qualified(tokens, ordinal, name, kind, rest)
    }

    /// What follows a count: `listitem elements in …`, or `"Delete" buttons`.
    pub(super) fn several<'t, 'a>(tokens: &'t [Token<'a>]) -> Parsed<'t, 'a, Self> {
        let (name, rest) = optional(tokens, name);
        let (kind, rest) = next(rest, |token| {
            let word = token.word()?;
            [Some(word), word.strip_suffix('s'), word.strip_suffix("es")]
                .into_iter()
                .flatten()
                .find_map(ElementKind::from_word)
        })?;
        let rest = after(rest, "elements")
            .or_else(|| after(rest, "element"))
            .unwrap_or(rest);
        Self::qualified(tokens, None, name, kind, rest)
    }

    fn qualified<'t, 'a>(
        all: &[Token],
        ordinal: Option<Ordinal>,
        name: Option<NamePhrase>,
        kind: ElementKind,
        rest: &'t [Token<'a>],
    ) -> Parsed<'t, 'a, Self> {
        let text = |token: &Token| token.text();
        let (containing, rest) = or_nothing(
            after(rest, "containing").and_then(|rest| next(rest, text)),
            rest,
        );
        let (within, rest) = or_nothing(after(rest, "in").and_then(Self::one), rest);
        let span = all.first()?.span.start..all[..all.len() - rest.len()].last()?.span.end;
        Some((
            Self {
                span,
                ordinal,
                name,
                kind,
                containing,
                within: within.map(Box::new),
            },
            rest,
        ))
    }

    pub(super) fn within(&self) -> Option<&Self> {
        self.within.as_deref()
    }

    /// Not those of the element that it is in.
    pub(super) fn own_templates(&self) -> impl Iterator<Item = &Template> {
        let name = self.name.iter().map(|name| match name {
            NamePhrase::Exact(name) => name,
            NamePhrase::Regex(pattern) => &pattern.source,
        });
        name.chain(&self.containing)
    }

    /// Its own CSS, and that of the elements that it is in.
    pub(crate) fn selectors(&self) -> impl Iterator<Item = &Template> {
        let elements = std::iter::successors(Some(self), |element| element.within());
        elements.filter_map(|element| match &element.name {
            Some(NamePhrase::Exact(css)) if element.kind == ElementKind::SELECTOR => Some(css),
            _ => None,
        })
    }

    pub(crate) fn resolve(&self, values: &Values) -> Result<Element, Diagnostic> {
        let name = match &self.name {
            None => None,
            Some(NamePhrase::Exact(name)) => Some(Name::Exact(name.text(values)?)),
            Some(NamePhrase::Regex(pattern)) => Some(Name::Regex(pattern.resolve(values)?)),
        };
        Ok(Element {
            ordinal: self.ordinal,
            name,
            kind: self.kind,
            containing: self
                .containing
                .as_ref()
                .map(|text| text.text(values))
                .transpose()?,
            within: self
                .within
                .as_ref()
                .map(|within| within.resolve(values).map(Box::new))
                .transpose()?,
        })
    }
}

fn name(token: &Token) -> Option<NamePhrase> {
    match &token.kind {
        Kind::Regex { source, flags } => {
            Some(NamePhrase::Regex(Pattern::new(source, flags).into()))
        }
        _ => token.text().map(NamePhrase::Exact),
    }
}

fn next<'t, 'a, T>(
    tokens: &'t [Token<'a>],
    read: impl FnOnce(&Token) -> Option<T>,
) -> Parsed<'t, 'a, T> {
    let (first, rest) = tokens.split_first()?;
    Some((read(first)?, rest))
}

fn after<'t, 'a>(tokens: &'t [Token<'a>], word: &str) -> Option<&'t [Token<'a>]> {
    next(tokens, |token| {
        token.word()?.eq_ignore_ascii_case(word).then_some(())
    })
    .map(|((), rest)| rest)
}

fn optional<'t, 'a, T>(
    tokens: &'t [Token<'a>],
    read: impl FnOnce(&Token) -> Option<T>,
) -> (Option<T>, &'t [Token<'a>]) {
    or_nothing(next(tokens, read), tokens)
}

fn or_nothing<'t, 'a, T>(
    parsed: Parsed<'t, 'a, T>,
    unread: &'t [Token<'a>],
) -> (Option<T>, &'t [Token<'a>]) {
    parsed.map_or((None, unread), |(value, rest)| (Some(value), rest))
}
