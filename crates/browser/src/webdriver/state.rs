//! What is known of one context, from its proxy and from its pages' answers.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::net::IpAddr;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use greenroom_core::Diagnostic;
use greenroom_core::redact::Secrets;
use tempfile::TempDir;
use tokio::sync::watch;

use super::aliases::Aliases;
use super::process::home;
use crate::console::Complaints;
use crate::driver::{Loads, Preload};
use crate::effects::Effects;
use crate::traffic::Log;
use crate::{Cookie, Failure, Interceptor, Launch, RequestFilter};

/// Clones share all that they know.
#[derive(Clone)]
pub(super) struct Watcher {
    pub state: watch::Sender<State>,
    pub traffic: watch::Sender<Log>,
    pub effects: watch::Sender<Effects>,
    pub complaints: Arc<Mutex<Complaints>>,
    /// Set when a context takes the seat.
    pub rules: Arc<OnceLock<Rules>>,
    pub downloads: Arc<TempDir>,
    pub secrets: Secrets,
    /// Of a browser that takes no proxy.
    pub aliases: Option<Arc<Aliases>>,
}

pub(super) struct Rules {
    pub open_requests: Option<RequestFilter>,
    pub bodies: Option<RequestFilter>,
    pub intercept: Option<Interceptor>,
}

#[derive(Default)]
pub(super) struct State {
    /// Where the greeting came from. The proxy serves nobody else.
    pub browser: Option<IpAddr>,
    /// In the order in which they were found.
    pub tabs: Vec<Tab>,
    pub current: usize,
    pub origins: BTreeSet<String>,
    /// A dialog that no step has reported yet.
    pub trouble: Option<Failure>,
    /// Why the session has ended.
    pub lost: Option<Failure>,
    /// The proxy cannot tell which tab or frame a request is from, so these are of them all.
    pub loads: HashMap<u64, Load>,
    /// Also counts each new frame, and each sign that a page is leaving.
    pub loads_begun: u64,
    /// How many requests for a tab's document have ended without one, and whether the last was a download.
    pub turned_away: (u64, bool),
    /// The URLs whose document could not be fetched, and why.
    pub unreachable: HashMap<String, String>,
    /// The ids of the tidings that have been heard.
    pub heard: HashSet<String>,
    pub preloads: Vec<Preload>,
    pub viewport: (u32, u32),
    pub is_offline: bool,
    /// All that have been set by a header, or seen in the browser.
    pub cookies: Vec<Cookie>,
    /// Set by the next of Greenroom's own replies from their host.
    pub cookies_to_set: Vec<Cookie>,
}

#[derive(Default)]
pub(super) struct Tab {
    pub handle: String,
    /// The app opened it.
    pub popup: bool,
    /// A step has taken it to a page.
    pub opened: bool,
    pub visited: bool,
    pub closed: bool,
    /// These three are as the top document last gave them.
    pub url: String,
    pub title: String,
    pub moves: u64,
    /// The frames that have been seen, each with the id of its document once it has been asked something. A frame's
    /// own id is the references to the elements on the way to it, each after a slash.
    pub frames: Vec<(String, String)>,
    pub documents: u64,
    /// The frame that was last given the focus, and when by its own clock. See `page/webdriver/focus.js`.
    pub focus: (String, u64),
    /// Whether a frame has been entered since the focus was last put back there.
    pub is_focus_astray: bool,
}

/// A document, script or style sheet in flight.
pub(super) struct Load {
    pub method: String,
    pub url: String,
    pub kind: LoadKind,
    /// In milliseconds since 1970.
    pub began: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LoadKind {
    Page,
    Frame,
    Code,
}

impl Watcher {
    pub(super) fn new(launch: &Launch, aliases: Option<Aliases>) -> Result<Self, Diagnostic> {
        Ok(Self {
            state: watch::Sender::default(),
            traffic: watch::Sender::default(),
            effects: watch::Sender::default(),
            complaints: Arc::default(),
            rules: Arc::default(),
            downloads: Arc::new(home(&launch.scratch, "downloads-")?),
            secrets: launch.secrets.clone(),
            aliases: aliases.map(Arc::new),
        })
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.state.send_modify(|state| result = Some(change(state)));
        result.expect("the change has been made")
    }

    /// Waits until `look` finds something.
    pub(super) async fn until<T>(&self, look: impl Fn(&State) -> Option<T>) -> T {
        let mut changes = self.state.subscribe();
        loop {
            if let Some(found) = look(&changes.borrow_and_update()) {
                return found;
            }
            // The sender is ours, so this cannot fail.
            let _ = changes.changed().await;
        }
    }

    pub(super) fn report(&self, trouble: Diagnostic) {
        self.change(|state| _ = state.trouble.get_or_insert(trouble.into()));
    }

    pub(super) fn complaints(&self) -> MutexGuard<'_, Complaints> {
        self.complaints
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn may_stay_open(&self, method: &str, url: &str) -> bool {
        let open = self
            .rules
            .get()
            .and_then(|rules| rules.open_requests.as_ref());
        open.is_some_and(|open| open(method, url))
    }
}

impl State {
    pub(super) fn tab(&self) -> &Tab {
        &self.tabs[self.current]
    }

    pub(super) fn in_flight(&self, loads: Loads<'_>) -> impl Iterator<Item = &Load> {
        self.loads.values().filter(move |load| match loads {
            Loads::ScriptsOf(_) => load.kind == LoadKind::Code,
            Loads::Since(since) => load.began >= since || load.kind != LoadKind::Frame,
        })
    }
}

impl Tab {
    pub(super) fn shows_a_page(&self) -> bool {
        (self.popup || self.opened) && !self.closed
    }

    /// The id of its top document.
    pub(super) fn document(&self) -> &str {
        let top = self.frames.iter().find(|(id, _)| id.is_empty());
        top.map_or("", |(_, document)| document)
    }

    /// The top frame, unless another that is still there has been given it since.
    pub(super) fn focused_frame(&self) -> &str {
        let owner = self.frames.iter().find(|(id, _)| *id == self.focus.0);
        owner.map_or("", |(id, _)| id)
    }

    /// With all that is inside it.
    pub(super) fn forget_frame(&mut self, frame: &str) {
        self.frames.retain(|(id, _)| !id.starts_with(frame));
    }

    /// Takes a frame's word for its document and its own frames. Says whether any of those is new.
    pub(super) fn survey(&mut self, frame: &str, document: &str, inner: &[String]) -> bool {
        match self.frames.iter_mut().find(|(id, _)| id == frame) {
            Some((_, known)) if known == document => {}
            Some((_, known)) => {
                self.documents += u64::from(!known.is_empty());
                *known = document.into();
            }
            None => self.frames.push((frame.into(), document.into())),
        }
        let is_below = |id: &str| id.len() > frame.len() && id.starts_with(frame);
        (self.frames)
            .retain(|(id, _)| !is_below(id) || inner.iter().any(|one| id.starts_with(one)));
        let known = self.frames.len();
        for id in inner {
            if !self.frames.iter().any(|(other, _)| other == id) {
                self.frames.push((id.clone(), String::new()));
                self.documents += 1;
            }
        }
        self.frames.len() > known
    }
}
