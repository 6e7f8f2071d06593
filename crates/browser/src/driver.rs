//! The seam: all that the steps ask of an engine, answered by `cdp/` or by `webdriver/`.

use std::borrow::Cow;
use std::sync::MutexGuard;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::de::DeserializeOwned;
use tokio::sync::watch;
use url::Url;

use crate::console::Complaints;
use crate::effects::Effects;
use crate::script::Point;
use crate::traffic::Log;
use crate::{Ability, Chord, Cookie, Failure, Setting, Tab, cdp, webdriver};

/// One browser context: its tabs, their frames, and the script in each.
pub(crate) enum Driver {
    Cdp(Box<cdp::Driver>),
    WebDriver(Box<webdriver::Driver>),
}

/// A frame of a tab, whichever document it holds.
#[derive(Clone, PartialEq)]
pub(crate) struct Frame {
    pub tab: usize,
    /// Means something only to the engine.
    pub id: String,
}

/// Some of the current tab's documents, scripts and style sheets that are in flight.
#[derive(Clone, Copy)]
pub(crate) enum Loads<'a> {
    /// Style sheets too, since scripts wait for them.
    ScriptsOf(&'a Frame),
    /// Those of any frame that began at or after this time, and all of the top frame's.
    Since(u64),
}

pub(crate) enum Navigation<'a> {
    To(&'a Url),
    Reload,
    Back,
    Forward,
}

