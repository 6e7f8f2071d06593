//! The JSON Schemas are those of today's types, and agree with the binary.

use std::process::Command;

use greenroom_testkit::{Project, repository};
use jsonschema::Validator;
use serde_json::Value;

use crate::generator::Generator;

const CONFIG: [&str; 6] = [
    "runner/src/config",
    "runner/src/options.rs",
    "stack/src/config.rs",
    "stack/src/build/mod.rs",
    "stack/src/probe/mod.rs",
    "llm/src/config.rs",
];
const DIALOGUES: [&str; 2] = ["llm/src/script/dialogue.rs", "llm/src/script/written.rs"];

fn config() -> Value {
    Generator::schema("greenroom.toml", "Config", &CONFIG)
}

fn dialogues() -> Value {
    Generator::schema("Greenroom's dialogues", "File", &DIALOGUES)
}

fn validator(schema: &Value) -> Validator {
    jsonschema::validator_for(schema).unwrap()
}

fn faults(validator: &Validator, toml: &str) -> Vec<String> {
    let written: Value = toml::from_str(toml).unwrap_or_else(|error| panic!("{error}\n{toml}"));
    let errors = validator.iter_errors(&written);
    errors
        .map(|error| format!("{}: {error}", error.instance_path()))
        .collect()
}

/// The paths and texts of the repository's files that match.
fn tracked(patterns: &[&str]) -> Vec<(String, String)> {
    let mut git = Command::new("git");
    let listed = git
        .args(["ls-files", "-z"])
        .args(patterns)
        .current_dir(repository());
    let listed = String::from_utf8(listed.output().unwrap().stdout).unwrap();
    let read = |path: &str| {
        Some((
            path.into(),
            std::fs::read_to_string(repository().join(path)).ok()?,
        ))
    };
    listed.split_terminator('\0').filter_map(read).collect()
}

#[test]
fn the_committed_ones_are_current() {
    for (kind, file, schema) in [
        ("config", "greenroom", config()),
        ("dialogues", "dialogues", dialogues()),
    ] {
        let text = format!("{schema:#}\n");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(repository().join(format!("schemas/{file}.json")), text).unwrap();
        } else {
            assert!(
                Project::new().run(["schema", kind]).exits(0).stdout == text,
                "schemas/{file}.json is out of date: UPDATE_DOCS=1 cargo test -p greenroom --test start schemas"
            );
        }
    }
}

#[test]
fn every_config_and_dialogue_of_the_repository_and_the_manual_is_valid() {
    let mut all = tracked(&["*/greenroom.toml", "*/dialogues/*.toml", "*/dialogues.toml"]);
    // Those pages show files of other kinds.
    for (page, text) in tracked(&["*.md", ":!docs/plan.md", ":!docs/proof.md"]) {
        let blocks = text.split("```toml\n").skip(1);
        all.extend(
            blocks.map(|block| (page.clone(), block.split("```").next().unwrap().to_owned())),
        );
    }
    assert!(
        all.iter()
            .any(|(path, _)| path == "examples/studio/greenroom.toml")
    );
    let (config, dialogues) = (validator(&config()), validator(&dialogues()));
    for (path, text) in all {
        let found = match (
            text.contains("[[dialogue]]"),
            text.contains("[[dialogue.turn]]"),
        ) {
            (true, _) => faults(&dialogues, &text),
            (false, true) => faults(&dialogues, &format!("[[dialogue]]\nid = 'a'\n{text}")),
            (false, false) => faults(&config, &text),
        };
        assert!(found.is_empty(), "{path}: {found:#?}");
    }
}

#[test]
fn what_they_refuse_the_binary_refuses() {
    let schema = validator(&config());
    for wrong in [
        "base_uri = 'x'",
        "timeouts = { action = 10 }",
        "timeouts = { action = '10' }",
        "services.a = { command = 'x', ready = { http = '/', status = 99 } }",
        "suites.a.lane = 'unit'",
        "profiles.a.workers = 0",
        "profiles.a.watch = true",
        "api.csrf = { cookie = 'a' }",
        "llm.roles.agent = []",
    ] {
        assert!(!faults(&schema, wrong).is_empty(), "{wrong}");
        Project::new()
            .config(wrong)
            .run(["check"])
            .exits(2)
            .says("greenroom.toml:1:");
    }
    let schema = validator(&dialogues());
    for wrong in [
        "dialogue = [{ input = 'a' }]",
        "dialogue = [{ id = 'a', input = { contains = 'a', regex = 'a' } }]",
        "dialogue = [{ id = 'a', turn = [{ says = 'a' }] }]",
    ] {
        assert!(!faults(&schema, wrong).is_empty(), "{wrong}");
        let project = Project::new()
            .config("[llm]")
            .feature("")
            .file("dialogues/a.toml", wrong);
        project.run(["check"]).exits(2).says("dialogues/a.toml:1:");
    }
}
