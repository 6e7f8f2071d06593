//! Chromium, over the DevTools protocol on a pipe or a WebSocket, with flat sessions.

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
mod os;
mod process;
mod reuse;
mod service;
mod setup;
mod state;
mod tabs;

pub(crate) use driver::Driver;
pub(crate) use process::Chromium;
