//! The example app, as a project to test on.

use std::os::unix::fs::symlink;

use crate::{Project, built, repository};

/// A copy of examples/studio that uses the binary built for these tests, and the repository's axe-core.
pub fn studio() -> Project {
    let target = built("studio").ancestors().nth(2).unwrap().to_owned();
    let project = Project::new()
        .copy("examples/studio", "")
        .env("CARGO_TARGET_DIR", target.to_str().unwrap());
    project.edit("greenroom.toml", "cargo build --quiet", "true");
    let modules = repository().join("node_modules");
    symlink(modules, project.path("node_modules")).unwrap();
    project
}
