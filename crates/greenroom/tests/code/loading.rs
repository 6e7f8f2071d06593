//! Finding, loading and caching step files.

use greenroom_testkit::Project;

use crate::{coded, test};

#[test]
fn every_kind_of_file_loads_in_every_kind_of_package() {
    let define = |name: &str, value: &str| {
        format!("When('{name}', () => require('fs').appendFileSync('seen', `${{{value}}} `));")
    };
    let (import, require) = (
        "import { When } from 'greenroom';",
        "const { When } = require('greenroom');",
    );
    let typed = "import { two } from '@/two'; import data from '../data.json'; import { Gone } from './gone';";
    let files = [
        (
            "a.ts",
            format!("\u{feff}{import}\r\n{typed}\r\n"),
            "two + data.n",
        ),
        (
            "b.js",
            format!("{import} import {{ two }} from '../lib/two.js';"),
            "two",
        ),
        (
            "c.mts",
            import.into(),
            "__dirname.endsWith('steps') as boolean",
        ),
        ("deep/d.mjs", format!("{import} const d = await 'd';"), "d"),
        (
            "e.cjs",
            require.into(),
            "require('../lib/old').n + require('../data.json').n - require('../lib/all').Count.One",
        ),
    ];
    for package in ["{}", r#"{ "type": "module" }"#] {
        let project = Project::new()
            .config("")
            .feature("Scenario: a\n* a.ts\n* b.js\n* c.mts\n* d.mjs\n* e.cjs")
            .file("package.json", package)
            .file(
                "tsconfig.json",
                r#"{ "compilerOptions": { "paths": { "@/*": ["./lib/*"] } } }"#,
            )
            .file("data.json", r#"{ "n": 1 }"#)
            .file("lib/two.ts", "export const two: number = 2;")
            .file("lib/old.ts", "module.exports = { n: 5 as number };")
            .file("lib/all.ts", "export { Count } from './count';")
            .file("lib/count.ts", "export enum Count { None, One }")
            .file("steps/cucumber.js", "require('@cucumber/cucumber');")
            .file("node_modules/greenroom/index.js", "throw 'not this one';");
        for (path, head, value) in &files {
            let step = define(path.trim_start_matches("deep/"), value);
            project.write(&format!("steps/{path}"), format!("{head}{step}"));
        }
        test(&project).exits(0);
        assert_eq!(project.read("seen"), "3 2 true d 5 ");
    }
}

#[test]
fn node_starts_only_when_a_file_has_changed_or_a_scenario_needs_it() {
    let code = "import { phrase } from '../words';\nnote(1);\nWhen(phrase, () => {});";
    let scenarios = "Scenario: plain\n* I run \"true\"\nScenario: coded\n* I hop";
    let project = coded(code, scenarios).file("words.ts", "export const phrase = 'I hop';");
    let starts = || project.read("seen").lines().count();
    project.run(["check"]).exits(0);
    project.run(["test", "--name", "plain"]).exits(0);
    let listed = project.run(["steps", "hop"]);
    listed.says("I hop  (steps/own.ts:4)");
    assert_eq!(starts(), 1);
    project
        .run(["test", "--repeat", "3", "--workers", "1"])
        .exits(0);
    assert_eq!(starts(), 2);

    project.edit("words.ts", "hop", "hops");
    project.run(["check"]).exits(2).says("nearest: I hops");
    project.edit("words.ts", "hops", "hop");
    let project = project.env("PATH", "/nowhere");
    project
        .run(["check"])
        .exits(2)
        .says("`node` is not on PATH");
}

#[test]
fn phrases_that_change_behind_the_cache_never_run_the_wrong_function() {
    let code = "for (const word of fs.readFileSync('words', 'utf8').split(' ')) When(word, () => note(word));";
    let project = coded(code, "Scenario: a\n* one").file("words", "one two");
    project.run(["check"]).exits(0);
    project.write("words", "two one");
    test(&project).exits(1).says("now define other steps");
    test(&project).exits(0);
    assert_eq!(project.read("seen"), "\"one\"\n");
}

#[test]
fn mistakes_are_refused_with_their_line() {
    let pens = "When('I buy {int} pens', ({ vars }) => { vars.total = 1; });";
    let twice = format!("{pens} When(/^I buy (.*)$/, () => {{}});");
    for (code, steps, error, place) in [
        ("\nconst a: = 1;", "a", "syntax error", "own.ts:2"),
        (
            "When(null.a);",
            "a",
            "cannot load the step files",
            "own.ts:2",
        ),
        ("import './gone'; When;", "a", "Cannot find module", "gone"),
        (
            "When('a {itn}', () => {});",
            "a",
            "no parameter type {itn}",
            "own.ts:2",
        ),
        (
            "When('a (b', () => {});",
            "a",
            "not a Cucumber Expression",
            "own.ts:2",
        ),
        (
            "Before('@a and', () => {});",
            "a",
            "tag expression",
            "own.ts:2",
        ),
        (&twice, "I buy 2 pens", "ambiguous step", "own.ts:2"),
        (
            pens,
            "I buy 2 pans",
            "nearest: I buy {int} pens",
            "own.ts:2",
        ),
        (
            pens,
            "I buy 2 pens\n* I run \"{{totl}}\"",
            "did you mean `total`",
            "main.feature:4",
        ),
    ] {
        let project = coded(code, &format!("Scenario: a\n* {steps}"));
        project.run(["check"]).exits(2).says(error).says(place);
    }
}
