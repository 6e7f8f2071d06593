//! What a step does, as data.

use std::time::{Duration, SystemTime};

use greenroom_browser::{
    Action, Check, Chord, Dialog, Element, Reading, Setting, StorageItem, Tab,
};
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
    /// Puts an item into the storage that the browser will start with.
    Store {
        per_tab: bool,
        item: StorageItem,
    },
    /// With the dialogue's id.
    Model(ModelStep, String),
}

/// Something done in the current actor's browser. Its URLs may be relative to the base URL.
#[derive(Debug)]
pub(crate) enum InBrowser {
    /// With the status that the page must have, after any redirects.
    Open(String, Option<u16>),
    Reload,
    GoBack,
    GoForward,
    CloseTab,
    Settle,
    SwitchTo(Tab),
    Act(Element, Action),
    /// So many times.
    Press(Chord, usize),
    /// Gives each field its value, as its kind takes one.
    FillForm(Vec<(Element, String)>),
    AnswerDialog(Dialog),
    Set(Setting),
    SetCookie(String, String),
    SetClipboard(String),
    SetClock(SystemTime),
    AdvanceClock(Duration),
    Expect(Check),
    ExpectUrl {
        url: String,
        negated: bool,
    },
    /// With what its body holds. Its reply becomes "the response".
    ExpectRequest(RequestPattern, Option<Value>),
    ExpectNoRequest(RequestPattern),
    ExpectTab(String),
    ExpectCookie {
        name: String,
        value: Option<String>,
        wanted: bool,
    },
    /// By its name.
    ExpectDownload(String, Option<FileCheck>),
    Scan(Scan),
}

#[derive(Debug)]
pub(crate) enum FileCheck {
    Contains(String),
    SameAs(String),
}

/// An accessibility scan.
#[derive(Debug)]
pub(crate) struct Scan {
    /// `A` or `AA`.
    pub level: &'static str,
    pub excluded_elements: Vec<Element>,
    pub excluded_rules: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum ModelStep {
    /// It has finished, and the page has what it `shows`.
    Outcome,
    Finished,
    Held,
    Release,
    Abandoned,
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
    Page(Element, Reading),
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
            other => matches!(other, Self::Browser(_) | Self::Model(ModelStep::Outcome, _)),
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
                | Self::ExpectTab(_)
                | Self::ExpectCookie { .. }
                | Self::ExpectDownload(..)
                | Self::Scan(_)
                | Self::Settle
        )
    }

    pub(crate) fn uses_the_clipboard(&self) -> bool {
        match self {
            Self::SetClipboard(_) | Self::Expect(Check::Clipboard(_)) => true,
            Self::Expect(Check::Not(check)) => matches!(**check, Check::Clipboard(_)),
            Self::Press(chord, _) => chord.uses_the_clipboard(),
            _ => false,
        }
    }

    pub(crate) fn url(&self) -> Option<&str> {
        match self {
            Self::Open(url, _) | Self::ExpectTab(url) | Self::ExpectUrl { url, .. } => Some(url),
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
