//! The keyword that a line was meant to open with, and what is wrong with it.

use std::collections::HashMap;
use std::sync::LazyLock;

use greenroom_core::Diagnostic;

use crate::ast::KeywordType;
use crate::dialect::{DIALECTS, Dialect, Section};

/// English words that are a slip away from a keyword, or are a keyword in another language.
const WORDS: &[&str] = &[
    "a", "ad", "add", "aid", "an", "andy", "ant", "any", "band", "bat", "bet", "bit", "bot", "bud",
    "bug", "bun", "bus", "buy", "byte", "chen", "cut", "dan", "data", "date", "do", "end", "give",
    "givens", "giver", "gives", "gut", "hand", "hen", "land", "let", "men", "nut", "out", "put",
    "role", "ruler", "rules", "sample", "sand", "sea", "teen", "ten", "than", "the", "thee",
    "them", "they", "thin", "whey", "wren",
];

/// How surely a line is a mistake, going by its first word alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Odds {
    /// Prose often opens so.
    Low,
    /// Prose can open so.
    Even,
    High,
}

pub(crate) struct Miss<'a, T> {
    /// What the keyword would have meant.
    pub(crate) meaning: T,
    pub(crate) odds: Odds,
    /// The text after the keyword.
    pub(crate) rest: &'a str,
    pub(crate) problem: Diagnostic,
}

/// For a line that is known to be wrong.
pub(crate) fn any(text: &str, dialect: &Dialect) -> Option<Diagnostic> {
    let of_title = title(text, dialect).map(|miss| (miss.odds, miss.problem));
    let of_step = step(text, dialect).map(|miss| (miss.odds, miss.problem));
    let likelier = of_step
        .into_iter()
        .chain(of_title)
        .max_by_key(|(odds, _)| *odds);
    symbol(text).or(likelier.map(|(_, problem)| problem))
}

/// A line that opens with a character that only looks like Gherkin's, or that cannot be seen.
pub(crate) fn symbol(text: &str) -> Option<Diagnostic> {
    let first = text.chars().next()?;
    let plain = match first {
        '｜' => '|',
        '＠' => '@',
        '＃' => '#',
        '＊' => '*',
        '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' => {
            let message = format!(
                "this line opens with an invisible character (U+{:04X})",
                first as u32
            );
            return Some(
                Diagnostic::new(message).note("delete it, or type the start of the line again"),
            );
        }
        _ => return None,
    };
    Some(
        Diagnostic::new(format!("this line opens with a full-width `{first}`"))
            .note(format!("write `{plain}`")),
    )
}

/// A line that is nearly `Keyword: name`. The odds are low when it has no colon, or opens with a true word.
pub(crate) fn title<'a>(text: &'a str, dialect: &Dialect) -> Option<Miss<'a, Section>> {
    with_colon(text, dialect).or_else(|| without_colon(text, dialect))
}

fn with_colon<'a>(text: &'a str, dialect: &Dialect) -> Option<Miss<'a, Section>> {
    let (before, rest) = text.split_once([':', '：', ';', '；'])?;
    let written = before.trim_end();
    let titles = dialect
        .titles
        .iter()
        .filter_map(|&(keyword, section)| Some((edits(written, keyword)?, keyword, section)));
    let nearest = titles.min_by_key(|&(edits, ..)| edits);
    let other = others(written).find_map(|other| {
        Some((
            other,
            other.titles.iter().find(|title| title.0 == written)?.1,
        ))
    });
    let (meaning, problem) = match (nearest, other) {
        (None, Some((other, section))) => (section, foreign(written, other, dialect)),
        (Some((_, keyword, section)), _) => {
            let message = if written != keyword {
                misspelt(written, keyword)
            } else if written.len() < before.len() {
                format!("there is a space between `{keyword}` and its colon")
            } else if text[before.len()..].starts_with('：') {
                format!("`{keyword}` is followed by a full-width colon (`：`)")
            } else {
                format!("`{keyword}` has no colon after it")
            };
            (
                section,
                Diagnostic::new(message).note(format!("did you mean `{keyword}:`?")),
            )
        }
        (None, None) => return None,
    };
    Some(Miss {
        meaning,
        odds: if is_word(written) {
            Odds::Low
        } else {
            Odds::High
        },
        rest: rest.trim_start(),
        problem,
    })
}

