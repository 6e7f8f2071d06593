//! `report.html`, tested by Greenroom itself: one project fails, and another reads its reports from the disk.

use std::fs;
use std::os::unix::fs::symlink;

use greenroom_testkit::{Project, repository};

#[test]
fn greenroom_reads_its_own_report() {
    let shop = Project::new().copy("crates/greenroom/tests/report/shop", "");
    let run = |arguments: &str| shop.run(arguments.split(' '));
    run("test --results failed --trace --video --retries 1")
        .exits(1)
        .says("3 failed, 1 flaky");
    run("test --results passed --name day").exits(0);
    shop.edit(
        "greenroom.toml",
        "[api]",
        "stop = 'echo the shutters are stuck; false'\n[api]",
    );
    run("test --results broken --name day")
        .exits(3)
        .says("1 passed");
    fs::copy(shop.path("failed/report.html"), shop.path("alone.html")).unwrap();

    let report = shop.read("alone.html");
    for evidence in [
        "ledger_locked",
        "the ledger is locked",
        "<h1>Lanterns",
        "灯笼 are counted",
    ] {
        assert!(report.contains(evidence), "grep would not find {evidence}");
    }

    let reader = Project::new()
        .copy("crates/greenroom/tests/report/reader", "")
        .env(
            "RESULTS",
            format!("file://{}", shop.path("").display()).trim_end_matches('/'),
        )
        .env(
            "MARKDOWN",
            &shop.read("failed/failures/2-a-lantern-is-bought/failure.md"),
        );
    symlink(
        repository().join("node_modules"),
        reader.path("node_modules"),
    )
    .unwrap();
    reader.run(["test"]).exits(0);
}

#[test]
fn a_test_with_no_steps_shows_its_log_lines() {
    let config = r#"
        [services.app]
        command = "touch said; echo up; exec tail -s 0.02 -f said"
        ready = { log = "up" }
        [suites.old]
        command = """echo the till is jammed >> said; sleep 0.3
          echo '<testsuite><testcase name="a"><failure/></testcase></testsuite>' > out.xml; false"""
        results = "out.xml"
    "#;
    let wrapped = Project::new().config(config);
    wrapped.run(["test"]).exits(1);
    let report = wrapped.path("greenroom-results/report.html");
    let reader = Project::new().config("").feature(&format!(
        r#"Scenario: a
          When I open "file://{}#scenario=1"
          Then the "During the test" list should contain "the till is jammed""#,
        report.display()
    ));
    reader.run(["test"]).exits(0);
}
