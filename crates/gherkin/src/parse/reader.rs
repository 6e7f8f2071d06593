//! The parser's way through the lines: past blanks, comments and tags, and past lines that are wrong.

use std::iter::{Enumerate, Peekable};
use std::str::Lines;

use greenroom_core::suggest::nearest;
use greenroom_core::{Diagnostic, Source};

use super::line::{Kind, Line};
use crate::ast::{Comment, DocString, Heading, Location};
use crate::dialect::{DIALECTS, Dialect, Section};
use crate::near_miss;
use crate::problems::Problems;

pub(super) struct Reader<'a> {
    source: &'a Source,
    lines: Peekable<Enumerate<Lines<'a>>>,
    /// The kind of the next line, once it is known.
    kind: Option<Kind>,
    may_set_language: bool,
    /// The last line that was wrong. Those that follow it directly are mostly its consequences.
    last_wrong: Option<usize>,
    /// The last line taken that was no blank, comment or tag.
    pub(super) last_line: usize,
    pub(super) dialect: &'static Dialect,
    /// Read, and waiting for the line that they belong to.
    pub(super) tags: Vec<(Location, &'a str)>,
    pub(super) comments: Vec<Comment>,
    pub(super) problems: Problems<'a>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self {
            source,
            lines: source.text.lines().enumerate().peekable(),
            kind: None,
            may_set_language: true,
            last_wrong: None,
            last_line: 0,
            dialect: Dialect::english(),
            tags: Vec::new(),
            comments: Vec::new(),
            problems: Problems::new(source),
        }
    }

    fn peek_any(&mut self) -> Option<(Line<'a>, Kind)> {
        let &(index, text) = self.lines.peek().filter(|_| !self.problems.is_full())?;
        let line = Line::new(index + 1, text);
        Some((
            line,
            *self.kind.get_or_insert_with(|| line.kind(self.dialect)),
        ))
    }

    fn skip(&mut self) {
        self.lines.next();
        self.kind = None;
    }

    pub(super) fn take(&mut self, line: Line) {
        self.last_line = line.number;
        self.skip();
    }

    /// The next line that is no blank, comment or tag.
    pub(super) fn peek(&mut self) -> Option<(Line<'a>, Kind)> {
        while let Some((line, kind)) = self.peek_any() {
            self.may_set_language &= matches!(kind, Kind::Blank | Kind::Comment);
            match kind {
                Kind::Blank => {}
                Kind::Comment => self.comment(line),
                Kind::Tags => self.tag_line(line),
                Kind::Title(_, Section::Background)
                | Kind::Step(..)
                | Kind::Row
                | Kind::Delimiter(_) => {
                    if let Some(problem) = self.drop_tags("this line cannot have tags") {
                        self.problems.add(line.number, problem);
                    }
                    return Some((line, kind));
                }
                Kind::Title(..) | Kind::Other => return Some((line, kind)),
            }
            self.skip();
        }
        let line = self.tags.last().map_or(0, |(location, _)| location.line);
        if let Some(problem) = self.drop_tags("nothing follows these tags") {
            self.problems.add(line, problem.note(self.end_of_file()));
        }
        None
    }

    fn drop_tags(&mut self, message: &str) -> Option<Diagnostic> {
        let (_, name) = std::mem::take(&mut self.tags).pop()?;
        let advice = format!(
            "move `@{name}` above a feature, a rule, a scenario or its examples, or remove it"
        );
        Some(Diagnostic::new(message).note(advice))
    }

    fn end_of_file(&self) -> String {
        format!(
            "the file ends at {}:{}",
            self.source.path,
            self.source.text.lines().count() + 1
        )
    }

    fn comment(&mut self, line: Line) {
        let Some(code) = line.language().filter(|_| self.may_set_language) else {
            let location = Location {
                line: line.number,
                column: 1,
            };
            self.comments.push(Comment {
                location,
                text: line.whole.to_owned(),
            });
            return;
        };
        self.may_set_language = false;
        if let Some(dialect) = Dialect::named(code) {
            self.dialect = dialect;
            return;
        }
        let by_name = DIALECTS
            .iter()
            .find(|dialect| dialect.name.eq_ignore_ascii_case(code));
        let codes = || DIALECTS.iter().map(|dialect| dialect.code);
        let advice = match by_name
            .map(|dialect| dialect.code)
            .or_else(|| nearest(code, codes()))
        {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => {
                "a language is given by its code, such as `en`, `fr`, `ja` or `zh-CN`".to_owned()
            }
        };
        let problem = Diagnostic::new(format!("Gherkin has no language `{code}`")).note(advice);
        self.problems.add(line.number, problem);
        // With no keywords to go by, every line would be an error.
        self.lines.by_ref().for_each(drop);
    }

    fn tag_line(&mut self, line: Line<'a>) {
        let tags = line.tags();
        match tags
            .iter()
            .find(|(_, name)| name.contains(char::is_whitespace))
        {
            Some((_, name)) => {
                let problem = Diagnostic::new(format!("the tag `@{name}` has white space in it"))
                    .note("a line that opens with `@` holds only tags, each one word: `@slow @needs-login`");
                self.problems.add_marking(line.number, Some(name), problem);
            }
            None => self.tags.extend(tags),
        }
    }

    /// Takes a title line and its description, which is all up to a line that can come next in `section`.
    pub(super) fn heading(
        &mut self,
        title: Line,
        keyword: &'static str,
        section: Section,
    ) -> Heading {
        self.take(title);
        let mut lines = Vec::new();
        while let Some((line, kind)) = self
            .peek_any()
            .filter(|&(_, kind)| !ends_description(kind, section))
        {
            match kind {
                Kind::Comment => self.comment(line),
                Kind::Blank if lines.is_empty() => {}
                _ => lines.push(line),
            }
            self.skip();
        }
        while lines.pop_if(|line| line.text.is_empty()).is_some() {}
        self.last_line = lines.last().unwrap_or(&title).number;
        Heading {
            location: title.location(),
            keyword,
            name: title.after(keyword.len() + 1).to_owned(),
            description: lines
                .iter()
                .map(|line| line.whole)
                .collect::<Vec<_>>()
                .join("\n"),
            description_lines: lines.iter().map(|line| line.number).collect(),
        }
    }

    pub(super) fn doc_string(&mut self, opening: Line, delimiter: &'static str) -> DocString {
        self.take(opening);
        let mut lines = Vec::new();
        loop {
            let Some((index, text)) = self.lines.next() else {
                let problem = Diagnostic::new("this doc string is never closed")
                    .note(format!("end it with {delimiter} on a line of its own"))
                    .note(self.end_of_file());
                self.problems.add(opening.number, problem);
                break;
            };
            let line = Line::new(index + 1, text);
            self.last_line = line.number;
            if line.text.starts_with(delimiter) {
                break;
            }
            lines.push(line.dedented(opening.indent));
        }
        let escaped = if delimiter == "```" {
            r"\`\`\`"
        } else {
            r#"\"\"\""#
        };
        let media_type = opening.after(delimiter.len());
        DocString {
            location: opening.location(),
            content: lines.join("\n").replace(escaped, delimiter).into(),
            delimiter,
            media_type: (!media_type.is_empty()).then(|| media_type.into()),
        }
    }

    /// Reports a line that cannot stand where it does, and passes it. `within` is the section that it is in.
    pub(super) fn reject(&mut self, line: Line, kind: Kind, within: Option<Section>) {
        let follows_wrong = self.last_wrong == Some(self.last_line);
        let miss = match kind {
            Kind::Other if !follows_wrong || within.is_some() => {
                near_miss::any(line.text, self.dialect)
            }
            _ => None,
        };
        if let Some(problem) = miss {
            let ignored = within
                .is_none()
                .then(|| self.ignored_language_line())
                .flatten();
            self.problems.add(line.number, problem.notes(ignored));
        } else if !follows_wrong {
            self.problems
                .add(line.number, misplaced(kind, within, self.dialect));
        }
        match kind {
            Kind::Delimiter(delimiter) => drop(self.doc_string(line, delimiter)),
            _ => self.take(line),
        }
        self.tags.clear();
        self.last_wrong = Some(self.last_line);
    }

    fn ignored_language_line(&self) -> Option<String> {
        let comment = self
            .comments
            .iter()
            .find(|comment| comment.text.to_lowercase().contains("lang"))?;
        Some(format!(
            "line {} is only a comment: a language line is exactly `# language: CODE`, with a plain colon, above any tags",
            comment.location.line
        ))
    }
}

