//! Waiting for a page: for its scripts before an action, and for all that the last action caused before an absence.
//!
//! The engine sees documents, scripts and style sheets. The page follows its own timers, `fetch` and XHR, since only
//! there can each be traced to its cause.

use std::collections::HashMap;
use std::sync::atomic::Ordering;
use std::time::{Duration, UNIX_EPOCH};

use tokio::time::timeout;

use crate::Failure;
use crate::driver::{Frame, Loads};
use crate::obstacle::Obstacle;
use crate::script::Question;
use crate::step::{Attempt, Setback, Step};

/// A write that takes longer is a job, which a scenario may well mean to walk away from.
const WRITE_LIMIT: Duration = Duration::from_secs(5);

impl Step<'_> {
    /// Leaving a page cancels its requests, and a person is never quick enough to cancel their own "Save".
    pub(crate) async fn let_writes_finish(&self) {
        let since = Duration::from_millis(self.context.acted_at.load(Ordering::Relaxed));
        let finished = async {
            while self.context.writes_answered(UNIX_EPOCH + since).await {
                // Nothing began so late, so this only gives the app its turn with the reply.
                if let Ok(frame) = self.driver.top() {
                    let _ = self.frame_settled(&frame, u64::MAX).await;
                }
            }
        };
        let _ = timeout(WRITE_LIMIT.min(self.left() / 2), finished).await;
    }

    pub(crate) async fn settle(&self) -> Result<(), Failure> {
        self.retry("the page has not settled", || self.settled())
            .await
    }

    async fn settled(&self) -> Attempt<()> {
        let since = self.context.acted_at.load(Ordering::Relaxed);
        let loads = Loads::Since(since);
        loop {
            let before = self.quiet(loads).await?;
            let frames = self.driver.frames();
            let mut waited = false;
            for frame in &frames {
                waited |= self.frame_settled(frame, since).await?;
            }
            // While one frame was waited for, it may have given work to another.
            let stale = waited && frames.len() > 1 && !self.left().is_zero();
            if !stale && self.driver.load_count(loads) == before {
                return Ok(());
            }
        }
    }

    /// Says whether there was anything to wait for.
    async fn frame_settled(&self, frame: &Frame, since: u64) -> Attempt<bool> {
        let since = since.saturating_add_signed(self.driver.skew());
        let mut verdicts = HashMap::new();
        loop {
            let question = Question::Settled {
                since,
                open: &verdicts,
            };
            let answer = self.consult::<()>(frame, question, self.left()).await?;
            let waited = answer.waited;
            let mut requests = match answer.done() {
                Err(Setback::Blocked(Obstacle::Requests { requests })) => requests,
                other => return other.map(|()| waited),
            };
            // The page comes back at once with requests that it has no verdict on.
            let known = verdicts.len();
            requests.retain(|request| {
                let (method, url) = request.split_once(' ').unwrap_or_default();
                let open = self.driver.may_stay_open(method, url);
                verdicts.insert(request.clone(), open);
                !open
            });
            if verdicts.len() == known || (self.left().is_zero() && !requests.is_empty()) {
                return Err(Obstacle::Requests { requests }.into());
            }
        }
    }

    /// The tab's document is parsed, and every script that it asked for has run.
    pub(crate) async fn loaded(&self) -> Attempt<()> {
        let frame = self.driver.top()?;
        let loads = Loads::ScriptsOf(&frame);
        loop {
            self.quiet(loads).await?;
            self.ask::<()>(&frame, Question::Parsed).await?;
            if self.driver.in_flight(loads).is_empty() {
                return Ok(());
            }
        }
    }

    /// Waits until none of `loads` is in flight. The count that it gives changes when another one begins.
    pub(crate) async fn quiet(&self, loads: Loads<'_>) -> Attempt<u64> {
        match self.within(self.driver.landed(loads)).await {
            Some(count) => Ok(count),
            None => {
                let requests = self.driver.in_flight(loads);
                Err(Obstacle::Requests { requests }.into())
            }
        }
    }
}
