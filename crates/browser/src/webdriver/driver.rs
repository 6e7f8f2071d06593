//! One session as the steps need it, and the turns that they take at it.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use greenroom_core::{Diagnostic, Suspect};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{Instant, timeout};

use super::Seat;
use super::display::Pointer;
use super::drag::Escort;
use super::session::{Command, ELEMENT, Error, Session, TO_FRAME, TO_WINDOW};
use super::state::{LoadKind, Rules, State, Tab, Watcher};
use crate::console::Complaints;
use crate::driver::{Frame, Loads, Preload, VIEWPORT};
use crate::effects::Effects;
use crate::script::Point;
use crate::traffic::Log;
use crate::{ContextOptions, Failure, Link};

/// A session that takes longer to give its cookies has a page that hangs.
const PULSE_LIMIT: Duration = Duration::from_secs(3);

pub(crate) struct Driver {
    pub(crate) link: Link,
    pub(super) session: Session,
    pub(super) watcher: Watcher,
    /// The frame that commands go to, if that is known. Whoever holds this has the session.
    place: tokio::sync::Mutex<Option<Frame>>,
    /// Whether input has been sent whose requests the proxy may not have had yet.
    pub(super) has_acted: AtomicBool,
    /// Where and when the mouse was last pressed.
    pub(super) pressed: tokio::sync::Mutex<Option<(Point, Instant)>>,
    pub(super) pointer: Option<Arc<Pointer>>,
    pub(super) escort: tokio::sync::Mutex<Escort>,
    pub(super) skew: i64,
    name: String,
    seat: Mutex<Seat>,
}

impl Driver {
    pub(crate) async fn new(seat: Seat, options: &ContextOptions<'_>) -> Result<Self, Failure> {
        seat.watcher.rules.get_or_init(|| Rules {
            open_requests: options.open_requests.clone(),
            bodies: options.bodies.clone(),
            intercept: options.intercept.clone(),
        });
        let mut driver = Self {
            link: seat.link(),
            session: seat.session.clone(),
            watcher: seat.watcher.clone(),
            place: tokio::sync::Mutex::default(),
            has_acted: AtomicBool::new(false),
            pressed: tokio::sync::Mutex::default(),
            pointer: seat.pointer(),
            escort: tokio::sync::Mutex::default(),
            skew: 0,
            name: seat.name.clone(),
            seat: Mutex::new(seat),
        };
        if driver.watcher.aliases.is_some() {
            let follow = Preload::isolated("host.followAliases()");
            driver.preload(follow, false).await?;
        }
        let windows = driver
            .session
            .windows()
            .await
            .map_err(|error| driver.lose(&error))?;
        let first = Tab {
            handle: windows.into_iter().next().unwrap_or_default(),
            ..Tab::default()
        };
        driver.watcher.change(|state| {
            state.tabs.push(first);
            state.viewport = VIEWPORT;
        });
        driver.skew = driver.measure_skew().await?;
        // A remote end may have a window of one size, and nothing has asked for this one.
        driver.fit_window(0).await?;
        Ok(driver)
    }

