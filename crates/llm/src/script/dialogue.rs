//! A dialogue as a state machine: its turns, and which of them can follow which.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use greenroom_core::duration::Written;
use greenroom_core::{Diagnostic, Place, Source, Template};
use serde::Deserialize;
use toml::Spanned;

use super::matcher::Matcher;
use super::payload::Payload;
use crate::schema::Schema;

pub(crate) type Span = Range<usize>;

#[derive(Debug)]
pub struct Dialogue {
    pub id: String,
    /// What the user sees at the end. It may use captures and results, so the text comes from
    /// [`Control::finished`](crate::Control::finished).
    pub shows: Option<Template>,
    /// `None` is any role.
    pub(crate) role: Option<String>,
    pub(crate) input: Option<Matcher>,
    pub(crate) system: Option<Matcher>,
    pub(crate) turns: Vec<Turn>,
    pub(crate) opening: usize,
    /// Each use of a placeholder outside its turns.
    pub(crate) placeholders: Vec<Spanned<String>>,
    pub(crate) source: Arc<Source>,
    /// Of its `input`, or else of its `system` or its `id`.
    pub(crate) span: Span,
}

#[derive(Debug)]
pub(crate) struct Turn {
    pub trigger: Trigger,
    /// What the tool's result must meet.
    pub result: Option<Spanned<Schema>>,
    pub reasoning: Option<Template>,
    pub action: Action,
    /// Whether the dialogue has finished once this turn is sent.
    pub ends: bool,
    pub pacing: Pacing,
    pub placeholders: Vec<Spanned<String>>,
    /// Of its trigger, or else of its header.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Trigger {
    Opening,
    After(Vec<String>),
    AfterError(String),
    Hears(Matcher),
}

#[derive(Debug)]
pub(crate) enum Action {
    Say(Template),
    Call {
        preamble: Option<Template>,
        calls: Vec<ScriptedCall>,
    },
    Object(Spanned<Payload>),
    Fail(Fail),
}

#[derive(Debug)]
pub(crate) struct ScriptedCall {
    pub tool: Spanned<String>,
    pub args: Spanned<Payload>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fail {
    pub status: u16,
    pub message: Option<String>,
    pub retry_after: Option<Written>,
}

#[derive(Debug, Clone)]
pub(crate) struct Pacing {
    /// Characters in each piece of a stream.
    pub chunk: usize,
    /// The wait after each piece.
    pub pace: Option<Duration>,
    pub stop: Option<(Stop, Point)>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Stop {
    Hold,
    Cut,
}

#[derive(Debug, Clone)]
pub(crate) enum Point {
    Halfway,
    After(String),
}

impl Default for Pacing {
    fn default() -> Self {
        Self {
            chunk: 8,
            pace: None,
            stop: None,
        }
    }
}

impl Turn {
    pub(crate) fn calls(&self) -> &[ScriptedCall] {
        match &self.action {
            Action::Call { calls, .. } => calls,
            _ => &[],
        }
    }

    pub(crate) fn tools(&self) -> impl Iterator<Item = &str> {
        self.calls().iter().map(|call| call.tool.get_ref().as_str())
    }

    pub(crate) fn hears(&self) -> Option<&Matcher> {
        match &self.trigger {
            Trigger::Hears(matcher) => Some(matcher),
            _ => None,
        }
    }
}

impl Dialogue {
    pub fn place(&self) -> Place {
        self.source.place(self.span.clone())
    }

    pub(crate) fn placeholders(&self) -> impl Iterator<Item = &Spanned<String>> {
        let in_turns = self.turns.iter().flat_map(|turn| &turn.placeholders);
        self.placeholders.iter().chain(in_turns)
    }

    pub(crate) fn error(&self, span: &Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at(self.source.place(span.clone()))
    }

    /// Such as a title or a summary: one answer to its system prompt, whatever the history.
    pub(crate) fn is_side_call(&self) -> bool {
        self.system.is_some() && self.input.is_none() && self.turns.len() == 1
    }

    /// Every turn, from the one below `previous` round to `previous` itself.
    pub(crate) fn round_from(&self, previous: usize) -> impl Iterator<Item = usize> + use<> {
        (previous + 1..self.turns.len()).chain(0..=previous)
    }

    /// The turns that may follow `previous` once these tools have succeeded or failed, in the order to try them.
    pub(crate) fn followers(&self, previous: usize, done: &[&str], failed: &[&str]) -> Vec<usize> {
        let applies = |&index: &usize| match &self.turns[index].trigger {
            Trigger::After(tools) => {
                failed.is_empty() && tools.iter().all(|tool| done.contains(&tool.as_str()))
            }
            Trigger::AfterError(tool) => failed.contains(&tool.as_str()),
            Trigger::Opening | Trigger::Hears(_) => false,
        };
        let mut followers: Vec<_> = self.round_from(previous).filter(applies).collect();
        // A turn that is meant for another of the user's messages must not catch a result that breaks its schema here.
        let exchange = self.exchange(previous);
        if followers.iter().any(|index| exchange.contains(index)) {
            followers.retain(|index| exchange.contains(index));
        }
        // A turn that polls goes on for as long as the result meets its schema.
        let schema = &self.turns[previous].result;
        if let Some((_, others)) = followers
            .split_last()
            .filter(|(last, _)| **last == previous)
            && schema.is_some()
            && others.iter().all(|&at| self.turns[at].result != *schema)
        {
            followers.rotate_right(1);
        }
        followers
    }

    /// The turns that answer one message of the user's: from one `hears` to the next.
    fn exchange(&self, turn: usize) -> Range<usize> {
        let hears = |&index: &usize| self.turns[index].hears().is_some();
        let start = (0..=turn).rfind(hears).unwrap_or(0);
        let end = (turn + 1..self.turns.len()).find(hears);
        start..end.unwrap_or(self.turns.len())
    }
}
