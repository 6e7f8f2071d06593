//! The keywords of each language, read from `keywords.tsv`.

use std::cmp::Reverse;
use std::sync::LazyLock;

use crate::ast::KeywordType;

/// What a `Keyword:` line opens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Section {
    Feature,
    Rule,
    Background,
    Scenario,
    Examples,
}

pub(crate) struct Dialect {
    pub(crate) code: &'static str,
    /// In English.
    pub(crate) name: &'static str,
    /// Without their colons.
    pub(crate) titles: Vec<(&'static str, Section)>,
    /// The longest first, since one can begin another.
    pub(crate) steps: Vec<(&'static str, KeywordType)>,
    outlines: &'static str,
}

/// English comes first, so that it is the one named for a keyword that several languages have.
pub(crate) static DIALECTS: LazyLock<Vec<Dialect>> = LazyLock::new(|| {
    let rows = include_str!("keywords.tsv")
        .lines()
        .filter(|row| !row.starts_with('#'));
    let mut dialects: Vec<_> = rows.map(Dialect::from_row).collect();
    dialects.sort_by_key(|dialect| dialect.code != "en");
    dialects
});

impl Dialect {
    pub(crate) fn english() -> &'static Self {
        &DIALECTS[0]
    }

    pub(crate) fn named(code: &str) -> Option<&'static Self> {
        DIALECTS.iter().find(|dialect| dialect.code == code)
    }

    fn from_row(row: &'static str) -> Self {
        use KeywordType::{Action, Conjunction, Context, Outcome, Unknown};
        use Section::{Background, Examples, Feature, Rule, Scenario};

        let columns: Vec<_> = row.split('\t').collect();
        let mut steps = keywords(
            &columns[7..],
            &[Context, Action, Outcome, Conjunction, Conjunction],
        );
        steps.sort_by_key(|&(keyword, _)| (Reverse(keyword.len()), keyword));
        steps.dedup_by(|repeat, kept| {
            let same = repeat.0 == kept.0;
            if same && repeat.1 != kept.1 {
                kept.1 = Unknown;
            }
            same
        });
        Self {
            code: columns[0],
            name: columns[12],
            titles: keywords(
                &columns[1..],
                &[Feature, Rule, Background, Scenario, Scenario, Examples],
            ),
            steps,
            outlines: columns[5],
        }
    }

    /// The keyword, if `text` opens with one and its colon.
    pub(crate) fn title(&self, text: &str) -> Option<(&'static str, Section)> {
        let opens = |keyword| {
            text.strip_prefix(keyword)
                .is_some_and(|rest: &str| rest.starts_with(':'))
        };
        self.titles
            .iter()
            .copied()
            .find(|&(keyword, _)| opens(keyword))
    }

    pub(crate) fn step(&self, text: &str) -> Option<(&'static str, KeywordType)> {
        self.steps
            .iter()
            .copied()
            .find(|(keyword, _)| text.starts_with(keyword))
    }

    pub(crate) fn is_outline(&self, keyword: &str) -> bool {
        self.outlines.split('|').any(|outline| outline == keyword)
    }

    /// A keyword to show in advice.
    pub(crate) fn word_for(&self, section: Section) -> &'static str {
        let mut titles = self
            .titles
            .iter()
            .filter(|(keyword, opens)| *opens == section && !self.is_outline(keyword));
        // Most languages list their word for "Example" before that for "Scenario", and English "Rule" before their own.
        let usual = match section {
            Section::Scenario | Section::Rule => titles.next_back(),
            _ => titles.next(),
        };
        usual.map_or("", |(keyword, _)| keyword)
    }
}

fn keywords<T: Copy>(columns: &[&'static str], meanings: &[T]) -> Vec<(&'static str, T)> {
    let columns = columns.iter().zip(meanings);
    columns
        .flat_map(|(column, &meaning)| column.split('|').map(move |keyword| (keyword, meaning)))
        .collect()
}
