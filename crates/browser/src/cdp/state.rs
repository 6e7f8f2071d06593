//! What is known of one browser context, kept up to date by its events.

use std::collections::{BTreeSet, HashMap};
use std::time::{Duration, Instant, SystemTime};

use super::files::Chooser;
use crate::driver::{Frame, Loads, Preload};
use crate::{Failure, Setting};

/// A page announces a navigation just before the browser begins it. One that is not begun by then was dropped.
const ANNOUNCEMENT_LIFE: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(super) struct State {
    /// In the order in which they opened.
    pub tabs: Vec<Tab>,
    pub current: usize,
    pub sessions: HashMap<String, Session>,
    /// Those that documents have had, and that may therefore have storage.
    pub origins: BTreeSet<String>,
    /// A dialog or a crash that no step has reported yet.
    pub trouble: Option<Failure>,
    pub browser_died: bool,
    /// How far the browser's clock is ahead of this machine's, in milliseconds.
    pub skew: i64,
    /// Beyond those that every context has.
    pub has_permissions: bool,
    /// What every new session gets.
    pub settings: Vec<Setting>,
    pub preloads: Vec<Preload>,
    /// The file chooser that a page is waiting on.
    pub chooser: Option<Chooser>,
}

#[derive(Clone, Copy)]
pub(super) struct Session {
    /// The one that it belongs to.
    pub tab: usize,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Tab,
    /// One in another process than its parent.
    Frame,
    Worker,
}

#[derive(Default)]
pub(super) struct Tab {
    /// Also the id of its top frame.
    pub id: String,
    pub session: String,
    /// The app opened it.
    pub popup: bool,
    /// A step has taken it to a page.
    pub opened: bool,
    pub visited: bool,
    /// Of its top frame.
    pub origin: String,
    pub closed: bool,
    pub crashed: bool,
    pub frames: HashMap<String, FrameState>,
    /// By request id.
    pub loads: HashMap<String, Load>,
    /// How many documents its frames have had.
    pub documents: u64,
    /// How often the top frame has arrived at a document, or at another place in one.
    pub arrivals: u64,
    /// When the top frame got its document.
    pub arrived_at: Option<SystemTime>,
    /// The URL at which the top frame got an error page, and the network's reason.
    pub unreachable: Option<String>,
    pub network_error: String,
}

#[derive(Default)]
pub(super) struct FrameState {
    pub world: Option<World>,
    pub announced: Option<Instant>,
    pub loads_begun: u64,
}

/// Where the in-page script of one document runs.
#[derive(Clone)]
pub(super) struct World {
    pub session: String,
    pub id: String,
    /// Its id in the events that have no unique one.
    pub number: u64,
}

/// A document, script or style sheet in flight.
pub(super) struct Load {
    pub session: String,
    pub frame: String,
    pub loader: String,
    pub method: String,
    pub url: String,
    pub is_document: bool,
    /// In milliseconds since 1970.
    pub began: u64,
}

impl State {
    pub(super) fn tab(&self) -> &Tab {
        &self.tabs[self.current]
    }

    pub(super) fn top(&self, tab: usize) -> Frame {
        let id = self.tabs[tab].id.clone();
        Frame { tab, id }
    }

    pub(super) fn world(&self, frame: &Frame) -> Option<&World> {
        self.tabs[frame.tab].world(&frame.id)
    }

    pub(super) fn tab_of(&mut self, session: &str) -> Option<&mut Tab> {
        self.tabs.get_mut(self.sessions.get(session)?.tab)
    }
}

impl Tab {
    pub(super) fn shows_a_page(&self) -> bool {
        (self.popup || self.opened) && !self.closed
    }

    /// It has had a document, or has a blank one for its opener to write to.
    pub(super) fn has_arrived(&self) -> bool {
        self.arrivals > 0 || self.world(&self.id).is_some()
    }

    pub(super) fn frame(&mut self, id: &str) -> &mut FrameState {
        self.frames.entry(id.into()).or_default()
    }

    /// The URL of the document that a frame is waiting for.
    pub(super) fn destination(&self, frame: &str) -> Option<&str> {
        let load = self
            .loads
            .values()
            .find(|load| load.is_document && load.frame == frame)?;
        Some(&load.url)
    }

    /// `None` unless the frame has a document and is not about to leave it.
    pub(super) fn world(&self, id: &str) -> Option<&World> {
        let frame = self.frames.get(id)?;
        let announced = frame
            .announced
            .is_some_and(|at| at.elapsed() < ANNOUNCEMENT_LIFE);
        let leaving = announced || (id == self.id && self.destination(id).is_some());
        frame.world.as_ref().filter(|_| !leaving && !self.closed)
    }

    pub(super) fn in_flight(&self, loads: Loads<'_>) -> impl Iterator<Item = &Load> {
        self.loads.values().filter(move |load| match loads {
            Loads::ScriptsOf(frame) => load.frame == frame.id && !load.is_document,
            Loads::Since(since) => load.began >= since || load.frame == self.id,
        })
    }

    pub(super) fn load_count(&self, loads: Loads<'_>) -> u64 {
        let counted = self.frames.iter().filter(|(id, _)| match loads {
            Loads::ScriptsOf(frame) => **id == frame.id,
            Loads::Since(_) => true,
        });
        counted.map(|(_, frame)| frame.loads_begun).sum()
    }

    pub(super) fn forget_worlds(&mut self, gone: impl Fn(&World) -> bool) {
        for frame in self.frames.values_mut() {
            frame.world.take_if(|world| gone(world));
        }
    }
}
