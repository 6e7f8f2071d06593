//! Greenroom's commands. Data moves one way: load → plan → prepare → run → report → stop.

mod axe;
mod cache;
mod chrome;
pub mod commands;
mod config;
mod doctor;
mod env_file;
mod environment;
mod files;
#[cfg(test)]
mod garbled;
mod history;
mod openapi;
mod options;
mod plan;
mod project;
mod request_pattern;
mod run;
mod scaffold;
mod shard;
mod steps;
mod unique;

pub use greenroom_proof::{PlanArgs, ReviewArgs};
pub use options::{RunOptions, Selection};
pub use scaffold::InitArgs;
