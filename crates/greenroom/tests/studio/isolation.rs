//! Writing scenarios own their data: no order and no failure changes another's result, and nothing is left.

use greenroom_testkit::{Finished, Project, studio};

use crate::add_suite;

const NOTHING_IS_LEFT: &str = r#"
@leftovers
Scenario: Nothing is left
  When I send GET "/api/testing/e2e-readiness"
  Then "$.active_e2e_projects" in the response should be "0"
"#;
const WRITERS: [&str; 4] = ["--suite", "projects", "--suite", "visual-edit"];

fn nothing_is_left(project: &Project) -> Finished {
    project.run(["run", "--suite", "extra"])
}

/// One stack serves every run, so that whatever one of them leaves behind is there for the next.
#[test]
fn writers_pass_alone_shuffled_in_parallel_and_after_a_failure() {
    let project = studio();
    add_suite(&project, NOTHING_IS_LEFT);
    project.run(["up", "--profile", "all"]).exits(0);

    let listed = project.run([&["list", "--json"], &WRITERS[..]].concat());
    for writer in listed.json().as_array().unwrap() {
        let place = format!("{}:{}", writer["path"].as_str().unwrap(), writer["line"]);
        project.run(["run", &place]).exits(0).says("1 passed");
    }
    nothing_is_left(&project).exits(0);

    let (saved, failing) = ("* I reload the page", "* I run \"false\"");
    project.edit("steps/editor.feature", saved, failing);
    project
        .run([
            "run",
            "--suite",
            "visual-edit",
            "--name",
            "duplicated|swapped",
        ])
        .exits(1)
        .says("2 failed");
    nothing_is_left(&project).exits(0);
    project.edit("steps/editor.feature", failing, saved);

    let everything = ["run", "--profile", "all", "--tags", "not @leftovers"];
    let at_once = [&everything[..], &["--shuffle=2", "--workers", "4"]].concat();
    project.run(at_once).exits(0).says("36 passed");
    nothing_is_left(&project).exits(0);

    // The look for leftovers has to be able to fail.
    project.edit("steps/projects.feature", "* afterwards", "# afterwards");
    project
        .run(["run", "--suite", "projects", "--name", "new name"])
        .exits(0);
    nothing_is_left(&project).exits(1);
    project.run(["down"]).exits(0);
}
