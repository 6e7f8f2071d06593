//! A user's file, and places in it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::Diagnostic;

/// Another runner's report, with its screenshots, can come near this. No file that a person writes does.
const MOST_MEBIBYTES: u64 = 1024;

/// The text of a file, with the path under which the user knows it.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: String,
    pub text: String,
}

/// One line of a file with a part of it marked. It carries its own text, so it outlives the [`Source`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub path: String,
    /// Counted from 1.
    pub line: usize,
    /// The whole line, without its ending.
    pub text: String,
    /// Bytes of `text`.
    pub marked: Range<usize>,
}

impl Source {
    /// A leading byte order mark is dropped, since no format of ours gives it a meaning.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Self {
            path: path.into(),
            text,
        }
    }

    /// Reads `file` as UTF-8. Messages will call it `shown`.
    pub fn read(file: &Path, shown: impl Into<String>) -> Result<Self, Diagnostic> {
        Self::read_at_most(MOST_MEBIBYTES, file, shown)
    }

    /// As [`Self::read`], with a lower limit on its size.
    pub fn read_at_most(
        mebibytes: u64,
        file: &Path,
        shown: impl Into<String>,
    ) -> Result<Self, Diagnostic> {
        let shown = shown.into();
        let bytes = bytes_within(mebibytes << 20, file)
            .map_err(|error| Diagnostic::new(format!("cannot read {shown}: {error}")))?;
        match bytes.map(String::from_utf8) {
            Some(Ok(text)) => Ok(Self::new(shown, text)),
            Some(Err(_)) => Err(Diagnostic::new(format!("{shown} is not UTF-8 text"))
                .note("save it with the encoding UTF-8")),
            None => Err(Diagnostic::new(format!(
                "{shown} is larger than the limit of {mebibytes} MiB"
            ))),
        }
    }

    /// The place of these bytes. A span of several lines is marked on its first.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = boundary(&self.text, span.start);
        let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[line_start..].lines().next().unwrap_or_default();
        let within = |at: usize| boundary(text, at.max(start) - line_start);
        Place {
            path: self.path.clone(),
            line: 1 + self.text[..line_start]
                .bytes()
                .filter(|&byte| byte == b'\n')
                .count(),
            text: text.to_owned(),
            marked: within(start)..within(span.end),
        }
    }

    /// The place of a line, counted from 1, with all but its indentation marked.
    pub fn line(&self, line: usize) -> Place {
        let text = self
            .text
            .lines()
            .nth(line.saturating_sub(1))
            .unwrap_or_default();
        let start = text.len() - text.trim_start().len();
        Place {
            path: self.path.clone(),
            line,
            text: text.to_owned(),
            marked: start..text.trim_end().len().max(start),
        }
    }
}

impl Place {
    /// Moves the mark to `part` if the marked text holds it. It may not: an outline's step is written with `<names>`.
    #[must_use]
    pub fn narrowed_to(mut self, part: &str) -> Self {
        if let Some(at) = self.text[self.marked.clone()].find(part) {
            let start = self.marked.start + at;
            self.marked = start..start + part.len();
        }
        self
    }
}

/// `None` past the limit. A pipe or a device tells its length only by being read.
fn bytes_within(limit: u64, file: &Path) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(file)?;
    let length = file.metadata()?.len();
    if length > limit {
        return Ok(None);
    }
    let mut bytes = Vec::with_capacity(length as usize);
    let length = file.take(limit + 1).read_to_end(&mut bytes)?;
    Ok((length as u64 <= limit).then_some(bytes))
}

/// The nearest character boundary at or before `at`.
fn boundary(text: &str, at: usize) -> usize {
    (0..=at.min(text.len()))
        .rfind(|&at| text.is_char_boundary(at))
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_over_several_lines_is_marked_on_its_first() {
        let place = Source::new("a.toml", "\u{feff}one\r\ntwo = [\r\n]\r\n").place(11..16);
        assert_eq!(
            (place.line, place.text.as_str(), place.marked),
            (2, "two = [", 6..7)
        );
    }

    #[test]
    fn a_file_is_refused_past_its_limit_even_if_it_has_no_length() {
        let error = Source::read_at_most(1, "/dev/zero".as_ref(), "zero").unwrap_err();
        assert_eq!(error.message, "zero is larger than the limit of 1 MiB");
    }

    #[test]
    fn a_span_past_the_end_or_inside_a_character_is_still_a_place() {
        let source = Source::new("a", "场景\n");
        assert_eq!(source.place(1..4).marked, 0..3);
        assert_eq!(source.place(90..99).line, 2);
    }
}
