//! Finds the turn that a history has come to, by playing the dialogue through it from the start.

use greenroom_core::{Diagnostic, Values};
use serde_json::Value;

use super::Cast;
use crate::request::{Message, ToolResult};
use crate::script::{Pattern, Trigger, Turn, is_from_history, normalised};

/// What the app added between two of the model's replies.
#[derive(Default)]
pub(super) struct Prompt<'r> {
    /// Normalised, and each with whether something is attached.
    pub texts: Vec<(String, bool)>,
    pub results: Vec<(&'r str, &'r ToolResult)>,
}

/// Pairs each result with its call, which fails as it would with a provider.
pub(super) fn prompts(messages: &[Message]) -> Result<Vec<Prompt<'_>>, Diagnostic> {
    let mut open: Vec<(&Option<String>, &str)> = Vec::new();
    let mut prompts = Vec::new();
    for run in messages.chunk_by(|one, next| one.is_from_model() == next.is_from_model()) {
        let mut prompt = Prompt::default();
        for message in run {
            match message {
                Message::Said(_) => {}
                Message::Call { id, tool } => open.push((id, tool)),
                Message::User { text, attached } => match normalised(text) {
                    text if text.is_empty() => {}
                    text => prompt.texts.push((text, *attached)),
                },
                Message::Result(result) => {
                    let at = open.iter().position(|(id, tool)| match (id, &result.id) {
                        (Some(called), Some(answered)) => called == answered,
                        _ => result.tool.as_deref() == Some(tool),
                    });
                    let at = at.ok_or_else(|| answers_no_call(result))?;
                    prompt.results.push((open.remove(at).1, result));
                }
            }
        }
        if !run[0].is_from_model() {
            prompts.push(prompt);
        }
    }
    match open.first() {
        Some((_, tool)) => Err(Diagnostic::new(format!(
            "the history has a call to `{tool}` with no result"
        ))),
        None => Ok(prompts),
    }
}

fn answers_no_call(result: &ToolResult) -> Diagnostic {
    let detail = match (&result.id, &result.tool) {
        (Some(id), _) => format!("no call that awaits a result has the id `{id}`"),
        (None, Some(tool)) => format!("no call to `{tool}` awaits a result"),
        (None, None) => "the result has no call id".to_owned(),
    };
    Diagnostic::new("the history has a tool result that answers no call").note(detail)
}

impl Prompt<'_> {
    fn tools(&self, failed: bool) -> Vec<&str> {
        let results = self.results.iter();
        let results = results.filter(|(_, result)| result.is_error() == failed);
        results.map(|(tool, _)| *tool).collect()
    }

    /// The results that a turn is about, in the order in which it names their tools.
    fn results_for(&self, turn: &Turn) -> Vec<(&str, &ToolResult)> {
        let (tools, failed) = match &turn.trigger {
            Trigger::After(tools) => (tools.as_slice(), false),
            Trigger::AfterError(tool) => (std::slice::from_ref(tool), true),
            Trigger::Opening | Trigger::Hears(_) => return Vec::new(),
        };
        let of = |named| {
            let results = self.results.iter().copied();
            results.filter(move |(tool, result)| tool == named && result.is_error() == failed)
        };
        tools.iter().flat_map(of).collect()
    }

    /// Holds no text of the user's.
    pub(super) fn summary(&self) -> String {
        match (self.tools(true), self.tools(false)) {
            (failed, _) if !failed.is_empty() => format!("an error from {}", listed(failed)),
            (_, done) if !done.is_empty() => format!("the result of {}", listed(done)),
            _ => "a later message from the user".to_owned(),
        }
    }
}

/// Each name once, in backticks. The list is short, whatever the app sent.
pub(super) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 24;
    let names: indexmap::IndexSet<_> = names.into_iter().collect();
    let shown = names.iter().take(MOST).map(|name| format!("`{name}`"));
    let more = (names.len() > MOST).then(|| format!("{} more", names.len() - MOST));
    match shown.chain(more).collect::<Vec<_>>() {
        all if all.is_empty() => "none".to_owned(),
        all => all.join(", "),
    }
}

/// Where a dialogue stands.
pub(super) struct Progress<'a> {
    pub cast: &'a Cast,
    pub turn: usize,
    /// The captures and parts of results that the dialogue uses.
    pub values: Values,
}

