//! Anthropic's Messages.

use serde::Deserialize;
use serde_json::{Value, json};

use super::content::{Content, choice, format};
use super::{Events, Style, Usage};
use crate::http::Page;
use crate::play::Reply;
use crate::request::{Request, Tool};

#[derive(Deserialize)]
pub(super) struct Body {
    model: String,
    messages: Vec<Message>,
    system: Option<Content>,
    stream: Option<bool>,
    tools: Option<Vec<Offered>>,
    #[serde(default)]
    tool_choice: Value,
    #[serde(default)]
    output_config: Value,
    /// The beta's name for `output_config.format`.
    output_format: Option<Value>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: Content<Block>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block {
    Text {
        text: String,
    },
    ToolUse {
        id: Option<String>,
        name: String,
    },
    ToolResult {
        tool_use_id: Option<String>,
        content: Option<Content>,
        is_error: Option<bool>,
    },
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Offered {
    #[serde(default)]
    name: String,
    input_schema: Option<Value>,
}

pub(super) fn read(body: Body) -> Request {
    let tools = body.tools.into_iter().flatten().map(|tool| Tool {
        name: tool.name,
        schema: tool.input_schema,
    });
    let output = body.output_format.as_ref();
    let mut request = Request {
        model: body.model,
        stream: body.stream == Some(true),
        system: body.system.unwrap_or_default().text(),
        tools: tools.collect(),
        choice: choice(&body.tool_choice),
        format: format(output.unwrap_or(&body.output_config["format"])),
        ..Request::default()
    };
    for message in body.messages {
        let blocks = match message.content {
            Content::Text(text) => vec![Block::Text { text }],
            Content::Parts(blocks) => blocks,
        };
        let (mut texts, mut attached, mut calls) = (Vec::new(), false, Vec::new());
        for block in blocks {
            match block {
                Block::Text { text } => texts.push(text),
                Block::ToolUse { id, name } => calls.push((id, name)),
                Block::ToolResult {
                    tool_use_id,
                    content,
                    is_error,
                } => {
                    let text = content.unwrap_or_default().text();
                    request.add_result(tool_use_id, text, is_error == Some(true));
                }
                Block::Other => attached = true,
            }
        }
        match message.role.as_str() {
            "assistant" => request.add_said(texts.join("\n")),
            "system" => request.add_system(&texts.join("\n")),
            _ if texts.is_empty() && !attached => {}
            _ => request.add_user(texts.join("\n"), attached),
        }
        for (id, tool) in calls {
            request.add_call(id, tool);
        }
    }
    request
}

pub(super) fn whole(reply: &Reply, model: &str, usage: &Usage) -> Value {
    let signature = reply.bookmark.id("");
    let thinking = reply.content.reasoning.iter();
    let thinking = thinking
        .map(|text| json!({ "type": "thinking", "thinking": text, "signature": signature }));
    let text = reply.content.text.iter();
    let text = text.map(|text| json!({ "type": "text", "text": text }));
    let calls = reply.calls().map(|(id, tool, args)| {
        json!({
            "type": "tool_use",
            "id": id.replace("call_", "toolu_"),
            "name": tool,
            "input": args,
        })
    });
    json!({
        "id": reply.bookmark.id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": thinking.chain(text).chain(calls).collect::<Value>(),
        "stop_reason": if reply.content.calls.is_empty() { "end_turn" } else { "tool_use" },
        "stop_sequence": null,
        "usage": { "input_tokens": usage.input, "output_tokens": usage.output },
    })
}

pub(super) fn stream(reply: &Reply, model: &str, usage: &Usage) -> Page {
    let mut events = Events::new(Style::Named, reply.chunk);
    let mut message = whole(reply, model, usage);
    let blocks = std::mem::replace(&mut message["content"], json!([]));
    let ending = json!({ "stop_reason": message["stop_reason"].take(), "stop_sequence": null });
    message["usage"]["output_tokens"] = 0.into();
    events.push(json!({ "type": "message_start", "message": message }));
    for (index, block) in blocks.as_array().into_iter().flatten().enumerate() {
        let start = |block: Value| {
            json!({
                "type": "content_block_start",
                "index": index,
                "content_block": block,
            })
        };
        let delta =
            |delta: Value| json!({ "type": "content_block_delta", "index": index, "delta": delta });
        if let Some(text) = block["text"].as_str() {
            events.push(start(json!({ "type": "text", "text": "" })));
            let event = delta(json!({ "type": "text_delta", "text": "" }));
            events.answer(text, reply.stop_at, event, "/delta/text");
        } else if let Some(text) = block["thinking"].as_str() {
            events.push(start(
                json!({ "type": "thinking", "thinking": "", "signature": "" }),
            ));
            let event = delta(json!({ "type": "thinking_delta", "thinking": "" }));
            events.pieces(text, event, "/delta/thinking");
            events.push(delta(
                json!({ "type": "signature_delta", "signature": block["signature"] }),
            ));
        } else {
            let mut opened = block.clone();
            let args = std::mem::replace(&mut opened["input"], json!({}));
            events.push(start(opened));
            let event = delta(json!({ "type": "input_json_delta", "partial_json": "" }));
            events.pieces(&args.to_string(), event, "/delta/partial_json");
        }
        events.push(json!({ "type": "content_block_stop", "index": index }));
    }
    events.push(json!({
        "type": "message_delta",
        "delta": ending,
        "usage": { "output_tokens": usage.output },
    }));
    events.push(json!({ "type": "message_stop" }));
    events.finish()
}
