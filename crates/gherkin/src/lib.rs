//! Gherkin text to flat scenarios, and tag expressions.
//!
//! [`parse`] reads standard Gherkin in any of its languages, [`check`] finds what is legal there but surely not meant,
//! and [`compile`] flattens backgrounds, rules and outlines into [`Pickle`]s. [`Document`] and [`Pickle`] serialise to
//! the `GherkinDocument` and `Pickle` of Cucumber Messages.

pub mod ast;
mod check;
mod compile;
mod dialect;
mod id;
mod near_miss;
mod parse;
mod pickle;
mod problems;
mod tag_expression;

pub use ast::{Document, Location, Tag};
pub use check::{check, check_with_steps};
pub use compile::compile;
pub use id::{Id, Ids};
pub use parse::parse;
pub use pickle::{DocString, Pickle, PickleStep, StepType, Table};
pub use tag_expression::TagExpression;
