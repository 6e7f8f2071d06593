//! The binary accepts every config and feature that the manual shows, once a fragment is given what it refers to.

use std::fs;

use greenroom_testkit::{Project, repository};
use toml::{Table, Value};

const FOLDER: &str = "crates/greenroom/tests/manual";
const STEP: &str = "When I open \"/\"";

/// The fenced blocks of a page that are in this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let fence = format!("```{language}\n");
    let opened = text.split(&fence).skip(1);
    opened
        .map(|rest| rest.split("```").next().unwrap().to_owned())
        .collect()
}

/// Each block with its page. It is printed as it is taken, so a failure follows the block that caused it.
fn examples(language: &str) -> impl Iterator<Item = (String, String)> {
    let docs = fs::read_dir(repository().join("docs")).unwrap();
    let docs = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().to_str().unwrap()));
    let mut all = Vec::new();
    for page in docs
        .filter(|it| it.ends_with(".md"))
        .chain(["README.md".into()])
    {
        all.extend(
            blocks(&page, language)
                .into_iter()
                .map(|it| (page.clone(), it)),
        );
    }
    assert!(all.len() > 5, "{all:?}");
    all.into_iter()
        .inspect(|(page, block)| println!("{page}:\n{block}"))
}

fn backdrop() -> Project {
    let project = Project::new().copy(&format!("{FOLDER}/backdrop"), "");
    for suite in ["auth", "smoke", "ui"] {
        // As many as the manual says that a suite holds.
        let scenarios: String = (0..8).map(|n| format!("Scenario: {n}\n{STEP}\n")).collect();
        project.write(
            &format!("features/{suite}/a.feature"),
            format!("Feature: A\n{scenarios}"),
        );
    }
    project
}

fn overlay(under: &mut Table, over: Table) {
    for (key, value) in over {
        match (under.get_mut(&key), value) {
            (Some(Value::Table(under)), Value::Table(over)) => overlay(under, over),
            (_, value) => drop(under.insert(key, value)),
        }
    }
}

fn laid_over(whole: &str, fragment: &str) -> String {
    let mut table = whole.parse().unwrap();
    overlay(&mut table, fragment.parse().unwrap());
    table.to_string()
}

#[test]
fn every_toml_block_is_accepted() {
    for (page, block) in examples("toml") {
        let project = backdrop();
        // A plan or a parity file is laid over the first on its page.
        let whole = || laid_over(&blocks(&page, "toml")[0], &block);
        if page == "docs/plan.md" {
            let planned = project.file("a.toml", whole()).run(["plan", "a.toml"]);
            planned.says("AC-1").does_not_say("error");
        } else if page == "docs/proof.md" {
            // The file is read before the stack starts, and the backdrop's cannot.
            project
                .file("a.toml", whole())
                .run(["parity", "a.toml"])
                .exits(3);
        } else if block.contains("[[dialogue]]") {
            project
                .file("dialogues/poster.toml", block)
                .run(["check"])
                .exits(0);
        } else if block.contains("[[dialogue.turn]]") {
            let opening = "[[dialogue]]\nid = 'a'\ninput = 'a'\n[[dialogue.turn]]\ncall.tool = 'job_status'\n";
            let project = project.file("dialogues/a.toml", format!("{opening}{block}"));
            project.run(["check"]).exits(0);
        } else {
            let config = laid_over(&project.read("greenroom.toml"), &block);
            project.config(&config).run(["check"]).exits(0);
        }
    }
}

#[test]
fn every_gherkin_block_is_accepted() {
    for (page, block) in examples("gherkin") {
        let block = block.replace("Scenario: …", &format!("Scenario: A\n{STEP}"));
        let headings = match (block.contains("Feature:"), block.contains("Scenario")) {
            (true, _) => "",
            (false, true) => "Feature: A\n",
            (false, false) => "Feature: A\nScenario: A\n",
        };
        let folder = match page.as_str() {
            "docs/own-steps.md" => "steps",
            _ if block.contains("the API answers") => "features/ui",
            _ => "features/smoke",
        };
        let path = format!("{folder}/example.feature");
        backdrop()
            .file(&path, format!("{headings}{block}"))
            .run(["check"])
            .exits(0);
    }
}

#[test]
fn the_first_example_of_the_readme_passes() {
    Project::new()
        .copy(&format!("{FOLDER}/app"), "")
        .config(&blocks("README.md", "toml")[0])
        .file("features/a.feature", &blocks("README.md", "gherkin")[0])
        .run(["test"])
        .exits(0)
        .says("1 passed");
}
