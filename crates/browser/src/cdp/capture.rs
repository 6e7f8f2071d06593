//! Screenshots and the screencast.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Driver;
use super::connection::ROOT;
use super::driver::text;
use super::events::{Follower, crash};
use crate::driver::{JPEG_QUALITY, Shot};
use crate::{Failure, Rect};

const WIDEST: f64 = 4000.0;
const TALLEST: f64 = 8000.0;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layout {
    css_content_size: Rect,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Cast {
    data: String,
    metadata: CastTime,
    /// The frame's number, despite its name.
    session_id: u64,
}

#[derive(Deserialize)]
struct CastTime {
    timestamp: f64,
}

impl Driver {
    pub(crate) async fn screenshot(&self, tab: usize, shot: Shot) -> Result<Vec<u8>, Failure> {
        let session = self.session_of(tab);
        let mut params = match shot {
            Shot::Glimpse => json!({ "format": "jpeg", "quality": JPEG_QUALITY }),
            Shot::Window | Shot::WholePage => json!({ "format": "png", "optimizeForSpeed": true }),
        };
        if shot == Shot::WholePage {
            let layout: Layout =
                (self
                    .connection
                    .call(&session, "Page.getLayoutMetrics", json!({})))
                .await?;
            let Rect { width, height, .. } = layout.css_content_size;
            params["captureBeyondViewport"] = true.into();
            params["clip"] = json!({ "x": 0, "y": 0, "width": width.min(WIDEST), "height": height.min(TALLEST), "scale": 1 });
        }
        let picture: Value = (self
            .connection
            .call(&session, "Page.captureScreenshot", params))
        .await?;
        (BASE64_STANDARD.decode(text(&picture["data"])))
            .map_err(|error| Failure::new(format!("the screenshot cannot be read: {error}")))
    }

    /// The browser knows these even of a page that hangs.
    pub(crate) async fn url_and_title(&self, tab: usize) -> Result<(String, String), Failure> {
        let target = json!({ "targetId": self.state().tabs[tab].id });
        let known: Value = (self.connection.call(ROOT, "Target.getTargetInfo", target)).await?;
        Ok((
            text(&known["targetInfo"]["url"]),
            text(&known["targetInfo"]["title"]),
        ))
    }

    pub(crate) fn crash_of(&self, tab: usize) -> Option<Failure> {
        self.state().tabs[tab].crashed.then(|| crash().into())
    }

    /// When its document came. For one that its opener wrote, the beginning of time.
    pub(crate) fn arrival_of(&self, tab: usize) -> SystemTime {
        self.state().tabs[tab].arrived_at.unwrap_or(UNIX_EPOCH)
    }

    /// Of the current tab, if there is a video. It begins with a frame even if nothing changes.
    pub(crate) fn start_recording(&self) {
        if self.follower.video.is_some() {
            let session = self.session();
            let cast = json!({ "format": "jpeg", "quality": JPEG_QUALITY });
            self.connection
                .send(&session, "Page.stopScreencast", json!({}));
            self.connection.send(&session, "Page.startScreencast", cast);
        }
    }
}

impl Follower {
    pub(super) fn frame_cast(&self, session: &str, cast: Cast) {
        let state = self.state.borrow();
        if state.tab().session != session {
            return self
                .connection
                .send(session, "Page.stopScreencast", json!({}));
        }
        let received = json!({ "sessionId": cast.session_id });
        self.connection
            .send(session, "Page.screencastFrameAck", received);
        if let Some(video) = self.video.as_ref().filter(|_| state.tab().shows_a_page())
            && let Ok(jpeg) = BASE64_STANDARD.decode(cast.data)
            && let Ok(at) = Duration::try_from_secs_f64(cast.metadata.timestamp)
        {
            video.record(UNIX_EPOCH + at, jpeg);
        }
    }
}
