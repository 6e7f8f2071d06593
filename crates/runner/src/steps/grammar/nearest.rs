//! What to say about a step that matches no phrase.

use greenroom_browser::{Kind as ElementKind, Ordinal};
use greenroom_core::suggest::{LONGEST_COMPARED, by_edits, nearest};

use super::form::{Form, Piece};
use super::tokens::{Kind, Token};

/// What people call things, and the kind that Greenroom knows each by.
const COMMON_NAMES: [(&str, &str); 12] = [
    ("input", "field"),
    ("textarea", "field"),
    ("box", "field"),
    ("dropdown", "field"),
    ("select", "field"),
    ("modal", "dialog"),
    ("popup", "dialog"),
    ("iframe", "frame"),
    ("header", "heading"),
    ("item", "listitem"),
    ("label", "text"),
    ("section", "region"),
];

/// Notes for the undefined step `text`: the nearest phrase, with the step's own strings and elements put in.
pub(crate) fn advice<'f>(
    text: &str,
    tokens: &[Token],
    forms: impl Iterator<Item = &'f Form>,
) -> Vec<String> {
    if let Some(open) = tokens.iter().find(|token| {
        token
            .word()
            .is_some_and(|word| word.starts_with(['"', '\'', '“', '”']))
    }) {
        return vec![format!(
            "the quote at `{}` is not closed",
            &text[open.span.clone()]
        )];
    }
    let parts = parts(text, tokens);
    let said = parts
        .iter()
        .map(Part::shape)
        .collect::<Vec<_>>()
        .join(" ")
        .to_lowercase();
    let likeness = |form: &&Form| by_edits(&said, &shape(form, &said).to_lowercase());
    let best = forms
        .filter(|_| said.len() <= LONGEST_COMPARED)
        .map(|form| (likeness(&form), form))
        .reduce(|best, next| if next.0 > best.0 { next } else { best });
    let phrase = best
        .map(|(_, form)| filled(form, &parts, &said))
        .filter(|phrase| phrase != text);
    let kinds = parts
        .iter()
        .filter_map(|part| part.unknown_kind)
        .map(unknown_kind);
    kinds
        .chain(phrase.map(|phrase| format!("nearest: {phrase}")))
        .collect()
}

/// A word of the step, or one of its arguments.
struct Part<'a> {
    piece: Option<Piece>,
    text: &'a str,
    unknown_kind: Option<&'a str>,
}

impl Part<'_> {
    fn shape(&self) -> &str {
        self.piece.as_ref().map_or(self.text, |piece| symbol(piece))
    }
}

fn parts<'a>(text: &'a str, mut tokens: &[Token<'a>]) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    while let Some(first) = tokens.first() {
        let mut pieces = [
            Piece::Element,
            Piece::Text(String::new()),
            Piece::Regex,
            Piece::Number,
        ]
        .into_iter();
        let read =
            pieces.find_map(|piece| Some((tokens.len() - piece.read(tokens)?.1.len(), piece)));
        let (length, piece, unknown_kind) = match (read, misnamed_element(tokens)) {
            (Some((length, piece)), _) => (length, Some(piece), None),
            (None, Some((length, kind))) => (length, Some(Piece::Element), Some(kind)),
            (None, None) => (1, None, None),
        };
        parts.push(Part {
            piece,
            text: &text[first.span.start..tokens[length - 1].span.end],
            unknown_kind,
        });
        tokens = &tokens[length..];
    }
    parts
}

/// The length and the last word of `the [ORDINAL] "NAME" WORD`.
fn misnamed_element<'a>(tokens: &[Token<'a>]) -> Option<(usize, &'a str)> {
    tokens.first()?.word().filter(|word| *word == "the")?;
    let name = 1 + usize::from(tokens.get(1)?.word().and_then(Ordinal::from_word).is_some());
    let is_named = !matches!(tokens.get(name)?.kind, Kind::Word(_));
    Some((name + 2, tokens.get(name + 1)?.word().filter(|_| is_named)?))
}

fn unknown_kind(word: &str) -> String {
    let common = COMMON_NAMES
        .iter()
        .find(|(name, _)| *name == word)
        .map(|(_, kind)| *kind);
    match common.or_else(|| nearest(word, ElementKind::words())) {
        Some(kind) => format!("`{word}` is no kind of element; did you mean `{kind}`?"),
        None => format!(
            "`{word}` is no kind of element; write an ARIA role, or field, text, image, element, frame or area"
        ),
    }
}

fn symbol(piece: &Piece) -> &'static str {
    match piece {
        Piece::Words(words) => words[0],
        Piece::Text(_) => "\"\"",
        Piece::Regex => "//",
        Piece::Number => "#",
        Piece::Element => "<>",
        Piece::Elements => "elements",
    }
}

/// Of alternatives, the one that is most like a word of the step.
fn likeliest(words: &[&'static str], said: &str) -> &'static str {
    let likeness = |word: &str| {
        said.split(' ')
            .map(|said| strsim::jaro(said, &word.to_lowercase()))
            .fold(0.0, f64::max)
    };
    words
        .iter()
        .rev()
        .copied()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
        .unwrap_or_default()
}

fn shape(form: &Form, said: &str) -> String {
    let shapes = form.0.iter().map(|piece| match piece {
        Piece::Words(words) if words.len() > 1 => likeliest(words, said),
        other => symbol(other),
    });
    shapes.collect::<Vec<_>>().join(" ")
}

fn filled(form: &Form, parts: &[Part], said: &str) -> String {
    let mut arguments: Vec<_> = parts.iter().filter(|part| part.piece.is_some()).collect();
    let words = form.0.iter().map(|piece| {
        let own = arguments
            .iter()
            .position(|part| part.shape() == symbol(piece));
        match (piece, own) {
            (Piece::Words(words), _) => likeliest(words, said).to_owned(),
            (_, Some(index)) => arguments.remove(index).text.to_owned(),
            (Piece::Text(name), None) => format!("\"{name}\""),
            (Piece::Regex, None) => "/regex/".into(),
            (Piece::Number, None) => "3".into(),
            (Piece::Elements, None) => "listitem elements".into(),
            (Piece::Element, None) => match arguments
                .iter()
                .position(|part| matches!(part.piece, Some(Piece::Text(_))))
            {
                Some(index) => format!("the {} KIND", arguments.remove(index).text),
                None => "the \"NAME\" KIND".into(),
            },
        }
    });
    words.collect::<Vec<_>>().join(" ")
}
