//! The `Key: value` lines in one comment, read as people write them.

use std::sync::LazyLock;

use regex::Regex;

use crate::outline::Span;
use crate::text::{pattern, quotations, split};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Key {
    Criterion,
    Behavior,
    Lane,
    Dependency,
    RealDependency,
    Failure,
    Obligation,
    Items,
    Property,
    FastCheck,
    Setup,
    /// What the author means to mock.
    Mock,
    /// Any other key. It ends the value before it.
    Unknown,
}

impl Key {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Criterion => "AC",
            Self::Behavior => "Behavior",
            Self::Lane => "@lane",
            Self::Dependency => "@dependency",
            Self::RealDependency => "@real-dependency",
            Self::Failure => "Primary failure mode",
            Self::Obligation => "Proof obligation",
            Self::Items => "Verification items",
            Self::Property => "Property",
            Self::FastCheck => "fast-check",
            Self::Setup => "Setup",
            Self::Mock => "Mock",
            Self::Unknown => "",
        }
    }

    /// Whether it says where a test runs, which holds for many tests, and not what one test proves.
    pub(super) fn is_context(self) -> bool {
        matches!(
            self,
            Self::Lane | Self::Dependency | Self::RealDependency | Self::Mock | Self::Unknown
        )
    }
}

/// How each key is written. Those that are also ordinary words need their capital.
const SPELLINGS: [(Key, &str); 12] = [
    (Key::Criterion, r"AC(?:[- ]?[0-9][\w.,/-]*|-[\w.,/-]+)?"),
    (Key::Behavior, "Behaviou?r|振る舞い"),
    (Key::Lane, "(?i)@lane"),
    (Key::Dependency, "(?i)@dependenc(?:y|ies)"),
    (Key::RealDependency, "(?i)@real[-_ ]?dependenc(?:y|ies)"),
    (Key::Failure, "(?i)primary failure modes?|主要な故障モード"),
    (Key::Obligation, "(?i)proof obligations?|証明義務"),
    (
        Key::Items,
        "(?i)verification (?:items?|points?)(?: /[^:]*)?",
    ),
    (Key::Property, "Property"),
    (Key::FastCheck, "fast-check"),
    (Key::Setup, "Set-?up"),
    (Key::Mock, "Mock(?:s|ed| [bB]oundary)?"),
];

/// Each key up to where its value starts. It may be bold, or have a remark in brackets.
static KNOWN: LazyLock<[(Key, Regex); 12]> = LazyLock::new(|| {
    SPELLINGS.map(|(key, spelling)| {
        let spelling = spelling.replace(' ', r"\s");
        // JSDoc's own tags have no colon.
        let bare = if spelling.contains('@') { r"|\s" } else { "" };
        let regex = format!(
            r"^(?:\*\*)?(?:{spelling})(?:(?:\s*\([^)]*\))*(?:\*\*)?\s*[:：](?:\*\*)?{bare})"
        );
        (key, Regex::new(&regex).expect("a valid regex"))
    })
});

pattern!(
    UNKNOWN,
    r"^(?:@[\w-]+|\p{Lu}[\w-]*(?:[ /]+[\w-]+){0,3}(?:\s*\([^)]*\))?\s*[:：](?:\s|$))"
);
pattern!(
    /// Lines that are about something else, though they have no key.
    ASIDE,
    r"(?x)^(?: [-=*_\#~─━═\s]*$ | (?:Arrange|Act|Assert)(?:$|\s*[-:+&]) | greenroom: | eslint- | prettier- | noqa
      | (?i:skip(?:ped)?|disabled|blocked|flaky)(?-u:\b) | TODO | FIXME )"
);
pattern!(BULLET, r"^(?:[-*•+]|[0-9]+[.)]|\(\w\))\s+");
pattern!(SHARED_LINE, r"\||｜|\s//\s");
pattern!(SEMICOLON, r";|；");
pattern!(ARROW, r"→|-+>|⟶|⇒|➜");

/// A line of a comment, less its marker but with its indentation.
pub(super) struct Line<'a> {
    pub span: Span,
    pub text: &'a str,
}

pub(crate) struct Entry {
    pub key: Key,
    /// The key as it is written.
    pub written: String,
    /// The key's line.
    pub span: Span,
    /// Each item of a list, or else the one value, with its wrapped lines joined.
    parts: Vec<(Span, String)>,
    is_list: bool,
}

