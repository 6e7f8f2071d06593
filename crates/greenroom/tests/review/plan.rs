//! What `plan` decides of each obligation.

use greenroom_testkit::Project;

use crate::text;

const STORED: &str = r#"// AC: An order is stored
// @lane: integration
// @dependency: OrderStore
// Primary failure mode: The order
//   is lost.
// Proof obligation: the store's rows
it('stores', () => { expect(save().rows).toBe(1); });
"#;

/// An obligation that lacks only what `more` would say.
fn obligation(id: &str, more: &str) -> String {
    let mut table = format!("[[obligation]]\nid = '{id}'\ncriterion = 'It works'\n{more}\n");
    for (key, value) in [
        ("behavior", "save -> it is stored"),
        ("failure", "the order is lost"),
    ] {
        if !more.contains(key) {
            table += &format!("{key} = '{value}'\n");
        }
    }
    table
}

fn planned(obligations: &[(&str, &str)]) -> Project {
    let tables = obligations.iter().map(|(id, more)| obligation(id, more));
    Project::new().file("orders.toml", tables.collect::<String>())
}

/// Each as `STATUS LANE`.
fn decisions(project: &Project) -> Vec<String> {
    let plan = project.run(["plan", "orders.toml", "--json"]).json();
    let all = plan["obligations"].as_array().unwrap().iter();
    all.inspect(|it| assert_ne!(it["reason"], ""))
        .map(|it| {
            format!(
                "{} {}",
                text(&it["status"]),
                it["lane"].as_str().unwrap_or("-")
            )
        })
        .collect()
}

#[test]
fn each_obligation_goes_to_the_cheapest_lane_that_exposes_its_failure() {
    let cases = [
        ("needs = 'isolation'", "elsewhere unit"),
        ("needs = 'performance'", "elsewhere -"),
        ("needs = ['browser', 'layout']", "elsewhere -"),
        ("needs = ['components']", "uncovered integration"),
        ("needs = ['browser', 'components']", "uncovered fixture-e2e"),
        (
            "needs = ['browser', 'persistence']",
            "blocked service-integration-e2e",
        ),
        (
            "needs = 'messaging'\nenvironment = 'compose'",
            "uncovered service-integration-e2e",
        ),
        ("", "undecidable -"),
        ("needs = 'browser'\nfailure = 'TBD'", "undecidable -"),
        ("needs = 'browser'\nquestion = 'Who may?'", "undecidable -"),
    ];
    let tables = (0..)
        .zip(cases)
        .map(|(id, (more, _))| obligation(&format!("o{id}"), more));
    let project = Project::new().file("orders.toml", tables.collect::<String>());
    assert_eq!(decisions(&project), cases.map(|(_, decision)| decision));
}

#[test]
fn a_test_is_reused_only_for_its_own_boundary_and_failure() {
    let project = planned(&[
        ("same", "needs = 'components'\nboundary = 'OrderStore'"),
        ("boundary", "needs = 'components'\nboundary = 'Mailer'"),
        (
            "failure",
            "needs = 'components'\nfailure = 'it is stored twice'",
        ),
        ("lane", "needs = 'browser'"),
    ]);
    project.write("orders.int.test.ts", STORED);
    let uncovered = "uncovered integration";
    assert_eq!(
        decisions(&project),
        [
            "proven integration",
            uncovered,
            uncovered,
            "uncovered fixture-e2e"
        ]
    );
}

#[test]
fn a_test_that_cannot_fail_proves_nothing() {
    let project = planned(&[("stored", "needs = 'components'")]);
    for weakened in [
        STORED.replace("it(", "it.skip("),
        STORED.replace("save().rows", "1"),
    ] {
        project.write("orders.int.test.ts", weakened);
        assert_eq!(decisions(&project), ["pending integration"]);
        project.run(["plan", "orders.toml"]).exits(1);
    }
}

