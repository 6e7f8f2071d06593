//! From a step's text to what it does.
//!
//! A step is matched once, when the run is planned. Its placeholders are filled in each time that it runs, which gives
//! an [`Operation`]: plain data, which the plan can inspect and a scenario's world can perform.

pub(crate) mod api;
mod arguments;
mod call;
mod code;
mod defined;
mod grammar;
mod operation;
mod selector;
mod vocabulary;
mod written;

use std::time::Duration;

use greenroom_browser::Element;
use greenroom_core::{Diagnostic, Place, Template, Values, duration};
use greenroom_gherkin::StepType;

use arguments::Arguments;
pub(crate) use call::{Call, Callee};
pub(crate) use code::{Code, Hook};
pub(crate) use defined::{Definitions, FOLDER};
use grammar::{Argument, ElementPhrase, Token, tokenize};
pub(crate) use operation::{FileCheck, InBrowser, ModelStep, Operation, Recall, Scan, Tolerated};
pub(crate) use selector::class_name_in;
pub(crate) use vocabulary::AREAS;
use vocabulary::Phrase;
pub(crate) use written::Written;

/// A step with more words is no sentence, and its elements could nest without end.
const MOST_TOKENS: usize = 200;

/// For a value that is not known yet. It passes for a count, a status, and JSON inside a string or outside.
const STAND_IN: u16 = 200;

/// A step that has been matched.
pub(crate) struct Step {
    written: Written,
    pub meaning: Meaning,
    /// How long it waits, if it says so.
    pub within: Option<Duration>,
}

pub(crate) enum Meaning {
    BuiltIn(&'static Phrase, Vec<Argument>),
    /// One of the project's own.
    Defined(Call),
    /// It is performed when the scenario has ended.
    Afterwards(Box<Step>),
}

impl Step {
    pub(crate) fn parse(written: Written, definitions: &Definitions) -> Result<Self, Diagnostic> {
        let (meaning, within) =
            Self::understand(&written, definitions).map_err(|error| error.at(written.place()))?;
        Ok(Self {
            written,
            meaning,
            within,
        })
    }

    fn understand(
        written: &Written,
        definitions: &Definitions,
    ) -> Result<(Meaning, Option<Duration>), Diagnostic> {
        let text = &*written.text;
        let all = tokenize(text);
        if all.len() > MOST_TOKENS {
            return Err(Diagnostic::new(format!(
                "this step has more than {MOST_TOKENS} words"
            )));
        }
        if let Some(call) = definitions.find(text)? {
            return Ok((Meaning::Defined(call), None));
        }
        if let Some(later) = after_afterwards(text, &all) {
            let later = Self::parse(written.saying(later), definitions)?;
            return Ok((Meaning::Afterwards(Box::new(later)), None));
        }
        let (tokens, within) = split_within(&all).map_err(Diagnostic::new)?;
        if within.is_some()
            && let Some(call) = definitions.find(&text[..all[tokens.len()].span.start])?
        {
            return Ok((Meaning::Defined(call), within));
        }
        match vocabulary::find(tokens) {
            Some((phrase, arguments)) => Ok((Meaning::BuiltIn(phrase, arguments), within)),
            None => Err(Diagnostic::new(format!("undefined step: {text}")).notes(
                definitions.nearest(text).map_or_else(
                    || grammar::advice(text, tokens, vocabulary::forms()),
                    |own| vec![own],
                ),
            )),
        }
    }

    pub(crate) fn is_defined(text: &str, definitions: &Definitions) -> bool {
        let tokens = tokenize(text);
        let is_built_in =
            || split_within(&tokens).is_ok_and(|(tokens, _)| vocabulary::find(tokens).is_some());
        tokens.len() <= MOST_TOKENS
            && (is_built_in() || matches!(definitions.find(text), Ok(Some(_))))
    }

    fn called(&self) -> Option<usize> {
        match &self.meaning {
            Meaning::BuiltIn(..) => None,
            Meaning::Defined(call) => match call.callee {
                Callee::Steps(index) => Some(index),
                Callee::Code(_) => None,
            },
            Meaning::Afterwards(later) => later.called(),
        }
    }

