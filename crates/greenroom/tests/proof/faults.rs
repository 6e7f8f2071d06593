//! What `prove` faults, what it leaves alone, and when it says that it has shown nothing.

use crate::{notes, proof_of, table};

const ADD: &str = r#"I send POST "/api/notes" with '{"title": "{{unique.note}}"}'"#;
const IS_KEPT: &str = r#"I send GET "/api/notes"
    And the response should contain "{{unique.note}}""#;

#[test]
fn fixtures_and_cleanup_are_left_alone_and_no_data_is_lost_or_left() {
    let project = notes().feature(&format!(
        r#"
  Scenario: in the browser
    Given I open "/"
    And I add the note "{{{{unique.fixture}}}}"
    And I remember "$.id" from the response to POST "/api/notes" as "fixture"
    And afterwards I send DELETE "/api/notes/{{{{fixture}}}}"
    When I add the note "{{{{unique.note}}}}"
    * I remember "$.id" from the response to POST "/api/notes" as "id"
    * afterwards I send DELETE "/api/notes/{{{{id}}}}"
    Then I should see "{{{{unique.note}}}}"
  Scenario: cleans up whatever is last
    When {ADD}
    And I send GET "/api/notes"
    Then I remember "$[-1].id" from the response as "last"
    And afterwards I send DELETE "/api/notes/{{{{last}}}}"
    And the response should contain "{{{{unique.note}}}}"
  Scenario: has its cleanup at the end
    Given {ADD}
    And I remember "$.id" from the response as "own"
    When a note called "{{{{unique.other}}}}"
    Then I send GET "/api/notes"
    And the response should contain "{{{{unique.other}}}}"
    And afterwards I send DELETE "/api/notes/{{{{own}}}}"
"#
    ));
    let seed = r#"[seeds.shared]
actor = "bot"
steps = ['''I send POST "/api/notes" with '{"title": "Shared"}' ''']"#;
    project.append("greenroom.toml", seed);
    let report = project
        .run(["prove", "--json", "--workers", "1"])
        .exits(0)
        .json();
    for name in [
        "in the browser",
        "cleans up whatever is last",
        "has its cleanup at the end",
    ] {
        let expected = [
            "proven",
            "noticed | its When left out",
            "noticed | POST /api/notes dropped",
            "noticed | POST /api/notes answered with 500",
        ];
        assert_eq!(proof_of(&report, name), expected, "{name}");
    }
    assert_eq!(table(&report["scenarios"], &["notes"]), ["[]"; 3]);
    let log = project.read("greenroom-results/services/app.log");
    let (made, deleted) = (log.matches("POST /api/notes 201"), log.matches(" 204 "));
    assert_eq!(made.count(), deleted.count() + 1, "{log}");
    assert!(!log.contains("DELETE /api/notes/1 "), "{log}");
}

#[test]
fn what_cannot_be_tried_is_a_finding_unless_it_is_waived_with_a_reason() {
    let project = notes().feature(&format!(
        r#"
  Scenario: no When
    Given {ADD}
    Then {IS_KEPT}

  # Fault: drop POST /api/pages/*
  Scenario: declares what it never sends
    When {ADD}
    Then {IS_KEPT}

  Scenario: passes only once
    When I run "mkdir once"
    Then I run "test -d once"

  # greenroom: allow writes-ignored
  Scenario: no reason
    When {ADD}
    Then the response status should be 201

  # greenroom: allow writes-ignored because it is about the status alone
  # fault： FAIL post “/api/notes”
  @tagged
  Scenario Outline: waived
    When {ADD}
    Then the response status should be <status>
    Examples:
      | status |
      | 201    |

  Scenario: only a guard would see it
    Given I open "/"
    When I add the note "{{{{unique.note}}}}"
    Then the page should have sent POST "/api/notes"
"#
    ));
    project.edit(
        "web/index.html",
        "value }).then(list)",
        "value }).then((it) => it.ok || missing())",
    );
    let report = project.run(["prove", "--json"]).exits(1).json();
    assert_eq!(
        table(&report["findings"], &["rule", "line"]),
        [
            "no-when | 2",
            "unproven | 7",
            "unproven | 13",
            "writes-ignored | 18",
            "writes-ignored | 32"
        ]
    );
    assert_eq!(
        table(&report["waived"], &["because"]),
        ["it is about the status alone"]
    );
    assert_eq!(
        proof_of(&report, "waived")[3],
        "noticed | POST /api/notes answered with 500"
    );
    assert_eq!(
        proof_of(&report, "only a guard would see it")[3],
        "slept | POST /api/notes answered with 500"
    );
    project
        .run(["prove", "--name", "declares|no reason"])
        .exits(1)
        .says("its When causes no such request; its writes are POST /api/notes")
        .says("the waiver on line 17 does not count")
        .does_not_say("PASSED");
}

#[test]
fn a_reply_that_cannot_be_replayed_is_not_what_a_scenario_notices() {
    let steps = r#"Given I open "/"
    When I add the note "{{unique.note}}"
    Then the status should contain "Kept""#;
    let again = "When I reload the page\nThen I should see \"{{unique.note}}\"";
    let project = notes().feature(&format!(
        "Scenario: believes it\n{steps}\nScenario: looks again\n{steps}\n{again}"
    ));
    let stream =
        "response.writeHead(200, { 'content-type': 'text/event-stream' }).end('data: Kept')";
    project.edit("server.js", "reply(201, notes.get(lastId))", stream);
    project.edit(
        "web/index.html",
        "value }).then(list)",
        "value }).then(async (it) => ($('p').textContent = await it.text()))",
    );
    let report = project.run(["prove", "--json"]).exits(1).json();
    for (name, status, outcome) in [
        ("believes it", "unproven", "untried"),
        ("looks again", "proven", "noticed"),
    ] {
        let proof = proof_of(&report, name);
        assert_eq!(proof[0], status);
        assert_eq!(proof[2], format!("{outcome} | POST /api/notes dropped"));
    }
}

#[test]
fn a_when_in_code_is_faulted_with_all_that_it_calls() {
    let code = "import { When } from 'greenroom';
When('code adds {string}', async ({ api, cleanup }, title: string) => {
  const { body } = await api.post('/api/notes', { title });
  cleanup(() => api.delete(`/api/notes/${body.id}`));
});";
    let project = notes().file("steps/own.ts", code).feature(&format!(
        "Scenario: a\nWhen code adds \"{{{{unique.note}}}}\"\nThen {IS_KEPT}"
    ));
    let report = project.run(["prove", "--json"]).exits(0).json();
    assert_eq!(
        proof_of(&report, "a")[1..3],
        [
            "noticed | its When left out",
            "noticed | POST /api/notes dropped"
        ]
    );
}

#[test]
fn a_run_that_shows_nothing_is_not_green() {
    let with = |scenario: &str| notes().feature(scenario).run(["prove"]);
    with("Scenario: red\nWhen I run \"false\"")
        .exits(1)
        .says("faults are tried only after a green run");
    with("# greenroom: allow no-when because it only looks\nScenario: a\nThen I run \"true\"")
        .exits(4)
        .says("no scenario was shown to go red");
    with("@skip\nScenario: a\nWhen I run \"true\"").exits(4);
    for (comment, error) in [
        (
            "Fault: lose POST /api/notes",
            "this is no fault that `prove` can cause",
        ),
        ("Fault: drop GET /api/notes", "only a write can be dropped"),
        ("Fault: drop PSOT /api/notes", "is not a method"),
    ] {
        with(&format!("# {comment}\nScenario: a\nWhen I run \"true\""))
            .exits(2)
            .says(error)
            .says("main.feature:2");
    }
}
