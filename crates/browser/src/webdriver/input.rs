//! Trusted input, as WebDriver's actions.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::Driver;
use super::driver::top_of;
use super::session::{ACT, ELEMENT, EXECUTE, Session};
use crate::Failure;
use crate::chord::Key;
use crate::driver::{Frame, Input};
use crate::script::Point;

/// How near two presses must be, in pixels and in time, for a system to count them together.
const DOUBLE_CLICK: (f64, Duration) = (8.0, Duration::from_millis(500));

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
        let pressed = match input {
            Input::Click(point)
            | Input::DoubleClick(point)
            | Input::RightClick(point)
            | Input::Hold(point) => Some(point),
            _ => None,
        };
        if let Some(point) = pressed {
            self.keep_apart_from_the_last(point).await;
        }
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
                self.return_focus().await?;
                let keys = chord.modifiers.iter().chain([&chord.key]).map(code_point);
                return self
                    .press(&self.last_frame().await, keys.collect::<Result<_, _>>()?)
                    .await;
            }
            Input::Insert(text) => return self.write("insert", text).await,
            Input::Compose(text) => return self.write("compose", text).await,
            Input::Commit(text) => return self.write("commit", text).await,
        };
        let mouse = json!({ "type": "pointer", "id": "mouse", "parameters": { "pointerType": "mouse" }, "actions": actions });
        self.act(&top_of(self.current_tab()), mouse).await?;
        if let Some(point) = pressed {
            *self.pressed.lock().await = Some((point, Instant::now()));
        }
        Ok(())
    }

    /// Two steps that click one place in quick succession would make a double click, except in Firefox.
    async fn keep_apart_from_the_last(&self, point: Point) {
        let last = *self.pressed.lock().await;
        if let Some((place, at)) = last.filter(|_| matches!(self.session, Session::Http { .. }))
            && (place.x - point.x).abs().max((place.y - point.y).abs()) < DOUBLE_CLICK.0
        {
            sleep_until(at + DOUBLE_CLICK.1).await;
        }
    }

    /// See `page/webdriver/focus.js`.
    async fn return_focus(&self) -> Result<(), Failure> {
        let tab = self.current_tab();
        if self.state().tabs[tab].is_focus_astray {
            let id = self.state().tabs[tab].focused_frame().into();
            self.run::<IgnoredAny>(&Frame { tab, id }, "0").await?;
        }
        Ok(())
    }

    /// See `page/webdriver/typing.js`.
    async fn write(&self, how: &str, text: &str) -> Result<(), Failure> {
        let written = self
            .type_on_shift(&self.last_frame().await, how, text)
            .await?;
        written.ok_or_else(|| Failure::new("the page went away before the text was put in"))
    }

    /// `None` if the frame has no document.
    async fn type_on_shift(
        &self,
        frame: &Frame,
        how: &str,
        text: &str,
    ) -> Result<Option<()>, Failure> {
        let call = format!("host.typeOnShift(...{})", json!([how, text]));
        match self.run::<IgnoredAny>(frame, &call).await? {
            Some(_) => self.press(frame, vec![SHIFT.into()]).await.map(Some),
            None => Ok(None),
        }
    }

    /// Makes the gesture without which WebKit lets nothing in this frame take the focus.
    pub(crate) async fn allow_focus(&self, frame: &Frame) -> Result<(), Failure> {
        let Some((outer, element)) = frame.id.rsplit_once('/') else {
            return Ok(());
        };
        if self.run(frame, "host.refusesFocus()").await? != Some(true) {
            return Ok(());
        }
        let outer = Frame {
            tab: frame.tab,
            id: outer.into(),
        };
        Box::pin(self.allow_focus(&outer)).await?;
        let focus = json!({ "script": "arguments[0].focus({ preventScroll: true })", "args": [{ ELEMENT: element }] });
        let _ = self.command(&outer, EXECUTE, focus).await?;
        self.type_on_shift(frame, "insert", "").await.map(drop)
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

/// In whole pixels, since some drivers take no others.
fn to(Point { x, y }: Point) -> Value {
    json!({ "type": "pointerMove", "x": x as u32, "y": y as u32, "duration": 0 })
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
