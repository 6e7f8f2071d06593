//! Writes a stream of server-sent events whole, noting where it may be paused.

use serde::Serialize;
use serde_json::Value;

use crate::http::Page;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// Only `data:` lines.
    Bare,
    /// Each event's `type` is also on an `event:` line.
    Named,
    /// As `Named`, and each event has a `sequence_number`.
    Numbered,
}

pub(crate) struct Events {
    page: Page,
    style: Style,
    /// Characters in each piece of text.
    chunk: usize,
    count: u64,
}

/// An event's bytes before and after its piece of text. Most of a stream is one event with other pieces.
struct Mould {
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Events {
    pub(crate) fn new(style: Style, chunk: usize) -> Self {
        let page = Page {
            is_stream: true,
            ..Page::new("text/event-stream; charset=utf-8", Vec::with_capacity(8192))
        };
        Self {
            page,
            style,
            chunk,
            count: 0,
        }
    }

    pub(crate) fn push(&mut self, event: Value) {
        write_open(&mut self.page.body, self.style, &event);
        self.close();
    }

    /// Sends `event` for each piece of `text`, with the piece in place of the string at `pointer`.
    pub(crate) fn pieces(&mut self, text: &str, event: Value, pointer: &str) {
        self.pour(text, &Mould::new(self.style, event, pointer));
    }

    /// As [`Self::pieces`], for the text in which the stream may stop at the byte `stop_at`.
    pub(crate) fn answer(
        &mut self,
        text: &str,
        stop_at: Option<usize>,
        event: Value,
        pointer: &str,
    ) {
        let mould = Mould::new(self.style, event, pointer);
        let (before, after) = text.split_at(stop_at.unwrap_or(text.len()));
        self.pour(before, &mould);
        self.page.stop_at = stop_at.map(|_| self.page.body.len());
        self.pour(after, &mould);
    }

    pub(crate) fn finish(self) -> Page {
        self.page
    }

    fn pour(&mut self, mut text: &str, mould: &Mould) {
        while !text.is_empty() {
            let end = text.char_indices().nth(self.chunk);
            let (piece, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
            self.page.body.extend_from_slice(&mould.before);
            write_json(&mut self.page.body, piece);
            self.page.body.extend_from_slice(&mould.after);
            self.close();
            self.page.beats.push(self.page.body.len());
            text = rest;
        }
    }

    fn close(&mut self) {
        let body = &mut self.page.body;
        if self.style == Style::Numbered {
            body.extend_from_slice(br#","sequence_number":"#);
            write_json(body, self.count);
            self.count += 1;
        }
        body.extend_from_slice(b"}\n\n");
    }
}

impl Mould {
    fn new(style: Style, mut event: Value, pointer: &str) -> Self {
        let (mut with_text, mut before) = (Vec::new(), Vec::new());
        write_open(&mut with_text, style, &event);
        if let Some(slot) = event.pointer_mut(pointer) {
            *slot = 0.into();
        }
        write_open(&mut before, style, &event);
        // The two differ first at the zero. A marker to search for could also be in the app's model id.
        let same = before.iter().zip(with_text).take_while(|(a, b)| *a == b);
        let after = before.split_off(same.count()).into_iter().skip(1).collect();
        Self { before, after }
    }
}

/// All of an event but the brace that closes it.
fn write_open(out: &mut Vec<u8>, style: Style, event: &Value) {
    if style != Style::Bare {
        out.extend_from_slice(b"event: ");
        out.extend_from_slice(event["type"].as_str().unwrap_or_default().as_bytes());
        out.push(b'\n');
    }
    out.extend_from_slice(b"data: ");
    write_json(out, event);
    out.pop();
}

fn write_json(out: &mut Vec<u8>, value: impl Serialize) {
    // Neither plain data nor a `Vec` can fail.
    _ = serde_json::to_writer(out, &value);
}
