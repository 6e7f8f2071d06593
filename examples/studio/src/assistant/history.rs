//! A project's runs as the messages that the agent model is sent.

use serde::Serialize;
use serde_json::{Value, json};

use crate::store::runs::{Event, Run};

const INSTRUCTIONS: &str = "You help with the pages and pictures of a project in Studio. Be brief.";

#[derive(Default, Serialize)]
pub(super) struct Message {
    role: &'static str,
    content: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<String>,
}

fn message(role: &'static str, content: impl ToString) -> Message {
    Message {
        role,
        content: content.to_string(),
        ..Message::default()
    }
}

/// Earlier runs count only if they completed: any other may hold a call with no result, which the model refuses.
pub(super) fn messages(all: &[Run], current: &Run) -> Vec<Message> {
    let earlier = all.iter().take_while(|run| run.id != current.id);
    let completed = earlier.filter(|run| matches!(run.events.last(), Some(Event::Completed)));
    let mut messages = vec![message("system", INSTRUCTIONS)];
    for run in completed.chain([current]) {
        messages.push(message("user", &run.input));
        for event in &run.events {
            match event {
                Event::Text { text } => reply(&mut messages).content.push_str(text),
                Event::ToolCall(call) => reply(&mut messages).tool_calls.push(json!({
                    "id": call.call_id,
                    "type": "function",
                    "function": { "name": call.tool, "arguments": call.arguments },
                })),
                Event::ToolResult { call_id, result } => messages.push(Message {
                    tool_call_id: Some(call_id.clone()),
                    ..message("tool", result)
                }),
                _ => {}
            }
        }
    }
    messages
}

/// The assistant's message that is being put together.
fn reply(messages: &mut Vec<Message>) -> &mut Message {
    if messages.last().is_none_or(|last| last.role != "assistant") {
        messages.push(message("assistant", ""));
    }
    let last = messages.len() - 1;
    &mut messages[last]
}
