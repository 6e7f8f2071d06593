//! Tells prose from the Gherkin that a slip has turned into a description.
//!
//! Under a title, Gherkin reads as free text whatever it does not expect. So a line's first word settles little, and
//! the evidence is how the line is written: prose has punctuation and runs over lines, while a step stands alone, quotes
//! its values and comes with other steps.

use greenroom_core::Diagnostic;

use crate::ast::{Heading, KeywordType, Step};
use crate::dialect::{Dialect, Section};
use crate::near_miss::{self, Miss, Odds};
use crate::parse::line::{Kind, Line};

/// How far above a swallowed step the title that was meant to open it is sought.
const TITLE_REACH: usize = 6;

pub(super) struct Description<'a> {
    heading: &'a Heading,
    section: Section,
    first_step: Option<&'a Step>,
    dialect: &'a Dialect,
    is_step: &'a dyn Fn(&str) -> bool,
    lines: Vec<(Line<'a>, Kind)>,
    has_markdown_table: bool,
}

impl<'a> Description<'a> {
    pub(super) fn new(
        heading: &'a Heading,
        section: Section,
        steps: &'a [Step],
        dialect: &'a Dialect,
        is_step: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        let lines = heading
            .description_lines
            .iter()
            .zip(heading.description.split('\n'));
        let lines = lines.map(|(&number, text)| Line::new(number, text));
        let mut lines: Vec<_> = lines.map(|line| (line, line.kind(dialect))).collect();
        blank_code_blocks(&mut lines);
        let is_ruler = |text: &str| text.contains("--") && text.chars().all(|c| "|-: ".contains(c));
        let has_markdown_table = lines
            .iter()
            .any(|&(line, kind)| kind == Kind::Row && is_ruler(line.text));
        Self {
            heading,
            section,
            first_step: steps.first(),
            dialect,
            is_step,
            lines,
            has_markdown_table,
        }
    }

    /// The first slip and its line. Those after it are mostly its consequences.
    pub(super) fn slip(&self) -> Option<(usize, Diagnostic)> {
        let (at, problem) = (0..self.lines.len()).find_map(|at| {
            let title = self.swallowed_title(at).map(|problem| (at, problem));
            title.or_else(|| {
                let problem = self.swallowed_content(at)?;
                Some(self.title_above(at).unwrap_or((at, problem)))
            })
        })?;
        let Heading {
            keyword, location, ..
        } = self.heading;
        let effect = format!(
            "as written, this is free text under `{keyword}:` on line {}, and does not run; if it is prose, reword it",
            location.line
        );
        Some((self.lines[at].0.number, problem.note(effect)))
    }

    fn takes_steps(&self) -> bool {
        matches!(self.section, Section::Background | Section::Scenario)
    }

    fn swallowed_title(&self, at: usize) -> Option<Diagnostic> {
        let (line, kind) = self.lines[at];
        match kind {
            Kind::Other => {
                let miss = near_miss::title(line.text, self.dialect)?;
                self.reads_as_title(at, &miss).then_some(miss.problem)
            }
            _ if is_sentence(line.text) => None,
            Kind::Title(_, Section::Background) => Some(
                Diagnostic::new("a background cannot stand here")
                    .note("a feature or a rule has at most one, above its first scenario"),
            ),
            Kind::Title(keyword, Section::Feature) if keyword == self.heading.keyword => {
                Some(Diagnostic::new("a file holds only one feature"))
            }
            _ => None,
        }
    }

    fn reads_as_title(&self, at: usize, miss: &Miss<Section>) -> bool {
        let line = self.lines[at].0;
        let has_colon = miss.odds == Odds::High;
        let is_plain = !is_sentence(line.text) && !has_clauses(line.text);
        let is_exact = line.text.split(' ').next() == Some(self.dialect.word_for(miss.meaning));
        match miss.meaning {
            Section::Scenario if has_colon && is_plain && !miss.rest.is_empty() => true,
            // The steps that follow would join the section above, which has none of its own.
            Section::Scenario | Section::Background if self.takes_steps() => {
                let is_indented = self
                    .first_step
                    .is_some_and(|step| step.location.column > line.indent + 1);
                line.indent < self.heading.location.column
                    && ((has_colon && is_plain) || is_indented)
            }
            Section::Scenario | Section::Background => {
                let next = self.lines[at + 1..]
                    .iter()
                    .find(|(_, kind)| *kind != Kind::Blank);
                next.is_some_and(|(next, kind)| {
                    let is_indented = next.indent > line.indent;
                    let is_gherkin = is_indented || (is_plain && !next.text.starts_with('*'));
                    matches!(kind, Kind::Step(..)) && is_gherkin && (has_colon || is_exact)
                })
            }
            Section::Rule => {
                has_colon && is_plain && at + 1 == self.lines.len() && !self.takes_steps()
            }
            Section::Feature | Section::Examples => false,
        }
    }