pub(crate) enum Input<'a> {
    Click(Point),
    DoubleClick(Point),
    RightClick(Point),
    Move(Point),
    /// Presses the button and keeps it down, for `Drag`, and then `Release` or `LetGo`.
    Hold(Point),
    Drag(Point),
    Release(Point),
    /// Gives a drag up.
    LetGo,
    Press(&'a Chord),
    Insert(&'a str),
    /// A key that brings the composition to this text.
    Compose(&'a str),
    /// The Enter that ends a composition.
    Commit(&'a str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shot {
    /// The window as a JPEG. The others are PNGs.
    Glimpse,
    Window,
    WholePage,
}

/// A script that runs in each document before the app's.
#[derive(Clone)]
pub(crate) struct Preload {
    pub source: String,
    /// In Greenroom's own world.
    pub is_isolated: bool,
}

/// A tab that is no concern of the steps, closed when dropped.
pub(crate) struct SideTab<'a> {
    driver: &'a Driver,
    pub index: usize,
}

/// The places of the tabs that are open, given that of each, with the current one first.
pub(crate) fn current_first(are_open: impl Iterator<Item = bool>, current: usize) -> Vec<usize> {
    let open = are_open.enumerate().filter(|(_, is_open)| *is_open);
    let mut open: Vec<_> = open.map(|(tab, _)| tab).collect();
    open.sort_by_key(|&tab| tab != current);
    open
}

pub(crate) const JPEG_QUALITY: u8 = 60;

pub(crate) const VIEWPORT: (u32, u32) = (1280, 720);

/// Declares methods that both back ends have. WebDriver's futures are boxed, so that they do not enlarge every step.
macro_rules! on_either {
    ($($(#[$doc:meta])* fn $name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        $(#[$doc])*
        pub(crate) fn $name(&self, $($arg: $type),*) $(-> $result)? {
            match self {
                Self::Cdp(driver) => driver.$name($($arg),*),
                Self::WebDriver(driver) => driver.$name($($arg),*),
            }
        }
    )*};
    ($($(#[$doc:meta])* async fn $name:ident $(<$generic:ident>)? ($($arg:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
        $(#[$doc])*
        pub(crate) async fn $name $(<$generic: DeserializeOwned>)? (&self, $($arg: $type),*) $(-> $result)? {
            match self {
                Self::Cdp(driver) => driver.$name($($arg),*).await,
                Self::WebDriver(driver) => Box::pin(driver.$name($($arg),*)).await,
            }
        }
    )*};
}

impl Driver {
    on_either! {
        fn traffic() -> &watch::Sender<Log>;
        fn effects() -> &watch::Sender<Effects>;
        fn complaints() -> MutexGuard<'_, Complaints>;
        fn may_stay_open(method: &str, url: &str) -> bool;
        /// A dialog or a crash that no step has reported yet, or the browser's end.
        fn take_trouble() -> Option<Failure>;
        /// How far the browser's clock is ahead of this machine's, in milliseconds.
        fn skew() -> i64;

        fn current_tab() -> usize;
        /// The tabs that show a page, the current one first.
        fn open_tabs() -> Vec<usize>;
        fn target_id() -> String;
        /// Does not wait.
        fn discard_tab(tab: usize);
        /// Those that documents have had, each with a tab's own document that has it now, if there is one.
        fn origins() -> Vec<(String, Option<Frame>)>;

        /// Of the current tab.
        fn top() -> Result<Frame, Failure>;
        /// The top frame, then the others that have a document. None when no page is open.
        fn frames_of(tab: usize) -> Vec<Frame>;
        /// How many documents a tab and its frames have had.
        fn documents_of(tab: usize) -> u64;
        /// The URL that a tab is waiting for.
        fn destination_of(tab: usize) -> Option<String>;
        /// Each as `METHOD URL`.
        fn in_flight(loads: Loads<'_>) -> Vec<String>;
        /// How many such loads have ever begun.
        fn load_count(loads: Loads<'_>) -> u64;
    }

    on_either! {
        /// Waits until there is some.
        async fn trouble() -> Failure;
        /// Evaluates an expression in Greenroom's own world. `None` when the frame is between documents.
        async fn run<T>(frame: &Frame, expression: &str) -> Result<Option<T>, Failure>;
        /// The frame whose element the page has handed over.
        async fn entered(frame: &Frame) -> Result<Option<Frame>, Failure>;
        /// Waits until none is in flight, and gives their count at that moment.
        async fn landed(loads: Loads<'_>) -> u64;
        /// Returns when the new document has arrived, which is before it is parsed.
        async fn navigate(to: Navigation<'_>) -> Result<(), Failure>;
        /// Returns when the page has handled it.
        async fn send(input: Input<'_>) -> Result<(), Failure>;

        /// Gives the new tab's place in the list.
        async fn open_side_tab() -> Result<usize, Failure>;
        /// Takes a tab to a page that has this origin, and in which nothing of the app runs.
        async fn blank_page(tab: usize, origin: &str) -> Result<Frame, Failure>;
        async fn switch_to(tab: Tab) -> Result<(), Failure>;
        async fn close_tab() -> Result<(), Failure>;

        async fn cookies() -> Result<Vec<Cookie>, Failure>;
        async fn set_cookies(cookies: &[Cookie]) -> Result<(), Failure>;
        async fn emulate(setting: &Setting) -> Result<(), Failure>;
        /// `also_now` runs it in the documents that are open too.
        async fn preload(script: Preload, also_now: bool) -> Result<(), Failure>;
        async fn screenshot(tab: usize, shot: Shot) -> Result<Vec<u8>, Failure>;
        /// Even of a page that hangs.
        async fn url_and_title(tab: usize) -> Result<(String, String), Failure>;
        async fn close();
    }

    /// For what only CDP can do.
    pub(crate) fn cdp(&self) -> Option<&cdp::Driver> {
        match self {
            Self::Cdp(driver) => Some(driver),
            Self::WebDriver(_) => None,
        }
    }

    pub(crate) fn cdp_for(&self, ability: Ability) -> Result<&cdp::Driver, Failure> {
        match self {
            Self::Cdp(driver) => Ok(driver),
            Self::WebDriver(driver) => Err(driver.link.refusal(ability)),
        }
    }

    /// Chromium on this machine, which tells of its choosers and takes files by their paths.
    pub(crate) fn taking_paths(&self) -> Option<&cdp::Driver> {
        self.cdp().filter(|driver| driver.is_local)
    }

    /// As the page would have it. See `webdriver/aliases.rs`.
    pub(crate) fn for_the_page<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self {
            Self::Cdp(_) => text.into(),
            Self::WebDriver(driver) => driver.for_the_page(text),
        }
    }

    /// Before an action that may need the focus.
    pub(crate) async fn allow_focus(&self, frame: &Frame) -> Result<(), Failure> {
        match self {
            Self::Cdp(_) => Ok(()),
            Self::WebDriver(driver) => Box::pin(driver.allow_focus(frame)).await,
        }
    }

    pub(crate) async fn side_tab(&self) -> Result<SideTab<'_>, Failure> {
        let index = self.open_side_tab().await?;
        Ok(SideTab {
            driver: self,
            index,
        })
    }

    /// Of the current tab, as are the next two.
    pub(crate) fn frames(&self) -> Vec<Frame> {
        self.frames_of(self.current_tab())
    }

    pub(crate) fn documents(&self) -> u64 {
        self.documents_of(self.current_tab())
    }

    pub(crate) fn destination(&self) -> Option<String> {
        self.destination_of(self.current_tab())
    }
}

impl Preload {
    pub(crate) fn beside_the_app(source: &str) -> Self {
        Self {
            source: source.into(),
            is_isolated: false,
        }
    }

    pub(crate) fn isolated(source: &str) -> Self {
        Self {
            source: source.into(),
            is_isolated: true,
        }
    }
}

impl Drop for SideTab<'_> {
    fn drop(&mut self) {
        self.driver.discard_tab(self.index);
    }
}

/// In milliseconds since 1970.
pub(crate) fn now() -> u64 {
    (SystemTime::now().duration_since(UNIX_EPOCH)).map_or(0, |since| since.as_millis() as u64)
}

/// Of a browser that has just said that it was `theirs`, when asked at `asked`. Errs low, and so towards waiting.
pub(crate) fn skew(asked: u64, theirs: u64) -> i64 {
    let answered = now();
    match (asked..=answered).contains(&theirs) {
        true => 0,
        false => theirs.cast_signed() - answered.cast_signed(),
    }
}
