//! What can be done to an element.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "verb", content = "value", rename_all = "camelCase")]
pub enum Action {
    Click,
    /// Checks or unchecks, with a click unless it is so already.
    Check(bool),
    /// Picks the option with this label from a `<select>`, a combobox or a listbox.
    Select(String),
    /// Replaces the content at once.
    Fill(String),
    /// Adds to the content, key by key.
    Type(String),
    /// Adds to the content through an input method, committing with Enter.
    Compose(String),
}

impl Action {
    /// As in "cannot click the button".
    pub(crate) fn verb(&self) -> &'static str {
        match self {
            Self::Click => "click",
            Self::Check(true) => "check",
            Self::Check(false) => "uncheck",
            Self::Select(_) => "select from",
            Self::Fill(_) => "fill",
            Self::Type(_) => "type into",
            Self::Compose(_) => "compose into",
        }
    }

    pub(crate) fn typed(&self) -> Option<&str> {
        match self {
            Self::Fill(text) | Self::Type(text) | Self::Compose(text) => Some(text),
            Self::Click | Self::Check(_) | Self::Select(_) => None,
        }
    }
}
