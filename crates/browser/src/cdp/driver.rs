//! One browser context, as the steps need it: its tabs, their frames, and the script in each.

use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use greenroom_core::redact::Secrets;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::timeout;

use super::Chromium;
use super::connection::{Connection, Error, ROOT};
use super::events::{Follower, crash};
use super::state::{State, World};
use crate::console::Complaints;
use crate::driver::{Frame, Loads, now, skew};
use crate::effects::Effects;
use crate::failure::{no_page, script_failed, tab_closed};
use crate::traffic::Log;
use crate::video::Video;
use crate::{ContextOptions, Failure};

/// The longest that a question waits for news of a frame with no document, before the step looks around again.
const BETWEEN_DOCUMENTS: Duration = Duration::from_millis(50);

pub(crate) struct Driver {
    pub(super) connection: Connection,
    pub(super) follower: Follower,
    pub(super) context: String,
    pub is_local: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated<T> {
    result: Remote<T>,
    exception_details: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Remote<T> {
    value: Option<T>,
    object_id: Option<String>,
}

impl Driver {
    pub(crate) async fn new(
        chromium: &Chromium,
        secrets: Secrets,
        options: &ContextOptions<'_>,
        video: Option<Video>,
    ) -> Result<Self, Failure> {
        let connection = chromium.connection.clone();
        let created: Value = connection
            .call(
                ROOT,
                "Target.createBrowserContext",
                json!({ "disposeOnDetach": true }),
            )
            .await?;
        let context = text(&created["browserContextId"]);
        let downloads = chromium.profile.join(format!("downloads-{context}"));
        let follower = Follower::new(&connection, downloads, secrets, options, video);
        connection.listen(&context, Arc::new(follower.clone()));
        let downloads = json!({
            "behavior": "allowAndName",
            "downloadPath": follower.downloads.to_string_lossy(),
            "eventsEnabled": true,
            "browserContextId": context,
        });
        if connection.is_local {
            connection.send(ROOT, "Browser.setDownloadBehavior", downloads);
        }
        let driver = Self {
            is_local: connection.is_local,
            connection,
            follower,
            context,
        };
        // Any page may copy, which the headless shell does not know.
        let granted = ["clipboard-write"]
            .into_iter()
            .chain(chromium.has_microphone.then_some("microphone"));
        for name in granted {
            (driver.connection).send(ROOT, "Browser.setPermission", driver.permission(name));
        }
        driver.open_tab().await?;
        if !driver.is_local {
            driver.measure_skew().await?;
        }
        Ok(driver)
    }

    async fn measure_skew(&self) -> Result<(), Failure> {
        let (asked, question) = (now(), json!({ "expression": "Date.now()" }));
        let answer: Evaluated<u64> =
            (self
                .connection
                .call(&self.session(), "Runtime.evaluate", question))
            .await?;
        let skew = answer
            .returned()?
            .value
            .map_or(0, |theirs| skew(asked, theirs));
        self.follower.state.send_modify(|state| state.skew = skew);
        Ok(())
    }

    pub(crate) fn skew(&self) -> i64 {
        self.state().skew
    }

    pub(super) fn state(&self) -> watch::Ref<'_, State> {
        self.follower.state.borrow()
    }

    pub(crate) fn traffic(&self) -> &watch::Sender<Log> {
        &self.follower.traffic
    }

    pub(crate) fn effects(&self) -> &watch::Sender<Effects> {
        &self.follower.effects
    }

    pub(crate) fn complaints(&self) -> MutexGuard<'_, Complaints> {
        self.follower.complaints()
    }

    pub(crate) fn may_stay_open(&self, method: &str, url: &str) -> bool {
        self.follower.may_stay_open(method, url)
    }

    pub(super) fn session(&self) -> String {
        self.state().tab().session.clone()
    }

    /// Waits until `look` finds something.
    pub(super) async fn until<T>(&self, look: impl Fn(&State) -> Option<T>) -> T {
        let mut changes = self.follower.state.subscribe();
        loop {
            if let Some(found) = look(&changes.borrow_and_update()) {
                return found;
            }
            // The sender is ours, so this cannot fail.
            let _ = changes.changed().await;
        }
    }

    /// Waits for a dialog, a crash or the browser's death.
    pub(crate) async fn trouble(&self) -> Failure {
        loop {
            self.until(|state| (state.trouble.is_some() || state.browser_died).then_some(()))
                .await;
            if let Some(trouble) = self.take_trouble() {
                return trouble;
            }
        }
    }

    pub(crate) fn take_trouble(&self) -> Option<Failure> {
        let mut trouble = None;
        self.follower.state.send_if_modified(|state| {
            trouble = state.trouble.take();
            false
        });
        self.state()
            .browser_died
            .then(|| self.connection.ending().into())
            .or(trouble)
    }

    pub(crate) fn top(&self) -> Result<Frame, Failure> {
        let state = self.state();
        let tab = state.tab();
        let problem = if tab.crashed {
            crash()
        } else if tab.closed {
            tab_closed()
        } else if !tab.shows_a_page() {
            no_page()
        } else if let Some(url) = tab
            .unreachable
            .as_ref()
            .filter(|_| tab.world(&tab.id).is_some())
        {
            super::navigation::unreachable(url, &tab.network_error)
        } else {
            return Ok(state.top(state.current));
        };
        Err(problem.into())
    }

