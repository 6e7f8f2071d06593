//! Running scenarios: values, workers, time limits and the result files.

use std::os::unix::fs::PermissionsExt;

use greenroom_testkit::Project;

#[test]
fn example_cells_are_substituted_literally() {
    let project = Project::new().config("").feature(
        r#"
        Scenario Outline: a
          When I run "printf '%s %s\n' '<value>' '<is (not) on>' >> seen"
          Examples:
            | value | is (not) on |
            | a\|b  | $$          |
            | c\\d  | \d+         |
        "#,
    );
    project.run(["test", "--workers", "1"]).exits(0);
    assert_eq!(project.read("seen"), "a|b $$\nc\\d \\d+\n");
}

#[test]
fn each_layer_of_variables_wins_over_the_one_before() {
    let config = r#"
        env_file = ".env"
        env = { C = "config", D = "config", PATH = "{{root}}/bin:{{env.PATH}}" }
        profiles.default.env = { D = "profile" }
    "#;
    let project = Project::new()
        .config(config)
        .file(".env", "\u{feff}# saved on Windows\r\nB=file\r\nexport C=file\r\nODD='{{x}} $(touch ran) \"'\r\n")
        .feature("Scenario: a\n When I run \"echo $A $B $C $D {{env.D}} {{env.ODD}} > seen; echo $PATH > path\"");
    let project = ["A", "B", "C", "D"]
        .into_iter()
        .fold(project, |project, name| project.env(name, "shell"));
    project.run(["test"]).exits(0);
    assert_eq!(
        project.read("seen"),
        "shell file config profile profile {{x}} $(touch ran) \"\n"
    );
    assert_eq!(project.read("path").matches("green room").count(), 1);
}

#[test]
fn workers_run_scenarios_at_the_same_time() {
    let meet = |own, other| {
        format!(
            "Scenario: {own}\n When I run \"touch {own}; until test -e {other}; do sleep 0.01; done\"\n"
        )
    };
    Project::new()
        .config("")
        .feature(&(meet("a", "b") + &meet("b", "a")))
        .run(["test", "--workers", "2"])
        .exits(0);
}

#[test]
fn a_scenario_that_times_out_fails_at_its_step_and_the_rest_run() {
    let project = Project::new().config("").feature(
        "@timeout-200ms\nScenario: a\n When I run \"sleep 600\"\nScenario: b\n When I run \"true\"",
    );
    project
        .run(["test", "--workers", "1"])
        .exits(1)
        .says("timed out after 200ms")
        .says("main.feature:4")
        .says("1 passed");
}

#[test]
fn a_scenario_with_no_browser_step_starts_no_browser() {
    let project = Project::new()
        .config("base_url = \"http://localhost:1\"")
        .env("GREENROOM_CHROMIUM", "/no/such/browser");
    let project = project
        .feature("Scenario: command\n When I run \"true\"\nScenario: page\n When I open \"/\"");
    project.run(["test", "--name", "command"]).exits(0);
    project
        .run(["test", "--name", "page"])
        .exits(3)
        .says("/no/such/browser");
}

#[test]
fn both_folders_ignore_themselves_and_one_is_private() {
    let project = Project::new()
        .config("")
        .feature("Scenario: a\n When I run \"true\"");
    project.run(["test"]).exits(0);
    for folder in [".greenroom", "greenroom-results"] {
        assert!(
            project
                .read(&format!("{folder}/.gitignore"))
                .ends_with("\n*\n")
        );
    }
    assert_eq!(
        project
            .path(".greenroom")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o700
    );
}

#[test]
fn no_result_file_says_passed_when_another_cannot_be_written() {
    for obstacle in [
        "touch greenroom-results/services",
        "mkdir greenroom-results/report.html",
    ] {
        let project = Project::new()
            .config("jobs.talk.command = 'echo hello'")
            .feature(&format!("Scenario: a\n When I run \"{obstacle}\""));
        project.run(["test"]).exits(3).says("1 passed");
        let junit = project.read("greenroom-results/junit.xml");
        assert!(junit.contains("cannot write"), "{junit}");
    }
}
