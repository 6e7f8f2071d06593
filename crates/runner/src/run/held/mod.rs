//! A stack that outlives the command that started it.
//!
//! `greenroom up` is the [`starter`] of a second process, the [`holder`], which prepares the stack as `test` does and
//! then answers on a socket. Other commands reach it through a [`Link`]. Each message is a line of JSON.

pub(super) mod holder;
mod link;
pub(crate) mod starter;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use greenroom_core::{Diagnostic, Values};
use serde::{Deserialize, Serialize};

pub(super) use link::Link;

const SOCKET: &str = "socket";
/// The secrets that may be in the held stack's logs, whichever command met them.
pub(super) const SECRETS: &str = "secrets";
/// The only thing that the holder is ever told.
const STOP: u8 = b'.';

/// What the holder says, starting with `Holding`.
#[derive(Serialize, Deserialize)]
enum News {
    Holding(Held),
    Died(Diagnostic),
    /// With what went wrong in the teardown.
    Stopped(Vec<Diagnostic>),
}

/// The stack, and what it was made from.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Held {
    pub values: Values,
    pub models: Option<super::models::Handle>,
    has_real_models: bool,
    nodes: Vec<String>,
    config: String,
    /// The names of the variables that the project sets.
    variables: BTreeSet<String>,
    /// Those of the shell's that the stack uses.
    from_shell: BTreeSet<String>,
    /// The digest of each build's inputs.
    builds: BTreeMap<String, String>,
}

impl News {
    fn line(&self) -> String {
        format!("{}\n", serde_json::json!(self))
    }
}

/// The error for a stack that is not as a command needs it.
pub(super) fn not_prepared(problem: Diagnostic) -> Diagnostic {
    problem.note("prepare it with `greenroom up`, given the same selection, or let `greenroom test` do it all")
}

/// A socket's path may have only about 100 bytes, so it is named from inside its folder.
fn at_socket<T>(folder: &Path, reach: impl FnOnce(&'static str) -> io::Result<T>) -> io::Result<T> {
    let here = std::env::current_dir()?;
    std::env::set_current_dir(folder)?;
    let reached = reach(SOCKET);
    std::env::set_current_dir(here).and(reached)
}
