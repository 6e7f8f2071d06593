//! Opening, choosing and closing tabs, and blank pages at any origin.

use serde_json::{Value, json};

use super::Driver;
use super::connection::ROOT;
use super::driver::text;
use super::state::State;
use crate::driver::{Frame, current_first};
use crate::{Failure, Tab};

/// A page at this path is answered here and not by the app.
pub(super) const BLANK_PATH: &str = "/.greenroom-blank";

impl Driver {
    /// Gives the new tab's place in the list.
    pub(super) async fn open_tab(&self) -> Result<usize, Failure> {
        let blank = json!({ "url": "about:blank", "browserContextId": self.context });
        let created: Value = self
            .connection
            .call(ROOT, "Target.createTarget", blank)
            .await?;
        let id = text(&created["targetId"]);
        let index = self
            .until(|state| state.tabs.iter().position(|tab| tab.id == id))
            .await;
        self.follower
            .state
            .send_modify(|state| state.tabs[index].popup = false);
        // A navigation would overtake the commands that set the tab up. This is answered after them.
        let session = self.session_of(index);
        self.command(&session, "Runtime.runIfWaitingForDebugger", json!({}))
            .await?;
        Ok(index)
    }

    pub(crate) async fn open_side_tab(&self) -> Result<usize, Failure> {
        let index = self.open_tab().await?;
        let bypass = json!({ "bypass": true });
        self.connection.send(
            &self.session_of(index),
            "Network.setBypassServiceWorker",
            bypass,
        );
        Ok(index)
    }

    /// Takes a tab to a page that has this origin, and in which nothing of the app runs.
    pub(crate) async fn blank_page(&self, tab: usize, origin: &str) -> Result<Frame, Failure> {
        let session = self.session_of(tab);
        let documents = self.state().tabs[tab].documents;
        let url = format!("{}{BLANK_PATH}", origin.trim_end_matches('/'));
        self.follower.hold_requests(&session, true);
        let gone = self.go(&session, &url).await;
        self.follower.hold_requests(&session, false);
        gone?;
        let arrived = |state: &State| {
            let top = state.top(tab);
            (state.tabs[tab].documents > documents && state.world(&top).is_some()).then_some(top)
        };
        Ok(self.until(arrived).await)
    }

    pub(crate) async fn switch_to(&self, tab: Tab) -> Result<(), Failure> {
        // One that has no document yet may turn out to be a download, and a navigation would overtake its set-up.
        let newest = |state: &State| {
            (state.tabs.iter()).rposition(|tab| tab.popup && !tab.visited && tab.has_arrived())
        };
        let index = match tab {
            Tab::First => (self.state().tabs.iter().position(|tab| !tab.closed)).unwrap_or(0),
            Tab::New => self.until(newest).await,
        };
        self.make_current(index);
        Ok(())
    }

    pub(crate) async fn close_tab(&self) -> Result<(), Failure> {
        if !self.state().tab().closed {
            self.discard_tab(self.current_tab());
            self.until(|state| state.tab().closed.then_some(())).await;
        }
        let used = (self.state().tabs.iter())
            .rposition(|tab| tab.shows_a_page() && (tab.visited || !tab.popup));
        self.make_current(match used {
            Some(index) => index,
            None => self.open_tab().await?,
        });
        Ok(())
    }

    pub(crate) fn target_id(&self) -> String {
        self.state().tab().id.clone()
    }

    pub(crate) fn discard_tab(&self, tab: usize) {
        let target = json!({ "targetId": self.state().tabs[tab].id });
        self.connection.send(ROOT, "Target.closeTarget", target);
    }

    fn make_current(&self, index: usize) {
        self.follower.state.send_modify(|state| {
            state.current = index;
            state.tabs[index].visited = true;
        });
        self.connection
            .send(&self.session(), "Page.bringToFront", json!({}));
        self.start_recording();
    }

    pub(crate) fn current_tab(&self) -> usize {
        self.state().current
    }

    /// The tabs that show a page, the current one first.
    pub(crate) fn open_tabs(&self) -> Vec<usize> {
        let state = self.state();
        current_first(
            state.tabs.iter().map(|tab| tab.shows_a_page()),
            state.current,
        )
    }

    /// Those that documents have had, each with a tab's own document that has it now, if there is one.
    pub(crate) fn origins(&self) -> Vec<(String, Option<Frame>)> {
        let open = self.open_tabs();
        let state = self.state();
        let showing = |origin: &String| {
            let tab = open.iter().find(|&&tab| state.tabs[tab].origin == *origin);
            (origin.clone(), tab.map(|&tab| state.top(tab)))
        };
        state.origins.iter().map(showing).collect()
    }

    pub(super) fn session_of(&self, tab: usize) -> String {
        self.state().tabs[tab].session.clone()
    }
}