    pub(super) fn state(&self) -> watch::Ref<'_, State> {
        self.watcher.state.borrow()
    }

    pub(crate) fn traffic(&self) -> &watch::Sender<Log> {
        &self.watcher.traffic
    }

    pub(crate) fn effects(&self) -> &watch::Sender<Effects> {
        &self.watcher.effects
    }

    pub(crate) fn complaints(&self) -> MutexGuard<'_, Complaints> {
        self.watcher.complaints()
    }

    pub(crate) fn may_stay_open(&self, method: &str, url: &str) -> bool {
        self.watcher.may_stay_open(method, url)
    }

    pub(crate) fn for_the_page<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.watcher.for_the_page(text)
    }

    pub(crate) fn skew(&self) -> i64 {
        self.skew
    }

    pub(crate) async fn trouble(&self) -> Failure {
        loop {
            (self.watcher)
                .until(|state| state.trouble.as_ref().or(state.lost.as_ref()).map(drop))
                .await;
            if let Some(trouble) = self.take_trouble() {
                return trouble;
            }
        }
    }

    pub(crate) fn take_trouble(&self) -> Option<Failure> {
        self.watcher
            .change(|state| state.lost.clone().or(state.trouble.take()))
    }

    pub(crate) fn destination_of(&self, _: usize) -> Option<String> {
        let state = self.state();
        let page = state
            .loads
            .values()
            .find(|load| load.kind == LoadKind::Page);
        page.map(|load| load.url.clone())
    }

    pub(crate) fn in_flight(&self, loads: Loads<'_>) -> Vec<String> {
        (self
            .state()
            .in_flight(loads)
            .map(|load| format!("{} {}", load.method, load.url)))
        .collect()
    }

    pub(crate) fn load_count(&self, _: Loads<'_>) -> u64 {
        self.state().loads_begun
    }

    pub(crate) async fn landed(&self, loads: Loads<'_>) -> u64 {
        // Nothing tells of a tab that has opened or closed. A session that is lost is trouble, which the step sees.
        if matches!(loads, Loads::Since(_))
            && (self.state().tabs.len() > 1 || !self.effects().borrow().popups.is_empty())
        {
            let _ = self.count_tabs().await;
            let _ = self.look_for_strays().await;
        }
        let landed = |state: &State| {
            state
                .in_flight(loads)
                .next()
                .is_none()
                .then_some(state.loads_begun)
        };
        self.watcher.until(landed).await
    }

    pub(crate) async fn close(&self) {
        // For the sake of the secrets among them.
        let is_sound = matches!(timeout(PULSE_LIMIT, self.cookies()).await, Ok(Ok(_)));
        let back = self
            .seat
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .give_back(is_sound);
        if let Some(back) = back {
            let _ = back.await;
        }
    }

    /// Sends a command to a frame. The inner error is a refusal by a session that lives on.
    pub(super) async fn command(
        &self,
        frame: &Frame,
        command: Command,
        params: Value,
    ) -> Result<Result<Value, Error>, Failure> {
        let mut place = self.place.lock().await;
        if let Some(lost) = &self.state().lost {
            return Err(lost.clone());
        }
        let sent = async {
            self.go_to(&mut place, frame).await?;
            self.session.send(command, params).await
        };
        let error = match sent.await {
            Ok(reply) => return Ok(Ok(reply)),
            Err(error) => error,
        };
        *place = None;
        if error.is("unexpected alert open") {
            self.watcher.report(
                Diagnostic::new("the page opened an unexpected dialog").note(error.to_string()),
            );
        }
        // Grids and drivers have many words for a browser that is gone, so it is asked whether it is.
        match self.session.windows().await {
            Ok(windows) if !error.to_string().contains("crashed") => self.reconcile(&windows),
            _ => return Err(self.lose(&error)),
        };
        Ok(Err(error))
    }

    /// As [`Self::command`], for one that has no reason to be refused.
    pub(super) async fn demand(
        &self,
        tab: usize,
        command: Command,
        params: Value,
    ) -> Result<Value, Failure> {
        let reply = self.command(&top_of(tab), command, params).await?;
        reply.map_err(|error| Failure::new(format!("{} refused a command: {error}", self.name)))
    }

    pub(super) async fn count_tabs(&self) -> Result<(), Failure> {
        let mut place = self.place.lock().await;
        let windows = self
            .session
            .windows()
            .await
            .map_err(|error| self.lose(&error))?;
        if self.reconcile(&windows) {
            // A new tab has come to the front.
            *place = None;
        }
        Ok(())
    }

    /// The frame that the last command went to, if it is of the current tab.
    pub(super) async fn last_frame(&self) -> Frame {
        let (last, tab) = (self.place.lock().await.clone(), self.current_tab());
        last.filter(|last| last.tab == tab).unwrap_or(top_of(tab))
    }

    async fn go_to(&self, place: &mut Option<Frame>, frame: &Frame) -> Result<(), Error> {
        // Unknown meanwhile, since this future may be dropped half way.
        let from = place.take().filter(|from| from.tab == frame.tab);
        let way = match from.as_ref().map(|from| frame.id.strip_prefix(&from.id)) {
            Some(Some(further)) => further,
            Some(None) => {
                self.session.send(TO_FRAME, json!({ "id": null })).await?;
                &frame.id
            }
            None => {
                let handle = self.state().tabs[frame.tab].handle.clone();
                self.session
                    .send(TO_WINDOW, json!({ "handle": handle }))
                    .await?;
                &frame.id
            }
        };
        for element in way.split('/').skip(1) {
            let reference = json!({ "id": { ELEMENT: element }, "element": element });
            self.session.send(TO_FRAME, reference).await?;
        }
        *place = Some(frame.clone());
        Ok(())
    }

    /// Ends this context and nothing else, so it is its scenario's failure and not the run's.
    fn lose(&self, error: &Error) -> Failure {
        let lost = Diagnostic::new(format!("{} has gone: {error}", self.name))
            .note("it may have crashed, or its machine may have been lost")
            .suspect(Suspect::Environment);
        self.watcher
            .change(|state| state.lost.get_or_insert(lost.into()).clone())
    }
}

pub(super) fn top_of(tab: usize) -> Frame {
    Frame {
        tab,
        id: String::new(),
    }
}
