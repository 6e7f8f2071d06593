//! `[tags]`, and suites that pin how many scenarios they hold.

use greenroom_testkit::Project;

use crate::{leaves, trail};

fn with_opt_in() -> Project {
    let config = r#"
        jobs.queue.command = "echo queue >> trail"
        jobs.worker = { command = "echo worker >> trail", needs = ["queue"] }
        seeds.big.command = "echo big >> trail"
        tags.heavy = { opt_in = true, needs = ["worker"], seeds = ["big"] }
    "#;
    Project::new()
        .config(config)
        .feature(&(leaves("@a", "light") + &leaves("@a @heavy", "heavy")))
}

#[test]
fn an_opt_in_tag_and_what_only_it_needs_wait_to_be_asked_for() {
    let project = with_opt_in();
    for (selection, ran) in [
        (&[][..], "light"),
        (&["--tags", "@a"], "light"),
        (&["--tags", "@a or not @heavy"], "light"),
        (&["features/main.feature"], "light"),
        (&["--tags", "@heavy"], "queue worker big heavy"),
        (&["features/main.feature:6"], "queue worker big heavy"),
    ] {
        project.run([&["test"], selection].concat()).exits(0);
        assert_eq!(trail(&project), ran, "{selection:?}");
    }
}

#[test]
fn run_refuses_a_selection_that_the_stack_was_not_prepared_for() {
    let project = with_opt_in();
    project.run(["up"]).exits(0);
    project
        .run(["run", "--tags", "@heavy"])
        .exits(3)
        .says("without `queue`")
        .says("greenroom up");
    project.run(["up", "--tags", "@heavy"]).exits(0);
    project.run(["run", "--tags", "@heavy"]).exits(0);
}

#[test]
fn a_tag_can_require_others_and_rule_out_browsers() {
    let project = Project::new().feature(&(leaves("@agent", "a") + &leaves("", "b")));
    let project = project.config("tags.agent.requires = '@prepared or @live'");
    project
        .run(["test"])
        .exits(2)
        .says("must also match")
        .says("main.feature:3");
    let project = project.config("tags.'@agent'.browsers = ['webkit']");
    project
        .run(["test"])
        .exits(2)
        .says("cannot run in Chromium");
    project.run(["test", "--tags", "not @agent"]).exits(0);
}

#[test]
fn a_pinned_count_is_of_all_rows_before_any_filter() {
    let outline = "Scenario Outline: <n>\n When I run \"true\"\n Examples:\n | n |\n | 1 |\n | 2 |";
    let project = Project::new()
        .config("suites.main = { features = ['features'], scenarios = 3 }")
        .feature(outline)
        .file(
            "features/other.feature",
            format!("Feature: Other\n{}", leaves("@skip", "c")),
        );
    project.run(["test", "features/main.feature:6"]).exits(0);
    project.edit("features/main.feature", "| 2 |", "");
    project
        .run(["test", "features/main.feature:6"])
        .exits(2)
        .says("holds 2 scenarios, not 3");
    project.run(["check"]).exits(2);
}
