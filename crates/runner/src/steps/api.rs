//! API calls, checks of their replies, and stubs, as data.

use std::fmt;
use std::time::Duration;

use greenroom_core::template::plain;
use greenroom_core::{Diagnostic, Template, Values};
use serde_json::Value;

use crate::request_pattern::RequestPattern;

const JSON: &str = "application/json";
/// Of brackets in a JSONPath. Its parser takes twice as long for each filter inside another.
const DEEPEST: usize = 8;

#[derive(Debug, Clone)]
pub(crate) struct Request {
    pub target: Target,
    pub content: Option<Content>,
    /// Of a form; for an operation, its parameters too.
    pub fields: Vec<(String, Field)>,
    /// Even with no file among the fields.
    pub multipart: bool,
    /// `None` is any 2xx.
    pub expecting: Option<u16>,
}

#[derive(Debug, Clone)]
pub(crate) enum Target {
    Url {
        method: &'static str,
        url: String,
    },
    /// By its `operationId`.
    Operation(String),
}

#[derive(Debug, Clone)]
pub(crate) enum Field {
    Text(String),
    /// From the config's folder.
    File(String),
}

/// A body that a step spells out.
#[derive(Debug, Clone)]
pub(crate) struct Content {
    pub media_type: String,
    pub text: String,
}

/// What the last reply should be like.
#[derive(Debug)]
pub(crate) enum ReplyCheck {
    Status(u16),
    /// Its name, and part of its value.
    Header(String, String),
    Contains {
        text: String,
        wanted: bool,
    },
    SameAsFile(String),
    /// With what its data holds.
    Event(String, Option<Value>),
    /// Of the whole body, or of what the path finds in it.
    Json(Option<JsonPath>, JsonCheck),
}

#[derive(Debug)]
pub(crate) enum JsonCheck {
    Matches(Value),
    /// Some item of a list matches.
    Includes {
        item: Value,
        wanted: bool,
    },
    /// As text.
    Is {
        text: String,
        wanted: bool,
    },
    Exists(bool),
    Length(usize),
}

#[derive(Debug, Clone)]
pub(crate) struct Stub {
    pub requests: RequestPattern,
    /// With its status. `None` breaks the connection.
    pub reply: Option<(u16, Option<Content>)>,
    pub delay: Duration,
}

#[derive(Debug)]
pub(crate) struct JsonPath {
    written: String,
    query: serde_json_path::JsonPath,
}

impl Request {
    pub(crate) fn get(url: String) -> Self {
        Self {
            target: Target::Url { method: "GET", url },
            content: None,
            fields: Vec::new(),
            multipart: false,
            expecting: None,
        }
    }
}

impl Content {
    pub(super) fn json(text: String) -> Self {
        Self {
            media_type: JSON.into(),
            text,
        }
    }

    /// From what follows a doc string's opening quotes: a media type, or a file ending such as `csv`.
    pub(super) fn media_type(written: Option<&str>) -> String {
        match written {
            None => JSON.into(),
            Some(whole) if whole.contains('/') => whole.into(),
            Some(ending) => mime_guess::from_ext(ending)
                .first_or_text_plain()
                .to_string(),
        }
    }

    pub(super) fn parsed(&self) -> Result<Value, Diagnostic> {
        serde_json::from_str(&self.text).map_err(|error| {
            let curly = self
                .text
                .contains(['“', '”'])
                .then(|| "JSON needs straight quotes".to_owned());
            Diagnostic::new(format!("this step's JSON is not valid: {error}")).notes(curly)
        })
    }

    /// Refuses what claims to be JSON and is not.
    pub(super) fn validated(self) -> Result<Self, Diagnostic> {
        if self.media_type == JSON {
            let advice = "for another kind of body, put its media type after the doc string's opening quotes";
            self.parsed().map_err(|error| error.note(advice))?;
        }
        Ok(self)
    }
}

impl JsonPath {
    /// A value in it is escaped, unless it opens the path.
    pub(super) fn new(template: &Template, values: &Values) -> Result<Self, Diagnostic> {
        let written = template.render(values, |before, value| match (before, value) {
            ("", Value::String(path)) => path.clone(),
            ("", _) => "$".into(),
            _ => plain(value).chars().map(escaped).collect(),
        })?;
        if depth(&syntax(&written)) > DEEPEST {
            return Err(Diagnostic::new(format!(
                "the brackets of a JSONPath may nest {DEEPEST} deep"
            )));
        }
        match serde_json_path::JsonPath::parse(&written) {
            Ok(query) => Ok(Self { written, query }),
            Err(error) => Err(
                Diagnostic::new(format!("\"{written}\" is not a JSONPath: {error}"))
                    .note("for example: $.id, $.items[0].title or $.items[?@.title == 'Home'].id"),
            ),
        }
    }

    pub(crate) fn find<'v>(&self, value: &'v Value) -> Vec<&'v Value> {
        self.query.query(value).all()
    }

    /// Whether it can find several values, as opposed to naming one.
    pub(crate) fn is_plural(&self) -> bool {
        let syntax = syntax(&self.written);
        syntax.contains(['*', '?', ':', ',']) || syntax.contains("..")
    }
}

/// A JSONPath without what stands in quotes.
fn syntax(path: &str) -> String {
    let (mut outside, mut quote) = (String::new(), None);
    let mut characters = path.chars();
    while let Some(c) = characters.next() {
        match (quote, c) {
            (Some(_), '\\') => _ = characters.next(),
            (Some(open), _) => quote = (c != open).then_some(open),
            (None, '"' | '\'') => quote = Some(c),
            (None, _) => outside.push(c),
        }
    }
    outside
}

fn depth(syntax: &str) -> usize {
    let depths = syntax.chars().scan(0_usize, |depth, c| {
        match c {
            '[' | '(' => *depth += 1,
            ']' | ')' => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// Right between either kind of quotes.
fn escaped(c: char) -> String {
    match c {
        '"' | '\'' | '\\' | '\0'..='\x1f' => format!("\\u{:04X}", u32::from(c)),
        c => c.into(),
    }
}

impl fmt::Display for JsonPath {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.written)
    }
}
