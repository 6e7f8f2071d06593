//! From a step's text to what it does.
//!
//! A step is matched once, when the run is planned. Its placeholders are filled in each time that it runs, which gives
//! an [`Operation`]: plain data, which the plan can inspect and a scenario's world can perform.

mod arguments;
mod grammar;
mod operation;
mod selector;
mod vocabulary;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use greenroom_browser::Element;
use greenroom_core::{Diagnostic, Place, Source, Template, Values, duration};
use greenroom_gherkin::PickleStep;
use toml::Spanned;

use arguments::Arguments;
use grammar::{Argument, ElementPhrase, Token, tokenize};
pub(crate) use operation::{InBrowser, Operation};
pub(crate) use selector::class_name_in;
pub(crate) use vocabulary::AREAS;
use vocabulary::Phrase;

/// A step with more words is no sentence, and its elements could nest without end.
const MOST_TOKENS: usize = 200;

/// A step that has been matched to its phrase.
pub(crate) struct Step {
    written: Written,
    phrase: &'static Phrase,
    arguments: Vec<Argument>,
    /// How long it waits, if it says so.
    pub within: Option<Duration>,
}

/// A step as a feature or the config has it.
pub(crate) struct Written {
    source: Arc<Source>,
    at: At,
    text: Arc<str>,
    has_argument: bool,
}

enum At {
    Line(usize),
    Span(Range<usize>),
}

impl Written {
    pub(crate) fn in_feature(step: &PickleStep, source: &Arc<Source>) -> Self {
        let has_argument = step.doc_string.is_some() || step.table.is_some();
        Self {
            source: source.clone(),
            at: At::Line(step.line),
            text: step.text.clone(),
            has_argument,
        }
    }

    pub(crate) fn in_config(step: &Spanned<String>, source: &Arc<Source>) -> Self {
        Self {
            source: source.clone(),
            at: At::Span(step.span()),
            text: step.get_ref().trim().into(),
            has_argument: false,
        }
    }

    fn place(&self) -> Place {
        let place = match &self.at {
            At::Line(line) => self.source.line(*line),
            At::Span(span) => self.source.place(span.clone()),
        };
        place.narrowed_to(&self.text)
    }
}

impl Step {
    pub(crate) fn parse(written: Written) -> Result<Self, Diagnostic> {
        let refuse = |error: Diagnostic| error.at(written.place());
        let tokens = tokenize(&written.text);
        if tokens.len() > MOST_TOKENS {
            return Err(refuse(Diagnostic::new(format!(
                "this step has more than {MOST_TOKENS} words"
            ))));
        }
        let (tokens, within) =
            split_within(&tokens).map_err(|error| refuse(Diagnostic::new(error)))?;
        let Some((phrase, arguments)) = vocabulary::find(tokens) else {
            let advice = grammar::advice(&written.text, tokens, vocabulary::forms());
            return Err(refuse(
                Diagnostic::new(format!("undefined step: {}", written.text)).notes(advice),
            ));
        };
        if written.has_argument {
            return Err(refuse(Diagnostic::new(
                "this step takes no table or doc string",
            )));
        }
        Ok(Self {
            written,
            phrase,
            arguments,
            within,
        })
    }

    pub(crate) fn is_defined(text: &str) -> bool {
        let tokens = tokenize(text);
        tokens.len() <= MOST_TOKENS
            && split_within(&tokens).is_ok_and(|(tokens, _)| vocabulary::find(tokens).is_some())
    }

    pub(crate) fn operation(&self, values: &Values) -> Result<Operation, Diagnostic> {
        (self.phrase.build)(&mut Arguments::new(&self.arguments, values))
    }

    /// The operation with a stand-in for each placeholder: all that can be known of it before the run.
    pub(crate) fn preview(&self) -> Result<Operation, Diagnostic> {
        self.operation(&self.stand_ins())
    }

    /// The elements that it names, likewise.
    pub(crate) fn preview_elements(&self) -> impl Iterator<Item = Element> {
        self.elements()
            .filter_map(|element| element.resolve(&self.stand_ins()).ok())
    }

    fn stand_ins(&self) -> Values {
        self.placeholders().map(|name| (name, 1)).collect()
    }

    fn elements(&self) -> impl Iterator<Item = &ElementPhrase> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Element(element) => Some(&**element),
            _ => None,
        })
    }

    pub(crate) fn placeholders(&self) -> impl Iterator<Item = &str> {
        self.arguments
            .iter()
            .flat_map(Argument::templates)
            .flat_map(Template::names)
    }

    /// Its line, with its element marked if it has just one.
    pub(crate) fn place(&self) -> Place {
        let mut elements = self
            .elements()
            .map(|element| &self.written.text[element.span.clone()]);
        match (elements.next(), elements.next()) {
            (Some(element), None) => self.written.place().narrowed_to(element),
            _ => self.written.place(),
        }
    }

    pub(crate) fn place_of_placeholder(&self, name: &str) -> Place {
        self.written.place().narrowed_to(&format!("{{{{{name}}}}}"))
    }
}

/// Takes `within 90 seconds` or `within 500ms` off the end.
fn split_within<'t, 'a>(
    tokens: &'t [Token<'a>],
) -> Result<(&'t [Token<'a>], Option<Duration>), String> {
    let Some(at) = tokens
        .iter()
        .rposition(|token| token.word() == Some("within"))
    else {
        return Ok((tokens, None));
    };
    match tokens[at + 1..]
        .iter()
        .map(Token::word)
        .collect::<Option<Vec<_>>>()
    {
        Some(words)
            if words
                .first()
                .is_some_and(|word| word.starts_with(|c: char| c.is_ascii_digit())) =>
        {
            Ok((&tokens[..at], Some(duration::parse(&words.join(" "))?)))
        }
        _ => Ok((tokens, None)),
    }
}

#[cfg(test)]
mod tests;
