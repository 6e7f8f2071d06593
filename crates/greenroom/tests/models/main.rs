//! The model mock through the real binary, with an app that hides its model's errors.

mod alone;
mod commands;
mod fuse;
mod misses;

use greenroom_testkit::Project;

const MISS: &str = "no dialogue matches this model call";

fn app(scenarios: &str) -> Project {
    Project::new()
        .copy("crates/greenroom/tests/models/app", "")
        .feature(scenarios)
}
