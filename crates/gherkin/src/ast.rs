//! A feature file as it was written, in the shape of Cucumber Messages' `GherkinDocument`.

use std::sync::Arc;

use serde::Serialize;

use crate::Id;

/// Both are counted from 1; columns in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Location {
    pub line: usize,
    pub column: usize,
}

#[derive(Debug, Clone, Serialize)]
pub struct Document {
    /// The path of the source.
    pub uri: Arc<str>,
    /// A file that is empty, or all comments, has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub feature: Option<Feature>,
    pub comments: Vec<Comment>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Comment {
    pub location: Location,
    pub text: String,
}

/// A `Keyword: name` line and the free text under it.
#[derive(Debug, Clone, Serialize)]
pub struct Heading {
    pub location: Location,
    pub keyword: &'static str,
    pub name: String,
    pub description: String,
    /// The number in the file of each line of the description, which comments can interrupt.
    #[serde(skip)]
    pub(crate) description_lines: Vec<usize>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Feature {
    #[serde(flatten)]
    pub heading: Heading,
    pub tags: Vec<Tag>,
    pub language: &'static str,
    pub children: Vec<Child>,
}

/// A background comes first, and rules last. Rules hold no rules.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Child {
    Background(Background),
    Scenario(Scenario),
    Rule(Rule),
}

#[derive(Debug, Clone, Serialize)]
pub struct Rule {
    pub id: Id,
    #[serde(flatten)]
    pub heading: Heading,
    pub tags: Vec<Tag>,
    pub children: Vec<Child>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Background {
    pub id: Id,
    #[serde(flatten)]
    pub heading: Heading,
    pub steps: Vec<Step>,
}

/// With examples it is an outline, whatever its keyword.
#[derive(Debug, Clone, Serialize)]
pub struct Scenario {
    pub id: Id,
    #[serde(flatten)]
    pub heading: Heading,
    pub tags: Vec<Tag>,
    pub steps: Vec<Step>,
    pub examples: Vec<Examples>,
    /// The last line that is neither blank nor a comment.
    #[serde(skip)]
    pub(crate) last_line: usize,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Examples {
    pub id: Id,
    #[serde(flatten)]
    pub heading: Heading,
    pub tags: Vec<Tag>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table_header: Option<Row>,
    pub table_body: Vec<Row>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub id: Id,
    pub location: Location,
    /// With the space after it, in the languages that put one.
    pub keyword: &'static str,
    pub keyword_type: KeywordType,
    pub text: Arc<str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc_string: Option<DocString>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data_table: Option<DataTable>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum KeywordType {
    Context,
    Action,
    Outcome,
    Conjunction,
    /// The keyword has several meanings, as `*` has.
    Unknown,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DocString {
    pub location: Location,
    pub content: Arc<str>,
    pub delimiter: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub media_type: Option<Arc<str>>,
}

#[derive(Debug, Clone, Serialize)]
pub struct DataTable {
    pub location: Location,
    pub rows: Vec<Row>,
}

#[derive(Debug, Clone, Serialize)]
pub struct Row {
    pub id: Id,
    pub location: Location,
    pub cells: Vec<Cell>,
    /// Text other than a comment follows the last `|`. Gherkin drops it.
    #[serde(skip)]
    pub(crate) unclosed: bool,
}

#[derive(Debug, Clone, Serialize)]
pub struct Cell {
    pub location: Location,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Tag {
    pub id: Id,
    pub location: Location,
    /// With its `@`.
    pub name: Arc<str>,
}

impl Child {
    /// The line of its first tag, or else of its keyword.
    pub(crate) fn first_line(&self) -> usize {
        match self {
            Self::Background(background) => background.heading.location.line,
            Self::Scenario(scenario) => scenario.heading.first_line(&scenario.tags),
            Self::Rule(rule) => rule.heading.first_line(&rule.tags),
        }
    }
}

impl Heading {
    pub(crate) fn first_line(&self, tags: &[Tag]) -> usize {
        tags.first().map_or(self.location, |tag| tag.location).line
    }
}

/// The name, so that tags can be given to [`TagExpression::matches`](crate::TagExpression::matches).
impl AsRef<str> for Tag {
    fn as_ref(&self) -> &str {
        &self.name
    }
}
