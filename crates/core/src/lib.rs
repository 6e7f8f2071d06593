//! What Greenroom's crates share, so that they need not know each other.

pub mod diagnostic;
pub mod duration;
pub mod event;
pub mod evidence;
pub mod modules;
pub mod redact;
pub mod source;
pub mod subset;
pub mod suggest;
pub mod template;
pub mod toml;
pub mod verdict;

pub use diagnostic::{Diagnostic, Suspect};
pub use source::{Place, Source};
pub use template::{Template, Values};
pub use verdict::Verdict;
