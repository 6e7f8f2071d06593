//! Throwaway projects on which Greenroom's tests run the real binary.
//!
//! ```no_run
//! # use greenroom_testkit::Project;
//! let project = Project::new().config("").feature("Scenario: a\n When I run \"true\"");
//! project.run(["test"]).exits(0).says("1 passed");
//! ```

mod process;
mod project;
mod studio;

pub use process::{Finished, Running, eventually, is_alive};
pub use project::{Project, built, repository};
pub use rustix::process::Signal;
pub use studio::studio;
