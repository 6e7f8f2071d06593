//! Writes a stream of server-sent events whole, noting where it may be paused.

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

impl Events {
    pub(crate) fn new(style: Style, chunk: usize) -> Self {
        let page = Page {
            is_stream: true,
            ..Page::new("text/event-stream; charset=utf-8", Vec::with_capacity(4096))
        };
        Self {
            page,
            style,
            chunk,
            count: 0,
        }
    }

    pub(crate) fn push(&mut self, mut event: Value) {
        self.write(&mut event);
    }

    /// Sends `event` for each piece of `text`, with the piece at `pointer`.
    pub(crate) fn pieces(&mut self, text: &str, mut event: Value, pointer: &str) {
        self.write_pieces(text, &mut event, pointer);
    }

    /// As [`Self::pieces`], for the text in which the stream may stop at the byte `stop_at`.
    pub(crate) fn answer(
        &mut self,
        text: &str,
        stop_at: Option<usize>,
        mut event: Value,
        pointer: &str,
    ) {
        let (before, after) = text.split_at(stop_at.unwrap_or(text.len()));
        self.write_pieces(before, &mut event, pointer);
        self.page.stop_at = stop_at.map(|_| self.page.body.len());
        self.write_pieces(after, &mut event, pointer);
    }

    pub(crate) fn finish(self) -> Page {
        self.page
    }

    fn write_pieces(&mut self, mut text: &str, event: &mut Value, pointer: &str) {
        while !text.is_empty() {
            let end = text.char_indices().nth(self.chunk);
            let (piece, rest) = text.split_at(end.map_or(text.len(), |(at, _)| at));
            if let Some(slot) = event.pointer_mut(pointer) {
                *slot = piece.into();
            }
            self.write(event);
            self.page.beats.push(self.page.body.len());
            text = rest;
        }
    }

    fn write(&mut self, event: &mut Value) {
        let body = &mut self.page.body;
        if self.style == Style::Numbered {
            event["sequence_number"] = self.count.into();
            self.count += 1;
        }
        if self.style != Style::Bare {
            body.extend_from_slice(b"event: ");
            body.extend_from_slice(event["type"].as_str().unwrap_or_default().as_bytes());
            body.push(b'\n');
        }
        body.extend_from_slice(b"data: ");
        // Neither a `Value` nor a `Vec` can fail.
        _ = serde_json::to_writer(&mut *body, event);
        body.extend_from_slice(b"\n\n");
    }
}
