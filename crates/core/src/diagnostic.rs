//! Something that went wrong, said for the user: what, where in their files, and what to do.

use std::borrow::Cow;
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::Place;

/// Longer lines of a message or note are cut when shown.
const LINE_LIMIT: usize = 400;

/// Text goes in whole. It is cut only when rendered, after redaction, so that no cut can split a secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// One line, in lower case, with no full stop.
    pub message: String,
    pub place: Option<Box<Place>>,
    /// Evidence and advice. A note may have several lines.
    pub notes: Vec<String>,
    /// Whose fault it is, where the error alone shows that.
    pub suspect: Option<Suspect>,
}

/// A part of the whole that can be at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Suspect {
    Backend,
    FrontEnd,
    Contract,
    Model,
    Environment,
    Test,
}

impl fmt::Display for Suspect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Backend => "backend",
            Self::FrontEnd => "front end",
            Self::Contract => "contract",
            Self::Model => "model",
            Self::Environment => "environment",
            Self::Test => "test",
        })
    }
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            place: None,
            notes: Vec::new(),
            suspect: None,
        }
    }

    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        self.place = Some(Box::new(place));
        self
    }

    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds each note. An `Option` will do.
    #[must_use]
    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// An `Option` will do.
    #[must_use]
    pub fn suspect(mut self, suspect: impl Into<Option<Suspect>>) -> Self {
        self.suspect = suspect.into();
        self
    }

    /// The message as it is shown.
    pub fn headline(&self) -> String {
        shown(&self.message, LINE_LIMIT)
    }

    /// As [`Display`](fmt::Display), with ANSI colours.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled(), LINE_LIMIT)
    }

    /// As [`Display`](fmt::Display), with no line of the message or notes cut. For files.
    pub fn whole(&self) -> String {
        self.render(&Renderer::plain(), usize::MAX)
    }

    fn render(&self, renderer: &Renderer, limit: usize) -> String {
        let title = Level::ERROR.primary_title(shown(&self.message, limit));
        let mut group = Group::with_title(title);
        if let Some(place) = &self.place {
            let mark = AnnotationKind::Primary.span(place.marked.clone());
            let snippet = Snippet::source(&place.text)
                .path(&place.path)
                .line_start(place.line);
            group = group.element(snippet.annotation(mark));
        }
        let notes = self
            .notes
            .iter()
            .map(|note| Level::NOTE.no_name().message(shown(note, limit)));
        renderer.render(&[group.elements(notes)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.render(&Renderer::plain(), LINE_LIMIT))
    }
}

impl std::error::Error for Diagnostic {}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

fn shown(text: &str, limit: usize) -> String {
    let lines: Vec<_> = text.lines().map(|line| inert(&cut(line, limit))).collect();
    lines.join("\n")
}

/// At most `limit` characters, with an ellipsis where some were dropped.
pub fn cut(text: &str, limit: usize) -> Cow<'_, str> {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// One line that a terminal cannot take for a command: control characters become their pictures.
pub fn inert(text: &str) -> String {
    let picture = |c: char| match c {
        '\t' => ' ',
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        c if c.is_control() => '\u{fffd}',
        c => c,
    };
    text.chars().map(picture).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Source;

    #[test]
    fn shows_the_line_with_its_mark_and_the_notes() {
        let source = Source::new(
            "features/edit.feature",
            "\n    When I click the \"Save\" button\n",
        );
        let diagnostic = Diagnostic::new("no \"Save\" button after 10s")
            .at(source.line(2).narrowed_to("the \"Save\" button"))
            .note("nearest: the \"Save draft\" button");
        let expected = r#"error: no "Save" button after 10s
 --> features/edit.feature:2:18
  |
2 |     When I click the "Save" button
  |                  ^^^^^^^^^^^^^^^^^
  |
  = nearest: the "Save draft" button"#;
        assert_eq!(diagnostic.to_string(), expected);
    }

    #[test]
    fn text_from_outside_cannot_drive_the_terminal_or_flood_it() {
        let shown = Diagnostic::new("a\x1b[2Jb")
            .note("\x1b]0;title\x07")
            .note("x".repeat(9000))
            .to_string();
        assert!(!shown.contains(['\x1b', '\x07']), "{shown:?}");
        assert!(shown.len() < 600);
    }
}
