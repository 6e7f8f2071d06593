//! Trusted input, as WebDriver's actions.

use std::sync::atomic::Ordering::Relaxed;

use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Driver;
use super::driver::top_of;
use super::session::ACT;
use crate::chord::Key;
use crate::driver::{Frame, Input};
use crate::script::Point;
use crate::{Ability, Failure, Link};

const LEFT: u8 = 0;
const RIGHT: u8 = 2;

/// WebDriver's code points for the keys that type nothing.
const NAMED: [(&str, char); 18] = [
    ("Backspace", '\u{e003}'),
    ("Tab", '\u{e004}'),
    ("Enter", '\u{e006}'),
    ("Shift", SHIFT),
    ("Control", '\u{e009}'),
    ("Alt", '\u{e00a}'),
    ("Escape", '\u{e00c}'),
    ("PageUp", '\u{e00e}'),
    ("PageDown", '\u{e00f}'),
    ("End", '\u{e010}'),
    ("Home", '\u{e011}'),
    ("ArrowLeft", '\u{e012}'),
    ("ArrowUp", '\u{e013}'),
    ("ArrowRight", '\u{e014}'),
    ("ArrowDown", '\u{e015}'),
    ("Insert", '\u{e016}'),
    ("Delete", '\u{e017}'),
    ("Meta", '\u{e03d}'),
];
const SHIFT: char = '\u{e008}';
const BEFORE_F1: u32 = 0xe030;

impl Driver {
    pub(crate) async fn send(&self, input: Input<'_>) -> Result<(), Failure> {
        let button = |phase, button| json!({ "type": phase, "button": button });
        let (down, up) = (
            |which| button("pointerDown", which),
            |which| button("pointerUp", which),
        );
        let actions = match input {
            Input::Click(point) => vec![to(point), down(LEFT), up(LEFT)],
            Input::DoubleClick(point) => {
                vec![to(point), down(LEFT), up(LEFT), down(LEFT), up(LEFT)]
            }
            Input::RightClick(point) => vec![to(point), down(RIGHT), up(RIGHT)],
            Input::Move(point) | Input::Drag(point) => vec![to(point)],
            Input::Hold(point) => vec![to(point), down(LEFT)],
            Input::Release(_) => vec![up(LEFT)],
            Input::LetGo => vec![to(Point { x: 0.0, y: 0.0 }), up(LEFT)],
            Input::Press(chord) => {
                let keys = chord.modifiers.iter().chain([&chord.key]).map(code_point);
                return self
                    .press(&self.last_frame().await, keys.collect::<Result<_, _>>()?)
                    .await;
            }
            Input::Insert(text) => return self.insert(text).await,
            Input::Compose(_) | Input::Commit(_) => {
                return Err(Link::WebDriver.refusal(Ability::Compose));
            }
        };
        let mouse = json!({ "type": "pointer", "id": "mouse", "parameters": { "pointerType": "mouse" }, "actions": actions });
        self.act(&top_of(self.current_tab()), mouse).await
    }

    /// See `page/webdriver/typing.js`.
    async fn insert(&self, text: &str) -> Result<(), Failure> {
        let frame = self.last_frame().await;
        match self
            .run::<IgnoredAny>(&frame, &format!("host.insertOnShift({})", json!(text)))
            .await?
        {
            Some(_) => self.press(&frame, vec![SHIFT.into()]).await,
            None => Err(Failure::new(
                "the page went away before the text was put in",
            )),
        }
    }

    async fn press(&self, frame: &Frame, keys: Vec<String>) -> Result<(), Failure> {
        let phase = |phase| move |key| json!({ "type": phase, "value": key });
        let actions =
            (keys.iter().map(phase("keyDown"))).chain(keys.iter().rev().map(phase("keyUp")));
        self.act(
            frame,
            json!({ "type": "key", "id": "keyboard", "actions": Vec::from_iter(actions) }),
        )
        .await
    }

    async fn act(&self, frame: &Frame, source: Value) -> Result<(), Failure> {
        let reply = self
            .command(frame, ACT, json!({ "actions": [source] }))
            .await?;
        self.has_acted.store(true, Relaxed);
        match reply {
            // Any other refusal comes from a document that the input took away, and the page's guard has the last word.
            Err(error) if error.is("invalid argument") || error.is("unsupported operation") => Err(
                Failure::new(format!("the browser refused the input: {error}")),
            ),
            _ => Ok(()),
        }
    }
}

/// Whole pixels, which is all that some drivers take.
fn to(Point { x, y }: Point) -> Value {
    json!({ "type": "pointerMove", "x": x.max(0.0) as u32, "y": y.max(0.0) as u32, "duration": 0 })
}

fn code_point(Key { key, .. }: &Key) -> Result<String, Failure> {
    let named = NAMED
        .iter()
        .find(|(name, _)| name == key)
        .map(|(_, point)| *point);
    let function = || char::from_u32(BEFORE_F1 + key.strip_prefix('F')?.parse::<u32>().ok()?);
    match named.or_else(function) {
        Some(point) => Ok(point.into()),
        None if key.chars().count() == 1 => Ok(key.clone()),
        None => Err(Failure::new(format!("WebDriver has no {key} key"))),
    }
}
