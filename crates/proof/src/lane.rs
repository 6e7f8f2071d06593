//! Lanes, and the file names that stand for them.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::text::pattern;

/// How much of the app is real. Ordered from the cheapest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Lane {
    /// One piece, in isolation.
    #[serde(rename = "unit")]
    Unit,
    /// Several components in one process.
    #[serde(rename = "integration")]
    Integration,
    /// A browser, against stubs.
    #[serde(rename = "fixture-e2e")]
    Fixture,
    /// The running stack.
    #[serde(rename = "service-integration-e2e")]
    Service,
}

pattern!(
    FILE_NAME,
    r"(?x) [._](fixture)[-._]e2e[._] | [._](service)(?:[-._]integration)?[-._]e2e[._]
         | \.int\.(?:test\.|spec\.|feature$|py$)"
);

impl Lane {
    pub(crate) const ALL: [Self; 4] = [Self::Unit, Self::Integration, Self::Fixture, Self::Service];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Unit => "unit",
            Self::Integration => "integration",
            Self::Fixture => "fixture-e2e",
            Self::Service => "service-integration-e2e",
        }
    }

    /// The lane that a `@lane` value opens with. The short forms of file names will do.
    pub(crate) fn written(value: &str) -> Option<Self> {
        let value = value.trim_start_matches(['`', '"', '\'', '*']);
        let word = value
            .split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c))
            .next()?;
        let word = word.trim_end_matches('.').replace(['_', '.'], "-");
        match word.to_lowercase().as_str() {
            "int" => Some(Self::Integration),
            "service-e2e" => Some(Self::Service),
            word => Self::ALL.into_iter().find(|lane| lane.name() == word),
        }
    }

    /// Python cannot import a name with dots, and `test_parse_int.py` names no lane, so there `_int` needs
    /// annotations beside it to count.
    pub(crate) fn of_file(name: &str, is_annotated: bool) -> Option<Self> {
        let Some(found) = FILE_NAME.captures(name) else {
            let is_hinted = name.ends_with("_int_test.py") || name.ends_with("_int.py");
            return (is_hinted && is_annotated).then_some(Self::Integration);
        };
        Some(match (found.get(1), found.get(2)) {
            (Some(_), _) => Self::Fixture,
            (_, Some(_)) => Self::Service,
            _ => Self::Integration,
        })
    }

    /// What stands for it in a file's name.
    pub(crate) fn infix(self) -> &'static str {
        match self {
            Self::Integration => "int",
            Self::Service => "service-e2e",
            _ => self.name(),
        }
    }
}

impl fmt::Display for Lane {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}
