//! Transcription, which gives a fixed or scripted text, and speech, which is half a second of silence.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Order;
use crate::http::Page;
use crate::script::Pacing;
use crate::wire::{Events, Style};

const TRANSCRIPT: &str = "This is a test transcript.";
const SAMPLE_RATE: u32 = 24_000;

#[derive(Deserialize)]
pub(super) struct Transcription {
    model: String,
    /// The file's name.
    file: String,
    response_format: Option<String>,
    stream: Option<bool>,
}

#[derive(Deserialize)]
pub(super) struct Speech {
    model: String,
    input: String,
    response_format: Option<String>,
}

pub(super) fn transcription(body: Transcription) -> Order {
    let (model, input) = (body.model.clone(), body.file.clone());
    let page = Box::new(move |said: Option<String>| {
        transcript(&body, said.as_deref().unwrap_or(TRANSCRIPT))
    });
    Order { model, input, page }
}

fn transcript(body: &Transcription, text: &str) -> Page {
    if body.stream == Some(true) {
        let mut events = Events::new(Style::Bare, Pacing::default().chunk);
        events.pieces(
            text,
            json!({ "type": "transcript.text.delta", "delta": "" }),
            "/delta",
        );
        events
            .push(json!({ "type": "transcript.text.done", "text": text, "usage": token_usage() }));
        return events.finish();
    }
    match body.response_format.as_deref() {
        Some("text") => Page::text(format!("{text}\n")),
        Some("srt") => Page::text(format!("1\n00:00:00,000 --> 00:00:01,000\n{text}\n")),
        Some("vtt") => Page::text(format!("WEBVTT\n\n00:00:00.000 --> 00:00:01.000\n{text}\n")),
        Some("verbose_json") => {
            let segment = json!({
                "id": 0, "seek": 0, "start": 0.0, "end": 1.0, "text": text, "tokens": [],
                "temperature": 0.0, "avg_logprob": 0.0, "compression_ratio": 1.0, "no_speech_prob": 0.0,
            });
            Page::json(&json!({
                "text": text,
                "language": "english",
                "duration": 1.0,
                "segments": [segment],
                "usage": { "type": "duration", "seconds": 1 },
            }))
        }
        _ => Page::json(&json!({ "text": text, "usage": token_usage() })),
    }
}

fn token_usage() -> Value {
    json!({
        "type": "tokens", "input_tokens": 1, "output_tokens": 1, "total_tokens": 2,
        "input_token_details": { "audio_tokens": 1, "text_tokens": 0 },
    })
}

pub(super) fn speech(body: Speech) -> Order {
    let page = match body.response_format.as_deref() {
        None | Some("mp3") => Page::new("audio/mpeg", mp3()),
        Some("pcm") => Page::new("audio/pcm", samples()),
        Some(_) => Page::new("audio/wav", wav()),
    };
    Order::new(body.model, body.input, page)
}

/// Mono, 16 bits.
fn samples() -> Vec<u8> {
    vec![0; SAMPLE_RATE as usize]
}

fn wav() -> Vec<u8> {
    let samples = samples();
    let size = samples.len() as u32;
    let pcm_and_mono = [1, 0, 1, 0];
    let bytes_and_bits_a_sample = [2, 0, 16, 0];
    [
        b"RIFF".as_slice(),
        &(size + 36).to_le_bytes(),
        b"WAVEfmt ",
        &16_u32.to_le_bytes(),
        &pcm_and_mono,
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * 2).to_le_bytes(),
        &bytes_and_bits_a_sample,
        b"data",
        &size.to_le_bytes(),
        &samples,
    ]
    .concat()
}

/// Frames of MPEG-1 layer III, mono, 32 kbit/s at 48 kHz. Each lasts 24 ms, and zeros decode as silence.
fn mp3() -> Vec<u8> {
    let mut frame = [0; 96];
    frame[..4].copy_from_slice(&[0xff, 0xfb, 0x14, 0xc0]);
    frame.repeat(21)
}
