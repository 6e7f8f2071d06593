//! The rules, and what they report.

use greenroom_core::{Diagnostic, Place};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rule {
    MissingAnnotation,
    LaneMismatch,
    NoAssertion,
    ConstantAssertion,
    PropertyUnused,
    UnverifiedItem,
    MockBoundary,
    PrivateSelector,
    LiteralName,
    LeftPending,
    StaleSkip,
}

/// Each rule with its name and what it asks for, in the order of [`Rule`].
pub(super) const RULES: [(&str, &str); 11] = [
    (
        "missing-annotation",
        "An annotated test says what it proves and what must make it fail",
    ),
    (
        "lane-mismatch",
        "A test's lane, file name and dependency agree",
    ),
    (
        "no-assertion",
        "A test asserts something, itself or through a helper",
    ),
    ("constant-assertion", "An assertion can fail"),
    (
        "property-unused",
        "A stated property is tested on generated inputs",
    ),
    ("unverified-item", "Each verification item is in the test"),
    (
        "mock-boundary",
        "What a test is meant to prove is not mocked",
    ),
    (
        "private-selector",
        "An element is found by its role, its text or its test id",
    ),
    ("literal-name", "A record in shared data has a unique name"),
    ("left-pending", "No skeleton is left unwritten"),
    (
        "stale-skip",
        "A skip has a reason, and is at most 30 days old",
    ),
];

impl Rule {
    pub(crate) fn name(self) -> &'static str {
        RULES[self as usize].0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Open,
    Waived,
    /// The code does not show whether the rule holds.
    Undecided,
}

pub(crate) struct Finding {
    pub rule: Rule,
    pub standing: Standing,
    pub place: Place,
    pub message: String,
    pub notes: Vec<String>,
}

impl Finding {
    pub(super) fn diagnostic(&self) -> Diagnostic {
        Diagnostic::new(format!("{} [{}]", self.message, self.rule.name()))
            .at(self.place.clone())
            .notes(self.notes.iter().cloned())
    }
}
