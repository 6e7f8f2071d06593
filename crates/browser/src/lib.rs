//! Browser contexts and pages, driven with trusted input.
//!
//! A [`Browser`] makes [`Context`]s, and every step is a method of its context. Locating and waiting happen in the
//! page (`page/`), a protocol is spoken in `cdp/` or `webdriver/`, and what lies between them knows no engine:
//! `driver.rs` is all that it asks of one.

mod act;
mod action;
mod browser;
mod cdp;
mod check;
mod chord;
mod clipboard;
mod clock;
mod console;
mod context;
mod discover;
mod drag;
mod driver;
mod effects;
mod element;
mod engine;
mod evidence;
mod expect;
mod failure;
mod inspect;
mod obstacle;
mod scan;
mod script;
mod setting;
mod settle;
mod step;
mod storage;
mod traffic;
mod upload;
mod video;
mod webdriver;

pub use action::Action;
pub use browser::{Browser, Launch};
pub use check::{Check, Reading, State, Table};
pub use chord::Chord;
pub use console::{ConsoleEntry, ConsoleLevel, PageError};
pub use context::{Context, ContextOptions, Tab};
pub use discover::chromium as find_chromium;
pub use effects::{Dialog, Download};
pub use element::{Element, Kind, Name, Ordinal, Pattern};
pub use engine::{Ability, Engine, Link, Remote};
pub use evidence::{Picture, Rect, Snapshot};
pub use failure::Failure;
pub use scan::Violation;
pub use setting::{ColorScheme, Setting};
pub use storage::{Cookie, OriginStorage, StorageItem, StorageState};
pub use traffic::{
    Exchange, Intercept, Interceptor, Request, RequestFilter, RequestKind, Response,
};
