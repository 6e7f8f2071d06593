//! Setting a context's clock and moving it forward. `page/clock.js` is the clock itself.

use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use greenroom_core::Diagnostic;

use crate::driver::{Driver, Preload};
use crate::script::{CLOCK, Question};
use crate::step::{Setback, Step};
use crate::{Context, Failure};

#[derive(Default)]
pub(crate) struct Clock {
    is_installed: AtomicBool,
    /// From the real time, in milliseconds.
    offset: AtomicI64,
}

impl Clock {
    pub(crate) async fn install(&self, driver: &Driver) -> Result<(), Failure> {
        match self.is_installed.swap(true, Relaxed) {
            true => Ok(()),
            false => driver.preload(Preload::beside_the_app(&CLOCK), true).await,
        }
    }

    /// For every later document, and `also_now` for those that are open.
    async fn move_to(&self, offset: i64, driver: &Driver, also_now: bool) -> Result<(), Failure> {
        self.install(driver).await?;
        self.offset.store(offset, Relaxed);
        let tell = format!(
            "performance.dispatchEvent(new CustomEvent('greenroom:set-clock', {{ detail: {offset} }}))"
        );
        driver
            .preload(Preload::beside_the_app(&tell), also_now)
            .await
    }
}

impl Context {
    /// The pages' date becomes `to` and runs on from there. No timer fires because of it.
    pub async fn set_clock(&self, to: SystemTime, timeout: Duration) -> Result<(), Failure> {
        let offset = match to.duration_since(SystemTime::now()) {
            Ok(ahead) => millis(ahead) + 1,
            Err(behind) => 1 - millis(behind.duration()),
        };
        let step = Step::new(self, timeout);
        step.run(self.clock.move_to(offset, &self.driver, true))
            .await
    }

    /// Skips time, firing the timers that fall due, in order. An open page must have had the clock from its start, by
    /// [`ContextOptions::clock`](crate::ContextOptions::clock) or an earlier [`set_clock`](Self::set_clock).
    pub async fn advance_clock(&self, by: Duration, timeout: Duration) -> Result<(), Failure> {
        let step = Step::new(self, timeout);
        step.run(async {
            // A timer that a reply is about to start is one that the scenario means to skip over.
            step.settle().await?;
            step.begin_action();
            let offset = self.clock.offset.load(Relaxed).saturating_add(millis(by));
            // First, since a timer may well go to another page.
            self.clock.move_to(offset, &self.driver, false).await?;
            let tabs = self.driver.open_tabs().into_iter();
            for frame in tabs.flat_map(|tab| self.driver.frames_of(tab)) {
                match step.ask(&frame, Question::Advance { offset }).await {
                    Ok(false) => return Err(came_late()),
                    Err(Setback::Fatal(failure)) => return Err(failure),
                    Ok(true) | Err(Setback::Blocked(_)) => {}
                }
            }
            Ok(())
        })
        .await
    }
}

fn millis(duration: Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX - 1)
}

fn came_late() -> Failure {
    Diagnostic::new("cannot advance the clock: this page began its timers on the real one")
        .note("set the clock before the page is opened")
        .into()
}
