//! What Gherkin allows but nobody means: each would make a run test less than its file says.

mod description;

use std::collections::HashSet;

use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Source};

use self::description::Description;
use crate::ast::{Child, Document, Examples, Heading, Row, Scenario, Step};
use crate::compile::column_at;
use crate::dialect::{Dialect, Section};
use crate::problems::Problems;

/// Finds Gherkin that has become free text, parts that are empty, `<names>` that nothing fills, and cells that are lost.
///
/// A `<name>` in a scenario that is no outline is left alone.
pub fn check(document: &Document, source: &Source) -> Vec<Diagnostic> {
    check_with_steps(document, source, &|_| false)
}

/// As [`check`], for a caller that knows the steps. A line of a description that holds one is reported even where its
/// form could be prose. `is_step` is given text with no keyword, and only from descriptions.
pub fn check_with_steps(
    document: &Document,
    source: &Source,
    is_step: &dyn Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let mut checker = Checker {
        is_step,
        dialect: Dialect::english(),
        problems: Problems::new(source),
    };
    match &document.feature {
        Some(feature) => {
            checker.dialect = Dialect::named(feature.language).unwrap_or(checker.dialect);
            checker.group(&feature.heading, Section::Feature, &feature.children);
        }
        None => checker.no_scenarios(1, "file"),
    }
    checker.problems.in_order()
}

struct Checker<'a> {
    dialect: &'static Dialect,
    is_step: &'a dyn Fn(&str) -> bool,
    problems: Problems<'a>,
}

impl Checker<'_> {
    fn group(&mut self, heading: &Heading, section: Section, children: &[Child]) {
        let before = self.problems.count();
        self.description(heading, section, &[]);
        for child in children {
            match child {
                Child::Background(background) => {
                    self.description(&background.heading, Section::Background, &background.steps);
                    self.arguments(&background.steps);
                }
                Child::Scenario(scenario) => self.scenario(scenario),
                Child::Rule(rule) => self.group(&rule.heading, Section::Rule, &rule.children),
            }
        }
        // A rule with no scenarios is a way to note one down, so only the whole file must have some.
        if section == Section::Feature
            && self.problems.count() == before
            && !has_scenarios(children)
        {
            self.no_scenarios(heading.location.line, "feature");
        }
    }

    fn no_scenarios(&mut self, line: usize, what: &str) {
        let advice = format!(
            "add one with `{}:`, or remove the file",
            self.dialect.word_for(Section::Scenario)
        );
        self.problems.add(
            line,
            Diagnostic::new(format!("this {what} has no scenarios")).note(advice),
        );
    }

    /// Whether it is sound. If not, that is also why its section seems empty.
    fn description(&mut self, heading: &Heading, section: Section, steps: &[Step]) -> bool {
        if heading.description.is_empty() || self.problems.is_full() {
            return true;
        }
        let Some((line, problem)) =
            Description::new(heading, section, steps, self.dialect, self.is_step).slip()
        else {
            return true;
        };
        self.problems.add(line, problem);
        false
    }

    fn scenario(&mut self, scenario: &Scenario) {
        let Scenario {
            heading,
            steps,
            examples,
            ..
        } = scenario;
        let line = heading.location.line;
        let is_sound = self.description(heading, Section::Scenario, steps);
        if is_sound && steps.is_empty() {
            let problem = Diagnostic::new(
                "this scenario has no steps, so it would pass without testing anything",
            );
            self.problems
                .add(line, problem.note("give it steps, or remove it"));
        } else if is_sound && examples.is_empty() && self.dialect.is_outline(heading.keyword) {
            let advice = format!(
                "add `{}:` and a table under its steps, or make it a `{}:`",
                self.dialect.word_for(Section::Examples),
                self.dialect.word_for(Section::Scenario)
            );
            self.problems.add(
                line,
                Diagnostic::new("this outline has no example rows").note(advice),
            );
        }
        self.arguments(steps);
        for examples in examples {
            self.examples(examples, steps);
        }
    }

    fn examples(&mut self, examples: &Examples, steps: &[Step]) {
        if self.description(&examples.heading, Section::Examples, &[])
            && examples.table_body.is_empty()
        {
            let problem = Diagnostic::new("these examples have no rows, so nothing runs for them")
                .note(
                    "a table's first row names the columns, and each row under it is one scenario",
                );
            self.problems.add(examples.heading.location.line, problem);
        }
        let Some(header) = &examples.table_header else {
            return;
        };
        if !self.closed_rows(std::iter::once(header).chain(&examples.table_body)) {
            return;
        }
        let mut seen = HashSet::new();
        if let Some(cell) = header
            .cells
            .iter()
            .find(|cell| !cell.value.is_empty() && !seen.insert(&cell.value))
        {
            let problem = Diagnostic::new(format!("two columns are called `{}`", cell.value));
            self.problems.add(
                header.location.line,
                problem.note("only the first would be used: rename or remove one"),
            );
        }
        for step in steps {
            self.names(step, header);
        }
    }

    fn names(&mut self, step: &Step, header: &Row) {
        let Some(name) = unfilled(&step.text, header).filter(|_| !self.problems.is_full()) else {
            return;
        };
        let columns = header.cells.iter().map(|cell| &cell.value);
        let problem = Diagnostic::new(format!(
            "no column of the examples on line {} fills `<{name}>`",
            header.location.line
        ))
        .notes(did_you_mean(name, columns))
        .note("if it is meant as text, put it in a cell: values are taken as they are");
        self.problems
            .add_marking(step.location.line, Some(&format!("<{name}>")), problem);
    }

    fn arguments(&mut self, steps: &[Step]) {
        for step in steps {
            self.closed_rows(step.data_table.iter().flat_map(|table| &table.rows));
            let Some(doc_string) = &step.doc_string else {
                continue;
            };
            if doc_string
                .media_type
                .as_ref()
                .is_some_and(|text| text.contains(doc_string.delimiter))
            {
                let problem = Diagnostic::new("a doc string cannot close on the line that opens it")
                    .note("as written, it takes in the lines below: put each delimiter on a line of its own");
                self.problems.add(doc_string.location.line, problem);
            }
        }
    }

    fn closed_rows<'r>(&mut self, mut rows: impl Iterator<Item = &'r Row>) -> bool {
        let Some(row) = rows.find(|row| row.unclosed) else {
            return true;
        };
        let problem = Diagnostic::new("the text after this row's last `|` would be dropped")
            .note("end each row with `|`");
        self.problems.add(row.location.line, problem);
        false
    }
}

fn has_scenarios(children: &[Child]) -> bool {
    children.iter().any(|child| match child {
        Child::Background(_) => false,
        Child::Scenario(_) => true,
        Child::Rule(rule) => has_scenarios(&rule.children),
    })
}

/// The first `<name>` in `text` that is no column. Comparisons, closing tags and addresses are not names.
fn unfilled<'a>(text: &'a str, header: &Row) -> Option<&'a str> {
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('<') {
        rest = after;
        if let Some((_, after)) = column_at(after, &header.cells) {
            rest = after;
            continue;
        }
        let end = after.find(['<', '>'])?;
        let name = &after[..end];
        let is_padded_column = header
            .cells
            .iter()
            .any(|cell| !cell.value.is_empty() && cell.value == name.trim());
        let is_name = name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && !name.ends_with([' ', '/'])
            && !name.contains(['"', '=', '@'])
            && !before.ends_with("(?");
        if after[end..].starts_with('>') && (is_name || is_padded_column) {
            return Some(name);
        }
    }
    None
}
