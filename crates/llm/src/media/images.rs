//! Image generation and edits: always the same small picture.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use greenroom_core::Diagnostic;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Order, within};
use crate::http::Page;
use crate::wire::{CREATED, Events, Style};

pub(crate) const PICTURE: &[u8] = include_bytes!("picture.png");
pub(crate) const PICTURE_PATH: &str = "/picture.png";
const MOST_PICTURES: usize = 10;

#[derive(Deserialize)]
pub(super) struct Body {
    #[serde(default)]
    model: String,
    #[serde(default)]
    prompt: String,
    n: Option<usize>,
    response_format: Option<String>,
    stream: Option<bool>,
}

pub(crate) fn encoded_picture() -> String {
    BASE64_STANDARD.encode(PICTURE)
}

pub(super) fn openai(body: Body, edit: bool, origin: &str) -> Result<Order, Diagnostic> {
    let count = within("pictures", body.n.unwrap_or(1), MOST_PICTURES)?;
    let by_url = match body.response_format {
        Some(format) => format == "url",
        None => body.model.starts_with("dall-e"),
    };
    let details = json!({ "image_tokens": 0, "text_tokens": 1 });
    let usage = json!({
        "input_tokens": 1,
        "input_tokens_details": details,
        "output_tokens": 1,
        "total_tokens": 2,
    });
    let page = if body.stream == Some(true) {
        let mut events = Events::new(Style::Named, 1);
        events.push(json!({
            "type": if edit { "image_edit.completed" } else { "image_generation.completed" },
            "b64_json": encoded_picture(),
            "created_at": CREATED,
            "output_format": "png",
            "background": "opaque",
            "quality": "auto",
            "size": "auto",
            "usage": usage,
        }));
        events.finish()
    } else {
        let picture = match by_url {
            true => json!({ "url": format!("{origin}{PICTURE_PATH}") }),
            false => json!({ "b64_json": encoded_picture() }),
        };
        Page::json(&json!({
            "created": CREATED,
            "data": vec![picture; count],
            "output_format": "png",
            "usage": usage,
        }))
    };
    Ok(Order::new(body.model, body.prompt, page))
}

pub(super) fn imagen(model: String, body: Value) -> Result<Order, Diagnostic> {
    let count = body["parameters"]["sampleCount"].as_u64().unwrap_or(1);
    let count = within("pictures", count as usize, MOST_PICTURES)?;
    let prompt = body["instances"][0]["prompt"].as_str().unwrap_or_default();
    let picture = json!({ "bytesBase64Encoded": encoded_picture(), "mimeType": "image/png" });
    let page = Page::json(&json!({ "predictions": vec![picture; count] }));
    Ok(Order::new(model, prompt.to_owned(), page))
}
