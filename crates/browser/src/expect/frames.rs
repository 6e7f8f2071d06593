//! What a document cannot learn of its own frames: their text, and where in them the focus is.

use std::num::NonZeroUsize;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use crate::driver::Frame;
use crate::obstacle::Obstacle;
use crate::step::{Attempt, Step};
use crate::{Element, Kind, Ordinal};

impl Step<'_> {
    /// Tells each document what its frames show, so that their text is part of the text of what is around them.
    pub(crate) async fn read_frames(&self) -> Attempt<()> {
        match &self.driver.frames()[..] {
            [top, _, ..] => self.read_frames_of(top).await,
            _ => Ok(()),
        }
    }

    async fn read_frames_of(&self, outer: &Frame) -> Attempt<()> {
        let mut texts = Vec::new();
        for at in 0..self.of_frames::<usize>(outer, "count()").await? {
            self.of_frames::<IgnoredAny>(outer, &format!("handOver({at})"))
                .await?;
            let entered = self.driver.entered(outer).await?;
            // One that has no document shows nothing.
            let inner = entered.filter(|inner| self.driver.frames().contains(inner));
            texts.push(match inner {
                Some(inner) => {
                    Box::pin(self.read_frames_of(&inner)).await?;
                    self.of_frames(&inner, "text()").await?
                }
                None => json!({ "lines": "", "drawn": "" }),
            });
        }
        if !texts.is_empty() {
            let tell = format!("tell({})", Value::Array(texts));
            self.of_frames::<IgnoredAny>(outer, &tell).await?;
        }
        Ok(())
    }

    /// [`Element::focus`], in the frame that has the focus.
    pub(crate) async fn follow_focus(&self) -> Attempt<Element> {
        let mut focus = Element::focus();
        loop {
            let frame = self.route(Some(&focus)).await?.frame;
            let position = NonZeroUsize::new(self.of_frames(&frame, "focused()").await?);
            let Some(position) = position else {
                return Ok(focus);
            };
            focus.within = Some(Box::new(Element {
                ordinal: Some(Ordinal::Nth(position)),
                within: focus.within.take(),
                ..Element::new(Kind::FRAME)
            }));
        }
    }

    async fn of_frames<T: DeserializeOwned>(&self, frame: &Frame, call: &str) -> Attempt<T> {
        let call = format!("greenroom.frames.{call}");
        Ok((self.driver.run(frame, &call).await?).ok_or(Obstacle::Loading)?)
    }
}