#[test]
fn no_new_test_is_a_valid_answer() {
    let project = planned(&[("a", "needs = 'components'"), ("b", "needs = 'layout'")]);
    project.write("orders.int.test.ts", STORED);
    project
        .run(["plan", "orders.toml", "--write"])
        .exits(0)
        .says("No new test is needed");
    assert_eq!(project.files(""), ["orders.int.test.ts", "orders.toml"]);
}

#[test]
fn one_scenario_serves_one_set_up_and_failure() {
    let project = planned(&[
        ("a", "needs = 'components'"),
        (
            "b",
            "needs = 'components'\nbehavior = 'save -> a mail is sent'",
        ),
        ("c", "needs = 'components'\nsetup = 'a full disk'"),
        (
            "d",
            "needs = 'components'\nfailure = '500 | Error: no stock'",
        ),
    ]);
    project.run(["plan", "orders.toml", "--write"]).exits(0);
    let tests = project.run(["review", "--json"]).json();
    let names = tests["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| text(&it["name"]));
    assert_eq!(
        Vec::from_iter(names),
        ["a, b: It works", "c: It works", "d: It works"]
    );
    assert_eq!(decisions(&project), ["pending integration"; 4]);
}

#[test]
fn writing_never_overwrites_or_repeats() {
    let taken = "tests/integration/orders.int.test.ts";
    let project = planned(&[("a", "needs = 'components'")]).file(taken, "// Mine\n");
    for _ in 0..2 {
        project.run(["plan", "orders.toml", "--write"]).exits(0);
    }
    assert_eq!(project.read(taken), "// Mine\n");
    assert_eq!(
        project.files("tests"),
        ["tests/integration/orders-2.int.test.ts", taken]
    );
}

#[test]
fn skeletons_are_for_the_runners_that_the_project_has() {
    let both = [("a", "needs = 'components'"), ("b", "needs = 'browser'")];
    let package = r#"{"devDependencies": {"jest": "30", "@playwright/test": "1"}}"#;
    let node = planned(&both).file("package.json", package);
    node.run(["plan", "orders.toml", "--write"])
        .says("tests/e2e/orders.fixture-e2e.test.ts");
    assert!(
        !node
            .read("tests/integration/orders.int.test.ts")
            .contains("vitest")
    );

    let python = planned(&both).file("pyproject.toml", "").config(
        "base_url = 'http://localhost:3000'\n[suites.ui]\nfeatures = ['ui']\nlane = 'fixture-e2e'",
    );
    (python.run(["plan", "orders.toml", "--write"]))
        .says("tests/integration/orders_int_test.py")
        .says("ui/orders.fixture-e2e.feature");
}

#[test]
fn a_wrong_file_is_refused_in_its_place_and_nothing_is_written() {
    let good = obligation("a", "needs = 'browser'");
    for (file, message) in [
        (String::new(), "has no obligations"),
        (good.replace("browser", "browsr"), "did you mean `browser`?"),
        (good.replace("failure", "falure"), "did you mean `failure`?"),
        (good.repeat(2), "is another obligation's"),
        (
            format!("{good}[lanes.fixture-e2e]\nfolder = '../up'"),
            "not inside the project",
        ),
    ] {
        let project = Project::new().file("orders.toml", file);
        let plan = project.run(["plan", "orders.toml", "--write"]).exits(2);
        plan.says(message).says("orders.toml:");
        assert_eq!(project.files(""), ["orders.toml"]);
    }
}

#[test]
fn a_secret_is_masked_in_reasons_and_errors() {
    let project = planned(&[("a", "question = 'Is it open-sesame?'")])
        .config("secrets = ['PASSWORD']")
        .env("PASSWORD", "open-sesame")
        .file("wrong.toml", "feature = open-sesame");
    for (file, code) in [("orders.toml", 1), ("wrong.toml", 2)] {
        let plan = project.run(["plan", file]).exits(code);
        plan.says("[redacted]").does_not_say("open-sesame");
    }
}
