//! `--trace` and `--video`, always, on failure and on retry.

use greenroom_testkit::Project;
use serde_json::Value;

use crate::echo;

const SCENARIOS: &str = r#"
  Scenario: Passing
    Given I open "/"
    When I click the "Paint" button
  Scenario: Failing
    Given I open "/"
    Then I should see "nothing" within 1 second
"#;

/// The evidence of each attempt, in order. A shard keeps it as data.
fn evidence(project: &Project, options: &[&str]) -> Vec<Value> {
    project
        .run([&["test", "--shard", "1/1"], options].concat())
        .exits(1)
        .says("1 passed, 1 failed");
    let shard: Value = serde_json::from_str(&project.read("greenroom-results/shard.json")).unwrap();
    let cases = shard["run"]["cases"].as_array().unwrap().iter();
    cases
        .flat_map(|case| case["attempts"].as_array().unwrap())
        .map(|attempt| attempt["evidence"].clone())
        .collect()
}

#[test]
fn a_trace_shows_each_step_with_its_target_and_a_video_each_change() {
    let project = echo("").feature(SCENARIOS);
    let passing = &evidence(&project, &["--trace", "--video"])[0];
    let [opened, before, after] = &passing["trace"].as_array().unwrap()[..] else {
        panic!("{passing}")
    };
    assert_eq!(
        [&opened["step"], &before["step"], &after["step"]],
        [0, 1, 1]
    );
    assert!(before["is_after"] == false && before["target"][2].as_f64().unwrap() > 20.0);
    assert_ne!(before["path"], after["path"]);
    let frames = passing["videos"][0]["frames"].as_array().unwrap();
    for path in [&before["path"], &frames[0][1]] {
        assert!(
            project
                .read(&format!("greenroom-results/{}", path.as_str().unwrap()))
                .contains("JFIF")
        );
    }
}

#[test]
fn a_profile_can_keep_them_only_on_failure_or_on_retry() {
    let project = echo("[profiles.default]\ntrace = 'on-failure'\nvideo = 'on retry'\nretries = 1")
        .feature(SCENARIOS);
    let has = |list: &Value| list.as_array().is_some_and(|list| !list.is_empty());
    let kept: Vec<_> = evidence(&project, &[])
        .iter()
        .map(|it| (has(&it["trace"]), has(&it["videos"])))
        .collect();
    assert_eq!(kept, [(false, false), (true, false), (true, true)]);
}
