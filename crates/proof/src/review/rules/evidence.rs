//! Whether the names and literals of an item are in a test's code.

use http::StatusCode;

use super::Case;
use super::assertions::CHECKING_VERBS;
use crate::outline::{Assertion, Fact, Meaning};
use crate::reach::{Beyond, Part, Reach};
use crate::text::{mentions, opens_with, pattern, quotations};

pattern!(
    /// A number or a path that stands as a word, with what may make it incidental: `step 2`, `GET /a`, `5 seconds`.
    UNQUOTED,
    r"(?x) (?<lead>(?i:step|case|rule|item|test|AC|phase|section)\ |(?:GET|POST|PUT|PATCH|DELETE)\ )?
      (?: (?<path>/[A-Za-z][\w/.-]*\w) | (?<number>[0-9]+(?:[.,][0-9]+)*) )
      (?<unit>\ ?(?:ms|s|secs?|seconds?|min|minutes?|hours?|days?|%|[KMG]B)(?-u:\b))?"
);
pattern!(NUMBER, r"[0-9][0-9_]*(?:\.[0-9]+)?");
pattern!(
    /// What stands for a value in a quotation, or joins the parts of an expression.
    GAP,
    r"\{[^}]*\}+|<[^>]*>|\.\.\.|…|/:\w+|\*"
);
pattern!(
    /// What a regex has between its plain words.
    WILDCARD,
    r"\\[bdswBDSW]|\.[*+]|\[[^\]]*\]|\{[^}]*\}|[()|+?*^$]"
);
pattern!(LIST, r"(?:\(|==)\s*\[");

/// From the worst.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Coverage {
    Absent,
    Undecided,
    Covered,
}

pub(super) struct Literal {
    text: String,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    Text,
    /// In backticks: an expression, which the test may spell otherwise.
    Code,
    Number,
}

impl AsRef<str> for Literal {
    fn as_ref(&self) -> &str {
        &self.text
    }
}

pub(super) fn literals(item: &str) -> Vec<Literal> {
    let (quoted, rest) = quotations(item);
    let mut literals = Vec::new();
    for text in quoted
        .into_iter()
        .filter(|it| it.contains(char::is_alphanumeric))
    {
        let kind = if item.contains(&format!("`{text}`")) {
            Kind::Code
        } else {
            Kind::Text
        };
        literals.push(Literal {
            text: text.into(),
            kind,
        });
    }
    for found in UNQUOTED.captures_iter(&rest) {
        let Some(literal) = found.name("path").or(found.name("number")) else {
            continue;
        };
        let is_joined = |c: char| c.is_ascii_alphanumeric() || "-_/#§".contains(c);
        let is_word = !rest[..literal.start()].ends_with(is_joined)
            && (found.name("path").is_some() || !rest[literal.end()..].starts_with(is_joined));
        // Code says "none" and "once" in many ways.
        let is_telling = !matches!(literal.as_str(), "0" | "1");
        if is_word && is_telling && found.name("lead").is_none() && found.name("unit").is_none() {
            let kind = if found.name("path").is_some() {
                Kind::Text
            } else {
                Kind::Number
            };
            literals.push(Literal {
                text: literal.as_str().into(),
                kind,
            });
        }
    }
    literals
}

/// What a test's code holds.
pub(super) struct Evidence {
    /// All that it reaches.
    code: Code,
    /// Its assertions, and what they reach.
    asserted: Code,
    /// The strings and regexes in its assertions, each of which may match a part of a longer text.
    fragments: Vec<String>,
    /// It checks against something that cannot be read: a snapshot, an unknown step, a missing file.
    is_incomplete: bool,
}

struct Code {
    raw: String,
    plain: String,
}