    /// Whether it, or a step that defines it, is defined in this file. Any file that is no feature may be part of code.
    pub(crate) fn rests_on(&self, path: &str, definitions: &Definitions) -> bool {
        match (&self.meaning, self.called()) {
            (Meaning::Afterwards(later), _) => later.rests_on(path, definitions),
            (_, Some(index)) => {
                let definition = &definitions.all()[index];
                definition.place.path == path
                    || definition
                        .steps
                        .iter()
                        .flatten()
                        .any(|step| step.rests_on(path, definitions))
            }
            (_, None) => self.is_code() && !path.ends_with(".feature"),
        }
    }

    fn is_code(&self) -> bool {
        matches!(&self.meaning, Meaning::Defined(call) if matches!(call.callee, Callee::Code(_)))
    }

    /// Given, When or Then.
    pub(crate) fn kind(&self) -> StepType {
        self.written.kind
    }

    /// What a built-in step does.
    pub(crate) fn operation(&self, values: &Values) -> Result<Operation, Diagnostic> {
        let Meaning::BuiltIn(phrase, arguments) = &self.meaning else {
            return Err(Diagnostic::new("this is not a built-in step"));
        };
        let mut arguments = Arguments::new(arguments, &self.written.attached, values);
        let operation = (phrase.build)(&mut arguments)?;
        arguments.finish().map(|()| operation)
    }

    /// The values that a defined step's own steps get.
    pub(crate) fn parameters(
        &self,
        call: &Call,
        values: &Values,
    ) -> Result<Vec<(String, serde_json::Value)>, Diagnostic> {
        call.parameters(&self.written.attached, values)
    }

    /// What is `known` of its placeholders, and a stand-in for each of the rest: all that there is before the run.
    pub(crate) fn stand_ins(&self, known: &Values) -> Values {
        let unknown = self.placeholders().filter(|name| known.get(name).is_none());
        known
            .clone()
            .into_iter()
            .chain(unknown.map(|name| (name.to_owned(), STAND_IN.into())))
            .collect()
    }

    pub(crate) fn elements(&self, values: &Values) -> impl Iterator<Item = Element> {
        self.element_phrases()
            .filter_map(|element| element.resolve(values).ok())
    }

    fn arguments(&self) -> &[Argument] {
        match &self.meaning {
            Meaning::BuiltIn(_, arguments) => arguments,
            Meaning::Defined(call) => &call.arguments,
            Meaning::Afterwards(_) => &[],
        }
    }

    fn element_phrases(&self) -> impl Iterator<Item = &ElementPhrase> {
        self.arguments()
            .iter()
            .filter_map(|argument| match argument {
                Argument::Element(element) => Some(&**element),
                _ => None,
            })
    }

    pub(crate) fn placeholders(&self) -> impl Iterator<Item = &str> {
        let in_line = self.arguments().iter().flat_map(Argument::templates);
        in_line
            .chain(self.written.attached.templates())
            .flat_map(Template::names)
    }

    /// Its line, with its element marked if it has just one.
    pub(crate) fn place(&self) -> Place {
        let mut elements = self
            .element_phrases()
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

/// Places an error at the last of these steps, each of which was called by the one before it, and shows that chain.
pub(crate) fn blame(mut error: Diagnostic, chain: &[&Step]) -> Diagnostic {
    error.place = error
        .place
        .or_else(|| chain.last().map(|step| step.place().into()));
    if chain.len() > 1 || chain.iter().any(|step| step.is_code()) {
        let lines = chain.iter().enumerate().map(|(depth, step)| {
            let Place {
                path, line, text, ..
            } = step.place();
            format!("{}{}  ({path}:{line})", "  ".repeat(depth), text.trim())
        });
        error.notes.push(lines.collect::<Vec<_>>().join("\n"));
    }
    error
}

fn after_afterwards<'a>(text: &'a str, tokens: &[Token]) -> Option<&'a str> {
    let [first, second, ..] = tokens else {
        return None;
    };
    first
        .word()?
        .trim_end_matches(',')
        .eq_ignore_ascii_case("afterwards")
        .then(|| &text[second.span.start..])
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
