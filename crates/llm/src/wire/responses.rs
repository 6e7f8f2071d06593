//! Requests to OpenAI's Responses API. What a provider would store travels in the ids.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use greenroom_core::Diagnostic;
use serde::Deserialize;
use serde_json::{Value, json};

use super::content::{Content, choice, format};
use crate::request::{Bookmark, Request, Tool};

#[derive(Deserialize)]
pub(super) struct Body {
    model: String,
    input: Option<Content<Item>>,
    instructions: Option<String>,
    stream: Option<bool>,
    tools: Option<Vec<Offered>>,
    previous_response_id: Option<String>,
    conversation: Option<Value>,
    #[serde(default)]
    tool_choice: Value,
    #[serde(default)]
    text: Value,
}

#[derive(Deserialize)]
struct Item {
    #[serde(rename = "type")]
    kind: Option<String>,
    id: Option<String>,
    role: Option<String>,
    content: Option<Content>,
    call_id: Option<String>,
    name: Option<String>,
    output: Option<Content>,
}

/// The provider's own tools, such as web search, have no name.
#[derive(Deserialize)]
struct Offered {
    name: Option<String>,
    parameters: Option<Value>,
}

pub(super) fn read(body: Body) -> Result<Request, Diagnostic> {
    if body.conversation.is_some() {
        return Err(Diagnostic::new("the model mock keeps no conversations")
            .note("send the history, or `previous_response_id`"));
    }
    let tools = body.tools.into_iter().flatten().filter_map(|tool| {
        let (name, schema) = (tool.name?, tool.parameters);
        Some(Tool { name, schema })
    });
    let mut request = Request {
        model: body.model,
        stream: body.stream == Some(true),
        system: body.instructions.unwrap_or_default(),
        tools: tools.collect(),
        choice: choice(&body.tool_choice),
        format: format(&body.text["format"]),
        ..Request::default()
    };
    if let Some(id) = body.previous_response_id {
        request.resume(bookmark(&id).ok_or_else(|| {
            Diagnostic::new("`previous_response_id` is not the id of one of the mock's responses")
        })?);
    }
    match body.input.unwrap_or_default() {
        Content::Text(text) => request.add_user(text, false),
        Content::Parts(items) => items.into_iter().for_each(|item| add(&mut request, item)),
    }
    Ok(request)
}

fn add(request: &mut Request, item: Item) {
    let content = item.content.or(item.output).unwrap_or_default();
    let (attached, text) = (content.has_attachment(), content.text());
    match (item.role.as_deref(), item.kind.as_deref()) {
        (Some("system" | "developer"), _) => request.add_system(&text),
        (Some("user"), _) => request.add_user(text, attached),
        (Some(_), _) => request.add_said(text),
        (_, Some("function_call" | "custom_tool_call")) => {
            request.add_call(item.call_id, item.name.unwrap_or_default());
        }
        (_, Some("function_call_output" | "custom_tool_call_output")) => {
            request.add_result(item.call_id, text, false);
        }
        (_, Some("item_reference") | None) => {
            let id = item.id.unwrap_or_default();
            match id.strip_prefix("fc_").and_then(|rest| rest.split_once('_')) {
                Some((call, tool)) => request.add_call(Some(format!("call_{call}")), tool.into()),
                // Only that the model spoke matters, not what it said.
                None if id.starts_with("msg_") => request.add_said(id),
                None => {}
            }
        }
        _ => {}
    }
}

/// Holds the call's id and its tool, which is all that a reference to it must give back.
pub(super) fn call_item_id(call_id: &str, tool: &str) -> String {
    format!("fc_{}_{tool}", call_id.trim_start_matches("call_"))
}

pub(super) fn response_id(it: &Bookmark) -> String {
    let fields = json!([it.dialogue, it.turn, it.conversation, it.values, it.tools]);
    it.id("resp_") + &BASE64_URL_SAFE_NO_PAD.encode(fields.to_string())
}

fn bookmark(response_id: &str) -> Option<Bookmark> {
    let (seed, fields) = response_id.strip_prefix("resp_")?.split_at_checked(16)?;
    let fields = BASE64_URL_SAFE_NO_PAD.decode(fields).ok()?;
    let (dialogue, turn, conversation, values, tools) = serde_json::from_slice(&fields).ok()?;
    Some(Bookmark {
        dialogue,
        turn,
        conversation,
        values,
        seed: u64::from_str_radix(seed, 16).ok()?,
        tools,
    })
}
