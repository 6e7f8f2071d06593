//! Which scenarios are listed, checked and run.

use greenroom_testkit::Project;
use serde_json::json;

fn project() -> Project {
    let config = r#"
        [suites.smoke]
        features = ["features/smoke"]
        [suites.heavy]
        features = ["features/heavy/**/*.feature"]
        [profiles.default]
        suites = ["smoke"]
        [profiles.quick]
        tags = "not @slow"
    "#;
    let smoke = r#"@web
        Feature: Smoke
          Scenario: one
            When I run "true"
          @slow
          Scenario Outline: row <n>
            When I run "true"
            Examples:
              | n |
              | 1 |
              | 2 |
    "#;
    let heavy = "Feature: Heavy\nScenario: big\n When I run \"echo {{env.ONLY_HEAVY_NEEDS_THIS}}\"";
    Project::new()
        .config(config)
        .file("features/smoke/a.feature", smoke)
        .file("features/heavy/deep/b.feature", heavy)
}

fn names(project: &Project, arguments: &[&str]) -> Vec<String> {
    let listed = project
        .run([&["list", "--json"], arguments].concat())
        .exits(0)
        .json();
    listed
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn list_gives_each_scenario_with_its_place_and_tags() {
    let listed = project()
        .run(["list", "--json", "--name", "2"])
        .exits(0)
        .json();
    let path = "features/smoke/a.feature";
    assert_eq!(
        listed,
        json!([{ "suite": "smoke", "path": path, "line": 11, "name": "row 2", "tags": ["@web", "@slow"] }])
    );
}

#[test]
fn each_flag_narrows_the_selection() {
    let project = project();
    assert_eq!(names(&project, &[]), ["one", "row 1", "row 2"]);
    assert_eq!(names(&project, &["--suite", "heavy"]), ["big"]);
    assert_eq!(names(&project, &["--profile", "quick"]), ["one", "big"]);
    assert_eq!(
        names(&project, &["--profile", "quick", "--tags", "@web"]),
        ["one"]
    );
    assert_eq!(names(&project, &["features/heavy"]), ["big"]);
    assert_eq!(
        names(
            &project,
            &[
                "features/smoke/a.feature:10",
                "./features/smoke/a.feature:4"
            ]
        ),
        ["one", "row 1"]
    );
    assert_eq!(
        names(&project, &["-C", "features/smoke", "a.feature:6"]),
        ["row 1", "row 2"]
    );
}

#[test]
fn list_needs_no_step_to_be_defined() {
    assert_eq!(
        names(
            &Project::new()
                .config("")
                .feature("Scenario: a\n When I fly"),
            &[]
        ),
        ["a"]
    );
}

#[test]
fn only_what_the_selection_needs_has_to_be_defined() {
    let project = project();
    project.run(["test"]).exits(0);
    project.run(["check"]).exits(0).says("4 scenarios");
    project
        .run(["check", "--suite", "heavy"])
        .exits(2)
        .says("ONLY_HEAVY_NEEDS_THIS is not set");

    project.edit("features/heavy/deep/b.feature", "I run", "I rnu");
    project.run(["test"]).exits(0);
    project.run(["check"]).exits(2).says("b.feature:3");
}

#[test]
fn a_run_of_nothing_is_exit_4_and_starts_nothing() {
    let project = Project::new()
        .config("[jobs.mark]\ncommand = \"touch started\"")
        .feature("@skip\nScenario: a\n When I fly");
    project.run(["test"]).exits(4);
    project.run(["test", "--tags", "@nothing"]).exits(4);
    assert!(!project.has("started"));
}

#[test]
fn a_suite_starts_only_what_it_needs() {
    let config = r#"
        jobs.first.command = "touch first"
        jobs.second = { command = "touch second", needs = ["first"] }
        jobs.token.command = "echo abc"
        jobs.other.command = "touch other"
        suites.a = { features = ["features"], needs = ["second"] }
    "#;
    let project = Project::new()
        .config(config)
        .feature("Scenario: a\n When I run \"test {{jobs.token.output}} = abc\"");
    project.run(["test"]).exits(0);
    assert_eq!(
        ["first", "second", "other"].map(|file| project.has(file)),
        [true, true, false]
    );
}

#[test]
fn a_feature_as_windows_saves_it_gives_the_same_scenarios() {
    let clean = "# language: zh-CN\n功能: 甲\n  @快\n  场景: 乙\n    当 I run \"true\"\n";
    let saved = format!(
        "\u{feff}{}",
        clean.replace("  ", "\t").replace('\n', "  \r\n")
    );
    let [clean, saved] = [clean, &saved].map(|text| {
        Project::new()
            .config("\u{feff}env = {}\r\n")
            .file("features/a.feature", text)
    });
    assert_eq!(
        saved.run(["list", "--json"]).json(),
        clean.run(["list", "--json"]).json()
    );
    saved.run(["test", "--tags", "@快"]).exits(0);
}

const PASSES: &str = "Feature: F\nScenario: other\n When I run \"true\"";

#[test]
fn a_named_folder_may_not_hold_a_feature_that_is_in_no_suite() {
    let project = project().file("steps/own.feature", PASSES);
    assert_eq!(names(&project, &["."]).len(), 4);
    project.write("features/billing/b.feature", PASSES);
    for paths in ["features", "features/smoke features/billing"] {
        project
            .run(format!("test {paths}").split(' '))
            .exits(2)
            .says("features/billing/b.feature is in none of the selected suites");
    }
    assert_eq!(names(&project, &["features", "--suite", "heavy"]), ["big"]);
    assert_eq!(
        names(&project, &["features", "--profile", "default"]).len(),
        3
    );
    project
        .run(["check"])
        .exits(0)
        .says("features/billing/b.feature is in no suite")
        .does_not_say("a.feature")
        .does_not_say("own.feature");

    project.write("greenroom.toml", "");
    assert_eq!(names(&project, &["."]).len(), 5);
}

#[test]
fn a_line_or_a_glob_that_selects_nothing_is_refused() {
    let project = project();
    project
        .run(["test", "features/smoke/a.feature:3:99"])
        .exits(2)
        .says("features/smoke/a.feature:99 selects no scenario");
    project.edit("greenroom.toml", "**/*.feature", "*.featrue");
    project
        .run(["test", "--profile", "quick"])
        .exits(2)
        .says("features/heavy/*.featrue matches no feature file");
}

#[test]
fn an_empty_selection_says_what_left_scenarios_out() {
    let project = project();
    let says = |arguments: &str, reason: &str| {
        let arguments = format!("test {arguments}");
        project.run(arguments.split(' ')).exits(4).says(reason);
    };
    says("--failed", "--failed has no failure on record");
    says("--tags @slwo", "has the tag @slwo; did you mean `@slow`?");
    says("--name big", "profile `default`: add --suite heavy");
    says(
        "--name row --profile quick",
        "2 scenarios are left out by the `tags` of the profile `quick`",
    );
    project.append("greenroom.toml", "[tags.web]\nopt_in = true");
    says("--tags @slow", "left out by the opt-in tag @web");
}

#[test]
fn the_rerun_commands_repeat_what_the_failure_may_rest_on() {
    let project = Project::new().config("profiles.ci.env.MODE = 'ci'").file(
        "features/a.feature",
        PASSES.replace("true", "test x$MODE = x"),
    );
    let flags = "--profile ci --browser firefox --isolation reuse";
    let one = format!("greenroom test features/a.feature:2 {flags}");
    project
        .run(format!("test {flags}").split(' '))
        .exits(1)
        .says(&format!("{one}\n"))
        .says(&format!("greenroom test --failed {flags}\n"));
    for file in ["report.html", "failures/1-other/failure.md"] {
        let text = project.read(&format!("greenroom-results/{file}"));
        assert!(text.contains(&one), "{file}");
    }
    project
        .run("test --profile ci --suite default".split(' '))
        .says("a.feature:2 --suite default --profile ci\n")
        .says("--failed --suite default --profile ci\n");
}
