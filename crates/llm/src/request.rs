//! What an app asks of a model, in no provider's terms.

use greenroom_core::Values;
use serde_json::Value;

use crate::Said;

const SAID_KEPT: usize = 8;

#[derive(Debug, Default)]
pub(crate) struct Request {
    pub model: String,
    pub stream: bool,
    pub system: String,
    pub messages: Vec<Message>,
    pub tools: Vec<Tool>,
    pub choice: Choice,
    pub format: Format,
    /// Stands for the history before `messages`, when the app left that with the provider.
    pub resumed: Option<Bookmark>,
}

#[derive(Debug, Hash)]
pub(crate) enum Message {
    User {
        text: String,
        attached: bool,
    },
    /// The model's text.
    Said(String),
    Call {
        id: Option<String>,
        tool: String,
    },
    Result(ToolResult),
}

#[derive(Debug, Hash)]
pub(crate) struct ToolResult {
    pub id: Option<String>,
    /// Gemini names the tool, and need not give an id.
    pub tool: Option<String>,
    /// The result, followed by each wrapper that it came in. A wrapper cannot be told from a result of the same shape.
    pub readings: Vec<Value>,
    pub flagged_as_error: bool,
}

#[derive(Debug)]
pub(crate) struct Tool {
    pub name: String,
    pub schema: Option<Value>,
}

/// Whether the model may, or must, call a tool.
#[derive(Debug, Default, PartialEq)]
pub(crate) enum Choice {
    #[default]
    Free,
    Never,
    Any,
    Only(String),
}

#[derive(Debug, Default)]
pub(crate) enum Format {
    #[default]
    Text,
    Json(Option<Value>),
}

/// All that a later reply needs of a history. It travels in a response's id, so the mock need not remember it.
#[derive(Debug)]
pub(crate) struct Bookmark {
    pub dialogue: String,
    pub turn: usize,
    /// Tells apart conversations that began with different inputs.
    pub conversation: u16,
    /// Captures and parts of results; only those that the dialogue uses.
    pub values: Values,
    /// A digest of the history, from which the reply's ids are made.
    pub seed: u64,
    /// The tools that the reply calls.
    pub tools: Vec<String>,
}

impl Request {
    pub(crate) fn add_system(&mut self, text: &str) {
        if !self.system.is_empty() {
            self.system.push('\n');
        }
        self.system.push_str(text);
    }

    pub(crate) fn add_user(&mut self, text: String, attached: bool) {
        self.messages.push(Message::User { text, attached });
    }

    pub(crate) fn add_said(&mut self, text: String) {
        if !text.trim().is_empty() {
            self.messages.push(Message::Said(text));
        }
    }

    pub(crate) fn add_call(&mut self, id: Option<String>, tool: String) {
        self.messages.push(Message::Call { id, tool });
    }

    pub(crate) fn add_result(&mut self, id: Option<String>, text: String, flagged_as_error: bool) {
        self.messages.push(Message::Result(ToolResult {
            id,
            tool: None,
            readings: vec![parsed(text)],
            flagged_as_error,
        }));
    }

    /// The user's latest messages, the last first.
    pub(crate) fn said(&self) -> Vec<Said> {
        let texts = self.messages.iter().filter_map(|message| match message {
            Message::User { text, .. } if !text.trim().is_empty() => Some(Said::of(text)),
            _ => None,
        });
        texts.rev().take(SAID_KEPT).collect()
    }

    /// Roughly, the bytes of its text.
    pub(crate) fn size(&self) -> usize {
        let size = |message: &Message| match message {
            Message::User { text, .. } | Message::Said(text) => text.len(),
            Message::Call { .. } | Message::Result(_) => 64,
        };
        self.system.len() + self.messages.iter().map(size).sum::<usize>()
    }

    pub(crate) fn resume(&mut self, bookmark: Bookmark) {
        for (index, tool) in bookmark.tools.iter().enumerate() {
            self.add_call(Some(bookmark.call_id(index)), tool.clone());
        }
        self.resumed = Some(bookmark);
    }
}

/// As JSON if it is JSON, and else as it is.
pub(crate) fn parsed(text: String) -> Value {
    serde_json::from_str(&text).unwrap_or(Value::String(text))
}

impl Message {
    pub(crate) fn is_from_model(&self) -> bool {
        matches!(self, Self::Said(_) | Self::Call { .. })
    }
}

impl ToolResult {
    pub(crate) fn is_error(&self) -> bool {
        let tells_of_error = |value: &Value| match value {
            // How Pydantic AI words a failure where the protocol has no flag.
            Value::String(text) => text.ends_with("Fix the errors and try again."),
            _ => match &value["error"] {
                Value::Null | Value::Bool(false) => false,
                error => error != "" && error != 0,
            },
        };
        self.flagged_as_error || self.readings.iter().any(tells_of_error)
    }
}

impl Bookmark {
    /// Such as `msg_04f3a9c1e77b2d58`.
    pub(crate) fn id(&self, prefix: &str) -> String {
        format!("{prefix}{:016x}", self.seed)
    }

    pub(crate) fn call_id(&self, index: usize) -> String {
        format!("{}{index:02}", self.id("call_"))
    }
}
