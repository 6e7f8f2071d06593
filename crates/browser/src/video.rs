//! A recording of the current tab, as JPEG frames in bounded memory.
//!
//! Pages keep the secrets that they know of covered. They are told of new ones around each step, and what was recorded
//! while a page had one uncovered is dropped.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use serde_json::json;
use tokio::time::timeout;

use crate::driver::{Preload, Shot};
use crate::script::COVER;
use crate::{Ability, Context, Failure};

/// In bytes.
const CAPACITY: usize = 24 << 20;
const TELLING_LIMIT: Duration = Duration::from_secs(3);
const LEAST_GAP: Duration = Duration::from_millis(100);

/// Clones share one recording.
#[derive(Clone, Default)]
pub(crate) struct Video(Arc<Mutex<Reel>>);

#[derive(Default)]
struct Reel {
    frames: Vec<(SystemTime, Vec<u8>)>,
    size: usize,
    /// Kept as spans, since a frame may arrive well after it was drawn.
    exposed: Vec<Range<SystemTime>>,
    /// How many of the secrets the pages have been told of, and when they were last known to cover all.
    told: usize,
    covered_at: Option<SystemTime>,
}

impl Video {
    pub(crate) fn record(&self, at: SystemTime, jpeg: Vec<u8>) {
        let Reel { frames, size, .. } = &mut *self.reel();
        // The last frame of a burst is the one that stays on the screen.
        if let [.., (before, _), (last, hasty)] = &frames[..]
            && *last < *before + LEAST_GAP
            && at < *last + LEAST_GAP
        {
            *size -= hasty.len();
            frames.pop();
        }
        if *size > CAPACITY {
            let mut keep = false;
            frames.retain(|_| {
                keep = !keep;
                keep
            });
            *size = frames.iter().map(|(_, jpeg)| jpeg.len()).sum();
        }
        *size += jpeg.len();
        frames.push((at, jpeg));
    }

    fn reel(&self) -> MutexGuard<'_, Reel> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Context {
    /// What [`ContextOptions::video`](crate::ContextOptions::video) has recorded: a frame for each change, at most
    /// about ten a second. A long recording has fewer of its early ones.
    pub async fn frames(&self) -> Vec<(SystemTime, Vec<u8>)> {
        let Some(video) = &self.video else {
            return Vec::new();
        };
        self.cover_for_video().await;
        let reel = video.reel();
        let is_safe = |at: &SystemTime| !reel.exposed.iter().any(|span| span.contains(at));
        reel.frames
            .iter()
            .filter(|(at, _)| is_safe(at))
            .cloned()
            .collect()
    }

    pub(crate) async fn begin_video(&self) -> Result<(), Failure> {
        self.driver
            .preload(Preload::isolated(&COVER), false)
            .await?;
        self.cover_for_video().await;
        self.driver.cdp_for(Ability::Video)?.start_recording();
        Ok(())
    }

    /// Costs nothing unless there is a video.
    pub(crate) async fn cover_for_video(&self) {
        let Some((video, driver)) = self.video.as_ref().zip(self.driver.cdp()) else {
            return;
        };
        let began = SystemTime::now();
        let _ = timeout(TELLING_LIMIT, self.learn_keys(self.driver.current_tab())).await;
        let new = self.secrets.after(video.reel().told);
        let verdict = match new.is_empty() {
            true => Some(None),
            false => timeout(TELLING_LIMIT, self.tell(&new)).await.ok().flatten(),
        };
        let mut reel = video.reel();
        // Pages that did not answer are told again next time.
        let since = verdict.unwrap_or(reel.covered_at);
        if verdict.is_some() {
            reel.told += new.len();
            reel.covered_at = Some(began);
        }
        if let Some(since) = since {
            reel.exposed.push(since..SystemTime::now());
            driver.start_recording();
        }
    }

    /// Gives the time since which one of them may have been showing, if any does. `None` if some page did not say.
    async fn tell(&self, secrets: &[String]) -> Option<Option<SystemTime>> {
        let later = Preload::isolated(&format!("cover.add({})", json!(secrets)));
        self.driver.preload(later, false).await.ok()?;
        let mut arrivals = Vec::new();
        for tab in self.driver.open_tabs() {
            if self.cover(tab, secrets).await.ok()?? {
                // Returns only when the cover is really on the screen.
                self.driver.screenshot(tab, Shot::Glimpse).await.ok()?;
                arrivals.push(self.driver.cdp()?.arrival_of(tab));
            }
        }
        Some(arrivals.into_iter().min())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_recording_is_thinned_and_keeps_both_its_ends() {
        let video = Video::default();
        let at = |frame: u64| SystemTime::UNIX_EPOCH + Duration::from_millis(16 * frame);
        (0..=5000).for_each(|frame| video.record(at(frame), vec![0; 100_000]));
        let reel = video.reel();
        assert!(reel.frames.len() > 100 && reel.frames.len() * 100_000 <= CAPACITY + 100_000);
        assert_eq!(
            (reel.frames[0].0, reel.frames.last().unwrap().0),
            (at(0), at(5000))
        );
    }
}
