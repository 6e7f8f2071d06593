//! What the log says of one model call. It holds no text of the user's.

use std::fmt;
use std::time::SystemTime;

use greenroom_core::Diagnostic;
use greenroom_core::diagnostic::inert;
use serde::{Deserialize, Serialize};

use crate::play::digest;
use crate::script::normalised;

/// A position in the log. The default is its start.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Mark {
    pub(crate) calls: u64,
    pub(crate) problems: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Call {
    /// The position just after this call.
    pub mark: Mark,
    /// When it arrived.
    pub time: SystemTime,
    pub protocol: Protocol,
    /// Empty if the request named none.
    pub model: String,
    pub role: Option<String>,
    pub dialogue: Option<String>,
    /// Counted from 1.
    pub turn: Option<usize>,
    /// Such as "the result of `search`".
    pub heard: String,
    /// Such as "a call to `search`".
    pub answered: String,
    pub delivery: Delivery,
    /// Whether it finished its dialogue.
    pub ended: bool,
    /// Whether its turn was scripted to fail, or to be cut short.
    pub failed: bool,
    /// A miss, a violation or a blown fuse.
    pub error: Option<Diagnostic>,
    /// Of a call that went wrong: the user's messages, the latest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub said: Vec<Said>,
}

/// A digest of a message, by which its sender can be found without keeping its text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Said(u64);

impl Said {
    pub fn of(text: &str) -> Self {
        Self(digest(&normalised(text)))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Protocol {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Images,
    Embeddings,
    Transcription,
    Speech,
    /// Traffic to a real provider.
    Fuse,
    Other,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Delivery {
    Sending,
    Held,
    /// As far as the turn meant it to be.
    Sent,
    /// The app hung up first.
    Abandoned,
}

impl Call {
    pub(crate) fn new(protocol: Protocol) -> Self {
        Self {
            mark: Mark::default(),
            time: SystemTime::now(),
            protocol,
            model: String::new(),
            role: None,
            dialogue: None,
            turn: None,
            heard: String::new(),
            answered: String::new(),
            delivery: Delivery::Sending,
            ended: false,
            failed: false,
            error: None,
            said: Vec::new(),
        }
    }

    /// Such as: dialogue "poster", turn 2, role `agent`, model `e2e-mock-agent-1`, by Responses.
    pub(crate) fn origin(&self) -> String {
        let parts = [
            self.dialogue
                .as_ref()
                .map(|id| format!("dialogue \"{id}\"")),
            self.turn.map(|turn| format!("turn {turn}")),
            self.role.as_ref().map(|role| format!("role `{role}`")),
            (!self.model.is_empty()).then(|| format!("model `{}`", self.model)),
            Some(format!("by {}", self.protocol)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}

/// One line.
impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match &self.error {
            Some(error) => error.message.clone(),
            None => format!("{} → {}", self.heard, self.answered),
        };
        let state = match self.delivery {
            Delivery::Sending => " (sending)",
            Delivery::Held => " (held)",
            Delivery::Abandoned => " (the app hung up)",
            Delivery::Sent if self.ended => " (the end)",
            Delivery::Sent => "",
        };
        out.write_str(&inert(&format!("{}: {what}{state}", self.origin())))
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Chat => "Chat Completions",
            Self::Responses => "Responses",
            Self::Anthropic => "Anthropic Messages",
            Self::Gemini => "Gemini",
            Self::Images => "images",
            Self::Embeddings => "embeddings",
            Self::Transcription => "transcription",
            Self::Speech => "speech",
            Self::Fuse => "the fuse",
            Self::Other => "HTTP",
        })
    }
}
