//! Chromium, over the DevTools protocol on a pipe, with flat sessions.

mod capture;
mod connection;
mod console;
mod cookies;
mod driver;
mod effects;
mod emulation;
mod events;
mod files;
mod input;
mod interception;
mod navigation;
mod network;
mod process;
mod setup;
mod state;
mod tabs;

pub(crate) use capture::Shot;
pub(crate) use driver::{Driver, Frame};
pub(crate) use emulation::Preload;
pub(crate) use input::{DropPhase, Input};
pub(crate) use navigation::Navigation;
pub(crate) use process::Chromium;
pub(crate) use state::Loads;
