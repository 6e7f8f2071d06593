//! What a step does, as data.

use greenroom_browser::{Action, Check, Chord, Element, Tab};
use greenroom_core::template::Script;
use serde_json::Value;

use super::api::{JsonPath, ReplyCheck, Request, Stub};
use crate::request_pattern::RequestPattern;

#[derive(Debug)]
pub(crate) enum Operation {
    Browser(InBrowser),
    /// The steps after it use this actor's browser and credentials. `None` is signed out.
    ActAs(Option<String>),
    Run(Script),
    Send(Request),
    /// Sends the request until its reply matches.
    Poll(Request, Value),
    /// A header for the scenario's later API steps.
    Header(String, String),
    Reply(ReplyCheck),
    Remember(Recall, String),
    Compare {
        found: String,
        expected: String,
        wanted: bool,
    },
    Stub(Stub),
    Tolerate(Tolerated),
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
    ExpectUrl {
        url: String,
        negated: bool,
    },
    /// With what its body holds. Its reply becomes "the response".
    ExpectRequest(RequestPattern, Option<Value>),
    ExpectNoRequest(RequestPattern),
}

/// Where a value to remember comes from.
#[derive(Debug)]
pub(crate) enum Recall {
    Value(Value),
    Output(Script),
    Reply(JsonPath),
    ReplyHeader(String),
    /// The reply that the page got to this request.
    PageReply(RequestPattern, JsonPath),
    /// What the page keeps under this key.
    Stored(String),
}

/// What a guard would fail the scenario for, and the scenario means to cause.
#[derive(Debug)]
pub(crate) enum Tolerated {
    PageError(String),
    ServerError(RequestPattern),
}

impl Operation {
    pub(crate) fn uses_the_browser(&self) -> bool {
        match self {
            Self::Remember(recall, _) => recall.uses_the_browser(),
            other => matches!(other, Self::Browser(_)),
        }
    }

    /// Whether it reads the bodies of the page's requests, which then have to be kept.
    pub(crate) fn reads_traffic(&self) -> bool {
        matches!(
            self,
            Self::Browser(InBrowser::ExpectRequest(..)) | Self::Remember(Recall::PageReply(..), _)
        )
    }
}

impl Recall {
    pub(crate) fn uses_the_browser(&self) -> bool {
        !matches!(
            self,
            Self::Value(_) | Self::Output(_) | Self::Reply(_) | Self::ReplyHeader(_)
        )
    }
}

impl InBrowser {
    /// Whether it does something, as opposed to looking.
    pub(crate) fn acts(&self) -> bool {
        !matches!(
            self,
            Self::Expect(_)
                | Self::ExpectUrl { .. }
                | Self::ExpectRequest(..)
                | Self::ExpectNoRequest(_)
        )
    }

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
