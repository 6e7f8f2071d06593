//! What can be expected of a page.

use serde::Serialize;
use url::Url;

use crate::{Element, Pattern};

/// A condition to wait for. `!check` is its negation, which lets the page settle first.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "test", content = "of", rename_all = "camelCase")]
pub enum Check {
    /// Exactly one such element is seen. Negated: none is.
    Seen(Element),
    /// Part of the visible text.
    Text(String),
    Count(Element, usize),
    /// The whole URL, query and fragment included.
    Url(Url),
    /// Part of the URL, encoded or not.
    UrlContains(String),
    /// Matches the whole URL, or what follows its origin.
    UrlMatches(Pattern),
    Title(String),
    /// The matches are just these, in this order. Each has the text as a whole, without its buttons, or as a whole line.
    Texts(Element, Vec<String>),
    /// The app has sent a new tab there, which may have closed since. A query counts only if this URL has one.
    TabOpened(Url),
    /// An `alert`, `confirm` or `prompt` has had this in its message.
    Dialog(String),
    /// The whole text on the clipboard.
    Clipboard(String),
    /// This and those below need exactly one element, negated or not.
    State(Element, State),
    Contains(Element, String),
    Value(Element, String),
    /// The attribute's name, then its value.
    Attribute(Element, String, String),
    /// A CSS property, then its computed value. A colour may be in any notation.
    Style(Element, String, String),
    /// Part of its hint or its error: what ARIA points to, its title, or the browser's validation message.
    Description(Element, String),
    Rows(Element, Table),
    Not(Box<Check>),
}

/// Rows of a table or a grid. Columns that are not named do not count, and cells match as in [`Check::Texts`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Table {
    pub headers: Vec<String>,
    /// Each with a text for every header.
    pub rows: Vec<Vec<String>>,
    /// These are all of its rows, in order. Otherwise they are some of them, in any order.
    pub exact: bool,
}

/// What can be read from an element.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "part", content = "name", rename_all = "camelCase")]
pub enum Reading {
    /// With white space folded. That of an input is its value.
    Text,
    Value,
    Attribute(String),
    /// Its ARIA role, or that of the control that it labels.
    Role,
    /// That of its document. With a pattern, its first group or its match, in what follows the origin, decoded.
    Url(Option<Pattern>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum State {
    Enabled,
    Disabled,
    Checked,
    Unchecked,
    Focused,
    Selected,
    Expanded,
    Collapsed,
    /// The image has decoded.
    Loaded,
    /// By `aria-invalid`, or else by the field's own constraints.
    Invalid,
    Valid,
}

impl State {
    pub const ALL: [Self; 11] = [
        Self::Enabled,
        Self::Disabled,
        Self::Checked,
        Self::Unchecked,
        Self::Focused,
        Self::Selected,
        Self::Expanded,
        Self::Collapsed,
        Self::Loaded,
        Self::Invalid,
        Self::Valid,
    ];

    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|state| state.word() == word)
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Enabled => "enabled",
            Self::Disabled => "disabled",
            Self::Checked => "checked",
            Self::Unchecked => "unchecked",
            Self::Focused => "focused",
            Self::Selected => "selected",
            Self::Expanded => "expanded",
            Self::Collapsed => "collapsed",
            Self::Loaded => "loaded",
            Self::Invalid => "invalid",
            Self::Valid => "valid",
        }
    }
}

impl std::ops::Not for Check {
    type Output = Self;

    fn not(self) -> Self {
        Self::Not(Box::new(self))
    }
}

impl Check {
    /// The check under any negations, and whether it is wanted to hold.
    pub(crate) fn plain(&self) -> (&Self, bool) {
        match self {
            Self::Not(inner) => {
                let (check, wanted) = inner.plain();
                (check, !wanted)
            }
            check => (check, true),
        }
    }

    /// Whether a page that has not got there yet would pass this plain check.
    pub(crate) fn is_absence(&self, wanted: bool) -> bool {
        match self {
            _ if !wanted => true,
            Self::Count(_, count) => *count == 0,
            Self::Texts(_, texts) => texts.is_empty(),
            Self::Rows(_, table) => table.rows.is_empty(),
            _ => false,
        }
    }

    /// This plain check, made in a frame's document if it is about what a frame holds.
    pub(crate) fn of_content(&self) -> Self {
        match self {
            Self::Contains(element, text) => Self::Contains(element.content(), text.clone()),
            Self::Rows(element, table) => Self::Rows(element.content(), table.clone()),
            other => other.clone(),
        }
    }

    /// Whether the text in frames can decide this plain check.
    pub(crate) fn reads_text(&self) -> bool {
        matches!(
            self,
            Self::Text(_) | Self::Contains(..) | Self::Texts(..) | Self::Rows(..)
        ) || self.element().is_some_and(Element::is_told_by_text)
    }

    /// The element that it is about.
    pub fn element(&self) -> Option<&Element> {
        match self {
            Self::Seen(element)
            | Self::Count(element, _)
            | Self::Texts(element, _)
            | Self::Rows(element, _)
            | Self::State(element, _)
            | Self::Contains(element, _)
            | Self::Value(element, _)
            | Self::Description(element, _)
            | Self::Style(element, ..)
            | Self::Attribute(element, ..) => Some(element),
            Self::Text(_)
            | Self::Url(_)
            | Self::UrlContains(_)
            | Self::UrlMatches(_)
            | Self::Title(_)
            | Self::TabOpened(_)
            | Self::Dialog(_)
            | Self::Clipboard(_) => None,
            Self::Not(inner) => inner.element(),
        }
    }
}
