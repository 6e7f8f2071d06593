//! The example app under the real binary: the product's own acceptance test.

mod assistant;
mod isolation;
mod suites;

use greenroom_testkit::Project;

/// Adds the suite `extra`. Its actor signs in by API, so it needs no browser.
fn add_suite(project: &Project, scenarios: &str) {
    let suite = "[suites.extra]\nfeatures = ['extra.feature']\nactor = 'editor'";
    project.append("greenroom.toml", suite);
    project.edit("greenroom.toml", "warm_up =", "# warm_up =");
    project.write("extra.feature", format!("Feature: Extra\n{scenarios}"));
}
