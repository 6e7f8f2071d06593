//! Steps that are defined from steps.

use greenroom_testkit::Project;

use crate::{notes, test};

fn defining(definitions: &str, steps: &str) -> Project {
    Project::new()
        .config("")
        .file("steps/own.feature", format!("Feature: Own\n{definitions}"))
        .feature(&format!("Scenario: a\n{steps}"))
}

#[test]
fn a_parameter_is_a_string_a_number_or_a_word_and_stays_a_value() {
    let definitions = r#"
      Scenario: I note <what> and "<more>"
        * I run "echo {{what}}/<more> >> seen"
      Scenario: I pass <what> on
        * I note "<what>!" and {{what}}
        * I remember "{{what}}" as "last"
    "#;
    let steps = r#"
        When I note "a \"b\"; $(c)" and 007
        And I pass 'x' on
        And I note word and “{{last}}” within 5 seconds
    "#;
    let project = defining(definitions, steps);
    test(&project).exits(0);
    assert_eq!(project.read("seen"), "a \"b\"; $(c)/007\nx!/x\nword/x\n");
}

#[test]
fn any_language_will_do_and_the_projects_phrase_wins() {
    let definitions = "# language: zh-CN\n功能: 步骤\n场景: 记下<内容>共<次数>次\n* I open \"{{内容}}{{次数}}\"\n场景: I open <path>\n* I run \"echo {{path}} > seen\"";
    let project = Project::new()
        .config("")
        .file("steps/中文.feature", definitions);
    let project = project.file(
        "features/a.feature",
        "# language: zh-CN\n功能: 甲\n场景: 乙\n当记下“你 好”共3次",
    );
    test(&project).exits(0);
    assert_eq!(project.read("seen"), "你 好3\n");
}

#[test]
fn a_table_or_a_doc_string_can_be_read_or_handed_on() {
    let definitions = r#"Feature: More
      Scenario: I submit:
        * I send POST "/api/echo?to={{table.To}}"
          | {{table}} |
      Scenario: I post:
        * I send POST "/api/echo"
          """
          {{docstring}}
          """
    "#;
    let steps = r#"
        When I submit:
          | To | Ann |
          | n  | 1   |
        Then the response should contain "To=Ann&n=1"
        And "$.query.to" in the response should be "Ann"
        When I post:
          """
          {"a": "{{env.ODD}}"}
          """
        Then "$.body" in the response should be '{"a": "x\"y"}'
    "#;
    test(
        &notes(steps)
            .file("steps/more.feature", definitions)
            .env("ODD", "x\"y"),
    )
    .exits(0);
}

#[test]
fn a_failure_shows_the_chain_from_the_scenario_down() {
    let project = defining(
        "Scenario: outer\n* inner\nScenario: inner\n* I run \"false\"",
        "When outer",
    );
    let output = test(&project)
        .exits(1)
        .says("--> steps/own.feature:5")
        .output();
    let chain = [
        "When outer  (features/main.feature:3)",
        "* inner  (steps/own.feature:3)",
    ]
    .map(|line| output.find(line).expect(&output));
    assert!(chain.is_sorted());
}

#[test]
fn cycles_ambiguity_and_slips_are_refused() {
    for (definitions, step, error) in [
        (
            "Scenario: a\n* b\nScenario: b\n* afterwards a",
            "a",
            "a cycle: `a`",
        ),
        (
            "Scenario: I buy <n> pens\n* I run \"true\"\nScenario: I buy 2 <things>\n* I run \"true\"",
            "I buy 2 pens",
            "ambiguous step",
        ),
        (
            "Scenario: a shelf called <name>\n* I run \"true\"",
            "a shelf caled \"A\"",
            "nearest: a shelf called <name>",
        ),
        (
            "Scenario: a <name>\n* I run \"{{nmae}}\"",
            "a b",
            "did you mean `name`",
        ),
    ] {
        test(&defining(definitions, &format!("When {step}")))
            .exits(2)
            .says(error);
    }
    let unused = defining("Scenario: a\n* a", "When I run \"true\"");
    unused.run(["check"]).exits(2).says("a cycle");
    unused
        .run(["steps", "own"])
        .says("a  (steps/own.feature:2)")
        .does_not_say("I click");
}

#[test]
fn a_password_given_to_a_defined_step_is_masked_in_the_source() {
    let project = defining(
        "Scenario: I enter with <password>\n* I run \"echo {{password}}; false\"",
        "When I enter with \"hunter 2\"",
    );
    test(&project).exits(1).does_not_say("hunter");
    assert!(
        !project
            .read("greenroom-results/messages.ndjson")
            .contains("hunter")
    );
}