    /// The top frame, then the others that have a document. None when no page is open.
    pub(crate) fn frames_of(&self, index: usize) -> Vec<Frame> {
        let state = self.state();
        let tab = &state.tabs[index];
        let inner = tab
            .frames
            .iter()
            .filter(|(id, frame)| **id != tab.id && frame.world.is_some());
        let ids = [&tab.id].into_iter().chain(inner.map(|(id, _)| id));
        ids.filter(|_| tab.shows_a_page() && !tab.crashed)
            .map(|id| Frame {
                tab: index,
                id: id.clone(),
            })
            .collect()
    }

    /// Evaluates in Greenroom's own world. `None` when the frame is between documents.
    pub(crate) async fn run<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        expression: &str,
    ) -> Result<Option<T>, Failure> {
        let evaluated = self.in_frame(frame, expression, true).await?;
        Ok(evaluated.and_then(|(_, remote)| remote.value))
    }

    /// The frame whose element the page has handed over.
    pub(crate) async fn entered(&self, frame: &Frame) -> Result<Option<Frame>, Failure> {
        let Some((session, element)) = self.handed(frame).await? else {
            return Ok(None);
        };
        let element = json!({ "objectId": element });
        let described = self
            .connection
            .call::<Value>(&session, "DOM.describeNode", element);
        let described = unless_gone(described.await)?;
        Ok(described.map(|described| Frame {
            tab: frame.tab,
            id: text(&described["node"]["frameId"]),
        }))
    }

    /// The session and the object id of the element that the page has handed over.
    pub(super) async fn handed(&self, frame: &Frame) -> Result<Option<(String, String)>, Failure> {
        let element = self
            .in_frame::<IgnoredAny>(frame, "greenroom.handed()", false)
            .await?;
        Ok(element.and_then(|(world, element)| Some((world.session, element.object_id?))))
    }

    async fn in_frame<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        expression: &str,
        by_value: bool,
    ) -> Result<Option<(World, Remote<T>)>, Failure> {
        let mut changes = self.follower.state.subscribe();
        let world = changes.borrow().world(frame).cloned();
        if let Some(world) = world {
            let params = json!({
                "expression": expression,
                "uniqueContextId": world.id,
                "awaitPromise": true,
                "returnByValue": by_value,
            });
            let reply =
                self.connection
                    .call::<Evaluated<T>>(&world.session, "Runtime.evaluate", params);
            if let Some(evaluated) = unless_gone(reply.await)? {
                return Ok(Some((world, evaluated.returned()?)));
            }
        }
        let _ = timeout(BETWEEN_DOCUMENTS, changes.changed()).await;
        Ok(None)
    }

    /// Each as `METHOD URL`.
    pub(crate) fn in_flight(&self, loads: Loads<'_>) -> Vec<String> {
        let state = self.state();
        let loads = state.tab().in_flight(loads);
        loads
            .map(|load| format!("{} {}", load.method, load.url))
            .collect()
    }

    /// How many such loads have ever begun.
    pub(crate) fn load_count(&self, loads: Loads<'_>) -> u64 {
        self.state().tab().load_count(loads)
    }

    /// Waits until none is in flight, and gives their count at that moment.
    pub(crate) async fn landed(&self, loads: Loads<'_>) -> u64 {
        self.until(|state| {
            let tab = state.tab();
            tab.in_flight(loads)
                .next()
                .is_none()
                .then(|| tab.load_count(loads))
        })
        .await
    }

    /// How many documents a tab and its frames have had.
    pub(crate) fn documents_of(&self, tab: usize) -> u64 {
        self.state().tabs[tab].documents
    }

    /// The URL that a tab is waiting for.
    pub(crate) fn destination_of(&self, tab: usize) -> Option<String> {
        let tab = &self.state().tabs[tab];
        tab.destination(&tab.id).map(String::from)
    }

    pub(crate) async fn close(&self) {
        // For the sake of the secrets among them. A context that is being disposed of never answers this.
        let _ = self.cookies().await;
        let _ = self.dispose().await;
    }

    /// Seldom there. What is left goes with the profile.
    pub(super) fn remove_downloads(&self) {
        if self.is_local {
            let _ = std::fs::remove_dir_all(&self.follower.downloads);
        }
    }

    fn dispose(&self) -> impl Future<Output = Result<IgnoredAny, Error>> + use<> {
        self.connection.forget(&self.context);
        let context = json!({ "browserContextId": self.context });
        self.connection
            .call(ROOT, "Target.disposeBrowserContext", context)
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        drop(self.dispose());
        self.remove_downloads();
    }
}

impl<T> Evaluated<T> {
    fn returned(self) -> Result<Remote<T>, Failure> {
        let Some(thrown) = self.exception_details else {
            return Ok(self.result);
        };
        Err(script_failed(text(&thrown["exception"]["description"])))
    }
}

/// A command is refused when its document, frame or tab goes away under it.
pub(super) fn unless_gone<T>(reply: Result<T, Error>) -> Result<Option<T>, Failure> {
    match reply {
        Ok(reply) => Ok(Some(reply)),
        Err(Error::Refused { .. }) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}
