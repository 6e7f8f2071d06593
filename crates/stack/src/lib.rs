//! An app's services and jobs as one graph: started as parallel as it allows, proven, and stopped without a trace.
//!
//! A [`Graph`] is the checked config, and a [`Supervisor`] runs it. Every command runs under a [`watchdog`].

mod build;
mod config;
mod git;
mod graph;
pub mod http;
mod log;
mod ports;
mod probe;
pub mod reset;
#[cfg(test)]
mod scratch;
mod supervisor;
pub mod watchdog;

pub use config::{Job, Service};
pub use graph::Graph;
pub use log::{LogLine, lines_since};
pub use probe::{Mismatch, Probe, Purpose};
pub use supervisor::{Command, Output, Settings, Supervisor};
pub use watchdog::Exit;
