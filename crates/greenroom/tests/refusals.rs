//! What is refused with exit 2, before anything starts.

use greenroom_testkit::{Finished, Project};

const CONFIG: &str =
    "base_url = \"http://localhost:1\"\n[jobs.mark]\ncommand = \"touch started\"\n";
const PASSING: &str = "Scenario: a\n When I run \"true\"";

/// `check` and `test` agree.
#[track_caller]
fn refused(project: Project) -> Finished {
    let checked = project.run(["check"]).exits(2);
    assert_eq!(project.run(["test"]).exits(2).stderr, checked.stderr);
    assert!(!project.has("started"));
    checked
}

#[track_caller]
fn refused_feature(scenarios: &str) -> Finished {
    refused(Project::new().config(CONFIG).feature(scenarios))
}

#[track_caller]
fn refused_config(toml: &str) -> Finished {
    refused(Project::new().config(toml).feature(PASSING))
}

#[test]
fn a_slip_that_gherkin_would_read_as_description() {
    refused_feature("Scenario: a\n Givn I open \"/\"\n Then I should see \"a\"")
        .says("main.feature:3")
        .says("Given");
    refused_feature("Scenario x\n When I open \"/\"").says("main.feature:2");
    let chinese = "# language: zh-CN\n功能: 甲\n  场景：乙\n    当 I open \"/\"\n";
    refused(
        Project::new()
            .config(CONFIG)
            .file("features/a.feature", chinese),
    )
    .says("a.feature:3");
}

#[test]
fn a_scenario_that_would_test_nothing() {
    refused_feature("Scenario: a").says("main.feature:2");
    refused_feature("Scenario Outline: a\n When I open \"<p>\"\n Examples:\n | p |")
        .says("main.feature:");
    refused_feature("Scenario Outline: a\n When I open \"<q>\"\n Examples:\n | p |\n | / |")
        .says("main.feature:3")
        .says("<q>");
    refused_feature("Scenario: a\n Then I should see \"\"").says("could not prove anything");
    refused_feature("Scenario: a\n Then I should see \"a\"\n | b |").says("takes no table");
}

#[test]
fn an_undefined_step_is_said_once_with_the_nearest_phrase() {
    let refusal = refused_feature(
        "Background:\n Given I clik the \"Save\" button\nScenario: a\n * I go back\nScenario: b\n * I go back",
    );
    let expected = r#"error: undefined step: I clik the "Save" button
 --> features/main.feature:3:8
  |
3 |  Given I clik the "Save" button
  |        ^^^^^^^^^^^^^^^^^^^^^^^^
  |
  = nearest: I click the "Save" button

"#;
    assert_eq!(refusal.stderr, expected);
}

#[test]
fn a_step_with_an_impossible_argument() {
    for (step, message) in [
        ("I press \"Control+Entr\"", "Enter"),
        ("the URL should match /(/", "not a regular expression"),
        (
            "I open \"{{web.ulr}}\"",
            "unknown placeholder `{{web.ulr}}`",
        ),
        (
            "I open \"{{env.NOT_SET_ANYWHERE}}\"",
            "NOT_SET_ANYWHERE is not set",
        ),
        ("I act as \"nobody\"", "no actor called `nobody`"),
        (
            "I click the \"Go\" button in the \"div.card\" selector",
            "`.card` is a class name",
        ),
        ("I go back within 3 eons", "not a duration"),
    ] {
        refused_feature(&format!("Scenario: a\n When {step}"))
            .says("main.feature:3")
            .says(message);
    }
    refused_feature(&format!("@timeout-soon\n{PASSING}")).says("main.feature:2");
}