pub(super) fn entries(lines: &[Line]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    // The indentation of the key whose value may go on.
    let mut open: Option<usize> = None;
    for line in lines {
        let text = line.text.trim();
        let indent = line.text.len() - line.text.trim_start().len();
        let is_deeper = open.is_some_and(|key| indent > key + 1);
        let is_listed = open.is_some() && BULLET.is_match(text);
        let has_keys =
            !is_listed && (known(text).is_some() || !is_deeper && UNKNOWN.is_match(text));
        if ASIDE.is_match(text) && (!is_deeper || text.is_empty() || text.starts_with("greenroom:"))
        {
            // A list may stand apart from its key.
            open = open.filter(|_| {
                text.is_empty()
                    && entries
                        .last()
                        .is_some_and(|it| it.key == Key::Items && it.parts.is_empty())
            });
        } else if has_keys {
            entries.extend(
                keyed(text)
                    .into_iter()
                    .map(|part| Entry::new(part, &line.span)),
            );
            open = Some(indent);
        } else if let Some(entry) = entries.last_mut().filter(|_| open.is_some()) {
            entry.extend(text, &line.span);
        }
    }
    entries
}

/// The key that a text opens with, and where its value starts.
fn known(text: &str) -> Option<(Key, usize)> {
    KNOWN
        .iter()
        .find_map(|(key, regex)| Some((*key, regex.find(text)?.end())))
}

/// Cuts a line before each later key on it.
fn keyed(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    // These often quote an error, as in `500 | Error: no stock`.
    let is_prose = || matches!(known(text), Some((Key::Failure | Key::Setup, _)));
    for separator in SHARED_LINE.find_iter(text) {
        let next = text[separator.end()..].trim_start();
        if known(next).is_some() || (!is_prose() || next.starts_with('@')) && UNKNOWN.is_match(next)
        {
            parts.push(text[start..separator.start()].trim());
            start = separator.end();
        }
    }
    parts.push(text[start..].trim());
    parts
}

impl Entry {
    fn new(text: &str, span: &Span) -> Self {
        let (key, start) = known(text).unwrap_or((Key::Unknown, text.len()));
        let mut entry = Self {
            key,
            written: text.split([':', '：']).next().unwrap_or_default().into(),
            span: span.clone(),
            parts: Vec::new(),
            is_list: false,
        };
        entry.extend(text[start..].trim(), span);
        entry
    }

    fn extend(&mut self, text: &str, span: &Span) {
        match (BULLET.find(text), self.parts.last_mut()) {
            _ if text.is_empty() => {}
            (Some(bullet), _) => {
                self.is_list = true;
                self.parts.push((span.clone(), text[bullet.end()..].into()));
            }
            (None, Some((_, part))) => *part += &format!(" {text}"),
            (None, None) => self.parts.push((span.clone(), text.into())),
        }
    }

    pub(crate) fn value(&self) -> String {
        let parts: Vec<_> = self.parts.iter().map(|(_, part)| part.as_str()).collect();
        parts.join("; ")
    }

    /// Whether it says nothing, or is still the template's `[placeholder]`.
    pub(crate) fn is_blank(&self) -> bool {
        // `@dependency: [OrderStore]` is how the template writes a list.
        self.parts.is_empty() || !self.key.is_context() && is_placeholder(&self.value())
    }

    /// The bullets of a list, or the items on its line.
    pub(crate) fn items(&self) -> Vec<(&Span, &str)> {
        let mut items = Vec::new();
        for (span, part) in &self.parts {
            match self.is_list {
                true => items.push((span, part.as_str())),
                false => items.extend(inline_items(part).into_iter().map(|it| (span, it))),
            }
        }
        items
    }

    /// Of a behavior, what follows the last arrow.
    pub(crate) fn result(&self) -> Option<(&Span, &str)> {
        let (span, last) = self.parts.last()?;
        Some((span, stages(last).pop()?))
    }
}

/// Commas part items only where each quotes something, since they also part the clauses of one.
fn inline_items(value: &str) -> Vec<&str> {
    pattern!(COMMA, r",\s|，|、");
    pattern!(
        CLAUSE,
        r"^(?:not|never|or|but|rather|instead|e\.g|i\.e|such)(?-u:\b)"
    );
    let is_item = |it: &&str| !quotations(it).0.is_empty() && !CLAUSE.is_match(it);
    let parted = |part| match split(part, &COMMA) {
        pieces if pieces.len() > 1 && pieces.iter().all(is_item) => pieces,
        _ => vec![part],
    };
    split(value, &SEMICOLON)
        .into_iter()
        .flat_map(parted)
        .collect()
}

/// Nothing, `TBD`, or the template's `[placeholder]`.
pub(crate) fn is_placeholder(value: &str) -> bool {
    pattern!(
        BLANK,
        r#"^["`]?(?:(?i:todo|tbd)|\.\.\.|…|\[[^\[\]]*\])?["`]?$"#
    );
    BLANK.is_match(value)
}

/// A behavior's trigger, process and observable result.
pub(crate) fn stages(behavior: &str) -> Vec<&str> {
    split(behavior, &ARROW)
}
