//! Firefox and WebKit as Greenroom starts them.

use std::process::Command;

use greenroom_testkit::{Signal, eventually, studio};

use crate::site;

fn runs_studio(engine: &str) {
    let suites = "--profile all --suite auth --suite smoke --suite visual-edit".split(' ');
    let run = studio().run(["test", "--browser", engine].into_iter().chain(suites));
    let output = run.exits(0).output();
    for suite in ["auth", "smoke", "visual-edit", "keyboard.feature"] {
        assert!(
            output
                .lines()
                .any(|line| line.contains("PASS [") && line.contains(suite)),
            "{output}"
        );
    }
}

/// Those that inherited this variable.
fn processes_with(variable: &str) -> Vec<String> {
    let table = Command::new("ps").arg("axeww").output().unwrap().stdout;
    let table = String::from_utf8_lossy(&table);
    table
        .lines()
        .filter(|row| row.contains(variable))
        .map(String::from)
        .collect()
}

fn leaves_nothing_when_killed(engine: &str, program: &str) {
    let mark = format!("{:x}", fastrand::u64(..));
    let project = site::project().env("MARK", &mark);
    let steps = "Given I open \"/\"\nWhen I run \"touch open; sleep 100\"";
    project.write(
        "features/any.feature",
        format!("Feature: Any\nScenario: Waits\n{steps}"),
    );
    let run = project.start(["test", "--browser", engine, "--name", "Waits"]);
    eventually("the page is open", || project.has("open"));
    assert!(
        processes_with(&mark)
            .iter()
            .any(|row| row.contains(program))
    );
    run.signal(Signal::KILL);
    run.wait();
    eventually("every process has gone", || {
        processes_with(&mark).is_empty()
    });
}

#[test]
fn studio_passes_in_firefox() {
    runs_studio("firefox");
}

#[test]
fn studio_passes_in_webkit() {
    runs_studio("webkit");
}

#[test]
fn guards_isolation_and_secrets_hold_in_firefox() {
    site::holds(&site::project(), &["--browser", "firefox"], 0);
}

#[test]
fn guards_isolation_and_secrets_hold_in_webkit() {
    site::holds(&site::project(), &["--browser", "webkit"], 0);
}

#[test]
fn a_killed_run_leaves_no_firefox() {
    leaves_nothing_when_killed("firefox", "-contentproc");
}

#[test]
fn a_killed_run_leaves_no_webkit_driver_or_display() {
    leaves_nothing_when_killed("webkit", "Xvfb");
}
