//! Gherkin. A feature is the file, a rule a group, a background a hook, and a scenario or an outline one test.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use greenroom_core::{Diagnostic, Source};
use greenroom_gherkin::ast::{Child, Heading, Step};
use greenroom_gherkin::{Ids, Tag, compile, parse};

use super::{Block, FILE, Fact, Kind, Language, Outline, Skip, Span, steps};
use crate::Surroundings;

/// The span of each step, by its line.
type Steps = BTreeMap<usize, Span>;

impl Outline {
    pub(crate) fn of_feature(
        file: &Path,
        source: Source,
        surroundings: &Surroundings,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut ids = Ids::default();
        let document = parse(&source, &mut ids)?;
        let mut outline = Self::new(file, source, Language::Gherkin);
        let Some(feature) = &document.feature else {
            return Ok(outline);
        };
        for comment in &document.comments {
            outline.comment(outline.line(comment.location.line), false);
        }
        let mut spans = Steps::new();
        outline.blocks[FILE].head = outline.line(feature.heading.location.line);
        outline.describe(FILE, &feature.heading, &feature.tags);
        outline.children(&feature.children, outline.source.text.len(), &mut spans);

        // A background's steps come again with each scenario.
        let (mut seen, pickles) = (HashSet::new(), compile(&document, &mut ids));
        for pickle in &pickles {
            // Hooks have no line in the feature, so they stand right after the scenario's title.
            let test = outline.block_at(outline.line(pickle.location.line).start);
            let at = outline.blocks[test].head.end;
            let hooks = (surroundings.hooks)(pickle).into_iter();
            (outline.facts).extend(hooks.map(|it| (at..at, Fact::Code(it.into()))));
            for step in pickle.steps.iter().filter(|it| {
                seen.insert((
                    it.line,
                    &it.text,
                    it.doc_string.as_ref().map(|it| &it.content),
                ))
            }) {
                let span = &spans[&step.line];
                let facts = steps::facts(step, &surroundings.step);
                outline
                    .facts
                    .extend(facts.into_iter().map(|fact| (span.clone(), fact)));
            }
        }
        Ok(outline.sorted())
    }

    fn children(&mut self, children: &[Child], end: usize, spans: &mut Steps) {
        let start = |outline: &Self, child| {
            let (_, heading, tags, _) = parts(child);
            outline
                .line(tags.first().map_or(heading.location, |it| it.location).line)
                .start
        };
        for (index, child) in children.iter().enumerate() {
            let (kind, heading, tags, steps) = parts(child);
            let next = children.get(index + 1).map_or(end, |it| start(self, it));
            let head = self.line(heading.location.line);
            let span = start(self, child)..self.end_before(next).max(head.end);
            let mut block = Block::new(kind, span.clone(), head, &heading.name);
            block.is_empty = kind == Kind::Test && steps.is_empty();
            self.open(block);
            self.describe(self.blocks.len() - 1, heading, tags);
            for step in steps {
                let line = step.location.line;
                spans.insert(
                    line,
                    self.line(line).start..self.line(last_line(step)).end.min(span.end),
                );
            }
            match child {
                Child::Rule(rule) => self.children(&rule.children, next, spans),
                Child::Scenario(scenario) => {
                    let rows = scenario.examples.iter().flat_map(|it| &it.table_body);
                    let rows: Vec<_> = rows.map(|row| self.line(row.location.line)).collect();
                    self.facts
                        .extend(rows.into_iter().map(|row| (row, Fact::Examples)));
                }
                Child::Background(_) => {}
            }
        }
    }

    /// Where a block ends: comments are about what comes next, unless they touch the block and not what comes next.
    fn end_before(&self, next: usize) -> usize {
        let is_last = next == self.source.text.len();
        let last = self.line_at(next) - usize::from(!is_last);
        let text = |line| self.text(&self.line(line));
        let code = (1..=last).rfind(|&line| !text(line).is_empty() && !text(line).starts_with('#'));
        let code = code.unwrap_or(1);
        let blank = (code..=last).find(|&line| text(line).is_empty());
        self.line(blank.map_or(if is_last { last } else { code }, |it| it - 1))
            .end
    }

    /// Reads a block's tags, and its description as a docstring.
    fn describe(&mut self, block: usize, heading: &Heading, tags: &[Tag]) {
        for tag in tags {
            let line = self.line(tag.location.line);
            let start = line.start + self.text(&line).find(&*tag.name).unwrap_or_default();
            let span = start..start + tag.name.len();
            match &*tag.name {
                "@todo" | "@pending" => self.blocks[block].is_todo = true,
                "@skip" => {
                    let names_issue = |it: &Tag| {
                        it.name.contains(|c: char| c.is_ascii_digit())
                            && !it.name.starts_with("@timeout")
                    };
                    let has_reason = tags.iter().any(names_issue);
                    self.blocks[block].skip = Some(Skip { span, has_reason });
                }
                name if name.starts_with("@lane:") => self.comment(span, true),
                _ => {}
            }
        }
        let mut line = heading.location.line;
        for written in heading
            .description
            .lines()
            .map(str::trim)
            .filter(|it| !it.is_empty())
        {
            let mut later = line + 1..=self.line_starts.len();
            line = later
                .find(|&it| self.text(&self.line(it)) == written)
                .unwrap_or(line);
            self.comment(self.line(line), true);
        }
    }
}

fn parts(child: &Child) -> (Kind, &Heading, &[Tag], &[Step]) {
    match child {
        Child::Background(it) => (Kind::Hook, &it.heading, &[], &it.steps),
        Child::Scenario(it) => (Kind::Test, &it.heading, &it.tags, &it.steps),
        Child::Rule(it) => (Kind::Group, &it.heading, &it.tags, &[]),
    }
}

fn last_line(step: &Step) -> usize {
    let doc_string =
        (step.doc_string.as_ref()).map(|it| it.location.line + it.content.lines().count());
    let table = step.data_table.as_ref().and_then(|it| it.rows.last());
    let last = doc_string.max(table.map(|row| row.location.line));
    last.unwrap_or(step.location.line)
}
