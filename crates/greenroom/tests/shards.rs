//! `--shard` and `report merge`.

use std::process::Command;

use greenroom_testkit::{Finished, Project, repository};

/// Writes a JUnit report with a test for each argument.
const RUNNER: &str = r#"{ echo '<testsuite name="s">'; for t in "$@"; do echo "<testcase name=\"$t\"/>"; done; echo '</testsuite>'; } > out.xml"#;

fn project(scenarios: usize) -> Project {
    let scenarios =
        (1..=scenarios).map(|n| format!("Scenario: s{n}\n When I run \"test ! -e fail-{n}\"\n"));
    Project::new()
        .config("")
        .feature(&scenarios.collect::<String>())
}

fn shard(project: &Project, slice: &str, more: &[&str]) -> Finished {
    let results = format!("shards/{}", slice.replace('/', "-"));
    project.run([&["test", "--shard", slice, "--results", &results], more].concat())
}

fn merge(project: &Project, shards: &[&str]) -> Finished {
    let folders = shards.iter().map(|shard| format!("shards/{shard}"));
    project.run(["report".into(), "merge".into()].into_iter().chain(folders))
}

fn listed(project: &Project, options: &[&str]) -> Vec<String> {
    let list = project
        .run([&["list", "--json"], options].concat())
        .exits(0)
        .json();
    let names = list.as_array().unwrap().iter();
    names
        .map(|row| row["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn the_shards_merge_into_one_run_with_the_worst_verdict() {
    let project = project(5);
    shard(&project, "1/2", &[]).exits(0).says("3 passed");
    shard(&project, "2/2", &[]).exits(0).says("2 passed");
    merge(&project, &["2-2", "1-2"]).exits(0).says("5 passed");
    let junit = project.read("greenroom-results/junit.xml");
    let names: Vec<_> = junit
        .split("<testcase name=\"")
        .skip(1)
        .map(|case| &case[..2])
        .collect();
    assert_eq!(names, ["s1", "s2", "s3", "s4", "s5"]);
    project
        .run(["report"])
        .exits(0)
        .says("greenroom-results/report.html");

    project.write("fail-4", "");
    shard(&project, "2/2", &[]).exits(1);
    merge(&project, &["1-2", "2-2"])
        .exits(1)
        .says("4 passed, 1 failed");
    assert!(project.has("greenroom-results/failures/4-s4/failure.md"));
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_not_green_in_any_report() {
    let project = project(4).file("shards/empty/note.txt", "").file(
        "durations.json",
        r#"{ "default features/main.feature s2": 900, "default features/main.feature s3": 1 }"#,
    );
    let is_refused = |shards: &[&str], why: &str| {
        merge(&project, shards).exits(3).says(why);
        assert!(
            project
                .read("greenroom-results/junit.xml")
                .contains("<error")
        );
    };
    shard(&project, "1/2", &[]).exits(0);
    is_refused(&["1-2"], "shard 2/2 is missing");
    is_refused(&["empty"], "shards/empty is not the results of a shard");
    shard(&project, "2/2", &[]).exits(0);
    is_refused(&["1-2", "2-2", "2-2"], "shard 2/2 is repeated");
    shard(&project, "2/2", &["--name", "s[123]"]).exits(0);
    is_refused(&["1-2", "2-2"], "a shard of another selection");
    shard(&project, "2/2", &["--durations", "durations.json"]).exits(0);
    is_refused(&["1-2", "2-2"], "do not hold each scenario exactly once");
    project.edit("features/main.feature", "fail-1", "fail-one");
    shard(&project, "2/2", &[]).exits(0);
    is_refused(&["1-2", "2-2"], "a shard of another selection");
}

#[test]
fn an_empty_shard_passes_unless_the_whole_selection_runs_nothing() {
    let project = project(1);
    shard(&project, "1/2", &[]).exits(0);
    shard(&project, "2/2", &[])
        .exits(0)
        .says("this shard has nothing to run");
    merge(&project, &["1-2", "2-2"]).exits(0).says("1 passed");
    shard(&project, "1/2", &["--tags", "@none"]).exits(4);
    shard(&project, "2/2", &["--tags", "@none"]).exits(4);
    merge(&project, &["1-2", "2-2"]).exits(4);
    for slice in ["0/2", "3/2", "2", "a/b"] {
        project.run(["test", "--shard", slice]).exits(2).says("I/N");
    }
}

#[test]
fn only_a_durations_file_changes_the_split() {
    let project = project(4);
    project.edit("features/main.feature", "test ! -e fail-2", "sleep 2");
    project.run(["test"]).exits(0);
    assert_eq!(listed(&project, &["--shard", "1/2"]), ["s1", "s3"]);
    assert_eq!(
        listed(
            &project,
            &[
                "--shard",
                "1/2",
                "--durations",
                "greenroom-results/durations.json"
            ]
        ),
        ["s2"]
    );
    project
        .run(["list", "--shard", "1/2", "--durations", "greenroom.toml"])
        .exits(2)
        .says("not a file of durations");
}

#[test]
fn a_command_suite_runs_once_or_takes_its_own_part() {
    let project = Project::new().file("runner.sh", RUNNER).config(
        r#"
        [suites.whole]
        command = "sh runner.sh once"
        results = "out.xml"
        [suites.parted]
        command = "sh runner.sh $(seq {{shard.index}} {{shard.total}} 2)"
        results = "out.xml"
        scenarios = 2
        "#,
    );
    project.run(["test"]).exits(0).says("3 passed");
    shard(&project, "1/3", &[]).exits(0).says("2 passed");
    shard(&project, "2/3", &[]).exits(0).says("1 passed");
    shard(&project, "3/3", &[]).exits(0);
    merge(&project, &["1-3", "2-3", "3-3"])
        .exits(0)
        .says("3 passed");
    let mut formatter = Command::new("node");
    formatter
        .arg(repository().join("crates/report/tests/format-messages.js"))
        .arg(project.path("greenroom-results/messages.ndjson"));
    let read = String::from_utf8(formatter.output().unwrap().stdout).unwrap();
    assert!(
        ["PASSED once", "PASSED 1", "PASSED 2"]
            .iter()
            .all(|line| read.contains(line)),
        "{read}"
    );
}
