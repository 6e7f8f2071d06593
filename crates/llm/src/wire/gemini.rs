//! Google's Gemini, whose clients write each name in camelCase or in snake_case.

use serde::Deserialize;
use serde_json::{Value, json};

use super::gemini_schema::json_schema;
use super::{Events, Exchange, Style, Usage};
use crate::http::Page;
use crate::play::Reply;
use crate::request::{Choice, Format, Message, Request, Tool, ToolResult, parsed};
use crate::script::OneOrMany;

#[derive(Deserialize)]
pub(super) struct Body {
    contents: OneOrMany<Content>,
    #[serde(alias = "systemInstruction")]
    system_instruction: Option<Content>,
    tools: Option<Vec<Toolbox>>,
    #[serde(alias = "toolConfig")]
    tool_config: Option<ToolConfig>,
    #[serde(alias = "generationConfig")]
    generation_config: Option<Generation>,
}

#[derive(Deserialize)]
pub(crate) struct Content {
    role: Option<String>,
    parts: Option<OneOrMany<Part>>,
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
    thought: Option<bool>,
    #[serde(alias = "functionCall")]
    function_call: Option<Function>,
    #[serde(alias = "functionResponse")]
    function_response: Option<Function>,
}

#[derive(Deserialize)]
struct Function {
    id: Option<String>,
    name: String,
    #[serde(default)]
    response: Value,
}

#[derive(Deserialize)]
struct Toolbox {
    #[serde(alias = "functionDeclarations")]
    function_declarations: Option<Vec<Declaration>>,
}

#[derive(Deserialize)]
struct Declaration {
    name: String,
    parameters: Option<Value>,
    #[serde(alias = "parametersJsonSchema")]
    parameters_json_schema: Option<Value>,
}

#[derive(Deserialize)]
struct ToolConfig {
    #[serde(alias = "functionCallingConfig")]
    function_calling_config: Option<Calling>,
}

#[derive(Deserialize)]
struct Calling {
    mode: Option<String>,
    #[serde(alias = "allowedFunctionNames")]
    allowed_function_names: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Generation {
    #[serde(alias = "responseMimeType")]
    response_mime_type: Option<String>,
    #[serde(alias = "responseSchema")]
    response_schema: Option<Value>,
    #[serde(alias = "responseJsonSchema")]
    response_json_schema: Option<Value>,
}

impl Content {
    fn parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().flat_map(|parts| &parts.0)
    }

    pub(crate) fn text(&self) -> String {
        let spoken = self.parts().filter(|part| part.thought != Some(true));
        let texts: Vec<_> = spoken.filter_map(|part| part.text.as_deref()).collect();
        texts.join("\n")
    }
}

pub(super) fn read(body: Body, model: &str, stream: bool) -> Request {
    let declarations = body.tools.into_iter().flatten();
    let declarations = declarations
        .flat_map(|it| it.function_declarations)
        .flatten();
    let tools = declarations.map(|it| Tool {
        name: it.name,
        schema: it.parameters_json_schema.or(it.parameters.map(json_schema)),
    });
    let mut request = Request {
        model: model.to_owned(),
        stream,
        system: body
            .system_instruction
            .map(|it| it.text())
            .unwrap_or_default(),
        tools: tools.collect(),
        ..Request::default()
    };
    if let Some(calling) = body.tool_config.and_then(|it| it.function_calling_config) {
        if let Some(allowed) = calling.allowed_function_names.filter(|it| !it.is_empty()) {
            request.tools.retain(|tool| allowed.contains(&tool.name));
        }
        request.choice = match calling.mode.unwrap_or_default().to_uppercase().as_str() {
            "ANY" => Choice::Any,
            "NONE" => Choice::Never,
            _ => Choice::Free,
        };
    }
    if let Some(config) = body.generation_config
        && config.response_mime_type.as_deref() == Some("application/json")
    {
        let schema = config.response_schema.map(json_schema);
        request.format = Format::Json(config.response_json_schema.or(schema));
    }
    for content in body.contents.0 {
        add(&mut request, content);
    }
    request
}

