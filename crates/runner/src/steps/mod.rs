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
mod reader;
mod selector;
mod vocabulary;
mod written;

use std::sync::Arc;
use std::time::Duration;

use greenroom_browser::Element;
use greenroom_core::{Diagnostic, Place, Template, Values};
use greenroom_gherkin::StepType;

use arguments::Arguments;
pub(crate) use call::{Call, Callee};
pub(crate) use code::{Code, Hook};
pub(crate) use defined::{Definitions, FOLDER};
use grammar::{Argument, ElementPhrase};
pub(crate) use operation::{FileCheck, InBrowser, ModelStep, Operation, Recall, Scan, Tolerated};
pub(crate) use reader::Reader;
pub(crate) use selector::class_name_in;
pub(crate) use vocabulary::AREAS;
use vocabulary::Phrase;
pub(crate) use written::Written;

/// For a value that is not known yet. It passes for a count, a status, and JSON inside a string or outside.
const STAND_IN: u16 = 200;

/// A step that has been matched.
#[derive(Clone)]
pub(crate) struct Step {
    written: Written,
    pub meaning: Meaning,
    /// How long it waits, if it says so.
    pub within: Option<Duration>,
}

#[derive(Clone)]
pub(crate) enum Meaning {
    BuiltIn(&'static Phrase, Arc<[Argument]>),
    /// One of the project's own.
    Defined(Call),
    /// It is performed when the scenario has ended.
    Afterwards(Box<Step>),
}

impl Step {
    /// For many steps, a [`Reader`] is quicker.
    pub(crate) fn parse(written: Written, definitions: &Definitions) -> Result<Self, Diagnostic> {
        Reader::default().step(written, definitions)
    }

    pub(crate) fn is_defined(text: &str, definitions: &Definitions) -> bool {
        reader::is_defined(text, definitions)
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
        let mut arguments = Arguments::new(arguments, self.written.attached(), values);
        let operation = (phrase.build)(&mut arguments)?;
        arguments.finish().map(|()| operation)
    }

    /// The values that a defined step's own steps get.
    pub(crate) fn parameters(
        &self,
        call: &Call,
        values: &Values,
    ) -> Result<Vec<(String, serde_json::Value)>, Diagnostic> {
        call.parameters(self.written.attached(), values)
    }

    /// What is `known` of its placeholders, and a stand-in for each of the rest: all that there is before the run.
    pub(crate) fn stand_ins(&self, known: &Values) -> Values {
        let unknown = self.placeholders().filter(|name| known.get(name).is_none());
        let mut values = known.clone();
        values.extend(unknown.map(|name| (name, STAND_IN)));
        values
    }

    pub(crate) fn elements(&self, values: &Values) -> impl Iterator<Item = Element> {
        self.element_phrases()
            .filter_map(|element| element.resolve(values).ok())
    }

    /// The CSS of each `the "CSS" selector`.
    pub(crate) fn selectors(&self, values: &Values) -> impl Iterator<Item = String> {
        let selectors = self.element_phrases().flat_map(ElementPhrase::selectors);
        selectors.filter_map(|css| css.text(values).ok())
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
            .chain(self.written.attached().templates())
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

#[cfg(test)]
mod tests;
