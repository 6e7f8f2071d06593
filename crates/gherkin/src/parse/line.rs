//! One line of a feature file: what kind it is, and its parts.

use crate::ast::{Cell, KeywordType, Location};
use crate::dialect::{Dialect, Section};

#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    /// Without its ending.
    pub(crate) whole: &'a str,
    /// Without the white space around it.
    pub(crate) text: &'a str,
    /// In characters.
    pub(crate) indent: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Blank,
    Comment,
    Tags,
    Title(&'static str, Section),
    Step(&'static str, KeywordType),
    Row,
    Delimiter(&'static str),
    Other,
}

/// A byte order mark counts, as joining files leaves some inside.
fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

impl<'a> Line<'a> {
    pub(crate) fn new(number: usize, whole: &'a str) -> Self {
        let whole = whole.trim_end_matches('\r');
        Self {
            number,
            whole,
            text: whole.trim_matches(is_space),
            indent: whole.chars().take_while(|&c| is_space(c)).count(),
        }
    }

    pub(crate) fn kind(&self, dialect: &Dialect) -> Kind {
        match self.text.bytes().next() {
            None => Kind::Blank,
            Some(b'#') => Kind::Comment,
            Some(b'@') => Kind::Tags,
            Some(b'|') => Kind::Row,
            _ if self.text.starts_with("\"\"\"") => Kind::Delimiter("\"\"\""),
            _ if self.text.starts_with("```") => Kind::Delimiter("```"),
            _ => {
                let title = dialect
                    .title(self.text)
                    .map(|(keyword, section)| Kind::Title(keyword, section));
                // The space that ends a keyword may also end the line.
                let step = || dialect.step(self.whole.trim_start_matches(is_space));
                title
                    .or_else(|| step().map(|(keyword, kind)| Kind::Step(keyword, kind)))
                    .unwrap_or(Kind::Other)
            }
        }
    }

    pub(crate) fn location(&self) -> Location {
        self.at(0)
    }

    fn at(&self, characters: usize) -> Location {
        Location {
            line: self.number,
            column: self.indent + characters + 1,
        }
    }

    /// What follows the first `bytes` of the text.
    pub(crate) fn after(&self, bytes: usize) -> &'a str {
        self.text
            .get(bytes..)
            .unwrap_or_default()
            .trim_matches(is_space)
    }

    /// The line less `indent` characters of its indentation.
    pub(super) fn dedented(&self, indent: usize) -> &'a str {
        let mut rest = self.whole.chars();
        rest.by_ref().take(indent.min(self.indent)).for_each(drop);
        rest.as_str()
    }

    /// The code of a `# language: code` line.
    pub(super) fn language(&self) -> Option<&'a str> {
        let rest = self.after(1).strip_prefix("language")?;
        let code = rest.trim_start().strip_prefix(':')?.trim_start();
        let is_code = |c: char| c.is_ascii_alphabetic() || c == '-' || c == '_';
        (!code.is_empty() && code.chars().all(is_code)).then_some(code)
    }

    /// The names of a line of tags, without their `@`.
    pub(super) fn tags(&self) -> Vec<(Location, &'a str)> {
        let mut hashes = self.text.match_indices('#').map(|(at, _)| &self.text[..at]);
        let uncommented = hashes
            .find(|before| before.ends_with(is_space))
            .unwrap_or(self.text);
        let mut column = 0;
        let tags = uncommented.split('@').skip(1).map(|tag| {
            let location = self.at(column);
            column += tag.chars().count() + 1;
            (location, tag.trim_end_matches(is_space))
        });
        tags.filter(|(_, name)| !name.is_empty()).collect()
    }

    /// The cells of a table row, and what follows its last `|`.
    pub(super) fn cells(&self) -> (Vec<Cell>, &'a str) {
        let mut cells = Vec::new();
        let (mut start, mut start_column) = (1, 1);
        let mut chars = self.text.char_indices().enumerate().skip(1);
        while let Some((column, (at, c))) = chars.next() {
            if c == '\\' {
                chars.next();
            } else if c == '|' {
                let cell = &self.text[start..at];
                let padding = cell.chars().take_while(|&c| is_space(c)).count();
                cells.push(Cell {
                    location: self.at(start_column + padding),
                    value: unescape(cell.trim_matches(is_space)),
                });
                (start, start_column) = (at + 1, column + 1);
            }
        }
        (cells, self.after(start))
    }
}

fn unescape(cell: &str) -> String {
    let mut value = String::with_capacity(cell.len());
    let mut chars = cell.chars().peekable();
    while let Some(c) = chars.next() {
        match chars.next_if(|next| c == '\\' && matches!(next, 'n' | '|' | '\\')) {
            Some('n') => value.push('\n'),
            escaped => value.push(escaped.unwrap_or(c)),
        }
    }
    value
}
