//! What can be done to an element.

use std::path::PathBuf;

use serde::Serialize;

use crate::Element;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "verb", content = "value", rename_all = "camelCase")]
pub enum Action {
    Click,
    DoubleClick,
    RightClick,
    /// Clicks where there is neither this element nor any control, as one does to close a menu.
    ClickOutside,
    Hover,
    ScrollTo,
    DragTo(Element),
    /// To a file input, hidden or not, to something that opens a file chooser, or to a drop zone.
    Upload(Vec<PathBuf>),
    /// Checks or unchecks, with a click unless it is so already.
    Check(bool),
    /// Picks the option with this label from a `<select>`, a combobox or a listbox.
    Select(String),
    /// Leaves just these options selected in a `<select multiple>`. In any other list, picks each.
    SelectMany(Vec<String>),
    /// Gives a field this value as its kind takes one: as text, as an option's label, or `checked` or `unchecked`.
    Enter(String),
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
            Self::DoubleClick => "double-click",
            Self::RightClick => "right-click",
            Self::ClickOutside => "click outside",
            Self::Hover => "hover over",
            Self::ScrollTo => "scroll to",
            Self::DragTo(_) => "drag",
            Self::Upload(_) => "upload to",
            Self::Check(true) => "check",
            Self::Check(false) => "uncheck",
            Self::Select(_) | Self::SelectMany(_) => "select from",
            Self::Fill(text) if text.is_empty() => "clear",
            Self::Fill(_) | Self::Enter(_) => "fill",
            Self::Type(_) => "type into",
            Self::Compose(_) => "compose into",
        }
    }

    pub(crate) fn files(&self) -> &[PathBuf] {
        match self {
            Self::Upload(files) => files,
            _ => &[],
        }
    }

    pub(crate) fn typed(&self) -> Option<&str> {
        match self {
            Self::Fill(text) | Self::Type(text) | Self::Compose(text) => Some(text),
            _ => None,
        }
    }
}
