//! The evidence for a test of an existing suite.

use std::os::unix::fs::symlink;

use greenroom_testkit::repository;

use crate::{echo, left_by};

#[test]
fn each_failed_test_has_the_suites_logs_and_its_one_diagnosis() {
    let config = r#"
        secrets = ["TOKEN"]
        env.TOKEN = "hunter-of-secrets"
        seeds.early.steps = ['I send GET "/?say=earlier"']
        diagnose.all.command = "echo ran >> diagnosed; echo the queue is full"
        diagnose.run = { capture = "/runs/(?<id>.+)", command = "echo {{id}} >> diagnosed" }
        suites.old = { command = "node suite.mjs", results = "out.xml" }
    "#;
    let suite = r#"
        import { writeFileSync } from 'node:fs';
        await fetch(`${process.env.GREENROOM_BASE_URL}/?say=during+${process.env.TOKEN}`);
        const failure = process.env.GREEN ? '' : '<failure/>';
        const tests = ['one', 'two'].map((name) => `<testcase name="${name}">${failure}</testcase>`);
        writeFileSync('out.xml', `<testsuite>${tests.join('')}</testsuite>`);
        process.exit(failure ? 1 : 0);
    "#;
    let project = echo(config).file("suite.mjs", suite);
    project.run(["test"]).exits(1).says("2 failed");
    for test in ["one", "two"] {
        let summary = project.read(&left_by(&project, test, "failure.md"));
        assert!(
            summary.contains("2  error: during [redacted]")
                && !summary.contains("earlier")
                && summary.contains("the queue is full")
                && summary.contains("diagnose run was not run"),
            "{summary}"
        );
    }
    let project = project.env("GREEN", "1");
    project.run(["test"]).exits(0);
    assert_eq!(project.read("diagnosed"), "ran\n");
}

#[test]
fn a_report_with_times_gives_each_attempt_its_own_lines() {
    let steps = r#"
        import { setTimeout } from 'node:timers/promises';
        import { When } from '@cucumber/cucumber';
        let count = 0;
        When('it {word}', async (ending) => {
          await setTimeout(250);
          await fetch(`${process.env.GREENROOM_BASE_URL}/?say=call-${++count}`);
          await setTimeout(250);
          if (ending === 'fails') throw new Error('no');
        });
    "#;
    let suite = "[suites.old]\ncommand = 'node_modules/.bin/cucumber-js old --import old/steps.mjs --retry 1 --format message:out.ndjson'\nresults = 'out.ndjson'";
    let project = echo(suite).file("old/steps.mjs", steps).file(
        "old/a.feature",
        "Feature: A\nScenario: Green\nWhen it passes\nScenario: Red\nWhen it fails",
    );
    let tools = "node_modules";
    symlink(repository().join(tools), project.path(tools)).unwrap();
    project.run(["test"]).exits(1).says("1 passed, 1 failed");
    for (attempt, line) in [("red", "call-2"), ("red-attempt-2", "call-3")] {
        let evidence = project.read(&left_by(&project, attempt, "evidence.md"));
        assert!(
            evidence.contains(line) && evidence.matches("call-").count() == 1,
            "{evidence}"
        );
    }
}
