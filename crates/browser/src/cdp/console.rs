//! Reading console messages and uncaught exceptions.

use std::time::SystemTime;

use serde::Deserialize;
use serde_json::Value;

use super::events::Follower;
use crate::script::OWN_URL;
use crate::{ConsoleEntry, ConsoleLevel, PageError};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Call {
    #[serde(rename = "type")]
    level: String,
    args: Vec<Object>,
    execution_context_id: u64,
    #[serde(default)]
    stack_trace: Stack,
}

#[derive(Deserialize)]
pub(super) struct Logged {
    entry: Entry,
}

#[derive(Deserialize)]
struct Entry {
    source: String,
    level: String,
    text: String,
    #[serde(flatten)]
    place: Place,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Thrown {
    exception_details: Exception,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Exception {
    exception_id: u64,
    execution_context_id: u64,
    text: String,
    exception: Option<Object>,
    stack_trace: Stack,
    #[serde(flatten)]
    place: Place,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stack {
    call_frames: Vec<Place>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Place {
    url: String,
    line_number: i64,
}

/// A value, or one property in the preview of an object.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object {
    #[serde(rename = "type")]
    kind: String,
    subtype: String,
    name: String,
    value: Option<Value>,
    description: Option<String>,
    preview: Option<Preview>,
}

#[derive(Deserialize)]
struct Preview {
    properties: Vec<Object>,
}

impl Follower {
    pub(super) fn console_called(&self, session: &str, call: Call) {
        if let Some(level) = level(&call.level)
            && !self.is_own_world(session, call.execution_context_id)
        {
            let source = call.stack_trace.call_frames.iter().find_map(Place::shown);
            self.log(level, formatted(&call.args), source);
        }
    }

    pub(super) fn browser_logged(&self, _: &str, Logged { entry }: Logged) {
        // Failed requests are in the traffic, and a worker's messages come from its own session too.
        if let Some(level) = level(&entry.level)
            && !matches!(entry.source.as_str(), "network" | "worker")
        {
            self.log(level, entry.text, entry.place.shown());
        }
    }

    pub(super) fn exception_thrown(&self, session: &str, thrown: Thrown) {
        let details = thrown.exception_details;
        if self.is_own_world(session, details.execution_context_id) {
            return;
        }
        let whole = (details.exception.as_ref()).map_or(details.text, Object::shown);
        let (message, calls) = whole.split_at(whole.find("\n    at ").unwrap_or(whole.len()));
        let calls = calls.lines().skip(1).filter(|call| !call.contains(OWN_URL));
        let mut stack: Vec<_> = calls.map(|call| call.trim().to_owned()).collect();
        if stack.is_empty() {
            let mut places = details
                .stack_trace
                .call_frames
                .iter()
                .chain([&details.place]);
            stack.extend(
                places
                    .find_map(Place::shown)
                    .map(|place| format!("at {place}")),
            );
        }
        let error = PageError {
            at: SystemTime::now(),
            message: message.into(),
            stack: stack.join("\n"),
        };
        let id = format!("{session} {}", details.exception_id);
        self.complaints().throw(id, error, &self.secrets);
    }

    pub(super) fn exception_revoked(&self, session: &str, revoked: Exception) {
        self.complaints()
            .revoke(&format!("{session} {}", revoked.exception_id));
    }

    fn log(&self, level: ConsoleLevel, text: String, source: Option<String>) {
        let entry = ConsoleEntry {
            at: SystemTime::now(),
            level,
            text,
            source,
        };
        self.complaints().log(entry, &self.secrets);
    }

    fn is_own_world(&self, session: &str, number: u64) -> bool {
        let state = self.state.borrow();
        let frames = state.tabs.iter().flat_map(|tab| tab.frames.values());
        (frames.flat_map(|frame| &frame.world))
            .any(|world| world.session == session && world.number == number)
    }
}

impl Place {
    fn shown(&self) -> Option<String> {
        (!self.url.is_empty() && self.url != OWN_URL)
            .then(|| format!("{}:{}", self.url, self.line_number + 1))
    }
}

impl Object {
    fn shown(&self) -> String {
        match (&self.value, &self.preview, &self.description) {
            (Some(Value::String(text)), ..) => text.clone(),
            (Some(value), ..) => value.to_string(),
            (_, Some(preview), _) if self.subtype.is_empty() => preview.shown(),
            (.., Some(description)) => description.clone(),
            _ if self.subtype == "null" => self.subtype.clone(),
            _ => self.kind.clone(),
        }
    }
}

impl Preview {
    fn shown(&self) -> String {
        let shown = self.properties.iter().map(|property| {
            let value = property.shown();
            // Chromium has cut a long text, perhaps through a secret.
            let value = if value.contains('…') { "…" } else { &value };
            format!("{}: {value}", property.name)
        });
        format!("{{{}}}", shown.collect::<Vec<_>>().join(", "))
    }
}

fn level(word: &str) -> Option<ConsoleLevel> {
    match word {
        "error" | "assert" => Some(ConsoleLevel::Error),
        "warning" => Some(ConsoleLevel::Warning),
        _ => None,
    }
}

/// As a console shows them, with each `%s` and its like in the first filled from the rest.
fn formatted(arguments: &[Object]) -> String {
    let mut rest = arguments.iter().map(Object::shown);
    let pattern = rest.next().unwrap_or_default();
    let mut pieces = pattern.split('%');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let takes_one = piece.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']);
        match takes_one.then(|| rest.next()).flatten() {
            Some(_style) if piece.starts_with('c') => text += &piece[1..],
            Some(value) => text.extend([&value, &piece[1..]]),
            None => text.extend(["%", piece]),
        }
    }
    rest.fold(text, |text, more| text + " " + &more)
}
