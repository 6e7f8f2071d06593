//! The mock under `check`, `up` and `run`.

use crate::{MISS, app};

#[test]
fn a_wrong_dialogue_or_a_wrong_name_for_one_starts_nothing() {
    let project = app("Scenario: a\nThen the \"greting\" dialogue should have finished");
    project.run(["test"]).exits(2).says("greeting");
    project.edit(
        "dialogues/chat.toml",
        "after = \"forecast\"",
        "after = \"other\"",
    );
    project
        .run(["check"])
        .exits(2)
        .says("dialogues/chat.toml:9");
    assert!(!project.has("greenroom-results/services/app.log"));
}

#[test]
fn each_run_reads_the_dialogues_again_and_answers_for_its_own_misses() {
    let project = app(r#"
        Scenario: a
          When the app hears "Say goodbye"
          Then "$.answer" in the response should be "Hello there"
    "#);
    project.run(["up"]).exits(0);
    project.run(["run"]).exits(1);
    assert!(project.failures()["a"].contains(MISS));
    project.edit("dialogues/chat.toml", "Say hello", "Say goodbye");
    project.run(["run"]).exits(0);

    let project = project.feature("Scenario: swallowed\nWhen the app hears \"Say hello\"");
    project.run(["run"]).exits(1).says(MISS);
    project.run(["down"]).exits(0);
}