impl Progress<'_> {
    pub(super) fn capture(&mut self, pattern: &Pattern, text: &str) {
        let captures = pattern.captures(text).into_iter();
        let used = captures.filter(|(name, _)| self.cast.uses.contains(name));
        self.values.extend(used);
    }

    /// Plays all but the last prompt, and gives that.
    pub(super) fn catch_up<'r>(&mut self, prompts: Vec<Prompt<'r>>) -> Option<Prompt<'r>> {
        prompts.into_iter().reduce(|mut earlier, mut next| {
            // Some frameworks store the calls of one turn as one call and its result after another.
            let turn = &self.cast.dialogue.turns[self.turn];
            if !earlier.results.is_empty()
                && !next.results.is_empty()
                && earlier.results.len() + next.results.len() <= turn.calls().len()
            {
                earlier.results.append(&mut next.results);
                next.results = earlier.results;
            } else {
                // It was judged when it was the last, and apps trim or rewrite what lies behind.
                _ = self.advance(&earlier);
            }
            next
        })
    }

    /// Moves to the turn that answers `prompt`.
    pub(super) fn advance(&mut self, prompt: &Prompt<'_>) -> Result<(), Diagnostic> {
        for (tool, result) in &prompt.results {
            self.remember(&format!("results.{tool}"), result);
            self.remember("result", result);
        }
        let dialogue = &self.cast.dialogue;
        let followers = dialogue.followers(self.turn, &prompt.tools(false), &prompt.tools(true));
        // Frameworks hand over a tool's picture in a message that only seems to be the user's.
        let spoken = prompt.texts.last();
        let spoken = spoken.filter(|(_, attached)| followers.is_empty() || !attached);
        if spoken.is_some_and(|(text, _)| self.hear(text)) {
            return Ok(());
        }
        let mut faults = Vec::new();
        for &index in &followers {
            let turn = &dialogue.turns[index];
            let results = prompt.results_for(turn);
            match breach(turn, &results) {
                Some(fault) => faults.push((turn, fault)),
                None => {
                    self.turn = index;
                    if let Some((_, result)) = results.last() {
                        self.remember("result", result);
                    }
                    return Ok(());
                }
            }
        }
        match faults.into_iter().min_by_key(|(_, (_, why))| why.len()) {
            Some((turn, (tool, why))) => {
                let span = turn
                    .result
                    .as_ref()
                    .map_or(turn.span.clone(), |it| it.span());
                let message = format!("the result of `{tool}` breaks the turn's schema");
                Err(dialogue.error(&span, message).notes(why))
            }
            None => Err(super::miss::no_turn(self, prompt)),
        }
    }

    fn hear(&mut self, text: &str) -> bool {
        let cast = self.cast;
        let mut turns = cast.dialogue.round_from(self.turn);
        let heard = turns.find_map(|turn| {
            let pattern = cast.hears[turn].as_ref()?;
            pattern.matches(text).then_some((turn, pattern))
        });
        if let Some((turn, pattern)) = heard {
            self.turn = turn;
            self.capture(pattern, text);
        }
        heard.is_some()
    }

    /// Makes `result` the one that placeholders under `prefix` read. What it lacks has no value, whatever an earlier one had.
    fn remember(&mut self, prefix: &str, result: &ToolResult) {
        let path = |name: &'_ str| match name.strip_prefix(prefix)? {
            rest if rest.is_empty() || rest.starts_with('.') => Some(rest.replace('.', "/")),
            _ => None,
        };
        let kept = std::mem::take(&mut self.values).into_iter();
        self.values = kept.filter(|(name, _)| path(name).is_none()).collect();
        let part = |pointer: String| -> Option<Value> {
            let mut readings = result.readings.iter();
            readings.find_map(|value| value.pointer(&pointer)).cloned()
        };
        let used = self.cast.uses.iter().filter(|name| is_from_history(name));
        self.values
            .extend(used.filter_map(|name| Some((name, part(path(name)?)?))));
    }
}

/// The tool whose result breaks the turn's schema, and how. The schema is for the last tool that the turn names.
fn breach<'r>(turn: &Turn, results: &[(&'r str, &ToolResult)]) -> Option<(&'r str, Vec<String>)> {
    let schema = turn.result.as_ref()?.get_ref();
    let (last, _) = results.last()?;
    let (tool, result) = results.iter().find(|(tool, result)| {
        tool == last && !result.readings.iter().any(|value| schema.admits(value))
    })?;
    Some((tool, schema.faults(result.readings.first()?)))
}