    /// The nearest line above `at` that was meant as a title.
    fn title_above(&self, at: usize) -> Option<(usize, Diagnostic)> {
        (at.saturating_sub(TITLE_REACH)..at)
            .rev()
            .find_map(|above| match self.lines[above] {
                (_, Kind::Title(_, Section::Examples)) if self.lines[at].1 == Kind::Row => {
                    let problem = Diagnostic::new("these examples belong to no scenario");
                    Some((
                        above,
                        problem.note("examples go under the steps of a scenario outline"),
                    ))
                }
                (line, Kind::Other) => {
                    let miss = near_miss::title(line.text, self.dialect)?;
                    (above + 1 == at || !is_sentence(line.text)).then_some((above, miss.problem))
                }
                _ => None,
            })
    }

    fn swallowed_content(&self, at: usize) -> Option<Diagnostic> {
        let (line, kind) = self.lines[at];
        let no_step = |what| Diagnostic::new(format!("this {what} belongs to no step"));
        match kind {
            Kind::Row if !self.has_markdown_table && line.text.matches('|').count() > 1 => Some(
                no_step("table")
                    .note("a table that is only for readers needs a Markdown `|---|` row"),
            ),
            Kind::Delimiter(_) if self.takes_steps() => Some(no_step("doc string")),
            Kind::Step(keyword, meaning)
                if self.reads_as_step(at, line.after(keyword.len()), meaning) =>
            {
                let advice = match self.section {
                    Section::Examples => "steps go above the examples".to_owned(),
                    _ => format!(
                        "put `{}:` or `{}:` above it",
                        self.dialect.word_for(Section::Scenario),
                        self.dialect.word_for(Section::Background)
                    ),
                };
                Some(Diagnostic::new("this step belongs to no scenario").note(advice))
            }
            Kind::Other => self
                .disguised(at)
                .or_else(|| self.near_step(at))
                .or_else(|| self.bare_step(at)),
            _ => None,
        }
    }

