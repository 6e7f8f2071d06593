//! Trusted input, as WebDriver's actions.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::Driver;
use super::driver::top_of;
use super::scripts::FIREFOX_INPUT;
use super::session::{ACT, Command, EXECUTE, Error, SEND_CDP};
use crate::chord::Key;
use crate::driver::{Frame, Input};
use crate::script::Point;
use crate::{Engine, Failure, Link};

/// How near two presses must be, in pixels and in time, for a system to count them together.
const DOUBLE_CLICK: (f64, Duration) = (8.0, Duration::from_millis(500));

pub(super) const LEFT: u8 = 0;
const RIGHT: u8 = 2;

/// WebDriver's code points for the keys that type nothing.
const NAMED: [(&str, char); 18] = [
    ("Backspace", '\u{e003}'),
    ("Tab", '\u{e004}'),
    ("Enter", ENTER),
    ("Shift", SHIFT),
    ("Control", CONTROL),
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
pub(super) const ENTER: char = '\u{e006}';
pub(super) const SHIFT: char = '\u{e008}';
pub(super) const CONTROL: char = '\u{e009}';
const BEFORE_F1: u32 = 0xe030;

impl Driver {
    pub(crate) async fn send(&self, input: Input<'_>) -> Result<(), Failure> {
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
        match input {
            // chromedriver forgets a held button between commands, and has no input method.
            Input::Hold(_)
            | Input::Drag(_)
            | Input::Release(_)
            | Input::LetGo
            | Input::Compose(_)
            | Input::Commit(_)
                if self.link == Link::Endpoint(Engine::Chromium) =>
            {
                self.by_cdp(&input).await
            }
            Input::Click(point) => self.point(&[to(point), down(LEFT), up(LEFT)]).await,
            Input::DoubleClick(point) => {
                let twice = [to(point), down(LEFT), up(LEFT), down(LEFT), up(LEFT)];
                self.point(&twice).await
            }
            Input::RightClick(point) => self.point(&[to(point), down(RIGHT), up(RIGHT)]).await,
            Input::Move(point) => self.point(&[to(point)]).await,
            Input::Hold(point) => self.hold(point).await,
            Input::Drag(point) => self.drag(point).await,
            Input::Release(point) => self.release(Some(point)).await,
            Input::LetGo => self.release(None).await,
            Input::Press(chord) => {
                self.return_focus().await?;
                let keys = chord.modifiers.iter().chain([&chord.key]).map(code_point);
                let keys = keys.collect::<Result<String, _>>()?;
                self.press(&self.last_frame().await, &[&keys]).await
            }
            Input::Insert(text) => self.insert(text).await,
            Input::Compose(text) => self.compose(text).await,
            Input::Commit(text) => self.commit(text).await,
        }?;
        if let Some(point) = pressed {
            *self.pressed.lock().await = Some((point, Instant::now()));
        }
        Ok(())
    }

    /// Two steps that click one place in quick succession would make a double click, except in Firefox.
    async fn keep_apart_from_the_last(&self, point: Point) {
        let last = *self.pressed.lock().await;
        if let Some((place, at)) = last.filter(|_| self.link != Link::Firefox)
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

    pub(super) async fn point(&self, actions: &[Value]) -> Result<(), Failure> {
        let mouse = json!({ "type": "pointer", "id": "mouse", "parameters": { "pointerType": "mouse" }, "actions": actions });
        self.act(&top_of(self.current_tab()), mouse).await
    }

    /// One chord after another. Each character of a chord is a key.
    pub(super) async fn press(&self, frame: &Frame, chords: &[&str]) -> Result<(), Failure> {
        let phase = |phase| move |key: char| json!({ "type": phase, "value": key });
        let actions = chords.iter().flat_map(|keys| {
            (keys.chars().map(phase("keyDown"))).chain(keys.chars().rev().map(phase("keyUp")))
        });
        let keyboard =
            json!({ "type": "key", "id": "keyboard", "actions": Vec::from_iter(actions) });
        self.act(frame, keyboard).await
    }

    /// Sends a command that is not in the standard, by each of its names. `None` if the end knows it by neither.
    pub(super) async fn ask_vendor(
        &self,
        names: [Command; 2],
        params: Value,
    ) -> Result<Option<Value>, Failure> {
        for command in names {
            let frame = self.last_frame().await;
            match self.give(&frame, command, params.clone()).await? {
                Err(error) if error.is_unknown_command() => {}
                reply => return reply.map(Some).map_err(|error| refused(&error)),
            }
        }
        Ok(None)
    }

    async fn by_cdp(&self, input: &Input<'_>) -> Result<(), Failure> {
        for (method, params) in input.commands() {
            let sent = self.ask_vendor(SEND_CDP, json!({ "cmd": method, "params": params }));
            sent.await?.ok_or_else(|| {
                Failure::new(
                    "this remote end does not pass on the CDP commands that this step needs",
                )
            })?;
        }
        Ok(())
    }

    /// Calls `page/webdriver/firefox-input.js` with the browser's own rights. `None` if the document has gone.
    pub(super) async fn in_firefox(
        &self,
        frame: &Frame,
        function: &str,
        arguments: Value,
    ) -> Result<Option<Value>, Failure> {
        let script = format!("return {}.{function}(...{arguments})", *FIREFOX_INPUT);
        let call =
            json!({ "script": script, "args": [], "sandbox": "system", "newSandbox": false });
        match self.give(frame, EXECUTE, call).await? {
            Err(error)
                if error.is("javascript error") && !error.to_string().contains("unloaded") =>
            {
                Err(refused(&error))
            }
            reply => Ok(reply.ok()),
        }
    }

    async fn act(&self, frame: &Frame, source: Value) -> Result<(), Failure> {
        let actions = json!({ "actions": [source] });
        self.give(frame, ACT, actions).await.map(drop)
    }

    /// Sends a command that is input. The inner error comes from a document that the input took away, and the page's
    /// guard has the last word.
    pub(super) async fn give(
        &self,
        frame: &Frame,
        command: Command,
        params: Value,
    ) -> Result<Result<Value, Error>, Failure> {
        let reply = self.command(frame, command, params).await?;
        self.has_acted.store(true, Relaxed);
        match reply {
            Err(error) if error.is("invalid argument") || error.is("unsupported operation") => {
                Err(refused(&error))
            }
            reply => Ok(reply),
        }
    }
}

pub(super) fn refused(error: &Error) -> Failure {
    Failure::new(format!("the browser refused the input: {error}"))
}

pub(super) fn down(button: u8) -> Value {
    json!({ "type": "pointerDown", "button": button })
}

pub(super) fn up(button: u8) -> Value {
    json!({ "type": "pointerUp", "button": button })
}

/// In whole pixels, since some drivers take no others.
pub(super) fn to(Point { x, y }: Point) -> Value {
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
