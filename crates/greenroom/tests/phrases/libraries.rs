//! The phrases on real component libraries from npm.

use std::process::Command;

use greenroom_testkit::{Project, repository};

#[test]
fn one_scenario_serves_every_library() {
    let mut project = Project::new()
        .config("[suites.ui]\nfeatures = ['features']\nlane = 'fixture-e2e'\nserve = 'web'")
        .file("features/main.feature", include_str!("libraries.feature"));
    for library in ["mui", "radix", "shoelace"] {
        let bundled = Command::new(repository().join("node_modules/.bin/esbuild"))
            .arg(repository().join(format!(
                "crates/browser/tests/naming/libraries/{library}.jsx"
            )))
            .args(["--bundle", "--minify", "--jsx=automatic", "--outdir=web"])
            .current_dir(project.path(""))
            .status();
        assert!(bundled.unwrap().success());
        let page = include_str!("libraries.html").replace("LIBRARY", library);
        project = project.file(&format!("web/{library}.html"), page);
    }
    project.run(["test"]).exits(0).says("4 passed");
}
