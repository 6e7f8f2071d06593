//! The endpoints that need no dialogue: pictures, embeddings, audio and token counts.

mod audio;
mod embeddings;
mod fields;
mod images;

use greenroom_core::Diagnostic;
use serde_json::json;

pub(crate) use fields::fields;
pub(crate) use images::{PICTURE, PICTURE_PATH, encoded_picture};

use crate::http::Page;
use crate::wire::{Endpoint, Provider, Route, parse, tokens};

/// A request that has been read. Its page waits for the text that a dialogue may give.
pub(crate) struct Order {
    pub model: String,
    /// What a dialogue's `input` is matched against.
    pub input: String,
    pub page: Box<dyn FnOnce(Option<String>) -> Page + Send>,
}

impl Order {
    pub(crate) fn new(model: String, input: String, page: Page) -> Self {
        let page = Box::new(|_| page);
        Self { model, input, page }
    }

    /// `body` is JSON, and `origin` is how the app addressed the mock.
    pub(crate) fn read(route: &Route, body: &[u8], origin: &str) -> Result<Self, Diagnostic> {
        let model = route.model.clone();
        match (route.endpoint, route.provider) {
            (Endpoint::Images { .. }, Provider::Gemini) => images::imagen(model, parse(body)?),
            (Endpoint::Images { edit }, _) => images::openai(parse(body)?, edit, origin),
            (Endpoint::Embeddings { batch }, Provider::Gemini) => {
                embeddings::gemini(model, body, batch)
            }
            (Endpoint::Embeddings { .. }, _) => embeddings::openai(parse(body)?),
            (Endpoint::Transcription, _) => Ok(audio::transcription(parse(body)?)),
            _ => Ok(audio::speech(parse(body)?)),
        }
    }
}

pub(crate) fn token_count(provider: Provider, body: &[u8]) -> Page {
    let count = tokens(body.len());
    Page::json(&match provider {
        Provider::OpenAi => json!({ "object": "response.input_tokens", "input_tokens": count }),
        Provider::Anthropic => json!({ "input_tokens": count }),
        Provider::Gemini => json!({ "totalTokens": count }),
    })
}

/// `asked`, if it is from 1 to `most`.
fn within(what: &str, asked: usize, most: usize) -> Result<usize, Diagnostic> {
    match (1..=most).contains(&asked) {
        true => Ok(asked),
        false => Err(Diagnostic::new(format!(
            "the app asked for {asked} {what}, but the model mock gives from 1 to {most}"
        ))),
    }
}
