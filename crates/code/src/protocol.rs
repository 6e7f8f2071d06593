//! What Greenroom and Node say to each other. `node/protocol.d.ts` is the other side.

use std::collections::BTreeMap;
use std::path::PathBuf;

use greenroom_core::{Suspect, Values};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use url::Url;

/// Each begins a turn, which ends with [`Said::Done`].
#[derive(Serialize)]
#[serde(tag = "do", rename_all = "camelCase")]
pub enum Order {
    Call(Box<Call>),
    CleanUp {
        id: usize,
    },
    /// The scenario is over.
    End,
}

/// Of a step or a hook.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// Among the program's definitions.
    pub index: usize,
    #[serde(flatten)]
    pub input: Input,
    pub values: Values,
    /// A unique name, with NUL in place of its word.
    pub unique: String,
    pub scenario: Option<Scenario>,
    pub tab: Option<Tab>,
    /// In milliseconds.
    pub to_act: u64,
    pub to_expect: u64,
}

/// What is written in the step, and under it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Input {
    pub arguments: Vec<Option<Argument>>,
    pub doc_string: Option<String>,
    pub table: Option<Vec<Vec<String>>>,
}

#[derive(Serialize)]
pub struct Argument {
    pub text: String,
    /// Its parameter type.
    pub kind: String,
}

#[derive(Serialize)]
pub struct Scenario {
    pub name: String,
    pub tags: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tab {
    /// A [`Bridge`](crate::Bridge)'s.
    pub endpoint: String,
    pub target: String,
    pub base_url: Option<String>,
    /// In milliseconds.
    pub slow_mo: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Said {
    /// It waits for [`Node::answer`](crate::Node::answer).
    Api(ApiRequest),
    Cleanup {
        id: usize,
        frames: Vec<Frame>,
    },
    /// By Playwright's own HTTP client.
    Sent {
        method: String,
        url: Url,
    },
    /// A step listens for the dialogs behind this endpoint.
    Dialogs(String),
    Done(Done),
}

#[derive(Deserialize)]
pub struct ApiRequest {
    pub id: usize,
    /// Without it, `target` is an operation.
    pub method: Option<String>,
    pub target: String,
    pub json: Option<String>,
    pub headers: Vec<(String, String)>,
    pub fields: Vec<(String, String)>,
    pub files: Vec<(String, String)>,
    pub expecting: Option<u16>,
}

#[derive(Serialize)]
pub struct ApiResponse {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub body: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Done {
    pub(crate) turn: u64,
    pub(crate) listing: Listing,
    pub failure: Option<Failure>,
    /// What the step did to `vars`.
    pub set: Vec<(String, Value)>,
    pub removed: Vec<String>,
    /// At the end: whether the scenario has left nothing running.
    pub is_reusable: bool,
}

#[derive(Deserialize)]
pub struct Failure {
    pub(crate) message: String,
    pub(crate) notes: Vec<String>,
    pub(crate) frames: Vec<Frame>,
    pub(crate) suspect: Option<Suspect>,
}

/// A line of a stack trace, in one of the project's own files.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub(crate) path: PathBuf,
    pub(crate) line: usize,
    /// Counted from 1, in UTF-16 units.
    pub(crate) column: usize,
}

/// All that the step files define.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub types: BTreeMap<String, Vec<String>>,
    pub definitions: Vec<Listed>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(crate) struct Listed {
    pub trigger: ListedTrigger,
    /// Of its function.
    pub source: String,
    pub frames: Vec<Frame>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum ListedTrigger {
    Expression(String),
    Regex { source: String, flags: String },
    Before(String),
    After(String),
}
