//! From a package to a first green scenario.

mod doctor;
mod generator;
mod init;
mod install;
mod packages;
mod schemas;

use std::os::unix::fs::symlink;

use greenroom_testkit::{Project, repository};

/// With the repository's Playwright and axe-core.
fn with_packages(project: Project) -> Project {
    symlink(
        repository().join("node_modules"),
        project.path("node_modules"),
    )
    .unwrap();
    project
}

fn make_executable(project: &Project, path: &str) {
    let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
    std::fs::set_permissions(project.path(path), mode).unwrap();
}
