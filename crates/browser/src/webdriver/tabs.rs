//! Tabs and their frames: finding, choosing and closing them.

use greenroom_core::Diagnostic;
use serde_json::json;
use tokio::time::sleep;
use url::Url;

use super::Driver;
use super::display::ASIDE;
use super::driver::top_of;
use super::evaluate::BETWEEN_DOCUMENTS;
use super::session::{CLOSE_WINDOW, NEW_WINDOW};
use super::state;
use crate::driver::{Frame, current_first};
use crate::failure::{no_page, tab_closed};
use crate::{Failure, Tab};

impl Driver {
    pub(crate) fn current_tab(&self) -> usize {
        self.state().current
    }

    pub(crate) fn target_id(&self) -> String {
        self.state().tab().handle.clone()
    }

    pub(crate) fn open_tabs(&self) -> Vec<usize> {
        let state = self.state();
        current_first(
            state.tabs.iter().map(|tab| tab.shows_a_page()),
            state.current,
        )
    }

    pub(crate) fn origins(&self) -> Vec<(String, Option<Frame>)> {
        let open = self.open_tabs();
        let state = self.state();
        let showing = |origin: &String| {
            let is_at = |tab: &usize| {
                Url::parse(&state.tabs[*tab].url)
                    .is_ok_and(|url| url.origin().ascii_serialization() == *origin)
            };
            (origin.clone(), open.iter().copied().find(is_at).map(top_of))
        };
        state.origins.iter().map(showing).collect()
    }

    pub(crate) fn top(&self) -> Result<Frame, Failure> {
        let state = self.state();
        let tab = state.tab();
        let url = tab.url.split('#').next().unwrap_or_default();
        let problem = if tab.closed {
            tab_closed()
        } else if !tab.shows_a_page() {
            no_page()
        } else if let Some(why) = state.unreachable.get(url) {
            let advice = "nothing is listening there; is the app running, and on that port?";
            Diagnostic::new(format!("cannot open {url}: {why}"))
                .notes(why.contains("refused").then(|| advice.into()))
        } else {
            return Ok(top_of(state.current));
        };
        Err(problem.into())
    }

    pub(crate) fn frames_of(&self, tab: usize) -> Vec<Frame> {
        let known = &self.state().tabs[tab];
        let inner = known.frames.iter().filter(|(id, _)| !id.is_empty());
        let inner = inner.map(|(id, _)| Frame {
            tab,
            id: id.clone(),
        });
        ([top_of(tab)]
            .into_iter()
            .chain(inner)
            .filter(|_| known.shows_a_page()))
        .collect()
    }

    pub(crate) fn documents_of(&self, tab: usize) -> u64 {
        self.state().tabs[tab].documents
    }

    pub(crate) async fn open_side_tab(&self) -> Result<usize, Failure> {
        self.count_tabs().await?;
        let any = self.state().tabs.iter().position(|tab| !tab.closed);
        let opened = self
            .demand(any.unwrap_or(0), NEW_WINDOW, json!({ "type": "tab" }))
            .await?;
        let handle = opened["handle"].as_str().unwrap_or_default().into();
        Ok(self.watcher.change(|state| {
            state.tabs.push(state::Tab {
                handle,
                ..state::Tab::default()
            });
            state.tabs.len() - 1
        }))
    }

    /// It shows no page, and goes with the session.
    pub(crate) fn discard_tab(&self, _: usize) {}

    pub(crate) async fn switch_to(&self, tab: Tab) -> Result<(), Failure> {
        let index = loop {
            self.count_tabs().await?;
            if tab == Tab::First {
                break self
                    .state()
                    .tabs
                    .iter()
                    .position(|tab| !tab.closed)
                    .unwrap_or(0);
            }
            let newest = (self.state().tabs.iter())
                .rposition(|tab| tab.shows_a_page() && tab.popup && !tab.visited);
            match newest {
                Some(index) if self.has_arrived(index).await? => break index,
                _ => sleep(BETWEEN_DOCUMENTS).await,
            }
        };
        self.make_current(index).await
    }

    pub(crate) async fn close_tab(&self) -> Result<(), Failure> {
        self.count_tabs().await?;
        let closing = self.current_tab();
        let is_used = |(index, tab): (usize, &state::Tab)| {
            index != closing && tab.shows_a_page() && (tab.visited || !tab.popup)
        };
        let used = self.state().tabs.iter().enumerate().rposition(is_used);
        // First, since a session ends with its last tab.
        let next = match used {
            Some(index) => index,
            None => self.open_side_tab().await?,
        };
        let _ = self
            .command(&top_of(closing), CLOSE_WINDOW, json!({}))
            .await?;
        self.watcher
            .change(|state| state.tabs[closing].closed = true);
        self.make_current(next).await
    }

    /// Under aliases, a tab that no step looks at may have gone where no guard sees it.
    pub(super) async fn look_for_strays(&self) -> Result<(), Failure> {
        if self.watcher.aliases.is_none() {
            return Ok(());
        }
        for tab in self.open_tabs().into_iter().skip(1) {
            let url = self.execute(&top_of(tab), "return location.href").await?;
            self.watcher
                .note_if_astray(url.unwrap_or_default().as_str().unwrap_or_default());
        }
        Ok(())
    }

    /// Takes in the session's list. Says whether it has a new tab.
    pub(super) fn reconcile(&self, windows: &[String]) -> bool {
        self.watcher.change(|state| {
            for tab in &mut state.tabs {
                tab.closed |= !windows.contains(&tab.handle);
            }
            let known = state.tabs.len();
            for handle in windows {
                if !state.tabs.iter().any(|tab| tab.handle == *handle) {
                    state.tabs.push(state::Tab {
                        handle: handle.clone(),
                        popup: true,
                        ..state::Tab::default()
                    });
                }
            }
            state.tabs.len() > known
        })
    }

    /// A new tab is blank until its document comes, unless its opener writes to it.
    async fn has_arrived(&self, tab: usize) -> Result<bool, Failure> {
        let shown = "location.href !== 'about:blank' || !!document.body?.childNodes.length";
        Ok(self
            .execute(&top_of(tab), &format!("return {shown}"))
            .await?
            == Some(true.into()))
    }

    async fn make_current(&self, index: usize) -> Result<(), Failure> {
        if self.pointer.is_some() && !self.state().tab().closed {
            self.move_window(self.current_tab(), ASIDE).await?;
        }
        self.watcher.change(|state| {
            state.current = index;
            state.tabs[index].visited = true;
        });
        self.fit_window(index).await.map(drop)
    }
}