fn ends_description(kind: Kind, section: Section) -> bool {
    use Section::{Background, Examples, Feature, Rule, Scenario};
    match kind {
        Kind::Tags | Kind::Title(_, Scenario | Rule) => true,
        Kind::Title(_, Background) => matches!(section, Feature | Rule),
        Kind::Title(_, Examples) => matches!(section, Scenario | Examples),
        Kind::Step(..) => matches!(section, Background | Scenario),
        Kind::Row => section == Examples,
        _ => false,
    }
}

fn misplaced(kind: Kind, within: Option<Section>, dialect: &Dialect) -> Diagnostic {
    let word = |section| dialect.word_for(section);
    let (message, advice) = match (kind, within) {
        (_, None) => (
            format!("this comes before the `{}:` line", word(Section::Feature)),
            "a file opens with that line; only tags and `#` comments may be above it".to_owned(),
        ),
        (Kind::Title(_, Section::Feature), _) => {
            ("a file holds only one feature".into(), "move this one to a file of its own".into())
        }
        (Kind::Title(_, Section::Background), _) => (
            "a background cannot stand here".into(),
            "a feature or a rule has at most one, above its first scenario".into(),
        ),
        (Kind::Title(..), _) => (
            "these examples belong to no scenario".into(),
            "examples go under the steps of a scenario outline".into(),
        ),
        (Kind::Step(..), _) => (
            "this step belongs to no scenario".into(),
            format!("put it above the examples, or open a new scenario with `{}:`", word(Section::Scenario)),
        ),
        (Kind::Row, _) => (
            "this table belongs to no step".into(),
            format!("a step takes one table; a table of examples needs `{}:` above it", word(Section::Examples)),
        ),
        (Kind::Delimiter(_), _) => (
            "this doc string belongs to no step".into(),
            "a step takes one doc string, directly under it".into(),
        ),
        _ => (
            "this line opens with no keyword".into(),
            "a step fits on one line and opens with its keyword; free text goes directly under a title, or after `#`".into(),
        ),
    };
    Diagnostic::new(message).note(advice)
}
