//! The phrases on real component libraries and editors from npm.

use std::process::Command;

use greenroom_testkit::{Project, repository};

const FIXTURES: &str = "crates/browser/tests";

/// Serves `web`, into which these are bundled.
fn project(feature: &str, sources: &[String], folder: &str) -> Project {
    let project = Project::new()
        .config("[suites.ui]\nfeatures = ['features']\nlane = 'fixture-e2e'\nserve = 'web'")
        .file("features/main.feature", feature);
    let bundled = Command::new(repository().join("node_modules/.bin/esbuild"))
        .args(
            sources
                .iter()
                .map(|source| repository().join(FIXTURES).join(source)),
        )
        .args(["--bundle", "--minify", "--jsx=automatic"])
        .arg(format!("--outdir={folder}"))
        .current_dir(project.path(""))
        .status();
    assert!(bundled.unwrap().success());
    project
}

#[test]
fn one_scenario_serves_every_library() {
    let libraries = ["mui", "radix", "shoelace"];
    let sources = libraries.map(|library| format!("naming/libraries/{library}.jsx"));
    let project = project(include_str!("libraries.feature"), &sources, "web");
    for library in libraries {
        let page = include_str!("libraries.html").replace("LIBRARY", library);
        project.write(&format!("web/{library}.html"), page);
    }
    project.run(["test"]).exits(0).says("4 passed");
}

/// The browser crate's own tests do this in Chromium.
fn editors_take_text_in(engine: &str) {
    let sources = ["prosemirror", "lexical", "codemirror"].map(|name| format!("editors/{name}.js"));
    let page = std::fs::read_to_string(repository().join(FIXTURES).join("pages/editor.html"));
    let page = page
        .unwrap()
        .replace("read()", r"read().replaceAll('\n', '¶')");
    project(include_str!("editors.feature"), &sources, "web/bundles")
        .file("web/editor.html", page)
        .run(["test", "--browser", engine])
        .exits(0)
        .says("3 passed");
}

#[test]
fn editors_take_text_in_firefox() {
    editors_take_text_in("firefox");
}

#[test]
fn editors_take_text_in_webkit() {
    editors_take_text_in("webkit");
}
