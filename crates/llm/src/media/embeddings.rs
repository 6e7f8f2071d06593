//! Embeddings that are stable, of length 1, and closer for texts that share words.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use greenroom_core::Diagnostic;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Order, within};
use crate::http::Page;
use crate::script::normalised;
use crate::wire::{GeminiContent, parse, tokens};

const MOST_DIMENSIONS: usize = 8192;
const MOST_TEXTS: usize = 2048;
/// The dimensions that each word moves. With several, two words that meet in one still differ.
const SPREAD: usize = 8;

#[derive(Deserialize)]
pub(super) struct Body {
    model: String,
    input: Input,
    dimensions: Option<usize>,
    encoding_format: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a text, texts, or lists of tokens")]
enum Input {
    Text(String),
    Texts(Vec<String>),
    Tokens(Vec<u64>),
    TokenLists(Vec<Vec<u64>>),
}

#[derive(Deserialize)]
struct GeminiBatch {
    requests: Vec<GeminiBody>,
}

#[derive(Deserialize)]
struct GeminiBody {
    content: GeminiContent,
    #[serde(alias = "outputDimensionality")]
    output_dimensionality: Option<usize>,
}

/// Replies are typed, since a full batch has millions of numbers and a `Value` takes nine times the room of one.
#[derive(Serialize)]
struct List<'a> {
    object: &'static str,
    model: &'a str,
    data: Vec<Item>,
    usage: Value,
}

#[derive(Serialize)]
struct Item {
    object: &'static str,
    index: usize,
    embedding: Encoded,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Encoded {
    Base64(String),
    Numbers(Vec<f64>),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum GeminiReply {
    Embedding(GeminiVector),
    Embeddings(Vec<GeminiVector>),
}

#[derive(Serialize)]
struct GeminiVector {
    values: Vec<f64>,
}

pub(super) fn openai(body: Body) -> Result<Order, Diagnostic> {
    let as_words = |tokens: Vec<u64>| Value::from(tokens).to_string();
    let texts = match body.input {
        Input::Text(text) => vec![text],
        Input::Texts(texts) => texts,
        Input::Tokens(tokens) => vec![as_words(tokens)],
        Input::TokenLists(lists) => lists.into_iter().map(as_words).collect(),
    };
    within("embeddings", texts.len(), MOST_TEXTS)?;
    let usual = if body.model.ends_with("-large") {
        3072
    } else {
        1536
    };
    let mut data = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let vector = embed(text, body.dimensions.unwrap_or(usual))?;
        let embedding = match body.encoding_format.as_deref() {
            Some("base64") => {
                let bytes: Vec<_> = vector.into_iter().flat_map(f32::to_le_bytes).collect();
                Encoded::Base64(BASE64_STANDARD.encode(bytes))
            }
            _ => Encoded::Numbers(widened(vector)),
        };
        data.push(Item {
            object: "embedding",
            index,
            embedding,
        });
    }
    let input = texts.join("\n");
    let usage =
        json!({ "prompt_tokens": tokens(input.len()), "total_tokens": tokens(input.len()) });
    let page = Page::json(&List {
        object: "list",
        model: &body.model,
        data,
        usage,
    });
    Ok(Order::new(body.model, input, page))
}

pub(super) fn gemini(model: String, body: &[u8], batch: bool) -> Result<Order, Diagnostic> {
    let requests = match batch {
        true => parse::<GeminiBatch>(body)?.requests,
        false => vec![parse(body)?],
    };
    within("embeddings", requests.len(), MOST_TEXTS)?;
    let texts: Vec<_> = requests.iter().map(|it| it.content.text()).collect();
    let mut all = Vec::new();
    for (request, text) in requests.iter().zip(&texts) {
        let values = widened(embed(text, request.output_dimensionality.unwrap_or(3072))?);
        all.push(GeminiVector { values });
    }
    let page = Page::json(&match batch {
        true => GeminiReply::Embeddings(all),
        false => GeminiReply::Embedding(all.remove(0)),
    });
    Ok(Order::new(model, texts.join("\n"), page))
}

/// So that a client reads exactly the numbers that base64 would give it.
fn widened(vector: Vec<f32>) -> Vec<f64> {
    vector.into_iter().map(f64::from).collect()
}

/// Apps store these, so the hash is one that never changes.
fn embed(text: &str, dimensions: usize) -> Result<Vec<f32>, Diagnostic> {
    let mut vector = vec![0.0_f32; within("dimensions", dimensions, MOST_DIMENSIONS)?];
    for word in words(&normalised(text).to_lowercase()) {
        let hash = blake3::hash(word.as_bytes());
        for four in hash.as_bytes().as_chunks::<4>().0.iter().take(SPREAD) {
            let number = u32::from_le_bytes(*four) as usize;
            vector[number / 2 % dimensions] += if number.is_multiple_of(2) { 1.0 } else { -1.0 };
        }
    }
    let length = vector.iter().map(|it| it * it).sum::<f32>().sqrt();
    match length > 0.0 {
        true => vector.iter_mut().for_each(|it| *it /= length),
        false => vector[0] = 1.0,
    }
    Ok(vector)
}

/// In scripts that put no spaces between words, each character counts as one.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let stands_alone = |c: char| matches!(c, '\u{e00}'..='\u{e7f}' | '\u{2e80}'..='\u{9fff}');
    let spaced = text.split(move |c: char| !c.is_alphanumeric() || stands_alone(c));
    let alone = text.matches(move |c: char| c.is_alphanumeric() && stands_alone(c));
    spaced.filter(|word| !word.is_empty()).chain(alone)
}