    /// Gherkin behind a full-width or invisible first character.
    fn disguised(&self, at: usize) -> Option<Diagnostic> {
        let line = self.lines[at].0;
        let problem = near_miss::symbol(line.text)?;
        let rest = line
            .text
            .trim_start_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric());
        let hides_gherkin = !matches!(
            Line::new(0, rest).kind(self.dialect),
            Kind::Other | Kind::Blank
        );
        (hides_gherkin
            || line.text.starts_with(['｜', '＠'])
            || is_phrased_as_step(rest.trim_start()))
        .then_some(problem)
    }

    /// For a line with a true step keyword, where no step can be.
    fn reads_as_step(&self, at: usize, rest: &str, meaning: KeywordType) -> bool {
        let line = self.lines[at].0;
        if (self.is_step)(rest) || (is_phrased_as_step(rest) && !self.runs_on(at)) {
            return true;
        }
        if line.text.starts_with('*') || is_sentence(line.text) {
            return false;
        }
        let step_follows = self.lines.get(at + 1).is_some_and(|&(next, kind)| {
            matches!(kind, Kind::Step(keyword, _) if keyword != "* ") && !is_sentence(next.text)
        });
        let is_plain = !has_clauses(line.text);
        if step_follows {
            return meaning == KeywordType::Context
                || (is_plain && meaning != KeywordType::Conjunction);
        }
        let is_telling = meaning == KeywordType::Context
            || self.section == Section::Examples
            || rest.starts_with("I ");
        is_telling && is_plain && !self.continues(at) && !self.is_followed_by_prose(at)
    }

    fn near_step(&self, at: usize) -> Option<Diagnostic> {
        let text = self.lines[at].0.text;
        let Miss {
            meaning,
            odds,
            rest,
            problem,
        } = near_miss::step(text, self.dialect)?;
        if (self.is_step)(rest) {
            return Some(problem);
        }
        if !self.takes_steps() {
            let is_step = if odds == Odds::Low {
                is_phrased_as_step(rest)
            } else {
                self.reads_as_step(at, rest, meaning)
            };
            return (is_step && !self.wraps(at)).then_some(problem);
        }
        // A first step that opens with "And" has lost the one before it.
        let is_missed = at + 1 == self.lines.len()
            && self
                .first_step
                .is_some_and(|step| step.keyword_type == KeywordType::Conjunction);
        let stands_alone = !is_sentence(text) && !self.wraps(at) && !self.runs_on(at);
        let is_step = match odds {
            Odds::High => true,
            Odds::Even => {
                let is_likely = meaning == KeywordType::Context
                    && !is_sentence(text)
                    && !has_clauses(text)
                    && at + 1 == self.lines.len();
                is_likely || (stands_alone && (!has_clauses(text) || rest.starts_with("I ")))
            }
            Odds::Low => {
                stands_alone
                    && (is_missed || (rest.starts_with("I ") && !text.starts_with(['-', '*'])))
            }
        };
        (is_step || (is_phrased_as_step(rest) && !self.runs_on(at))).then_some(problem)
    }

    /// A step with no keyword, or with one that is past recognising.
    fn bare_step(&self, at: usize) -> Option<Diagnostic> {
        let text = self.lines[at].0.text;
        let (_, rest) = text.split_once(' ')?;
        let is_known = [text, rest].into_iter().any(self.is_step);
        let is_alike = [text, rest]
            .iter()
            .any(|text| text.starts_with("I ") && is_phrased_as_step(text));
        let is_step = is_known || (is_alike && !self.wraps(at) && !self.runs_on(at));
        (is_step && self.takes_steps()).then(|| {
            let keywords = self
                .dialect
                .steps
                .iter()
                .rev()
                .take(6)
                .map(|(keyword, _)| format!("`{}`", keyword.trim_end()));
            let keywords: Vec<_> = keywords.collect();
            Diagnostic::new("this step has no keyword")
                .note(format!("open it with one, such as {}", keywords.join(", ")))
        })
    }

    /// The line above is prose that has not come to an end.
    fn continues(&self, at: usize) -> bool {
        let above = at.checked_sub(1).map(|above| self.lines[above]);
        above.is_some_and(|(line, kind)| {
            kind != Kind::Blank && !line.text.ends_with(['.', '!', '?', '。'])
        })
    }

    /// The line is the rest of a sentence that was wrapped.
    fn wraps(&self, at: usize) -> bool {
        self.continues(at) && self.lines[at].0.text.starts_with(char::is_lowercase)
    }

    /// The line below is the rest of this one's sentence.
    fn runs_on(&self, at: usize) -> bool {
        self.is_followed_by_prose(at) && self.lines[at + 1].0.text.starts_with(char::is_lowercase)
    }

    fn is_followed_by_prose(&self, at: usize) -> bool {
        self.lines.get(at + 1).is_some_and(|&(next, kind)| {
            let is_near_step = || {
                near_miss::step(next.text, self.dialect).is_some_and(|miss| miss.odds > Odds::Low)
            };
            kind == Kind::Other && (is_sentence(next.text) || !is_near_step())
        })
    }
}

/// What is between two Markdown fences is quoted, not meant to run.
fn blank_code_blocks(lines: &mut [(Line, Kind)]) {
    let fences: Vec<_> = (0..lines.len())
        .filter(|&at| lines[at].1 == Kind::Delimiter("```"))
        .collect();
    for &[open, close] in fences.as_chunks().0 {
        lines[open..=close]
            .iter_mut()
            .for_each(|(_, kind)| *kind = Kind::Blank);
    }
}

fn is_sentence(text: &str) -> bool {
    text.ends_with(['.', '!', '?', ',', ';', '。', '！', '？', '，', '；', '…'])
}

/// Whether there is a comma or a full stop outside quotes.
fn has_clauses(text: &str) -> bool {
    let mut unquoted = text.split('"').step_by(2);
    unquoted.any(|part| part.contains([',', '，', '、', '。']) || part.contains(". "))
}

/// As Greenroom's own steps are: `I open "/"`, `the "Save" button should be enabled`.
fn is_phrased_as_step(text: &str) -> bool {
    let is_wish = ["I want ", "I can ", "I need ", "I would ", "I'd "]
        .iter()
        .any(|wish| text.starts_with(wish));
    let has_subject = text.starts_with("I ")
        || text.starts_with("afterwards ")
        || (text.starts_with("the ") && text.contains(" should "));
    let has_value = text.contains(['"', '“']) || text.contains(" '") || text.contains(" <");
    has_subject && has_value && !is_wish && !is_sentence(text) && !has_clauses(text)
}
