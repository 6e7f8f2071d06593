//! Typing that WebDriver has no command for: a whole text at once, and an input method.
//!
//! Firefox is asked for both. For the others, see `page/webdriver/typing.js`.

use serde::de::IgnoredAny;
use serde_json::json;

use super::Driver;
use super::input::{CONTROL, ENTER, SHIFT};
use super::session::{ELEMENT, EXECUTE};
use crate::driver::Frame;
use crate::{Ability, Engine, Failure, Link};

impl Driver {
    pub(super) async fn insert(&self, text: &str) -> Result<(), Failure> {
        if self.link == Link::Firefox {
            return self.type_in_firefox("insert", text).await;
        }
        let written = self.insert_on_shift(&self.last_frame().await, text).await?;
        written.ok_or_else(|| Failure::new("the page went away before the text was put in"))
    }

    /// GTK's input method composes one character at a time, from its code point, and a space takes it.
    pub(super) async fn compose(&self, so_far: &str) -> Result<(), Failure> {
        match self.link {
            Link::Firefox => return self.type_in_firefox("compose", so_far).await,
            Link::WebKitGtk | Link::Endpoint(Engine::WebKit) => {}
            link => return Err(link.refusal(Ability::InputMethod)),
        }
        let mut characters = so_far.chars();
        let code = format!("{:x}", characters.next_back().map_or(0, u32::from));
        let begin = format!("{CONTROL}{SHIFT}u");
        let chords = (characters.next().map(|_| " ").into_iter())
            .chain([begin.as_str()])
            .chain(code.split_inclusive(|_| true));
        let frame = self.last_frame().await;
        self.run::<IgnoredAny>(&frame, "host.expectComposition('key')")
            .await?;
        self.press(&frame, &Vec::from_iter(chords)).await
    }

    pub(super) async fn commit(&self, text: &str) -> Result<(), Failure> {
        if text.is_empty() {
            return Ok(());
        } else if self.link == Link::Firefox {
            return self.type_in_firefox("commit", text).await;
        }
        let frame = self.last_frame().await;
        self.run::<IgnoredAny>(&frame, "host.expectComposition('enter')")
            .await?;
        self.press(&frame, &[&ENTER.to_string()]).await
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
        self.insert_on_shift(frame, "").await.map(drop)
    }

    async fn type_in_firefox(&self, how: &str, text: &str) -> Result<(), Failure> {
        let frame = self.last_frame().await;
        self.in_firefox(&frame, how, json!([text])).await.map(drop)
    }

    /// `None` if the frame has no document.
    async fn insert_on_shift(&self, frame: &Frame, text: &str) -> Result<Option<()>, Failure> {
        let call = format!("host.insertOnShift({})", json!(text));
        match self.run::<IgnoredAny>(frame, &call).await? {
            Some(_) => self.press(frame, &[&SHIFT.to_string()]).await.map(Some),
            None => Ok(None),
        }
    }
}
