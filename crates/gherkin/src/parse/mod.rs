//! Standard Gherkin: text to a [`Document`].

mod limits;
pub(crate) mod line;
mod reader;

use greenroom_core::{Diagnostic, Source};

use self::line::{Kind, Line};
use self::reader::Reader;
use crate::Ids;
use crate::ast::{
    Background, Child, DataTable, Document, Examples, Feature, KeywordType, Location, Row, Rule,
    Scenario, Step, Tag,
};
use crate::dialect::Section;

/// Reads a feature file, going on after an error so as to report up to 50 of them.
///
/// A file of over 16 MB or 500,000 lines is refused, and so is one whose scenarios would expand past 512 MB.
pub fn parse(source: &Source, ids: &mut Ids) -> Result<Document, Vec<Diagnostic>> {
    limits::check_text(source)?;
    let mut parser = Parser {
        reader: Reader::new(source),
        ids,
    };
    let feature = parser.feature();
    let Reader {
        comments, problems, ..
    } = parser.reader;
    if problems.count() > 0 {
        return Err(problems.in_order());
    }
    if let Some(feature) = &feature {
        limits::check_expansion(feature, &source.path)?;
    }
    Ok(Document {
        uri: source.path.as_str().into(),
        feature,
        comments,
    })
}

/// A node gets its id when it is complete, which is the order that Cucumber's own parsers use.
struct Parser<'a> {
    reader: Reader<'a>,
    ids: &'a mut Ids,
}

impl Parser<'_> {
    fn feature(&mut self) -> Option<Feature> {
        let (line, keyword) = loop {
            match self.reader.peek()? {
                (line, Kind::Title(keyword, Section::Feature)) => break (line, keyword),
                (line, kind) => self.reader.reject(line, kind, None),
            }
        };
        let tags = std::mem::take(&mut self.reader.tags);
        Some(Feature {
            heading: self.reader.heading(line, keyword, Section::Feature),
            language: self.reader.dialect.code,
            children: self.children(Section::Feature),
            tags: self.tags(tags),
        })
    }

    fn children(&mut self, within: Section) -> Vec<Child> {
        let mut children = Vec::new();
        while let Some((line, kind)) = self.reader.peek() {
            match kind {
                Kind::Title(keyword, Section::Background) if children.is_empty() => {
                    children.push(Child::Background(Background {
                        heading: self.reader.heading(line, keyword, Section::Background),
                        steps: self.steps(Section::Background),
                        id: self.ids.fresh(),
                    }));
                }
                Kind::Title(keyword, Section::Scenario) => {
                    children.push(Child::Scenario(self.scenario(line, keyword)))
                }
                Kind::Title(_, Section::Rule) if within == Section::Rule => break,
                Kind::Title(keyword, Section::Rule) => {
                    children.push(Child::Rule(self.rule(line, keyword)))
                }
                _ => self.reader.reject(line, kind, Some(within)),
            }
        }
        children
    }

    fn rule(&mut self, line: Line, keyword: &'static str) -> Rule {
        let tags = std::mem::take(&mut self.reader.tags);
        Rule {
            heading: self.reader.heading(line, keyword, Section::Rule),
            children: self.children(Section::Rule),
            tags: self.tags(tags),
            id: self.ids.fresh(),
        }
    }

    fn scenario(&mut self, line: Line, keyword: &'static str) -> Scenario {
        let tags = std::mem::take(&mut self.reader.tags);
        let heading = self.reader.heading(line, keyword, Section::Scenario);
        let steps = self.steps(Section::Scenario);
        let mut examples = Vec::new();
        while let Some((line, kind)) = self.reader.peek() {
            match kind {
                Kind::Title(keyword, Section::Examples) => {
                    examples.push(self.examples(line, keyword))
                }
                Kind::Title(_, Section::Scenario | Section::Rule) => break,
                _ => self.reader.reject(line, kind, Some(Section::Examples)),
            }
        }
        Scenario {
            heading,
            steps,
            examples,
            last_line: self.reader.last_line,
            tags: self.tags(tags),
            id: self.ids.fresh(),
        }
    }

    fn examples(&mut self, line: Line, keyword: &'static str) -> Examples {
        let tags = std::mem::take(&mut self.reader.tags);
        let heading = self.reader.heading(line, keyword, Section::Examples);
        let mut rows = self.rows().into_iter();
        Examples {
            heading,
            table_header: rows.next(),
            table_body: rows.collect(),
            tags: self.tags(tags),
            id: self.ids.fresh(),
        }
    }

    fn steps(&mut self, within: Section) -> Vec<Step> {
        let mut steps = Vec::new();
        while let Some((line, kind)) = self.reader.peek() {
            match kind {
                Kind::Step(keyword, keyword_type) => {
                    steps.push(self.step(line, keyword, keyword_type))
                }
                Kind::Title(_, Section::Scenario | Section::Rule) => break,
                Kind::Title(_, Section::Examples) if within == Section::Scenario => break,
                _ => self.reader.reject(line, kind, Some(within)),
            }
        }
        steps
    }

    fn step(&mut self, line: Line, keyword: &'static str, keyword_type: KeywordType) -> Step {
        self.reader.take(line);
        let (mut doc_string, mut data_table) = (None, None);
        loop {
            match self.reader.peek() {
                Some((opening, Kind::Delimiter(delimiter))) if doc_string.is_none() => {
                    doc_string = Some(self.reader.doc_string(opening, delimiter));
                }
                Some((first, Kind::Row)) if data_table.is_none() => {
                    data_table = Some(DataTable {
                        location: first.location(),
                        rows: self.rows(),
                    });
                }
                _ => break,
            }
        }
        Step {
            id: self.ids.fresh(),
            location: line.location(),
            keyword,
            keyword_type,
            text: line.after(keyword.len()).into(),
            doc_string,
            data_table,
        }
    }

    fn rows(&mut self) -> Vec<Row> {
        let mut rows = Vec::new();
        while let Some((line, Kind::Row)) = self.reader.peek() {
            self.reader.take(line);
            let (cells, rest) = line.cells();
            let unclosed = !rest.is_empty() && !rest.starts_with('#');
            rows.push(Row {
                id: self.ids.fresh(),
                location: line.location(),
                cells,
                unclosed,
            });
        }
        if let Some(row) = rows
            .iter()
            .find(|row| row.cells.len() != rows[0].cells.len())
        {
            self.reader
                .problems
                .add(row.location.line, uneven(row, &rows[0]));
        }
        rows
    }

    fn tags(&mut self, tags: Vec<(Location, &str)>) -> Vec<Tag> {
        let tag = |(location, name)| Tag {
            id: self.ids.fresh(),
            location,
            name: format!("@{name}").into(),
        };
        tags.into_iter().map(tag).collect()
    }
}

fn uneven(row: &Row, first: &Row) -> Diagnostic {
    let cells = |row: &Row| match row.cells.len() {
        1 => "1 cell".to_owned(),
        count => format!("{count} cells"),
    };
    let full_width = row
        .cells
        .iter()
        .chain(&first.cells)
        .any(|cell| cell.value.contains('｜'));
    let advice = if full_width {
        "a full-width `｜` does not end a cell: write `|`"
    } else if row.unclosed || first.unclosed {
        "a row ends with `|`: what follows the last one is no cell"
    } else {
        "a `|` inside a cell is written `\\|`"
    };
    Diagnostic::new(format!(
        "this row has {}, and the table's first row has {}",
        cells(row),
        cells(first)
    ))
    .note(advice)
}
