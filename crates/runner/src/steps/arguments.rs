//! A matched step's arguments, read in order with their placeholders filled in.

use greenroom_browser::{Element, Pattern};
use greenroom_core::template::Script;
use greenroom_core::{Diagnostic, Template, Values};

use super::grammar::Argument;

type Result<T> = std::result::Result<T, Diagnostic>;

pub(super) struct Arguments<'a> {
    all: &'a [Argument],
    unread: &'a [Argument],
    values: &'a Values,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(all: &'a [Argument], values: &'a Values) -> Self {
        Self {
            all,
            unread: all,
            values,
        }
    }

    /// Whether the step has this word of its phrase, outside its strings and elements.
    pub(super) fn says(&self, word: &str) -> bool {
        self.all
            .iter()
            .any(|argument| matches!(argument, Argument::Word(said) if *said == word))
    }

    pub(super) fn negated(&self) -> bool {
        self.says("not")
    }

    /// What goes with whichever of these words the step has.
    pub(super) fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> T {
        let chosen = choices.iter().find(|(word, _)| self.says(word));
        chosen.expect("the phrase offers only these words").1
    }

    pub(super) fn text(&mut self) -> Result<String> {
        self.template().text(self.values)
    }

    /// Text to look for. An empty one would be found in anything.
    pub(super) fn sought_text(&mut self) -> Result<String> {
        Some(self.text()?)
            .filter(|text| !text.trim().is_empty())
            .ok_or_else(|| {
                Diagnostic::new(
                    "the text to look for is empty, so this step could not prove anything",
                )
            })
    }

    /// A name from the config, which has to be known before the run.
    pub(super) fn name(&mut self) -> Result<String> {
        let name = self.template().literal().map(String::from);
        name.ok_or_else(|| {
            Diagnostic::new("this name has to be written out; it cannot be a placeholder")
        })
    }

    pub(super) fn url(&mut self) -> Result<String> {
        self.template().url(self.values)
    }

    pub(super) fn script(&mut self) -> Result<Script> {
        self.template().script(self.values)
    }

    pub(super) fn number(&mut self) -> usize {
        let Argument::Number(number) = self.next() else {
            mismatch("N")
        };
        *number
    }

    pub(super) fn regex(&mut self) -> Result<Pattern> {
        let Argument::Regex(pattern) = self.next() else {
            mismatch("/regex/")
        };
        pattern.resolve(self.values)
    }

    pub(super) fn element(&mut self) -> Result<Element> {
        let Argument::Element(element) = self.next() else {
            mismatch("E")
        };
        element.resolve(self.values)
    }

    fn template(&mut self) -> &'a Template {
        let Argument::Text(template) = self.next() else {
            mismatch("a string")
        };
        template
    }

    fn next(&mut self) -> &'a Argument {
        let at = self
            .unread
            .iter()
            .position(|argument| !matches!(argument, Argument::Word(_)));
        let at = at.unwrap_or_else(|| mismatch("an argument"));
        let next = &self.unread[at];
        self.unread = &self.unread[at + 1..];
        next
    }
}

/// No step can cause this: a test builds every form of every phrase.
fn mismatch(expected: &str) -> ! {
    unreachable!("a phrase reads {expected} where its pattern has none")
}
