//! Dragging. WebDriver's mouse begins an HTML drag, but it is the system that would carry it on and drop it.
//!
//! So Firefox is asked to, and for WebKitGTK the display's own pointer takes over.
//! Elsewhere `page/webdriver/drag.js` stands in.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use super::Driver;
use super::display::{CORNER, LARGEST_PAGE};
use super::driver::top_of;
use super::evaluate::BETWEEN_DOCUMENTS;
use super::input::{LEFT, down, to, up};
use super::session::RECT;
use crate::script::Point;
use crate::{Failure, Link};

/// How long the page may take to hear of a move, which it never does over a scroll bar.
const MOVE_LIMIT: Duration = Duration::from_secs(1);
/// Likewise of the system's taking the drag over, and of its end.
const TURN_LIMIT: Duration = Duration::from_secs(5);

const NOWHERE: Point = Point { x: 0.0, y: 0.0 };

/// What the display's pointer has to do with the drag. Each place is that of the page's corner.
#[derive(Default, Clone, Copy)]
pub(super) enum Escort {
    #[default]
    None,
    /// It takes over if the drag turns out to be an HTML one.
    Waiting((i16, i16)),
    Carrying((i16, i16)),
}

impl Driver {
    pub(super) async fn hold(&self, point: Point) -> Result<(), Failure> {
        let corner = self.corner().await?;
        *self.escort.lock().await = corner.map_or(Escort::None, Escort::Waiting);
        if self.link != Link::Firefox {
            let statement = format!("host.standInForDrags({})", corner.is_none());
            self.ask_frames(&statement).await?;
        }
        self.point(&[to(point), down(LEFT)]).await
    }

    pub(super) async fn drag(&self, point: Point) -> Result<(), Failure> {
        let mut escort = self.escort.lock().await;
        if let Escort::Carrying(corner) = *escort {
            let place = self.lead(corner, point)?;
            return self.hears(&place, MOVE_LIMIT).await.map(drop);
        } else if self.drags_in_firefox("dragOver", json!([point])).await? {
            return Ok(());
        }
        self.point(&[to(point)]).await?;
        if let Escort::Waiting(corner) = *escort
            && self.ask_frames("host.hasHeard('start')").await?
        {
            self.lead(corner, point)?;
            self.must_hear("enter").await?;
            *escort = Escort::Carrying(corner);
        }
        Ok(())
    }

    /// With no point, the drag is given up.
    pub(super) async fn release(&self, point: Option<Point>) -> Result<(), Failure> {
        let escort = std::mem::take(&mut *self.escort.lock().await);
        if let (Escort::Carrying((x, y)), Some(pointer)) = (escort, &self.pointer) {
            if point.is_none() {
                pointer.move_to((x - 1, y))?;
            }
            // GTK has the pointer to itself, and drops when its button comes up.
            pointer.click()?;
            if point.is_some() {
                self.must_hear("end").await?;
            }
            pointer.rest()?;
            return self.point(&[up(LEFT), to(point.unwrap_or(NOWHERE))]).await;
        }
        if self.drags_in_firefox("drop", json!([point])).await? || point.is_some() {
            return self.point(&[up(LEFT)]).await;
        }
        self.point(&[to(NOWHERE), up(LEFT)]).await
    }

    /// Says whether there is an HTML drag, and it is Firefox's.
    async fn drags_in_firefox(&self, function: &str, arguments: Value) -> Result<bool, Failure> {
        let top = top_of(self.current_tab());
        Ok(self.link == Link::Firefox
            && self.in_firefox(&top, function, arguments).await? == Some(true.into()))
    }

    /// Where the page is on a display of its own, if all of it is shown on one.
    async fn corner(&self) -> Result<Option<(i16, i16)>, Failure> {
        let (tab, script) = (self.current_tab(), "return document.hidden || innerHeight");
        let (width, height) = self.state().viewport;
        if self.pointer.is_none() || width > LARGEST_PAGE.0 || height > LARGEST_PAGE.1 {
            return Ok(None);
        }
        let inner = self
            .execute(&top_of(tab), script)
            .await?
            .unwrap_or_default();
        let outer = &self.demand(tab, RECT, json!({})).await?["height"];
        let heights = outer.as_i64().zip(inner.as_i64());
        Ok(heights.map(|(outer, inner)| (CORNER.0, CORNER.1 + (outer - inner) as i16)))
    }

    /// Moves the display's pointer, and gives the sign by which the page hears of that.
    fn lead(&self, corner: (i16, i16), point: Point) -> Result<String, Failure> {
        let (x, y) = (corner.0 + point.x as i16, corner.1 + point.y as i16);
        if let Some(pointer) = &self.pointer {
            pointer.move_to((x, y))?;
        }
        Ok(format!("{x},{y}"))
    }

    async fn must_hear(&self, sign: &str) -> Result<(), Failure> {
        let lost =
            || Failure::new("the page began a drag, and the browser did not carry it through");
        self.hears(sign, TURN_LIMIT)
            .await?
            .then_some(())
            .ok_or_else(lost)
    }

    async fn hears(&self, sign: &str, limit: Duration) -> Result<bool, Failure> {
        let deadline = Instant::now() + limit;
        let documents = || self.documents_of(self.current_tab());
        let before = documents();
        while Instant::now() < deadline {
            // A drop may take the page away, with all that it has heard.
            if self.ask_frames(&format!("host.hasHeard('{sign}')")).await? || documents() != before
            {
                return Ok(true);
            }
            sleep(BETWEEN_DOCUMENTS).await;
        }
        Ok(false)
    }

    /// Until one says yes.
    async fn ask_frames(&self, expression: &str) -> Result<bool, Failure> {
        for frame in self.frames_of(self.current_tab()) {
            if self.run(&frame, expression).await? == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