#[test]
fn a_config_error_points_at_its_line_with_what_was_meant() {
    for (toml, line, message) in [
        ("base_ulr = \"x\"", 1, "did you mean `base_url`?"),
        (
            "[services.web]\ncomand = \"x\"",
            2,
            "did you mean `command`?",
        ),
        ("\ntimeouts = { action = 10 }", 2, "such as \"15s\""),
        ("base_url = “http://localhost”", 1, "straight quotes"),
        (
            "[actors.admin]\nscope = \"workers\"",
            2,
            "did you mean `worker`?",
        ),
        (
            "[actors.admin]\n[suites.a]\nfeatures = [\"features\"]\nactor = \"admn\"",
            4,
            "did you mean `admin`?",
        ),
        ("[suites.a]\nfeatures = \"features\"", 2, "expected a list"),
        (
            "[suites.a]\nfeatures = [\"featurs\"]",
            2,
            "no file or folder featurs",
        ),
        ("[profiles.default]\ntags = \"@a and\"", 2, "error"),
        ("env_file = \".env.missing\"", 1, "cannot read .env.missing"),
        (
            "[services.web]\ncommand = \"serve {{web.prot}}\"",
            2,
            "did you mean `web.port`?",
        ),
    ] {
        refused_config(toml)
            .says(&format!("greenroom.toml:{line}:"))
            .says(message);
    }
}

#[test]
fn a_broken_env_file_is_named_without_showing_its_secrets() {
    let project = Project::new()
        .config("env_file = \".env\"")
        .file(".env", "A=1\nKEY='hunter2\n")
        .feature(PASSING);
    refused(project).says(".env:2").does_not_say("hunter2");
}

#[test]
fn a_config_past_a_limit() {
    refused_config(&"#".repeat(2 << 20)).says("larger than the limit of 1 MiB");
    refused_config("env_file = '/dev/zero'").says("larger than the limit of 1 MiB");
    let jobs = (0..1001).map(|number| format!("jobs.j{number}.command = 'true'\n"));
    refused_config(&String::from_iter(jobs)).says("the limit is 1000");
}

#[test]
fn a_path_needs_a_base_url() {
    refused(
        Project::new()
            .config("")
            .feature("Scenario: a\n When I open \"/\""),
    )
    .says("needs a `base_url`");
}

#[test]
fn a_command_line_that_names_what_is_not_there() {
    let project = Project::new()
        .config("[suites.smoke]\nfeatures = [\"features\"]\n[profiles.nightly]")
        .feature(PASSING);
    project.write("elsewhere.feature", "Feature: x");
    project
        .run(["test", "--suite", "smok"])
        .exits(2)
        .says("did you mean `smoke`?");
    project
        .run(["test", "--profile", "nighly"])
        .exits(2)
        .says("did you mean `nightly`?");
    project
        .run(["test", "features/mian.feature"])
        .exits(2)
        .says("no file or folder");
    project
        .run(["test", "elsewhere.feature"])
        .exits(2)
        .says("in none of the selected suites");
    project.run(["test", "--tags", "@a @b"]).exits(2);
    project.run(["-C", "nowhere", "test"]).exits(2);
    project
        .run(["prove", "--watch"])
        .exits(2)
        .says("only `greenroom test`");
}

#[test]
fn a_results_folder_that_holds_the_users_files_is_left_alone() {
    let project = Project::new()
        .config("")
        .feature(PASSING)
        .file("out/services/mine.rs", "mine");
    project
        .run(["test", "--results", "out"])
        .exits(2)
        .says("did not make");
    assert_eq!(project.files("out"), ["out/services/mine.rs"]);
}

#[test]
fn a_refused_run_does_not_leave_the_last_green_results_standing() {
    for (file, broken) in [
        (
            "features/main.feature",
            "Feature: a\nScenario: a\n When I fly",
        ),
        ("greenroom.toml", "typo = 1"),
    ] {
        let project = Project::new().config("").feature(PASSING);
        project.run(["test"]).exits(0);
        project.write(file, broken);
        project.run(["test"]).exits(2);
        assert!(!project.has("greenroom-results/junit.xml"), "{file}");
    }
}

#[test]
fn an_empty_path_of_a_contract_is_refused() {
    let project = Project::new().config("api.openapi = ''");
    let project = project.feature("Scenario: a\n* I run \"true\"");
    project.run(["check"]).exits(2).says("`openapi` is empty");
}
