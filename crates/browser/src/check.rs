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
    /// Matches the whole URL, or what follows its origin.
    UrlMatches(Pattern),
    Title(String),
    /// This and those below need exactly one element, negated or not.
    State(Element, State),
    Contains(Element, String),
    Value(Element, String),
    /// The attribute's name, then its value.
    Attribute(Element, String, String),
    Not(Box<Check>),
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
}

impl State {
    pub const ALL: [Self; 9] = [
        Self::Enabled,
        Self::Disabled,
        Self::Checked,
        Self::Unchecked,
        Self::Focused,
        Self::Selected,
        Self::Expanded,
        Self::Collapsed,
        Self::Loaded,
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

    pub(crate) fn element(&self) -> Option<&Element> {
        match self {
            Self::Seen(element)
            | Self::Count(element, _)
            | Self::State(element, _)
            | Self::Contains(element, _)
            | Self::Value(element, _)
            | Self::Attribute(element, ..) => Some(element),
            Self::Text(_) | Self::Url(_) | Self::UrlMatches(_) | Self::Title(_) => None,
            Self::Not(inner) => inner.element(),
        }
    }
}
