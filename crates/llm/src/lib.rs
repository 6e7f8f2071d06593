//! A stand-in for model providers that answers from scripted dialogues, and a fuse against the real ones.
//!
//! A [`Script`] is read and checked, a [`Mock`] serves it, and a [`Control`] watches the mock from any process.
//! `wire` turns each provider's request into one neutral `request::Request`; `play` is a pure function from that to a
//! reply; `wire` turns the reply back. Only `log` has state, and no reply depends on it.

mod answer;
mod call;
mod config;
mod control;
mod delivery;
mod fuse;
mod http;
mod log;
mod media;
mod mock;
mod play;
mod request;
mod roles;
mod schema;
mod script;
mod server;
mod wire;

pub use call::{Call, Delivery, Mark, Protocol, Said};
pub use config::Config;
pub use control::Control;
pub use fuse::real_keys;
pub use mock::{Mock, Settings};
pub use script::{Dialogue, Script};
