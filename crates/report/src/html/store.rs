//! The document's blocks of JSON, and how much bulk they may hold.

use std::collections::HashMap;
use std::io::{self, Write};
use std::iter::once;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// Bytes of screenshots, before base64 adds a third.
const PICTURE_BUDGET: usize = 16_000_000;
/// Bytes of pages' HTML and accessibility trees.
const PAGE_BUDGET: usize = 16_000_000;
/// Bytes of the attempts' other evidence: requests, logs and the like.
const EVIDENCE_BUDGET: usize = 32_000_000;

pub(super) struct Store<'a, W> {
    out: W,
    /// The id of the block of each picture and page. When a server is down, thousands are the same.
    ids: HashMap<&'a [u8], String>,
    room_for_pictures: usize,
    room_for_pages: usize,
    room_for_evidence: usize,
}

impl<'a, W: Write> Store<'a, W> {
    pub(super) fn new(out: W) -> Self {
        Self {
            out,
            ids: HashMap::new(),
            room_for_pictures: PICTURE_BUDGET,
            room_for_pages: PAGE_BUDGET,
            room_for_evidence: EVIDENCE_BUDGET,
        }
    }

    pub(super) fn block(&mut self, id: &str, value: &Value) -> io::Result<()> {
        self.json(id, [value.to_string()])
    }

    /// The one that uses up the room is still whole.
    pub(super) fn evidence(&mut self, id: &str, value: &Value) -> io::Result<()> {
        let json = value.to_string();
        self.room_for_evidence = self.room_for_evidence.saturating_sub(json.len());
        self.json(id, [json])
    }

    pub(super) fn has_room_for_evidence(&self) -> bool {
        self.room_for_evidence > 0
    }

    /// With a line for each item, so that `grep` shows one.
    pub(super) fn list(&mut self, id: &str, items: impl Iterator<Item = Value>) -> io::Result<()> {
        let lines = items.enumerate().map(|(index, item)| {
            let comma = if index == 0 { "" } else { "," };
            format!("{comma}\n{item}")
        });
        self.json(id, once("[".into()).chain(lines).chain(["\n]".into()]))
    }

    /// The id of the block that holds it as a data URL, unless there is no room.
    pub(super) fn picture(
        &mut self,
        media_type: &str,
        bytes: &'a [u8],
    ) -> io::Result<Option<String>> {
        let url = || {
            json!(format!(
                "data:{media_type};base64,{}",
                BASE64_STANDARD.encode(bytes)
            ))
        };
        self.bulk(bytes, |store| &mut store.room_for_pictures, url)
    }

    /// The id of the block that holds it, unless there is no room.
    pub(super) fn page(&mut self, text: &'a str) -> io::Result<Option<String>> {
        self.bulk(
            text.as_bytes(),
            |store| &mut store.room_for_pages,
            || json!(text),
        )
    }

    fn bulk(
        &mut self,
        bytes: &'a [u8],
        room: fn(&mut Self) -> &mut usize,
        value: impl FnOnce() -> Value,
    ) -> io::Result<Option<String>> {
        if let Some(id) = self.ids.get(bytes) {
            return Ok(Some(id.clone()));
        }
        let Some(left) = room(self).checked_sub(bytes.len()) else {
            return Ok(None);
        };
        *room(self) = left;
        let id = format!("bulk-{}", self.ids.len());
        self.block(&id, &value())?;
        self.ids.insert(bytes, id.clone());
        Ok(Some(id))
    }

    /// Only `</` and `<!` mean anything to HTML inside a script. Every other `<` stays, for `grep` to find.
    /// No piece may end inside a string.
    fn json(&mut self, id: &str, pieces: impl IntoIterator<Item = String>) -> io::Result<()> {
        write!(self.out, r#"<script type="application/json" id="{id}">"#)?;
        for piece in pieces {
            let inert = piece.replace("</", r"<\/").replace("<!", r"\u003c!");
            self.out.write_all(inert.as_bytes())?;
        }
        writeln!(self.out, "</script>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_can_end_its_block_or_is_changed_by_it() {
        let text = json!([
            "</script>",
            "</SCRIPT ",
            "<!--<script>",
            r"\</",
            r"<\/",
            "<<!!",
            "<b>\0\r\n"
        ]);
        let mut out = Vec::new();
        Store::new(&mut out).block("a", &text).unwrap();
        let out = String::from_utf8(out).unwrap();
        let (json, rest) = out.split_once('>').unwrap().1.split_once("</").unwrap();
        assert_eq!(rest, "script>\n");
        assert!(!json.contains("<!"), "{json}");
        assert_eq!(serde_json::from_str::<Value>(json).unwrap(), text);
    }

    #[test]
    fn a_picture_is_kept_once_and_only_while_there_is_room() {
        let mut out = Vec::new();
        let mut store = Store {
            room_for_pictures: 10,
            ..Store::new(&mut out)
        };
        let ids = ["sunrise", "sunrise", "moonrise", "sun"]
            .map(|bytes| store.picture("image/png", bytes.as_bytes()).unwrap());
        assert_eq!(
            ids.each_ref().map(Option::as_deref),
            [Some("bulk-0"), Some("bulk-0"), None, Some("bulk-1")]
        );
        assert!(
            store
                .page("pages have room of their own")
                .unwrap()
                .is_some()
        );
        assert_eq!(String::from_utf8(out).unwrap().lines().count(), 3);
    }
}
