//! What `review` prints, and how it exits.

use greenroom_testkit::Project;
use serde_json::json;

fn project() -> Project {
    Project::new()
        .file(
            "good.test.ts",
            "it('adds', () => { expect(sum(1)).toBe(1); });",
        )
        .file("报 告/bad.test.ts", "\n/* 空 */ it.todo('pays');")
        .file("node_modules/a/a.test.js", "it('is not ours', () => {});")
}

#[test]
fn text_shows_each_finding_in_its_place() {
    let review = project().run(["review"]).exits(1);
    review
        .says("error: this test is still pending [left-pending]\n --> 报 告/bad.test.ts:2:17")
        .says("1 finding in 2 tests of 2 files.");
}

#[test]
fn json_lists_the_tests_and_the_findings() {
    let bad = "报 告/bad.test.ts";
    assert_eq!(
        project().run(["review", "--json"]).exits(1).json(),
        json!({
            "tests": [
                { "path": "good.test.ts", "line": 1, "name": "adds", "lane": null, "pending": false },
                { "path": bad, "line": 2, "name": "pays", "lane": null, "pending": true },
            ],
            "findings": [{ "rule": "left-pending", "path": bad, "line": 2, "message": "this test is still pending" }],
            "undecided": [],
            "waived": [],
        })
    );
}

#[test]
fn sarif_places_a_result_from_the_top_of_the_repository() {
    let project = project().file(".git/HEAD", "");
    let log = project
        .run(["-C", "报 告", "review", "--sarif"])
        .exits(1)
        .json();
    let (run, result) = (&log["runs"][0], &log["runs"][0]["results"][0]);
    let rule = usize::try_from(result["ruleIndex"].as_u64().unwrap()).unwrap();
    assert_eq!(run["tool"]["driver"]["rules"][rule]["id"], "left-pending");
    assert_eq!(result["ruleId"], "left-pending");
    assert_eq!(
        result["locations"][0]["physicalLocation"],
        json!({
            "artifactLocation": { "uri": "%E6%8A%A5%20%E5%91%8A/bad.test.ts" },
            "region": { "startLine": 2, "startColumn": 17, "endColumn": 23 },
        })
    );
}

#[test]
fn only_tests_that_were_read_and_hold_exit_0() {
    let project = project().file("empty/README.md", "");
    project.run(["review", "good.test.ts"]).exits(0);
    project.run(["review", "empty"]).exits(4);
    project
        .run(["review", "gone"])
        .exits(2)
        .says("there is no file or folder gone");
    project.run(["review", "empty/README.md"]).exits(2);
    project.write("empty/a.test.js", b"it('caf\xe9', () => {});");
    project
        .run(["review", "empty"])
        .exits(2)
        .says("is not UTF-8");
}

#[test]
fn a_carriage_return_alone_ends_a_line() {
    let project = Project::new().file("test_a.py", "# One\rdef test_a():\r    load()\r");
    assert_eq!(
        crate::reported(&project, "findings"),
        ["no-assertion test_a.py:2"]
    );
}

#[test]
fn a_minified_line_is_not_copied_into_each_of_its_findings() {
    let project = Project::new().file("a.test.js", "it('a',()=>{});".repeat(100));
    let review = project.run(["review"]).exits(1);
    review.says("100 findings").does_not_say("it('a'");
}

#[test]
fn a_file_that_is_too_large_or_too_deep_is_refused() {
    let nested = |depth| {
        let (open, close) = ("describe('a', () => {\n", "});\n");
        open.repeat(depth) + "it('a', () => expect(a).toBe(1));" + &close.repeat(depth)
    };
    let large = " ".repeat((4 << 20) + 1);
    let project = Project::new()
        .config("")
        .file("deep.test.js", nested(100))
        .file("deeper.test.js", nested(101))
        .file("large.test.js", &large)
        .file("large.toml", &large);
    project.run(["review", "deep.test.js"]).exits(0);
    for (arguments, why) in [
        (["review", "deeper.test.js"], "nested more than 100 deep"),
        (["review", "large.test.js"], "the limit of 4 MiB"),
        (["plan", "large.toml"], "the limit of 4 MiB"),
        (["parity", "large.toml"], "the limit of 4 MiB"),
    ] {
        project.run(arguments).exits(2).says(why);
    }
}