fn add(request: &mut Request, content: Content) {
    let (text, from_model) = (content.text(), content.role.as_deref() == Some("model"));
    let mut attached = false;
    if from_model {
        request.add_said(text.clone());
    }
    for part in content.parts.into_iter().flat_map(|parts| parts.0) {
        match (part.function_call, part.function_response) {
            (Some(call), _) => request.add_call(call.id, call.name),
            (_, Some(result)) => request.messages.push(Message::Result(ToolResult {
                id: result.id,
                tool: Some(result.name),
                readings: readings(result.response),
                flagged_as_error: false,
            })),
            _ => attached |= part.text.is_none(),
        }
    }
    // The AI SDK sends this in place of a result that is only a picture, unless the model's id says Gemini 3.
    if text.starts_with("Tool executed successfully and returned this ")
        && let Some(Message::Call { id, tool }) = request.messages.last()
    {
        request.messages.push(Message::Result(ToolResult {
            id: id.clone(),
            tool: Some(tool.clone()),
            readings: vec![text.into()],
            flagged_as_error: false,
        }));
    } else if !from_model && (attached || !text.is_empty()) {
        request.add_user(text, attached);
    }
}

/// A response has to be an object, so each client wraps a tool's result in one of its own.
fn readings(response: Value) -> Vec<Value> {
    let keys = response.as_object().into_iter().flat_map(|it| it.keys());
    let keys: Vec<_> = keys.filter(|key| *key != "name").collect();
    let inside = match keys[..] {
        [key] if ["result", "output", "content", "return_value"].contains(&key.as_str()) => {
            match response[key].clone() {
                Value::String(text) => Some(parsed(text)),
                other => Some(other),
            }
        }
        _ => None,
    };
    inside.into_iter().chain([response]).collect()
}

pub(super) fn whole(reply: &Reply, model: &str, usage: &Usage) -> Value {
    let thought = reply.content.reasoning.iter();
    let thought = thought.map(|text| json!({ "text": text, "thought": true }));
    let text = reply
        .content
        .text
        .iter()
        .map(|text| json!({ "text": text }));
    let parts = thought.chain(text).chain(calls(reply));
    finished(response(reply, model, parts.collect()), usage)
}

pub(super) fn stream(reply: &Reply, model: &str, usage: &Usage) -> Page {
    const TEXT: &str = "/candidates/0/content/parts/0/text";
    let mut events = Events::new(Style::Bare, reply.chunk);
    if let Some(reasoning) = &reply.content.reasoning {
        let event = response(reply, model, json!([{ "text": "", "thought": true }]));
        events.pieces(reasoning, event, TEXT);
    }
    let mut last: Vec<_> = calls(reply).collect();
    if let Some(text) = &reply.content.text {
        // The last piece goes with the finish reason: a chat session forgets a reply that has an empty part.
        let starts = text.char_indices().step_by(reply.chunk).map(|(at, _)| at);
        let tail = starts.last().max(reply.stop_at).unwrap_or(0);
        let event = response(reply, model, json!([{ "text": "" }]));
        events.answer(&text[..tail], reply.stop_at, event, TEXT);
        last.insert(0, json!({ "text": text[tail..] }));
    }
    events.push(finished(response(reply, model, last.into()), usage));
    events.finish()
}

/// The reply of a model that paints.
pub(crate) fn picture(exchange: &Exchange, png: &str) -> Page {
    let part = json!({ "inlineData": { "mimeType": "image/png", "data": png } });
    let usage = Usage {
        input: exchange.input_tokens,
        output: 1,
    };
    let whole = finished(candidate(&exchange.request.model, json!([part])), &usage);
    if !exchange.request.stream {
        return Page::json(&whole);
    }
    let mut events = Events::new(Style::Bare, 1);
    events.push(whole);
    events.finish()
}

fn calls(reply: &Reply) -> impl Iterator<Item = Value> {
    let calls = reply.calls();
    calls
        .map(|(id, tool, args)| json!({ "functionCall": { "id": id, "name": tool, "args": args } }))
}

fn response(reply: &Reply, model: &str, parts: Value) -> Value {
    let mut response = candidate(model, parts);
    response["responseId"] = reply.bookmark.id("").into();
    response
}

fn candidate(model: &str, parts: Value) -> Value {
    json!({
        "candidates": [{ "index": 0, "content": { "role": "model", "parts": parts } }],
        "modelVersion": model,
    })
}

fn finished(mut response: Value, Usage { input, output }: &Usage) -> Value {
    response["candidates"][0]["finishReason"] = "STOP".into();
    response["usageMetadata"] = json!({
        "promptTokenCount": input,
        "candidatesTokenCount": output,
        "totalTokenCount": input + output,
    });
    response
}
