//! Trusted input: the mouse, the keyboard and an input method.

use std::path::PathBuf;

use futures_util::future::join_all;
use serde::de::IgnoredAny;
use serde_json::json;

use super::Driver;
use super::driver::unless_gone;
use super::emulation::Command;
use crate::chord::Key;
use crate::driver::Input;
use crate::script::Point;
use crate::upload::DropPhase;
use crate::{Chord, Failure};

const KEY: &str = "Input.dispatchKeyEvent";
const MOUSE: &str = "Input.dispatchMouseEvent";

const ALT: u8 = 1;
const CONTROL: u8 = 2;
const META: u8 = 4;
const SHIFT: u8 = 8;

/// The key code of every key that an input method takes for itself.
const TAKEN_BY_IME: u8 = 229;

const COPY: u8 = 1;

/// Where a button that must not cause a click or a drop is released.
const OUTSIDE: Point = Point { x: -1.0, y: -1.0 };

impl Driver {
    /// Sends all of the input's events at once, and returns when the page has handled them.
    pub(crate) async fn send(&self, input: Input<'_>) -> Result<(), Failure> {
        self.dispatch(&input.commands()).await
    }

    /// Files that are dragged in from outside the browser.
    pub(crate) async fn drag_files(
        &self,
        phase: DropPhase,
        point: Point,
        files: &[PathBuf],
    ) -> Result<(), Failure> {
        self.dispatch(&drag_files(phase, point, files)).await
    }

    async fn dispatch(&self, commands: &[Command]) -> Result<(), Failure> {
        let session = self.session();
        let call = |(method, params)| self.connection.call::<IgnoredAny>(&session, method, params);
        // Text travels apart from keys inside Chromium, and would overtake a key that is not awaited.
        for batch in commands.chunk_by(|one, next| one.0 == next.0) {
            let replies: Vec<_> = batch.iter().cloned().map(call).collect();
            for reply in join_all(replies).await {
                unless_gone(reply)?;
            }
        }
        Ok(())
    }
}

impl Input<'_> {
    pub(crate) fn commands(&self) -> Vec<Command> {
        let insert = |text| ("Input.insertText", json!({ "text": text }));
        let ime_key = |phase, key, code| {
            let event = json!({ "type": phase, "key": key, "code": code, "windowsVirtualKeyCode": TAKEN_BY_IME });
            (KEY, event)
        };
        let at = |point, clicks: &[Command]| [&[moved(point, false)], clicks].concat();
        match *self {
            Self::Click(point) => at(point, &click(point, "left", 1)),
            Self::DoubleClick(point) => at(
                point,
                &[1, 2].map(|count| click(point, "left", count)).concat(),
            ),
            Self::RightClick(point) => at(point, &click(point, "right", 1)),
            Self::Move(point) => at(point, &[]),
            Self::Hold(point) => at(point, &click(point, "left", 1)[..1]),
            Self::Drag(point) => vec![moved(point, true)],
            Self::Release(point) => click(point, "left", 1)[1..].into(),
            Self::LetGo => [
                &[("Input.cancelDragging", json!({}))],
                &click(OUTSIDE, "left", 1)[1..],
            ]
            .concat(),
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

fn moved(Point { x, y }: Point, held: bool) -> Command {
    let (button, buttons) = if held { ("left", 1) } else { ("none", 0) };
    (
        MOUSE,
        json!({ "type": "mouseMoved", "x": x, "y": y, "button": button, "buttons": buttons }),
    )
}

/// A press and its release.
fn click(Point { x, y }: Point, button: &str, count: u8) -> [Command; 2] {
    let held = if button == "left" { 1 } else { 2 };
    [("mousePressed", held), ("mouseReleased", 0)].map(|(phase, buttons)| {
        let event = json!({ "type": phase, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": count });
        (MOUSE, event)
    })
}

fn drag_files(phase: DropPhase, Point { x, y }: Point, files: &[PathBuf]) -> Vec<Command> {
    let kinds: &[_] = match phase {
        DropPhase::Enter => &["dragEnter", "dragOver"],
        DropPhase::Drop => &["drop"],
        DropPhase::Cancel => &["dragCancel"],
    };
    let data = json!({ "items": [], "files": files, "dragOperationsMask": COPY });
    let event = |kind| {
        (
            "Input.dispatchDragEvent",
            json!({ "type": kind, "x": x, "y": y, "data": data }),
        )
    };
    kinds.iter().map(event).collect()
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
