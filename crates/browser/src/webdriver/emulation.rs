//! Settings and scripts that hold for every tab and frame of a context, now and later.

use std::time::Duration;

use serde::de::IgnoredAny;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::display::CORNER;
use super::driver::top_of;
use super::evaluate::BETWEEN_DOCUMENTS;
use super::session::{RECT, SET_RECT};
use super::{Driver, scripts};
use crate::driver::Preload;
use crate::{Ability, Failure, Setting};

/// How long a page may take to hear of its window's new size.
const RESIZE_LIMIT: Duration = Duration::from_secs(2);

impl Driver {
    pub(crate) async fn emulate(&self, setting: &Setting) -> Result<(), Failure> {
        setting.validate()?;
        let lacking = match *setting {
            Setting::Viewport { width, height } => {
                self.watcher
                    .change(|state| state.viewport = (width, height));
                return match self.fit_window(self.current_tab()).await? {
                    Some(size) if size != (width, height) => Err(Failure::new(format!(
                        "this browser's window cannot be {width} by {height}: it came to {} by {}",
                        size.0, size.1
                    ))),
                    _ => Ok(()),
                };
            }
            Setting::Offline(offline) => {
                self.watcher.change(|state| state.is_offline = offline);
                return self
                    .preload(
                        Preload::isolated(&format!("host.setOffline({offline})")),
                        true,
                    )
                    .await;
            }
            Setting::ColorScheme(_) => Ability::ColorScheme,
            Setting::Locale(_) => Ability::Locale,
            Setting::TimeZone(_) => Ability::TimeZone,
        };
        Err(self.link.refusal(lacking))
    }

    pub(crate) async fn preload(&self, script: Preload, also_now: bool) -> Result<(), Failure> {
        let statement = scripts::statement(&script);
        let open = self.open_tabs().into_iter().filter(|_| also_now);
        let frames: Vec<_> = open.flat_map(|tab| self.frames_of(tab)).collect();
        for frame in &frames {
            // A document that has not booted yet must not get the script twice.
            self.run::<IgnoredAny>(frame, "0").await?;
        }
        self.watcher.change(|state| state.preloads.push(script));
        for frame in &frames {
            self.execute(frame, &statement).await?;
        }
        Ok(())
    }

    pub(super) async fn move_window(&self, tab: usize, (x, y): (i16, i16)) -> Result<(), Failure> {
        let corner = json!({ "x": x, "y": y });
        self.command(&top_of(tab), SET_RECT, corner).await.map(drop)
    }

    /// WebDriver sizes a window with its toolbars. Gives the size that the page came to, if it said.
    pub(super) async fn fit_window(&self, tab: usize) -> Result<Option<(u32, u32)>, Failure> {
        let (top, wanted) = (top_of(tab), self.state().viewport);
        let measure = || async {
            let size = self
                .execute(&top, "return [innerWidth, innerHeight]")
                .await?;
            Ok::<_, Failure>(size.and_then(|size| serde_json::from_value::<(u32, u32)>(size).ok()))
        };
        if let Some(pointer) = &self.pointer {
            pointer.rest()?;
            self.move_window(tab, CORNER).await?;
        }
        let mut size = measure().await?;
        // Twice, since toolbars may come, go or wrap at another size.
        for _ in 0..2 {
            let Some(before) = size.filter(|size| *size != wanted) else {
                break;
            };
            let window = self
                .command(&top, RECT, json!({}))
                .await?
                .unwrap_or_default();
            let side = |name, inner: u32, wanted: u32| {
                window[name].as_i64().unwrap_or_default() + i64::from(wanted) - i64::from(inner)
            };
            let resized = json!({ "width": side("width", before.0, wanted.0), "height": side("height", before.1, wanted.1) });
            if self.command(&top, SET_RECT, resized).await?.is_err() {
                break;
            }
            let deadline = Instant::now() + RESIZE_LIMIT;
            loop {
                size = measure().await?;
                if size != Some(before) || Instant::now() > deadline {
                    break;
                }
                sleep(BETWEEN_DOCUMENTS).await;
            }
        }
        Ok(size)
    }
}
