//! OpenAI's Chat Completions.

use serde::Deserialize;
use serde_json::{Value, json};

use super::content::{Content, choice, format};
use super::{CREATED, Events, Style, Usage};
use crate::http::Page;
use crate::play::Reply;
use crate::request::{Request, Tool};

#[derive(Deserialize)]
pub(super) struct Body {
    model: String,
    messages: Vec<Message>,
    stream: Option<bool>,
    tools: Option<Vec<Wrapped>>,
    #[serde(default)]
    stream_options: Value,
    #[serde(default)]
    tool_choice: Value,
    #[serde(default)]
    response_format: Value,
}

#[derive(Deserialize)]
struct Message {
    role: Role,
    content: Option<Content>,
    tool_calls: Option<Vec<Wrapped>>,
    tool_call_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    #[serde(alias = "developer")]
    System,
    User,
    Assistant,
    Tool,
}

/// A tool on offer, or a call to one.
#[derive(Deserialize)]
struct Wrapped {
    id: Option<String>,
    #[serde(alias = "custom")]
    function: Option<Function>,
}

#[derive(Deserialize)]
struct Function {
    name: String,
    parameters: Option<Value>,
}

/// With whether a stream should end with its usage.
pub(super) fn read(body: Body) -> (Request, bool) {
    let functions = body
        .tools
        .into_iter()
        .flatten()
        .filter_map(|it| it.function);
    let tools = functions.map(|function| Tool {
        name: function.name,
        schema: function.parameters,
    });
    let mut request = Request {
        model: body.model,
        stream: body.stream == Some(true),
        tools: tools.collect(),
        choice: choice(&body.tool_choice),
        format: format(&body.response_format),
        ..Request::default()
    };
    for message in body.messages {
        let content = message.content.unwrap_or_default();
        let (attached, text) = (content.has_attachment(), content.text());
        match message.role {
            Role::System => request.add_system(&text),
            Role::User => request.add_user(text, attached),
            Role::Assistant => request.add_said(text),
            Role::Tool => request.add_result(message.tool_call_id, text, false),
        }
        for call in message.tool_calls.into_iter().flatten() {
            request.add_call(call.id, call.function.map(|it| it.name).unwrap_or_default());
        }
    }
    (request, body.stream_options["include_usage"] == true)
}

pub(super) fn whole(reply: &Reply, model: &str, usage: &Usage) -> Value {
    let content = &reply.content;
    let mut message = json!({ "role": "assistant", "content": content.text, "refusal": null });
    if let Some(reasoning) = &content.reasoning {
        message["reasoning_content"] = reasoning.as_str().into();
    }
    if !content.calls.is_empty() {
        let calls = reply.calls();
        let calls = calls.map(|(id, tool, args)| call(&id, tool, &args.to_string()));
        message["tool_calls"] = calls.collect();
    }
    let choice = json!({
        "index": 0,
        "message": message,
        "logprobs": null,
        "finish_reason": finish_reason(reply),
    });
    let mut whole = envelope(reply, model, "chat.completion", vec![choice]);
    whole["usage"] = counted(usage);
    whole
}

pub(super) fn stream(reply: &Reply, model: &str, usage: Option<&Usage>) -> Page {
    let chunk = |choices| envelope(reply, model, "chat.completion.chunk", choices);
    let ending = |delta: Value, reason: Option<&str>| {
        chunk(vec![
            json!({ "index": 0, "delta": delta, "finish_reason": reason }),
        ])
    };
    let delta = |delta| ending(delta, None);
    let mut events = Events::new(Style::Bare, reply.chunk);
    let text = &reply.content.text;
    events.push(delta(
        json!({ "role": "assistant", "content": text.as_ref().map(|_| "") }),
    ));
    if let Some(reasoning) = &reply.content.reasoning {
        let event = delta(json!({ "reasoning_content": "" }));
        events.pieces(reasoning, event, "/choices/0/delta/reasoning_content");
    }
    if let Some(text) = text {
        let event = delta(json!({ "content": "" }));
        events.answer(text, reply.stop_at, event, "/choices/0/delta/content");
    }
    for (index, (id, tool, args)) in reply.calls().enumerate() {
        let mut opened = call(&id, tool, "");
        opened["index"] = index.into();
        events.push(delta(json!({ "tool_calls": [opened] })));
        let event =
            delta(json!({ "tool_calls": [{ "index": index, "function": { "arguments": "" } }] }));
        let pointer = "/choices/0/delta/tool_calls/0/function/arguments";
        events.pieces(&args.to_string(), event, pointer);
    }
    events.push(ending(json!({}), Some(finish_reason(reply))));
    if let Some(usage) = usage {
        let mut last = chunk(Vec::new());
        last["usage"] = counted(usage);
        events.push(last);
    }
    let mut page = events.finish();
    page.body.extend_from_slice(b"data: [DONE]\n\n");
    page
}

fn envelope(reply: &Reply, model: &str, object: &str, choices: Vec<Value>) -> Value {
    let id = reply.bookmark.id("chatcmpl-");
    let mut envelope = json!({ "id": id, "object": object, "created": CREATED, "model": model });
    envelope["choices"] = choices.into();
    envelope
}

fn call(id: &str, tool: &str, arguments: &str) -> Value {
    json!({ "id": id, "type": "function", "function": { "name": tool, "arguments": arguments } })
}

fn finish_reason(reply: &Reply) -> &'static str {
    match reply.content.calls.is_empty() {
        true => "stop",
        false => "tool_calls",
    }
}

fn counted(Usage { input, output }: &Usage) -> Value {
    json!({ "prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output })
}
