//! Replies of OpenAI's Responses API.

use serde_json::{Value, json};

use super::responses::{call_item_id, response_id};
use super::{CREATED, Events, Style, Usage};
use crate::http::Page;
use crate::play::Reply;

pub(super) fn whole(reply: &Reply, model: &str, Usage { input, output }: &Usage) -> Value {
    let mut response = begun(reply, model);
    response["status"] = "completed".into();
    response["output"] = items(reply).into();
    response["usage"] = json!({
        "input_tokens": input,
        "input_tokens_details": { "cached_tokens": 0, "cache_write_tokens": 0 },
        "output_tokens": output,
        "output_tokens_details": { "reasoning_tokens": 0 },
        "total_tokens": input + output,
    });
    response
}

fn begun(reply: &Reply, model: &str) -> Value {
    json!({
        "id": response_id(&reply.bookmark),
        "object": "response",
        "created_at": CREATED,
        "model": model,
        "status": "in_progress",
        "error": null,
        "incomplete_details": null,
        "output": [],
        "parallel_tool_calls": true,
        "tool_choice": "auto",
        "tools": [],
        "usage": null,
    })
}

fn items(reply: &Reply) -> Vec<Value> {
    let id = |prefix| reply.bookmark.id(prefix);
    let reasoning = reply.content.reasoning.iter().map(|text| {
        json!({
            "type": "reasoning",
            "id": id("rs_"),
            "summary": [{ "type": "summary_text", "text": text }],
        })
    });
    let message = reply.content.text.iter().map(|text| {
        let part = json!({
            "type": "output_text",
            "text": text,
            "annotations": [],
            "logprobs": [],
        });
        json!({
            "type": "message",
            "id": id("msg_"),
            "status": "completed",
            "role": "assistant",
            "content": [part],
        })
    });
    let calls = reply.calls().map(|(call_id, tool, args)| {
        json!({
            "type": "function_call",
            "id": call_item_id(&call_id, tool),
            "status": "completed",
            "call_id": call_id,
            "name": tool,
            "arguments": args.to_string(),
        })
    });
    reasoning.chain(message).chain(calls).collect()
}

pub(super) fn stream(reply: &Reply, model: &str, usage: &Usage) -> Page {
    let mut events = Events::new(Style::Numbered, reply.chunk);
    let (begun, whole) = (begun(reply, model), whole(reply, model, usage));
    events.push(json!({ "type": "response.created", "response": begun }));
    events.push(json!({ "type": "response.in_progress", "response": begun }));
    for (index, item) in whole["output"].as_array().into_iter().flatten().enumerate() {
        stream_item(&mut events, index, item, reply.stop_at);
    }
    events.push(json!({ "type": "response.completed", "response": whole }));
    events.finish()
}

fn stream_item(events: &mut Events, index: usize, item: &Value, stop_at: Option<usize>) {
    let event = |name: &str, mut fields: Value| {
        fields["type"] = format!("response.{name}").into();
        fields["item_id"] = item["id"].clone();
        fields["output_index"] = index.into();
        fields
    };
    let added = |key: &str, nothing: Value| {
        let mut item = emptied(item, key, nothing);
        if let Some(status) = item.get_mut("status") {
            *status = "in_progress".into();
        }
        json!({ "type": "response.output_item.added", "output_index": index, "item": item })
    };
    if let Some(arguments) = item["arguments"].as_str() {
        events.push(added("arguments", "".into()));
        let delta = event("function_call_arguments.delta", json!({ "delta": "" }));
        events.pieces(arguments, delta, "/delta");
        let done = json!({ "name": item["name"], "arguments": arguments });
        events.push(event("function_call_arguments.done", done));
    } else {
        let is_message = item["type"] == "message";
        let (list, part_name, text_name) = match is_message {
            true => ("content", "content_part", "output_text"),
            false => (
                "summary",
                "reasoning_summary_part",
                "reasoning_summary_text",
            ),
        };
        let event = |name: &str, stage: &str, mut fields: Value| {
            fields[format!("{list}_index")] = 0.into();
            event(&format!("{name}.{stage}"), fields)
        };
        let part = &item[list][0];
        let text = part["text"].as_str().unwrap_or_default();
        events.push(added(list, json!([])));
        events.push(event(
            part_name,
            "added",
            json!({ "part": emptied(part, "text", "".into()) }),
        ));
        let delta = event(text_name, "delta", json!({ "delta": "", "logprobs": [] }));
        match is_message {
            true => events.answer(text, stop_at, delta, "/delta"),
            false => events.pieces(text, delta, "/delta"),
        }
        events.push(event(
            text_name,
            "done",
            json!({ "text": text, "logprobs": [] }),
        ));
        events.push(event(part_name, "done", json!({ "part": part })));
    }
    events
        .push(json!({ "type": "response.output_item.done", "output_index": index, "item": item }));
}

fn emptied(whole: &Value, key: &str, nothing: Value) -> Value {
    let mut emptied = whole.clone();
    emptied[key] = nothing;
    emptied
}
