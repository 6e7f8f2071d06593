//! One user's tabs, cookies and storage. Every step acts on its current tab.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use greenroom_core::Diagnostic;
use greenroom_core::duration::show;
use greenroom_core::redact::Secrets;
use tokio::time::{sleep, timeout};
use url::Url;

use crate::clock::Clock;
use crate::driver::{Driver, Navigation, Preload};
use crate::script::CHOOSER;
use crate::step::Step;
use crate::video::Video;
use crate::{
    Action, Check, Chord, Cookie, Element, Failure, Interceptor, Reading, RequestFilter, Setting,
    StorageState,
};

/// For work that waits on the browser alone, never on the app.
const CHORE_LIMIT: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub struct ContextOptions<'a> {
    /// Restored once, before any of the app's scripts run.
    pub state: Option<&'a StorageState>,
    /// Requests that nothing waits for.
    pub open_requests: Option<RequestFilter>,
    /// The API requests of which both bodies are kept. Without it, only short requests and error replies have theirs.
    pub bodies: Option<RequestFilter>,
    /// Asked about every API request, and every page load that is not a GET.
    pub intercept: Option<Interceptor>,
    /// What [`Context::set`] would be called with before anything else.
    pub settings: Vec<Setting>,
    /// Whether [`Context::advance_clock`] will be used. Pages then run on a clock that can be advanced.
    pub clock: bool,
    /// Records the current tab, for [`Context::frames`]. Only CDP can.
    pub video: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tab {
    /// The latest tab that has not been switched to yet, waited for if need be.
    New,
    /// Of those that are open.
    First,
}

/// Any of its futures may be dropped half way. Dropping the context closes it too, without waiting.
pub struct Context {
    pub(crate) driver: Driver,
    pub(crate) secrets: Secrets,
    /// When the last action began, in milliseconds since 1970.
    pub(crate) acted_at: AtomicU64,
    pub(crate) clock: Clock,
    pub(crate) video: Option<Video>,
    slow_mo: Duration,
}

impl Context {
    pub(crate) async fn new(
        driver: impl Future<Output = Result<Driver, Failure>>,
        options: &ContextOptions<'_>,
        video: Option<Video>,
        secrets: Secrets,
        slow_mo: Duration,
    ) -> Result<Self, Failure> {
        chore("open a tab", CHORE_LIMIT, async {
            let context = Self {
                driver: driver.await?,
                secrets,
                acted_at: AtomicU64::new(0),
                clock: Clock::default(),
                video,
                slow_mo,
            };
            if context.driver.taking_paths().is_none() {
                context
                    .driver
                    .preload(Preload::beside_the_app(&CHOOSER), false)
                    .await?;
            }
            for setting in &options.settings {
                context.driver.emulate(setting).await?;
            }
            if let Some(state) = options.state {
                state.restore(&context.driver).await?;
            }
            if options.clock {
                context.clock.install(&context.driver).await?;
            }
            if options.video {
                context.begin_video().await?;
            }
            Ok(context)
        })
        .await
    }

    /// Returns when the document is parsed and its scripts have run, whatever the HTTP status.
    pub async fn open(&self, url: &Url, timeout: Duration) -> Result<(), Failure> {
        self.navigate(Navigation::To(url), timeout).await
    }

    pub async fn reload(&self, timeout: Duration) -> Result<(), Failure> {
        self.navigate(Navigation::Reload, timeout).await
    }

    pub async fn go_back(&self, timeout: Duration) -> Result<(), Failure> {
        self.navigate(Navigation::Back, timeout).await
    }

    pub async fn go_forward(&self, timeout: Duration) -> Result<(), Failure> {
        self.navigate(Navigation::Forward, timeout).await
    }

    /// Goes on in the latest tab that has been used, or in a new blank one if none is left.
    pub async fn close_tab(&self, timeout: Duration) -> Result<(), Failure> {
        let step = self.action(timeout).await;
        step.run(async {
            step.let_writes_finish().await;
            self.driver.close_tab().await
        })
        .await
    }

    /// The current tab's, by which another DevTools client can find it.
    pub fn target_id(&self) -> String {
        self.driver.target_id()
    }

    /// An action began at this time, perhaps by another DevTools client. Settling is then about what that caused.
    pub fn acted_on(&self, at: SystemTime) {
        let at = at.duration_since(UNIX_EPOCH).unwrap_or_default();
        (self.acted_at).store(at.as_millis() as u64, Ordering::Relaxed);
    }

    /// An unexpected dialog or a crash that no step has reported yet.
    pub fn take_trouble(&self) -> Option<Failure> {
        self.driver.take_trouble()
    }

    pub async fn switch_to(&self, tab: Tab, timeout: Duration) -> Result<(), Failure> {
        let step = Step::new(self, timeout);
        step.run(async {
            let switched = step.within(self.driver.switch_to(tab)).await;
            switched.unwrap_or_else(|| {
                let waited = show(timeout);
                Err(Failure::new(format!("no new tab opened within {waited}")))
            })
        })
        .await
    }

    pub async fn act(
        &self,
        element: &Element,
        action: Action,
        timeout: Duration,
    ) -> Result<(), Failure> {
        let step = self.action(timeout).await;
        step.run(step.act(element, &action)).await
    }

    /// Presses keys on whatever has the focus.
    pub async fn press(&self, chord: &Chord, timeout: Duration) -> Result<(), Failure> {
        let step = self.action(timeout).await;
        step.run(step.press(chord)).await
    }

    pub async fn expect(&self, check: &Check, timeout: Duration) -> Result<(), Failure> {
        let step = Step::new(self, timeout);
        step.run(step.expect(check)).await
    }

    /// Once the page has settled, and there is exactly one such element with such a part.
    pub async fn read(
        &self,
        element: &Element,
        reading: &Reading,
        timeout: Duration,
    ) -> Result<String, Failure> {
        let step = Step::new(self, timeout);
        step.run(step.read(element, reading)).await
    }

    /// Waits for the requests and sub-second timers that the last action caused.
    pub async fn settle(&self, timeout: Duration) -> Result<(), Failure> {
        let step = Step::new(self, timeout);
        step.run(step.settle()).await
    }

    pub async fn storage_state(&self) -> Result<StorageState, Failure> {
        let state = StorageState::save(&self.driver);
        chore("save its storage", CHORE_LIMIT, state).await
    }

    /// Those of every site, `HttpOnly` or not.
    pub async fn cookies(&self) -> Result<Vec<Cookie>, Failure> {
        chore("give its cookies", CHORE_LIMIT, self.driver.cookies()).await
    }

    /// Adds or replaces each. One that has expired removes its namesake.
    pub async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), Failure> {
        chore("set cookies", CHORE_LIMIT, self.driver.set_cookies(cookies)).await
    }

    pub async fn close(&self) {
        // A browser that cannot even do this fails the next context, which says so.
        let _ = timeout(CHORE_LIMIT, self.driver.close()).await;
    }

    async fn navigate(&self, to: Navigation<'_>, timeout: Duration) -> Result<(), Failure> {
        let step = self.action(timeout).await;
        step.run(step.navigate(to)).await
    }

    /// A step that a person may want to watch.
    async fn action(&self, timeout: Duration) -> Step<'_> {
        if !self.slow_mo.is_zero() {
            sleep(self.slow_mo).await;
        }
        Step::new(self, timeout)
    }
}

pub(crate) async fn chore<T>(
    what: &str,
    limit: Duration,
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    timeout(limit, work).await.unwrap_or_else(|_| {
        let message = format!("the browser did not {what} within {}", show(limit));
        Err(Diagnostic::new(message).into())
    })
}