fn without_colon<'a>(text: &'a str, dialect: &Dialect) -> Option<Miss<'a, Section>> {
    let titles = dialect.titles.iter().filter_map(|&(keyword, section)| {
        let (written, rest) = match text.strip_prefix(keyword) {
            Some(rest) if is_unspaced(keyword) => (keyword, rest),
            _ => first_words(text, keyword),
        };
        Some((edits(written, keyword)?, keyword, section, rest))
    });
    let (_, keyword, meaning, rest) =
        titles.min_by_key(|&(edits, _, _, rest)| (edits, rest.len()))?;
    let problem = Diagnostic::new(format!("`{keyword}` has no colon after it"))
        .note(format!("did you mean `{keyword}:`?"));
    Some(Miss {
        meaning,
        odds: Odds::Low,
        rest,
        problem,
    })
}

/// A line that is nearly a step.
pub(crate) fn step<'a>(text: &'a str, dialect: &Dialect) -> Option<Miss<'a, KeywordType>> {
    let own = dialect.steps.iter().flat_map(|&(keyword, meaning)| {
        let keyword = keyword.trim_end();
        badly_spaced(text, keyword, meaning)
            .or_else(|| badly_spelt(text, keyword, meaning, dialect))
    });
    let misses = of_other_language(text, dialect).into_iter().chain(own);
    misses.reduce(|best, next| if next.odds > best.odds { next } else { best })
}

fn badly_spaced<'a>(
    text: &'a str,
    keyword: &str,
    meaning: KeywordType,
) -> Option<Miss<'a, KeywordType>> {
    let mut rest = text.strip_prefix(keyword)?;
    let (odds, message) = match rest.chars().next() {
        None => (Odds::Even, format!("`{keyword}` has no text after it")),
        Some(space) if space.is_whitespace() => {
            let name = match space {
                '\t' => "a tab".to_owned(),
                '\u{a0}' | '\u{202f}' => "a non-breaking space".to_owned(),
                '\u{3000}' => "an ideographic (full-width) space".to_owned(),
                _ => format!("the character U+{:04X}", space as u32),
            };
            (
                Odds::High,
                format!("`{keyword}` is followed by {name}, not by a plain space"),
            )
        }
        Some(colon @ (':' | '：')) => {
            rest = &rest[colon.len_utf8()..];
            (Odds::Even, format!("`{keyword}` takes no colon"))
        }
        Some(next) => {
            let makes_word = next.is_lowercase() && !is_glued_word(keyword, rest);
            let is_prose = makes_word || keyword.len() < 3 || matches!(next, ',' | '-' | '/');
            (
                if is_prose { Odds::Low } else { Odds::Even },
                format!("`{keyword}` has no space after it"),
            )
        }
    };
    let odds = if keyword == "*" { Odds::Low } else { odds };
    let problem =
        Diagnostic::new(message).note(format!("write `{keyword}`, a space, and the step"));
    Some(Miss {
        meaning,
        odds,
        rest: rest.trim_start(),
        problem,
    })
}

/// "Whenever" and "Android" are words; "Whenthe" and "Givenuser" are not.
fn is_glued_word(keyword: &str, rest: &str) -> bool {
    let (word, _) = rest.split_once(' ').unwrap_or((rest, ""));
    ["the", "a", "an", "there", "user", "afterwards"].contains(&word)
        || (keyword == "Given" && word.len() > 1)
}

fn badly_spelt<'a>(
    text: &'a str,
    keyword: &str,
    meaning: KeywordType,
    dialect: &Dialect,
) -> Option<Miss<'a, KeywordType>> {
    let (written, rest) = first_words(text, keyword);
    let odds = match edits(written, keyword)? {
        0 => Odds::Even,
        // "when" is no slip for "Then".
        _ if dialect
            .steps
            .iter()
            .any(|step| edits(written, step.0.trim_end()) == Some(0)) =>
        {
            return None;
        }
        _ if is_word(written) || !written.chars().all(char::is_alphabetic) => Odds::Low,
        // Only for English do we know the words near a keyword, and three letters may still be an acronym.
        _ if dialect.code == "en" && keyword.len() > 3 => Odds::High,
        _ if dialect.code == "en" || keyword.chars().count() > 3 => Odds::Even,
        _ => Odds::Low,
    };
    let problem =
        Diagnostic::new(misspelt(written, keyword)).note(format!("did you mean `{keyword}`?"));
    Some(Miss {
        meaning,
        odds,
        rest,
        problem,
    })
}

