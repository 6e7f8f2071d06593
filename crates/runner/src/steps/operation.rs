//! What a step does, as data.

use greenroom_browser::{Action, Check, Chord, Element, Tab};
use greenroom_core::template::Script;

#[derive(Debug)]
pub(crate) enum Operation {
    Browser(InBrowser),
    /// The steps after it use this actor's browser.
    ActAs(String),
    Run(Script),
}

/// Something done in the current actor's browser. Its URLs may be relative to the base URL.
#[derive(Debug)]
pub(crate) enum InBrowser {
    Open(String),
    Reload,
    GoBack,
    SwitchTo(Tab),
    Act(Element, Action),
    Press(Chord),
    Expect(Check),
    ExpectUrl { url: String, negated: bool },
}

impl InBrowser {
    pub(crate) fn url(&self) -> Option<&str> {
        match self {
            Self::Open(url) | Self::ExpectUrl { url, .. } => Some(url),
            _ => None,
        }
    }
}

impl From<InBrowser> for Operation {
    fn from(operation: InBrowser) -> Self {
        Self::Browser(operation)
    }
}

impl From<Check> for Operation {
    fn from(check: Check) -> Self {
        Self::Browser(InBrowser::Expect(check))
    }
}
