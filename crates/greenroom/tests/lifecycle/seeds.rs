//! The order of preparing, and how seeds end.

use greenroom_testkit::Project;
use serde_json::{Value, json};

use crate::{leaves, trail, with_app};

fn endings(project: &Project) -> Value {
    serde_json::from_str(&project.read("greenroom-results/seeds.json")).unwrap()
}

#[test]
fn preparing_has_one_order() {
    let config = r#"
        reset = { paths = ["old"], command = "test ! -e old && echo reset >> trail", needs = ["db"] }
        jobs.db.command = "test ! -e old && echo db >> trail"
        jobs.migrate.command = "echo migrate >> trail"
        seeds.pages = { steps = ['I run "echo pages-of-{{seeds.users.admin.id}} >> trail"'] }
        seeds.users.command = """echo users >> trail; echo '{"admin": {"id": 7}}'"""
    "#;
    let project = with_app(config, &leaves("", "a")).file("old/row", "");
    project.run(["test"]).exits(0);
    assert_eq!(trail(&project), "db reset migrate users pages-of-7 a");

    project.write("old/row", "");
    project.run(["reset"]).exits(0);
    assert_eq!(trail(&project), "db reset");
    project.run(["seed"]).exits(0);
    let seeded = trail(&project);
    assert!(
        seeded.ends_with("users pages-of-7") && !seeded.contains("reset"),
        "{seeded}"
    );
}

#[test]
fn a_reset_command_does_not_run_if_what_it_needs_has_the_wrong_fingerprint() {
    let config = "reset = { command = 'echo reset >> trail', needs = ['app'] }";
    let project = with_app(config, &leaves("", "a")).file("mode", r#"{"mode": "live"}"#);
    project.run(["test"]).exits(3).says("live");
    assert_eq!(trail(&project), "");
}

const SMOKE: &str = r#"
    reset.paths = ["data"]
    [seeds.smoke]
    command = """mkdir -p data; echo seed >> trail; echo '{"id": 5}' | tee data/seed"""
    verify = { http = "/data/seed", json = { id = 5 } }
"#;

#[test]
fn a_seed_that_is_there_is_verified_and_keeps_its_values() {
    let project = with_app(
        SMOKE,
        "Scenario: a\n When I run \"echo {{seeds.smoke.id}} >> trail\"",
    );
    project.run(["test"]).exits(0);
    assert_eq!(
        endings(&project),
        json!([{ "name": "smoke", "status": "created", "reason": null }])
    );
    project.run(["test", "--no-reset"]).exits(0);
    assert_eq!(endings(&project)[0]["status"], "verified");
    assert_eq!(trail(&project), "seed 5 5");
}

#[test]
fn a_seed_that_fails_or_does_not_verify_runs_no_scenario() {
    let project = with_app(SMOKE, &leaves("", "a"));
    project.edit("greenroom.toml", "id = 5", "id = 6");
    let output = project
        .run(["test"])
        .exits(3)
        .says("ran, but its `verify` does not hold")
        .says("id: expected 6, found 5")
        .output();
    assert_eq!(output.matches("GET http").count(), 1, "{output}");
    project.edit(
        "greenroom.toml",
        "mkdir -p data",
        "echo no such table; exit 1",
    );
    project
        .run(["test"])
        .exits(3)
        .says("the seed `smoke`")
        .says("no such table");
    assert_eq!(endings(&project)[0]["status"], "failed");
    assert_eq!(trail(&project), "seed");
}

#[test]
fn a_test_that_damages_shared_data_is_not_green() {
    let project = with_app(SMOKE, "Scenario: a\n When I run \"echo {} > data/seed\"");
    project
        .run(["test"])
        .exits(1)
        .says("no longer holds after the tests");
}

#[test]
fn a_blocked_seed_stops_the_run_or_else_fails_the_scenarios_that_need_it() {
    let config = r#"
        seeds.model = { command = "echo {{env.KEY}} >> trail", requires_env = ["KEY"] }
        seeds.agent = { command = "echo agent >> trail", needs = ["model"] }
        tags.agent.seeds = ["agent"]
    "#;
    let project = with_app(config, &(leaves("", "free") + &leaves("@agent", "needy")));
    project
        .run(["test"])
        .exits(3)
        .says("the variable KEY is not set")
        .says("--allow-blocked");
    assert_eq!(
        endings(&project)[1],
        json!({ "name": "agent", "status": "blocked", "reason": "it needs the seed `model`, which is blocked" })
    );
    project
        .run(["test", "--allow-blocked"])
        .exits(1)
        .says("the seed `agent` is blocked")
        .says("1 failed");
    project
        .run(["test", "--allow-blocked", "--tags", "not @agent"])
        .exits(0);
    assert_eq!(trail(&project), "free free");
    project.env("KEY", "k").run(["test"]).exits(0);
}

#[test]
fn seeds_that_cannot_work_are_refused() {
    for (config, error) in [
        (
            "seeds.a = { command = 'true', needs = ['b'] }\nseeds.b.command = 'echo {{seeds.a.x}}'",
            "a → b → a",
        ),
        (
            "seeds.a = { command = 'true', needs = ['ap'] }",
            "did you mean `app`",
        ),
        ("seeds.a = { requires_env = ['A'] }", "does nothing"),
        ("seeds.a.steps = ['I rnu \"x\"']", "undefined step"),
        (
            "seeds.a.command = 'curl {{theirs.url}}'\nservices.theirs.url = 'http://127.0.0.1:1'",
            "fingerprint",
        ),
        (
            "reset = { command = 'true', needs = ['theirs'] }\nservices.theirs.url = 'http://127.0.0.1:1'",
            "fingerprint",
        ),
        ("reset.paths = ['features']", "features"),
    ] {
        let project = with_app(config, &leaves("", "a"));
        project.run(["test"]).exits(2).says(error);
        assert!(!project.has("pids"));
    }
}
