//! Studio's assistant against the model mock, set up rightly and in each wrong way.

use greenroom_testkit::{Finished, Project, studio};

use crate::add_suite;

const BEGIN_A_POSTER: &str = r#"
Scenario: A poster
  Given a project of my own
  And it has the picture "sunrise.png"
  When I send POST "/api/projects/{{project}}/runs" with '{"input": "Make a poster from this photo"}'
  And I remember "$.id" from the response as "run"
"#;

fn with_poster(steps: &str) -> Project {
    let project = studio();
    add_suite(&project, &format!("{BEGIN_A_POSTER}{steps}"));
    project
}

/// After one edit.
fn poster_with(path: &str, old: &str, new: &str) -> Finished {
    let project = with_poster("Then the \"poster\" dialogue should have finished");
    project.edit(path, old, new);
    project.run(["test", "--suite", "extra"])
}

#[test]
fn a_run_that_is_cut_off_and_resumed_again_and_again_makes_one_picture_and_ends_once() {
    let project = with_poster(
        r#"
        Then the "picture" dialogue should be held
        When I run "kill -9 $(cat studio.pid)"
        Then the "picture" dialogue should have been abandoned
        And the "picture" dialogue should be held
        When I send POST "/api/ai/runs/{{run}}/resume"
        And I send POST "/api/ai/runs/{{run}}/resume"
        And I release the "picture" dialogue
        Then the "poster" dialogue should have finished
        When I send GET "/api/ai/runs/{{run}}/events"
        Then the response should contain "completed"
        When I send POST "/api/ai/runs/{{run}}/resume"
        And I send POST "/api/ai/runs/{{run}}/resume"
        And I send GET "/api/ai/runs/{{run}}"
        Then "$.events[?@.type != 'text'].type" in the response should match:
          """
          ["running", "tool_call", "tool_result", "tool_call", "waiting_external", "tool_result", "running", "completed"]
          """
        When I send GET "/api/projects/{{project}}"
        Then "$.files[*].name" in the response should match:
          """
          ["sunrise.png", "generated.png"]
          """
        "#,
    );
    project.write(
        "dialogues/picture.toml",
        "[[dialogue]]\nid = 'picture'\nrole = 'image'\nturn = [{ hold = true }]",
    );
    project.edit(
        "greenroom.toml",
        "bin/studio serve --port {{studio.port}}",
        "for life in 1 2; do bin/studio serve --port {{studio.port}} & echo $! > studio.pid; wait; done",
    );
    project.run(["test", "--suite", "extra"]).exits(0);
}

#[test]
fn a_failure_has_studios_own_account_of_the_run_in_its_evidence() {
    let project = with_poster(
        r#"
        Then the "poster" dialogue should have finished
        And I send GET "/api/ai/runs/{{run}}" expecting 404
        "#,
    );
    project.run(["test", "--suite", "extra"]).exits(1);
    let evidence = project.files("greenroom-results/failures");
    let has_it = |file: &String| project.read(file).contains("called generate_image");
    assert!(evidence.iter().any(has_it), "{evidence:?}");
}

#[test]
fn an_ordinary_model_id_is_refused_and_not_replaced() {
    poster_with(".env.e2e", "e2e-mock-agent-1", "gpt-5-mini")
        .exits(1)
        .says("the model `gpt-5-mini` has no role");
}

#[test]
fn each_model_id_plays_its_own_role_and_no_other() {
    for (own, other, error) in [
        ("agent", "vision", "role `vision`"),
        ("vision", "agent", "no dialogue matches"),
        ("image", "agent", "only the role `image` makes pictures"),
    ] {
        poster_with(".env.e2e", &format!("mock-{own}"), &format!("mock-{other}"))
            .exits(1)
            .says(error);
    }
}

#[test]
fn an_object_that_breaks_studios_own_schema_is_refused() {
    poster_with(
        "dialogues/poster.toml",
        "object = { summary",
        "object = { caption",
    )
    .exits(1)
    .says("breaks the app's schema");
}

#[test]
fn an_unknown_input_or_transition_fails_the_scenario() {
    poster_with("extra.feature", "a poster from", "a flyer from")
        .exits(1)
        .says("nearest: the dialogue \"poster\"");
    let third_turn = "after = \"generate_image\"";
    poster_with(
        "dialogues/poster.toml",
        third_turn,
        "after_error = \"generate_image\"",
    )
    .exits(1)
    .says("has no turn for the result of `generate_image`");
}

#[test]
fn a_studio_that_is_not_the_one_for_tests_runs_no_scenario() {
    for (path, old, new, error) in [
        (".env.e2e", "MODE=mock", "MODE=off", "404"),
        (
            ".env.e2e",
            "data/e2e",
            "data/dev",
            "database_profile: expected \"e2e\", found \"dev\"",
        ),
        (
            "greenroom.toml",
            "seed_version = 1",
            "seed_version = 2",
            "seed_version: expected 2, found 1",
        ),
        (
            "greenroom.toml",
            "bin/studio worker\"\nneeds = [\"studio\"]\nready = {",
            "sleep 99\"\nneeds = [\"studio\"]\nready = { timeout = \"1s\",",
            "build_worker_ready: expected true, found false",
        ),
    ] {
        poster_with(path, old, new)
            .exits(3)
            .says(error)
            .does_not_say("SIGNED IN");
    }
}
