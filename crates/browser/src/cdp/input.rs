//! Trusted input: the mouse, the keyboard and an input method.

use futures_util::future::join_all;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Driver;
use super::driver::unless_gone;
use crate::chord::Key;
use crate::script::Point;
use crate::{Chord, Failure};

const KEY: &str = "Input.dispatchKeyEvent";
const MOUSE: &str = "Input.dispatchMouseEvent";

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

/// The key code of every key that an input method takes for itself.
const TAKEN_BY_IME: u8 = 229;

type Command = (&'static str, Value);

pub(crate) enum Input<'a> {
    Click(Point),
    Press(&'a Chord),
    Insert(&'a str),
    /// A key that brings the composition to this text.
    Compose(&'a str),
    /// The Enter that ends a composition.
    Commit(&'a str),
}

impl Driver {
    /// Sends all of the input's events at once, and returns when the page has handled them.
    pub(crate) async fn send(&self, input: Input<'_>) -> Result<(), Failure> {
        let session = self.session();
        let call = |(method, params)| self.connection.call::<IgnoredAny>(&session, method, params);
        // Text travels apart from keys inside Chromium, and would overtake a key that is not awaited.
        for batch in input.commands().chunk_by(|one, next| one.0 == next.0) {
            let replies: Vec<_> = batch.iter().cloned().map(call).collect();
            for reply in join_all(replies).await {
                unless_gone(reply)?;
            }
        }
        Ok(())
    }
}

impl Input<'_> {
    fn commands(&self) -> Vec<Command> {
        let insert = |text| ("Input.insertText", json!({ "text": text }));
        let ime_key = |phase, key, code| {
            let event = json!({ "type": phase, "key": key, "code": code, "windowsVirtualKeyCode": TAKEN_BY_IME });
            (KEY, event)
        };
        match *self {
            Self::Click(point) => click(point),
            Self::Press(chord) => press(chord),
            Self::Insert(text) => vec![insert(text)],
            Self::Compose(text) => {
                let end = text.encode_utf16().count();
                let composition =
                    json!({ "text": text, "selectionStart": end, "selectionEnd": end });
                vec![
                    ime_key("rawKeyDown", "Process", ""),
                    ("Input.imeSetComposition", composition),
                    ime_key("keyUp", "Process", ""),
                ]
            }
            Self::Commit(text) => vec![
                ime_key("rawKeyDown", "Enter", "Enter"),
                insert(text),
                key_event("keyUp", &Key::typing('\n'), 0),
            ],
        }
    }
}

fn click(Point { x, y }: Point) -> Vec<Command> {
    let button = |phase, buttons| json!({ "type": phase, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": 1 });
    vec![
        (MOUSE, json!({ "type": "mouseMoved", "x": x, "y": y })),
        (MOUSE, button("mousePressed", 1)),
        (MOUSE, button("mouseReleased", 0)),
    ]
}

fn press(chord: &Chord) -> Vec<Command> {
    let keys = || chord.modifiers.iter().chain([&chord.key]);
    let mut held = 0;
    let mut commands = Vec::new();
    for key in keys() {
        held |= modifier_bit(key);
        let mut down = key_event("rawKeyDown", key, held);
        if let Some(text) = key.text().filter(|_| held & !SHIFT == 0) {
            down.1["type"] = "keyDown".into();
            down.1["text"] = text.into();
        }
        if let Some(command) = mac_editing_command(key, held) {
            down.1["commands"] = json!([command]);
        }
        commands.push(down);
    }
    for key in keys().rev() {
        held &= !modifier_bit(key);
        commands.push(key_event("keyUp", key, held));
    }
    commands
}

fn key_event(phase: &str, key: &Key, held: u8) -> Command {
    let event = json!({
        "type": phase,
        "key": key.key,
        "code": key.code,
        "windowsVirtualKeyCode": key.key_code,
        "modifiers": if key.shifted { held | SHIFT } else { held },
    });
    (KEY, event)
}

fn modifier_bit(key: &Key) -> u8 {
    match key.key.as_str() {
        "Alt" => ALT,
        "Control" => CONTROL,
        "Meta" => META,
        "Shift" => SHIFT,
        _ => 0,
    }
}

/// On macOS the system turns shortcuts into edits, and it never sees these keys.
fn mac_editing_command(key: &Key, held: u8) -> Option<&'static str> {
    let command = match key.key.as_str() {
        "a" => "selectAll",
        "c" => "copy",
        "v" => "paste",
        "x" => "cut",
        "z" => "undo",
        "Z" => "redo",
        _ => return None,
    };
    (cfg!(target_os = "macos") && held & !SHIFT == META).then_some(command)
}
