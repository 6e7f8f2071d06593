//! A build runs only when it must.

use greenroom_testkit::{Project, Signal};

use crate::{project, sh, wait_for};

/// Counts its runs in `builds`, and ends with whatever `then.sh` does.
const WEB: &str = r#"
env = { MODE = "{{env.WANTED_MODE}}" }
[jobs.web]
command = "echo >> builds; mkdir -p dist; cat src/* > dist/app; . ./then.sh; echo v1"
env = { FLAG = "a" }
inputs = ["src/**", ".env.local"]
outputs = ["dist"]
"#;

fn web() -> Project {
    project(
        WEB,
        "test {{jobs.web.output}} = v1 && cat src/* | cmp - dist/app",
    )
    .file("src/a", "a")
    .file(".env.local", "")
    .file(".gitignore", ".env.local\n*.log\ndist\n")
    .file("then.sh", "")
    .env("WANTED_MODE", "e2e")
}

fn builds(project: &Project) -> usize {
    project.read("builds").lines().count()
}

#[test]
fn an_unchanged_build_is_skipped_and_keeps_its_output() {
    let project = web();
    project.run(["test"]).exits(0).does_not_say("up to date");
    sh(&project, "git init; git add src; touch src/a src/debug.log");
    let project = project.env("UNRELATED", "shell");
    project.run(["test"]).exits(0).says("up to date");
    project.run(["build"]).exits(0);
    assert_eq!(builds(&project), 1);
    project.run(["build", "--force-build"]).exits(0);
    assert_eq!(builds(&project), 2);
}

#[test]
fn each_kind_of_change_builds_again_once() {
    let project = web();
    sh(&project, "git init; git add src");
    let changes = [
        "true",
        "printf b > src/a",
        "echo untracked > src/b",
        "rm src/a",
        "echo KEY=1 > .env.local",
        "echo stale > dist/app",
        "rm -r dist",
        "sed -i.old 's/mkdir -p/mkdir  -p/' greenroom.toml",
        "sed -i.old 's/FLAG = .a./FLAG = 2/' greenroom.toml",
    ];
    for (done, change) in changes.into_iter().enumerate() {
        sh(&project, change);
        project.run(["test"]).exits(0);
        project.run(["build"]).exits(0);
        assert_eq!(builds(&project), done + 1, "after {change}");
    }
    let project = project.env("WANTED_MODE", "production");
    project
        .run(["build"])
        .exits(0)
        .says("its command or variables had changed");
}

#[test]
fn a_build_that_fails_or_is_killed_leaves_no_stamp() {
    let project = web();
    project.run(["build"]).exits(0);
    project.write("then.sh", "exit 1");
    project.run(["build", "--force-build"]).exits(3);

    project.write("then.sh", "");
    project.run(["build"]).exits(0);
    project.write("then.sh", "touch running; sleep 999");
    let running = project.start(["build", "--force-build"]);
    wait_for(&project, "running");
    running.signal(Signal::KILL);
    running.wait();

    project.write("then.sh", "");
    project.run(["build"]).exits(0);
    assert_eq!(builds(&project), 5);
}

#[test]
fn an_input_edited_during_the_build_is_built_next_time() {
    let project = web().file("then.sh", "printf b > src/a");
    project
        .run(["build"])
        .exits(0)
        .says("src/a changed meanwhile");
    project.write("then.sh", "");
    project.run(["test"]).exits(0);
    assert_eq!(project.read("dist/app"), "b");
}

#[test]
fn inputs_that_match_nothing_and_outputs_that_are_not_made_are_errors() {
    let project = web().file("then.sh", "rm -r dist");
    project
        .run(["build"])
        .exits(3)
        .says("the job `web` did not make `dist`")
        .says("greenroom.toml:7");
    project.edit("greenroom.toml", "src/**", "scr/**");
    project
        .run(["build"])
        .exits(3)
        .says("the input `scr/**` of the job `web` matches no file");
    assert_eq!(builds(&project), 1);
}

#[test]
fn an_input_may_be_what_another_build_makes() {
    let config = "jobs.lib = { command = 'cp source lib', inputs = ['source'], outputs = ['lib'] }
        jobs.app = { command = 'cp lib app', inputs = ['lib'], outputs = ['app'], needs = ['lib'] }";
    let project = project(config, "cmp source app");
    for version in ["1", "2"] {
        project.write("source", version);
        project.run(["test"]).exits(0);
    }
}
