//! Firefox, WebKit and remote ends, over W3C WebDriver.
//!
//! WebDriver has commands and no events. So each context's traffic goes through a proxy of its own, which records it,
//! and which puts a script into every page that tells of errors, dialogs, tabs and downloads.

mod aliases;
mod capture;
mod cookies;
mod display;
mod drag;
mod driver;
mod emulation;
mod evaluate;
mod files;
mod firefox;
mod fleet;
mod grid;
mod input;
mod marionette;
mod navigation;
mod process;
mod proxy;
mod safari;
mod scripts;
mod session;
mod state;
mod tabs;
mod tidings;
mod typing;
mod webkit;

pub(crate) use aliases::is_local;
pub(crate) use driver::Driver;
pub(crate) use fleet::{Fleet, Seat};
