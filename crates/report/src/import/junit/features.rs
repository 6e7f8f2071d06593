//! Gherkin that stands in for tests that have none, since Cucumber's formatters show only what a feature holds.

use greenroom_core::event::{Feature, Message};
use indexmap::IndexMap;
use serde_json::json;

use crate::import::Test;

/// A feature for each file or class, with a scenario of no steps for each test. The tests are given their pickles.
pub(super) fn stand_ins(tests: &mut [Test], id_prefix: &str) -> Vec<Feature> {
    let mut by_path: IndexMap<String, Vec<(String, &mut Test)>> = IndexMap::new();
    for (index, test) in tests.iter_mut().enumerate() {
        let id = format!("{id_prefix}-{index}");
        by_path
            .entry(test.path.clone())
            .or_default()
            .push((id, test));
    }
    by_path
        .into_iter()
        .map(|(path, tests)| stand_in(path, tests))
        .collect()
}

fn stand_in(path: String, tests: Vec<(String, &mut Test)>) -> Feature {
    let mut source = format!("Feature: {path}\n");
    let mut children = Vec::new();
    for ((id, test), line) in tests.into_iter().zip(2..) {
        source += &format!("  Scenario: {}\n", test.name);
        children.push(json!({ "scenario": {
            "id": id, "location": { "line": line }, "keyword": "Scenario", "name": test.name,
            "description": "", "tags": [], "steps": [], "examples": [],
        } }));
        test.pickle = Message::of(&json!({
            "id": format!("{id}-pickle"), "uri": path, "name": test.name, "language": "en",
            "astNodeIds": [id], "tags": [], "steps": [],
        }));
    }
    let mut document = json!({ "uri": path, "comments": [], "feature": {
        "location": { "line": 1 }, "language": "en", "keyword": "Feature", "name": path,
        "description": "", "tags": [],
    } });
    document["feature"]["children"] = children.into();
    Feature {
        path,
        source,
        document: Message::of(&document),
    }
}
