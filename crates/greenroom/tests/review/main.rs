//! `review` and `plan`, on the real binary.

mod output;
mod plan;
mod project;
mod rules;
mod skeletons;

use greenroom_testkit::Project;

/// One list of `review --json`, each entry as `RULE PATH:LINE`.
fn reported(project: &Project, list: &str) -> Vec<String> {
    let review = project.run(["review", "--json"]);
    assert_eq!(review.stderr, "");
    let review = review.json();
    let entries = review[list].as_array().unwrap().iter();
    entries
        .map(|it| format!("{} {}:{}", text(&it["rule"]), text(&it["path"]), it["line"]))
        .collect()
}

fn text(value: &serde_json::Value) -> &str {
    value.as_str().unwrap()
}