impl Evidence {
    pub(super) fn of(case: &Case) -> Self {
        let (explorer, reach) = (&case.subject.explorer, case.reach());
        let asserted = explorer.reach_from(assertions(reach));
        let mut code = reach.code();
        let mut is_incomplete = reach.facts().any(|(part, _, fact)| {
            !part.is_setup && matches!(fact, Fact::Assertion(Assertion::Opaque))
        });
        is_incomplete |= reach
            .exits
            .iter()
            .any(|it| !it.is_setup && matches!(it.to, Beyond::Helper));
        // An expected value may be one of the app's constants. The app's functions are what is being tested.
        for exit in asserted.exits.iter().filter(|it| !it.is_called) {
            if let Beyond::App(importer, import) = exit.to {
                let found = explorer.imported(importer, import);
                is_incomplete |= found.is_empty();
                for (outline, definition) in found {
                    if matches!(definition.meaning, Meaning::Literal | Meaning::Value) {
                        code += &outline.code(&definition.span);
                    }
                }
            }
        }
        let texts = asserted
            .facts()
            .filter(|(.., fact)| matches!(fact, Fact::Text));
        let fragments = texts
            .flat_map(|(part, span, _)| WILDCARD.split(part.outline.text(span)))
            .map(|it| plain(it.trim()));
        Self {
            fragments: fragments.filter(|it| it.len() >= 4).collect(),
            code: Code::new(code),
            asserted: Code::new(asserted.code()),
            is_incomplete,
        }
    }

    pub(super) fn coverage(&self, literals: &[Literal]) -> Coverage {
        if literals.is_empty() {
            Coverage::Undecided
        } else if literals.iter().all(|it| self.asserted.has(it)) {
            Coverage::Covered
        } else if self.is_incomplete || literals.iter().any(|it| self.has_trace_of(it)) {
            Coverage::Undecided
        } else {
            Coverage::Absent
        }
    }

    fn has_trace_of(&self, literal: &Literal) -> bool {
        let text = plain(&literal.text);
        let has_word = |word: &str| word.len() > 2 && self.code.plain.contains(word);
        self.code.has(literal)
            || match literal.kind {
                // Comparing with a whole list checks its length.
                Kind::Number => {
                    text.len() == 1 && LIST.is_match(&self.asserted.raw) || self.names_status(&text)
                }
                Kind::Code
                    if !text.contains(['"', '\'']) && text.contains(['.', '(', '=', ':']) =>
                {
                    text.split(|c: char| !c.is_alphanumeric() && c != '_')
                        .any(has_word)
                }
                _ => {
                    self.fragments
                        .iter()
                        .any(|it| mentions(&text, it) || !it.is_ascii() && text.contains(it))
                        || GAP.is_match(&text) && GAP.split(&text).map(str::trim).any(has_word)
                        || quotations(&text).0.into_iter().any(has_word)
                }
            }
    }

    /// `HttpStatus.NOT_FOUND` for 404, and `toBeOK()` for any success.
    fn names_status(&self, number: &str) -> bool {
        let Ok(status) = number.parse::<StatusCode>() else {
            return false;
        };
        let success = ["ok", "success"]
            .into_iter()
            .filter(|_| status.as_u16() == 200);
        status
            .canonical_reason()
            .into_iter()
            .chain(success)
            .any(|name| mentions(&self.asserted.raw, name))
    }
}

/// The assertions in a reach, and the calls that lead to some.
fn assertions<'a>(reach: &Reach<'a>) -> Vec<Part<'a>> {
    let facts = reach.facts().filter(|(part, _, fact)| {
        !part.is_setup && matches!(fact, Fact::Assertion(_) | Fact::Examples)
    });
    let mut parts: Vec<_> = facts
        .map(|(part, span, _)| Part {
            span: span.clone(),
            ..part.clone()
        })
        .collect();
    for part in reach.parts.iter().filter(|it| !it.is_setup) {
        let outline = part.outline;
        let calls = outline.uses_in(&part.span).iter().filter(|it| it.is_called);
        for call in calls.filter(|it| opens_with(outline.text(&it.span), &CHECKING_VERBS[2..])) {
            let line = outline.line(outline.line_at(call.span.start));
            parts.push(Part {
                span: call.span.start..line.end,
                ..part.clone()
            });
        }
    }
    parts
}

impl Code {
    fn new(raw: String) -> Self {
        Self {
            plain: plain(&raw),
            raw,
        }
    }

    fn has(&self, literal: &Literal) -> bool {
        if literal.kind != Kind::Number {
            return self.plain.contains(&plain(&literal.text));
        }
        let value = |text: &str| text.replace([',', '_'], "").parse::<f64>().ok();
        let sought = value(&literal.text);
        NUMBER
            .find_iter(&self.raw)
            .any(|it| sought.is_some() && value(it.as_str()) == sought)
            || literal.text.contains(['.', ',']) && self.raw.contains(&literal.text)
    }
}

/// Without what escaping, letter case and no-break spaces change.
fn plain(text: &str) -> String {
    text.replace('\\', "").replace('\u{a0}', " ").to_lowercase()
}
