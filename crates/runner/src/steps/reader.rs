//! Finds what a step's text means: one of the project's own phrases, `afterwards` and a step, or a built-in phrase.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use greenroom_core::{Diagnostic, duration};

use super::grammar::{self, MOST_TOKENS, Token, tokenize};
use super::{Definitions, Meaning, Step, Written, vocabulary};

/// The search for the nearest phrase takes milliseconds, and a slip in an outline is another text in each of its rows.
const MOST_ADVISED: usize = 100;

/// Scenarios share many of their steps, so it reads each text once. It is for one set of definitions.
#[derive(Default)]
pub(crate) struct Reader {
    known: HashMap<Arc<str>, (Meaning, Option<Duration>)>,
    /// For undefined steps.
    advice: HashMap<Arc<str>, Vec<String>>,
}

/// A step that has no meaning.
struct Miss {
    written: Written,
    /// `None` if it is merely undefined.
    problem: Option<Diagnostic>,
}

impl Reader {
    pub(crate) fn step(
        &mut self,
        written: Written,
        definitions: &Definitions,
    ) -> Result<Step, Diagnostic> {
        self.read(written, definitions).map_err(|miss| {
            let Miss { written, problem } = *miss;
            let error = problem.unwrap_or_else(|| self.undefined(&written.text, definitions));
            error.at(written.place())
        })
    }

    /// For a caller that has no use for the error, which is costly to make.
    pub(crate) fn step_if_defined(
        &mut self,
        written: Written,
        definitions: &Definitions,
    ) -> Option<Step> {
        self.read(written, definitions).ok()
    }

    fn read(&mut self, written: Written, definitions: &Definitions) -> Result<Step, Box<Miss>> {
        let (meaning, within) = match self.known.get(&written.text) {
            Some(known) => known.clone(),
            None => self.learn(&written, definitions)?,
        };
        Ok(Step {
            written,
            meaning,
            within,
        })
    }

    fn learn(
        &mut self,
        written: &Written,
        definitions: &Definitions,
    ) -> Result<(Meaning, Option<Duration>), Box<Miss>> {
        let miss = |problem| {
            let written = written.clone();
            Box::new(Miss { written, problem })
        };
        match understand(&written.text, definitions) {
            Ok(Sense::Now(meaning, within)) => {
                let known = (meaning, within);
                self.known.insert(written.text.clone(), known.clone());
                Ok(known)
            }
            // It holds its own place and what stands under it, so no other step can share it.
            Ok(Sense::Afterwards(later)) => {
                let later = self.read(written.saying(later), definitions)?;
                Ok((Meaning::Afterwards(Box::new(later)), None))
            }
            Ok(Sense::Undefined) => Err(miss(None)),
            Err(problem) => Err(miss(Some(problem))),
        }
    }

    fn undefined(&mut self, text: &Arc<str>, definitions: &Definitions) -> Diagnostic {
        if self.advice.len() < MOST_ADVISED {
            let entry = self.advice.entry(text.clone());
            entry.or_insert_with(|| advice(text, definitions));
        }
        let notes = self.advice.get(text).cloned().unwrap_or_default();
        Diagnostic::new(format!("undefined step: {text}")).notes(notes)
    }
}

enum Sense<'a> {
    Now(Meaning, Option<Duration>),
    /// With the text of the step to put off.
    Afterwards(&'a str),
    Undefined,
}

fn understand<'a>(text: &'a str, definitions: &Definitions) -> Result<Sense<'a>, Diagnostic> {
    let all = tokenize(text);
    if all.len() > MOST_TOKENS {
        return Err(Diagnostic::new(format!(
            "this step has more than {MOST_TOKENS} words"
        )));
    }
    if let Some(call) = definitions.find(text)? {
        return Ok(Sense::Now(Meaning::Defined(call), None));
    }
    if let Some(later) = after_afterwards(text, &all) {
        return Ok(Sense::Afterwards(later));
    }
    let (tokens, within) = split_within(&all).map_err(Diagnostic::new)?;
    if within.is_some()
        && let Some(call) = definitions.find(&text[..all[tokens.len()].span.start])?
    {
        return Ok(Sense::Now(Meaning::Defined(call), within));
    }
    Ok(match vocabulary::find(tokens) {
        Some((phrase, arguments)) => Sense::Now(Meaning::BuiltIn(phrase, arguments), within),
        None => Sense::Undefined,
    })
}

/// Prose can start with "afterwards" too, so that does not count.
pub(super) fn is_defined(text: &str, definitions: &Definitions) -> bool {
    let tokens = tokenize(text);
    let is_built_in =
        || split_within(&tokens).is_ok_and(|(tokens, _)| vocabulary::find(tokens).is_some());
    tokens.len() <= MOST_TOKENS && (is_built_in() || matches!(definitions.find(text), Ok(Some(_))))
}

fn advice(text: &str, definitions: &Definitions) -> Vec<String> {
    if let Some(own) = definitions.nearest(text) {
        return vec![own];
    }
    let all = tokenize(text);
    let tokens = split_within(&all).map_or(&all[..], |(tokens, _)| tokens);
    grammar::advice(text, tokens, vocabulary::forms())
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