fn of_other_language<'a>(text: &'a str, dialect: &Dialect) -> Option<Miss<'a, KeywordType>> {
    let found = others(text).filter_map(|other| Some((other, other.step(text)?)));
    let (other, (keyword, meaning)) = found
        .filter(|(_, (keyword, _))| keyword.trim_end().len() > 2)
        .min_by_key(|(_, (keyword, _))| text.len() - keyword.len())?;
    let keyword = keyword.trim_end();
    let telling = other.code == "en"
        || (meaning != KeywordType::Conjunction && keyword.len() > 3 && !is_word(keyword));
    Some(Miss {
        meaning,
        odds: if telling { Odds::Even } else { Odds::Low },
        rest: text[keyword.len()..].trim_start(),
        problem: foreign(keyword, other, dialect),
    })
}

/// The dialects that have a keyword with the first character of `text`. The playful ones are left out: their keywords
/// are everyday English.
fn others(text: &str) -> impl Iterator<Item = &'static Dialect> {
    static BY_INITIAL: LazyLock<HashMap<char, Vec<&Dialect>>> = LazyLock::new(|| {
        let mut index: HashMap<char, Vec<&Dialect>> = HashMap::new();
        for dialect in DIALECTS
            .iter()
            .filter(|dialect| !dialect.code.starts_with("en-"))
        {
            let keywords = dialect
                .titles
                .iter()
                .map(|title| title.0)
                .chain(dialect.steps.iter().map(|step| step.0));
            for initial in keywords.filter_map(|keyword| keyword.chars().next()) {
                let dialects = index.entry(initial).or_default();
                dialects.push(dialect);
                dialects.dedup_by_key(|dialect| dialect.code);
            }
        }
        index
    });
    text.chars()
        .next()
        .and_then(|initial| BY_INITIAL.get(&initial))
        .into_iter()
        .flatten()
        .copied()
}

fn foreign(keyword: &str, other: &Dialect, dialect: &Dialect) -> Diagnostic {
    let has_it = |candidate: &&Dialect| {
        candidate.titles.iter().any(|title| title.0 == keyword)
            || candidate
                .steps
                .iter()
                .any(|step| step.0.trim_end() == keyword)
    };
    let lines: Vec<_> = others(keyword)
        .filter(has_it)
        .take(3)
        .map(|other| format!("`# language: {}`", other.code))
        .collect();
    Diagnostic::new(format!(
        "`{keyword}` is a keyword in {}, and this file is read as {}",
        other.name, dialect.name
    ))
    .note(format!(
        "a file has the keywords of one language: use those of {}, or make its first line {}",
        dialect.name,
        lines.join(" or ")
    ))
}

fn misspelt(written: &str, keyword: &str) -> String {
    if written.to_lowercase() == keyword.to_lowercase() {
        format!("`{written}` is not a keyword: letter case counts")
    } else if written.contains(|c: char| c.is_whitespace() && c != ' ') {
        format!("`{written}` is not a keyword: it holds a tab or a special space")
    } else {
        format!("`{written}` is not a keyword")
    }
}

/// How many edits, letter case aside, turn `written` into `keyword`, if they are few enough for a slip.
fn edits(written: &str, keyword: &str) -> Option<usize> {
    let length = keyword.chars().count();
    let allowed = match length {
        0..=1 => 0,
        2..=6 => 1,
        _ => 2,
    };
    if written.chars().take(length + 3).count().abs_diff(length) > allowed {
        return None;
    }
    Some(strsim::osa_distance(
        &written.to_lowercase(),
        &keyword.to_lowercase(),
    ))
    .filter(|&edits| edits <= allowed)
}

/// As many words of `text` as `keyword` has, and the rest.
fn first_words<'a>(text: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let end = text
        .match_indices(char::is_whitespace)
        .nth(keyword.matches(' ').count());
    let (words, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
    (words, rest.trim_start())
}

fn is_word(written: &str) -> bool {
    WORDS.iter().any(|word| word.eq_ignore_ascii_case(written))
}

/// Chinese and Japanese put no space between words.
fn is_unspaced(keyword: &str) -> bool {
    keyword.starts_with(|c| ('\u{3040}'..='\u{9fff}').contains(&c))
}
