//! Proof that the tests are the right ones.
//!
//! [`review`] holds tests to their annotations, and [`plan`] turns proof obligations into the fewest tests. [`prove`] and
//! [`parity`] judge what the runner saw under faults, and through each route to a mutation.
//!
//! For a review, each file is first reduced to an `outline` that is the same for every language. `annotation` reads its comments,
//! and `reach` follows its names into helpers. The rules see only those three.

mod annotation;
mod lane;
mod library;
mod outline;
mod output;
pub mod parity;
pub mod plan;
pub mod prove;
mod reach;
pub mod review;
mod surroundings;
mod swaps;
mod text;

pub use lane::Lane;
pub use plan::PlanArgs;
pub use review::ReviewArgs;
pub use surroundings::{Check, HookLookup, Post, StepFacts, StepLookup, Surroundings};
pub use swaps::Swaps;

/// In MiB: of a test or its helper, a plan, a parity file, or a document that one cites. A larger file is generated,
/// and would take seconds to parse.
const LARGEST_FILE: u64 = 4;
