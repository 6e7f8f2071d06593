//! A matched step's arguments, read in order with their placeholders filled in.

use greenroom_browser::{Element, Pattern};
use greenroom_core::template::{Script, plain};
use greenroom_core::{Diagnostic, Template, Values};
use serde_json::Value;

use super::api::{Content, JsonPath};
use super::call::{DOC_STRING, TABLE};
use super::grammar::{Argument, ElementPhrase, tokenize};
use super::written::Attached;
use crate::request_pattern::{METHODS, RequestPattern};

type Result<T> = std::result::Result<T, Diagnostic>;

pub(super) struct Arguments<'a> {
    all: &'a [Argument],
    unread: &'a [Argument],
    values: &'a Values,
    attached: &'a Attached,
    has_read_doc_string: bool,
    has_read_table: bool,
}

impl<'a> Arguments<'a> {
    pub(super) fn new(all: &'a [Argument], attached: &'a Attached, values: &'a Values) -> Self {
        Self {
            all,
            unread: all,
            values,
            attached,
            has_read_doc_string: false,
            has_read_table: false,
        }
    }

    /// Refuses what stands under the step and was not read.
    pub(super) fn finish(self) -> Result<()> {
        match (
            self.attached.doc_string.is_some() && !self.has_read_doc_string,
            self.attached.table.is_some() && !self.has_read_table,
        ) {
            (false, false) => Ok(()),
            _ if !self.has_read_doc_string && !self.has_read_table => {
                Err(Diagnostic::new("this step takes no table or doc string"))
            }
            (true, _) => Err(Diagnostic::new("this step takes no doc string")),
            (_, true) => Err(Diagnostic::new("this step takes no table")),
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
    pub(super) fn choice<T: Clone>(&self, choices: &[(&str, T)]) -> T {
        let chosen = choices.iter().find(|(word, _)| self.says(word));
        chosen
            .expect("the phrase offers only these words")
            .1
            .clone()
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

    /// A name that has to be known before the run, when a stand-in is all that there is for any other value.
    pub(super) fn name(&mut self) -> Result<String> {
        let template = self.template();
        if template
            .names()
            .all(|name| self.values.get(name).is_some_and(Value::is_string))
        {
            return template.text(self.values);
        }
        Err(Diagnostic::new(
            "this name has to be written out; it cannot be a placeholder",
        ))
    }

    /// `None` while it has a stand-in, which would not pass for what it stands for.
    pub(super) fn text_if_known(&mut self) -> Result<Option<String>> {
        let template = self.template();
        let is_stand_in = |name| self.values.get(name) == Some(&super::STAND_IN.into());
        (!template.names().any(is_stand_in))
            .then(|| template.text(self.values))
            .transpose()
    }

    /// A value that keeps its JSON type.
    pub(super) fn value(&mut self) -> Result<Value> {
        self.template().value(self.values)
    }

    /// Reads an argument of an optional part, if the step has that part's `word`.
    pub(super) fn after<T>(
        &mut self,
        word: &str,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.says(word).then(|| read(self)).transpose()
    }

    pub(super) fn method(&self) -> &'static str {
        self.choice(&METHODS.map(|method| (method, method)))
    }

    /// `METHOD "/path"`, where `*` stands for any text.
    pub(super) fn request_pattern(&mut self) -> Result<RequestPattern> {
        let written = self.template();
        let target = written.url(self.values)?;
        let is_unknown =
            written.literal().is_none() && target.starts_with(&super::STAND_IN.to_string());
        RequestPattern::new(Some(self.method()), if is_unknown { "*" } else { &target })
    }

    pub(super) fn json_path(&mut self) -> Result<JsonPath> {
        JsonPath::new(self.template(), self.values)
    }

    /// The string as a body, which is JSON.
    pub(super) fn json_text(&mut self) -> Result<Content> {
        Ok(Content::json(self.template().json(self.values)?))
    }

    /// The doc string as a body: JSON, unless a media type follows its opening quotes.
    pub(super) fn content(&mut self) -> Result<Option<Content>> {
        self.has_read_doc_string = true;
        let Some(doc_string) = &self.attached.doc_string else {
            return Ok(None);
        };
        let media_type = Content::media_type(self.attached.media_type.as_deref());
        let text = match self.values.get(&format!("{DOC_STRING}.json")) {
            _ if !media_type.contains("json") => doc_string.text(self.values)?,
            Some(handed_on) if is_only(doc_string, DOC_STRING) => plain(handed_on).into_owned(),
            _ => doc_string.json(self.values)?,
        };
        Ok(Some(Content { media_type, text }))
    }

    pub(super) fn json(&mut self) -> Result<Option<Value>> {
        self.content()?.map(|content| content.parsed()).transpose()
    }

    pub(super) fn required_json(&mut self) -> Result<Value> {
        self.json()?.ok_or_else(|| {
            Diagnostic::new("this step needs a doc string under it, with the JSON to expect")
        })
    }

    pub(super) fn doc_string(&mut self) -> Result<Option<String>> {
        self.has_read_doc_string = true;
        self.attached
            .doc_string
            .as_ref()
            .map(|text| text.text(self.values))
            .transpose()
    }

    pub(super) fn table(&mut self) -> Result<Vec<Vec<String>>> {
        self.has_read_table = true;
        rows(self.attached, self.values)?
            .ok_or_else(|| Diagnostic::new("this step needs a table under it"))
    }

    /// The cells of a table of one column.
    pub(super) fn list(&mut self) -> Result<Vec<String>> {
        let cells = self
            .table()?
            .into_iter()
            .map(|row| <[String; 1]>::try_from(row).map(|[cell]| cell));
        cells
            .collect::<std::result::Result<_, _>>()
            .map_err(|_| Diagnostic::new("this table has one cell in each row"))
    }

    /// The first cell of this row, if it is written as an element.
    pub(super) fn element_in_row(&self, row: usize) -> Option<Result<Element>> {
        let written = self.attached.table.as_ref()?.get(row)?.first()?.to_string();
        let tokens = tokenize(&written);
        let (element, _) = ElementPhrase::one(&tokens).filter(|(_, rest)| rest.is_empty())?;
        Some(element.resolve(self.values))
    }

    /// A table of names and values, or none.
    pub(super) fn pairs(&mut self) -> Result<Vec<(String, String)>> {
        let rows = if self.attached.table.is_some() {
            self.table()?
        } else {
            Vec::new()
        };
        let pair = |row: Vec<String>| <[String; 2]>::try_from(row).map(<(String, String)>::from);
        let pairs = rows
            .into_iter()
            .map(pair)
            .collect::<std::result::Result<_, _>>();
        pairs.map_err(|_| {
            Diagnostic::new("each row of this table has two cells: a name and a value")
        })
    }

    /// Whether the last cell of this row is written with that sign first, as opposed to having it from a value.
    pub(super) fn row_is_marked(&self, row: usize, sign: char) -> bool {
        let cell = self
            .attached
            .table
            .as_ref()
            .and_then(|rows| rows.get(row)?.last());
        cell.is_some_and(|cell| cell.to_string().starts_with(sign))
    }

    pub(super) fn url(&mut self) -> Result<String> {
        self.template().url(self.values)
    }

    pub(super) fn script(&mut self) -> Result<Script> {
        self.template().script(self.values)
    }

    pub(super) fn number(&mut self) -> Result<usize> {
        let Argument::Number(number) = self.next() else {
            mismatch("N")
        };
        let number = number.text(self.values)?;
        number
            .trim()
            .parse()
            .map_err(|_| Diagnostic::new(format!("\"{number}\" is not a whole number")))
    }

    /// `N milliseconds|seconds|minutes|hours|days`
    pub(super) fn duration(&mut self) -> Result<std::time::Duration> {
        let number = self.number()?;
        let Some(Argument::Word(unit)) = self.unread.first() else {
            mismatch("a unit")
        };
        greenroom_core::duration::parse(&format!("{number} {unit}")).map_err(Diagnostic::new)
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

/// The table's cells, in at least one row. The one cell `{{table}}` stands for the table of the calling step.
pub(super) fn rows(attached: &Attached, values: &Values) -> Result<Option<Vec<Vec<String>>>> {
    let Some(rows) = &attached.table else {
        return Ok(None);
    };
    if let [row] = rows.as_slice()
        && let [cell] = row.as_slice()
        && is_only(cell, TABLE)
        && let Ok(handed_on) = serde_json::from_value::<Vec<_>>(cell.value(values)?)
        && !handed_on.is_empty()
    {
        return Ok(Some(handed_on));
    }
    rows.iter()
        .map(|row| row.iter().map(|cell| cell.text(values)).collect())
        .collect::<Result<_>>()
        .map(Some)
}

fn is_only(template: &Template, name: &str) -> bool {
    template.to_string().trim() == format!("{{{{{name}}}}}")
}

/// No step can cause this: a test builds every form of every phrase.
fn mismatch(expected: &str) -> ! {
    unreachable!("a phrase reads {expected} where its pattern has none")
}
