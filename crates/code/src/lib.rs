//! Steps in TypeScript or JavaScript.
//!
//! A [`Program`] is a project's step files with their types stripped. Its phrases are matched here, and a [`Node`]
//! performs them. Playwright reaches the scenario's page over a [`Bridge`].

mod bridge;
mod modules;
mod node;
mod phrase;
mod program;
pub mod protocol;
mod signature;
mod transpile;

pub use bridge::Bridge;
pub use node::Node;
pub use phrase::Phrase;
pub use program::{Definition, Program, Trigger};
pub use signature::{Signature, Use};

/// Of the files that can hold steps.
pub const ENDINGS: [&str; 6] = ["ts", "mts", "cts", "js", "mjs", "cjs"];
