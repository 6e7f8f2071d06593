//! An element, named as a person would: `the second "Delete" button in the row containing "Printer"`.

use std::fmt;
use std::num::NonZeroUsize;

use serde::{Deserialize, Deserializer, Serialize, de};

/// `the [ORDINAL] [NAME] KIND [containing "TEXT"] [in ELEMENT]`, which is also how it is displayed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Element {
    pub ordinal: Option<Ordinal>,
    /// For `element` the test id, and for `selector` the CSS.
    pub name: Option<Name>,
    pub kind: Kind,
    pub containing: Option<String>,
    pub within: Option<Box<Element>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Ordinal {
    /// Counted from 1.
    Nth(NonZeroUsize),
    Last,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Name {
    /// Matches whole, with white space folded and letter case kept.
    Exact(String),
    Regex(Pattern),
}

/// A JavaScript regular expression, evaluated in the page.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pattern {
    pub source: String,
    pub flags: String,
}

/// An ARIA role, or one of `field`, `text`, `image`, `element`, `frame`, `area` and `selector`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Kind(&'static str);

const KINDS: &str = "field text image element frame area selector \
    alert alertdialog application article banner blockquote button caption cell checkbox code columnheader combobox \
    complementary contentinfo definition deletion dialog document emphasis feed figure form generic grid gridcell \
    group heading img insertion link list listbox listitem log main mark marquee math menu menubar menuitem \
    menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio \
    radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong \
    subscript superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid \
    treeitem";

const ORDINALS: [&str; 10] = [
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
];

impl Kind {
    pub const FIELD: Self = Self("field");
    pub const FRAME: Self = Self("frame");
    pub const SELECTOR: Self = Self("selector");
    pub(crate) const OPTION: Self = Self("option");

    pub fn from_word(word: &str) -> Option<Self> {
        Self::words().find(|known| *known == word).map(Self)
    }

    pub fn words() -> impl Iterator<Item = &'static str> {
        KINDS.split(' ')
    }

    pub fn word(self) -> &'static str {
        self.0
    }
}

impl<'de> Deserialize<'de> for Kind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        Self::from_word(&word).ok_or_else(|| de::Error::custom(format!("unknown kind `{word}`")))
    }
}

impl Ordinal {
    /// Reads `first` to `tenth`, `last`, and figures such as `2nd` or `11th`.
    pub fn from_word(word: &str) -> Option<Self> {
        if word == "last" {
            return Some(Self::Last);
        }
        let position = match ORDINALS.iter().position(|known| *known == word) {
            Some(index) => index + 1,
            None => ["st", "nd", "rd", "th"]
                .iter()
                .find_map(|suffix| word.strip_suffix(suffix)?.parse().ok())?,
        };
        NonZeroUsize::new(position).map(Self::Nth)
    }
}

impl Element {
    /// `the KIND`, with nothing else said of it.
    pub fn new(kind: Kind) -> Self {
        Self {
            ordinal: None,
            name: None,
            kind,
            containing: None,
            within: None,
        }
    }

    /// `the "NAME" KIND`
    pub fn named(name: impl Into<String>, kind: Kind) -> Self {
        Self {
            name: Some(Name::Exact(name.into())),
            ..Self::new(kind)
        }
    }

    /// To type into: whatever has the focus, in any frame.
    pub fn focus() -> Self {
        Self::named(":focus", Kind::SELECTOR)
    }

    /// The whole document.
    pub fn root() -> Self {
        Self::named(":root", Kind::SELECTOR)
    }

    /// Adds `in OUTER` at its end.
    pub(crate) fn inside(mut self, outer: Option<&Element>) -> Self {
        self.within = match self.within {
            Some(own) => Some(own.inside(outer).into()),
            None => outer.cloned().map(Box::new),
        };
        self
    }

    /// What is in a frame is in its document.
    pub(crate) fn content(&self) -> Self {
        match self.kind {
            Kind::FRAME => Self::root().inside(Some(self)),
            _ => self.clone(),
        }
    }

    /// Whether it, or something that it is in, is told by a text that it contains.
    pub(crate) fn is_told_by_text(&self) -> bool {
        self.containing.is_some() || (self.within.as_deref()).is_some_and(Self::is_told_by_text)
    }

    /// The innermost frame that this element is in.
    pub(crate) fn frame(&self) -> Option<&Element> {
        std::iter::successors(self.within.as_deref(), |outer| outer.within.as_deref())
            .find(|outer| outer.kind == Kind::FRAME)
    }

    /// The phrase without its article.
    pub(crate) fn bare(&self) -> String {
        self.bare_as(self.kind.word())
    }

    /// `"Edit" button elements in …`
    pub(crate) fn plural(&self) -> String {
        match self.kind.word() {
            "element" => self.bare_as("elements"),
            kind => self.bare_as(&format!("{kind} elements")),
        }
    }

    fn bare_as(&self, kind: &str) -> String {
        let words = [
            self.ordinal.map(|ordinal| ordinal.to_string()),
            self.name.as_ref().map(Name::to_string),
            Some(kind.into()),
            (self.containing.as_deref()).map(|text| format!("containing {}", quoted(text))),
            self.within.as_ref().map(|outer| format!("in {outer}")),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }
}

/// `text` in the first of the steps' three kinds of quotes that it does not hold itself.
pub(crate) fn quoted(text: &str) -> String {
    let (open, close) = [('"', '"'), ('\'', '\'')]
        .into_iter()
        .find(|(quote, _)| !text.contains(*quote))
        .unwrap_or(('“', '”'));
    format!("{open}{text}{close}")
}

impl fmt::Display for Element {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the {}", self.bare())
    }
}

impl fmt::Display for Ordinal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Nth(position) = self else {
            return out.write_str("last");
        };
        match (position.get(), position.get() % 100, position.get() % 10) {
            (small @ ..=10, ..) => out.write_str(ORDINALS[small - 1]),
            (_, 11..=13, _) | (.., 0 | 4..) => write!(out, "{position}th"),
            (.., 1) => write!(out, "{position}st"),
            (.., 2) => write!(out, "{position}nd"),
            (.., 3) => write!(out, "{position}rd"),
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exact(name) => out.write_str(&quoted(name)),
            Self::Regex(pattern) => pattern.fmt(out),
        }
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "/{}/{}", self.source, self.flags)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.0)
    }
}
