//! Requests, credentials, and what can be expected of a reply.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::{configured, notes, test, with_contract, writes};

#[test]
fn values_stay_values_in_bodies_paths_and_queries() {
    let steps = r#"
        Given I send POST "/api/notes" with '{"title": "{{env.ODD}}"}'
        And I remember "$" from the response as "note"
        When I send POST "/api/echo?q={{note.title}}"
          """
          { "id": {{note.id}}, "text": "<{{note.id}}>" }
          """
        Then "$.query.q" in the response should be "{{env.ODD}}"
        And "$.body" in the response should be '{ "id": 1, "text": "<1>" }'
        When I send GET "/api/notes"
        Then "$[?@.title == '{{env.ODD}}'].id" in the response should be "1"
    "#;
    test(&notes(steps).env("ODD", "a\"b'\\ &c=/{{x}} 好\n")).exits(0);
}

#[test]
fn a_table_is_a_form_and_multipart_with_a_file() {
    let steps = r#"
        When I send POST "/api/echo"
          | a b | 好&  |
          | who | \\@x |
        Then "$.body" in the response should be "a+b=%E5%A5%BD%26&who=%40x"
        When I set the request header "X-Trace" to "7"
        And I send PUT "/api/echo"
          | file | @素材 1.txt |
        Then the response should contain 'filename="素材 1.txt"'
        And the response should contain "inside"
        And "$.headers['x-trace']" in the response should be "7"
    "#;
    test(&notes(steps).file("素材 1.txt", "inside")).exits(0);
}

#[test]
fn each_check_of_a_reply_holds_and_fails_with_its_reason() {
    let doc = |json: &str| format!("\n\"\"\"\n{json}\n\"\"\"");
    let rows = [
        (
            format!("the response should match:{}", doc(r#"[{"title": "A"}]"#)),
            "A",
            "B",
            r#"[0].title: expected "B", found "A""#,
        ),
        (
            format!("the response should include:{}", doc(r#"{"id": 1}"#)),
            "1",
            "2",
            "the nearest has id: expected 2, found 1",
        ),
        (
            format!("the response should not include:{}", doc(r#"{"id": 2}"#)),
            "2",
            "1",
            "the response has such an item",
        ),
        (
            "the response should have 1 item".into(),
            "1",
            "3",
            "has 1 items, not 3",
        ),
        (
            r#""$[0].title" in the response should be "A""#.into(),
            "0",
            "5",
            "$[5].title finds nothing",
        ),
        (
            r#""$[0].title" in the response should not be "B""#.into(),
            "B",
            "A",
            r#"$[0].title in the response is "A""#,
        ),
        (
            r#""$[0].id" in the response should exist"#.into(),
            ".id",
            ".nope",
            "does not exist",
        ),
        (
            r#"the response should not contain "Z""#.into(),
            "Z",
            "A",
            r#"the response contains "A""#,
        ),
        (
            "the response status should be 200".into(),
            "200",
            "201",
            "GET /api/notes answered 200, not 201",
        ),
        (
            r#"the response header "Content-Type" should contain "json""#.into(),
            "json",
            "xml",
            r#"does not contain "xml""#,
        ),
        (
            r#"the value "{{id}}" should be "1""#.into(),
            "\"1",
            "\"9",
            r#"the value is "1", not "9""#,
        ),
        (
            r#"I send GET "/api/notes/9" expecting 404"#.into(),
            " expecting 404",
            "",
            "add to the step: expecting 404",
        ),
        (
            r#"I send GET "/api/notes/9" expecting 404"#.into(),
            "9",
            "1",
            "answered 200, not 404",
        ),
    ];
    for (step, right, wrong, reason) in rows {
        let scenario = |step: &str| {
            notes(&format!(
                "Given a note called \"A\"\nAnd I send GET \"/api/notes\"\nThen {step}"
            ))
        };
        test(&scenario(&step)).exits(0);
        test(&scenario(&step.replace(right, wrong)))
            .exits(1)
            .says(reason);
    }
}

#[test]
fn streams_bytes_and_polls_can_be_checked() {
    let steps = r#"
        When I send GET "/api/events?endless"
        Then the response should have the event "done"
        And I remember "$[0].data.id" from the response as "run"
        When I send GET "/api/events"
        Then the response should match:
          """
          [{ "event": "begun", "data": { "id": {{run}} } }, { "data": "好" }]
          """
        When I send GET "/api/bytes"
        Then the response should be the file "bytes"
        And GET "/api/job" should eventually match:
          """
          { "state": "done" }
          """
    "#;
    let project = notes(steps).file("bytes", [0, 255, 1]);
    test(&project).exits(0);
    project.edit(
        "features/main.feature",
        "match:\n          \"\"\"\n          { \"state\": \"done",
        "match within 1 second:\n\"\"\"\n{ \"state\": \"lost",
    );
    test(&project)
        .exits(1)
        .says(r#"state: expected "lost", found "done""#);
    let absent = "When I send GET \"/api/events?endless\"\nThen the response should not contain \"x\" within 300 ms";
    test(&notes(absent)).exits(1).says("still open");
}

#[test]
fn a_stream_that_breaks_off_shows_what_it_had_but_not_what_it_lacks() {
    let steps = "When I send GET \"/api/events?broken\"\nThen the response should contain \"begun\"\nAnd the response should not contain \"failed\"";
    test(&notes(steps))
        .exits(1)
        .says("broke off")
        .says("should not contain");
}

#[test]
fn the_csrf_cookie_is_read_afresh_with_or_without_its_prefix() {
    for cookie in ["csrf", "__Host-csrf"] {
        let project =
            notes("Given a note called \"A\"\nAnd a note called \"B\"").env("COOKIE", cookie);
        test(&project).exits(0);
        assert_eq!(writes(&project).len(), 4);
    }
    let project = notes("Given a note called \"A\"").env("COOKIE", "other");
    test(&project)
        .exits(1)
        .says("the CSRF cookie `csrf` is missing")
        .says("other");
    assert!(writes(&project).is_empty());
}

#[test]
fn api_steps_act_as_the_right_actor_and_start_no_browser() {
    let steps = r#"
        Given a note called "A"
        When I act as "bot"
        Then I send DELETE "/api/notes/{{id}}"
        When I act as a visitor
        Then I send GET "/api/notes" expecting 401
      @unauthenticated
      Scenario: b
        Then I send GET "/api/notes" expecting 401
    "#;
    let project =
        configured(notes(steps), "actor = \"ann\"", "").env("GREENROOM_CHROMIUM", "/no/browser");
    test(&configured(project, "[api]", "[api]\nactor = 'ann'")).exits(0);
}

#[test]
fn credentials_stay_with_the_app_and_out_of_the_results() {
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    let steps = format!(
        "When I act as \"bot\"\nAnd I send GET \"http://{}/\"\nAnd I send GET \"/api/echo\"\nThen the response should contain \"nothing\"",
        elsewhere.local_addr().unwrap()
    );
    let heard = std::thread::spawn(move || {
        let (mut stream, _) = elsewhere.accept().unwrap();
        let head: Vec<_> = BufReader::new(&stream)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        write!(stream, "HTTP/1.0 200 OK\r\n\r\n").unwrap();
        head.join("\n").to_lowercase()
    });
    test(&notes(&steps))
        .exits(1)
        .says(r#""authorization":"Bearer [redacted]""#)
        .says(r#"=[redacted]","x-csrf":"[redacted]""#);
    let heard = heard.join().unwrap();
    assert!(
        !["cookie", "authorization", "csrf"]
            .iter()
            .any(|header| heard.contains(header)),
        "{heard}"
    );
}

#[test]
fn an_operation_is_called_by_its_id() {
    let steps = r#"
        When I call the "createNote" operation
          """
          { "title": "A" }
          """
        And I remember "$.id" from the response as "id"
        And I call the "listNotes" operation
          | q | a b |
        And I call the "deleteNote" operation
    "#;
    let project = with_contract(notes(steps));
    test(&project).exits(0).says("4 of 4 operations exercised");
    assert!(
        project
            .read("greenroom-results/services/app.log")
            .contains("GET /api/notes?q=a+b")
    );
    project.edit("features/main.feature", "listNotes", "listNote");
    test(&project).exits(2).says("did you mean `listNotes`");
}

#[test]
fn unique_names_hold_within_an_attempt_and_differ_between_them() {
    let steps = "When I run \"echo {{unique.note}},{{unique.note.slug}} >> seen\"\nAnd I run \"echo {{unique.note}} >> seen\"";
    let project = notes(steps);
    project
        .run(["test", "--workers", "1", "--repeat", "2"])
        .exits(0);
    let seen = project.read("seen");
    let names: Vec<_> = seen.split(['\n', ',']).collect();
    assert!(
        names[0].starts_with("E2E note w1-") && names[0].len() == 18,
        "{seen}"
    );
    assert_eq!(names[1], names[0].replace(' ', "-"));
    assert_eq!(names[2], names[0]);
    assert_ne!(names[3], names[0]);
}

#[test]
fn a_seed_of_api_steps_keeps_its_data_and_hands_on_what_it_remembers() {
    let seed = "[seeds.first]\nactor = 'ann'\nsteps = ['a note called \"Seeded\"']\n[api]";
    let steps = "When I open \"/\"\nThen I should see \"Seeded\"\nAnd I send GET \"/api/notes/{{seeds.first.id}}\"";
    test(&configured(notes(steps), "[api]", seed)).exits(0);
}

#[test]
fn what_cannot_work_is_refused_before_anything_starts() {
    for (steps, error) in [
        (
            "When I send GET \"/api/notes/{{id}}\"",
            "no step before this one remembers it",
        ),
        (
            "Then the response status should be 200",
            "there is no response yet",
        ),
        (
            "When I send POST \"/api/notes\" with '{\"a\": }'",
            "JSON is not valid",
        ),
        (
            "When I send GET \"/\"\nThen I remember \"id\" from the response as \"x\"",
            "is not a JSONPath",
        ),
        ("When I send GET \"/\" expecting 2000", "not an HTTP status"),
        ("When I call the \"a\" operation", "OpenAPI document"),
        (
            "Given I open \"/\"\nWhen a note called \"A\"\nThen I should see \"A\"",
            "When is only API calls",
        ),
    ] {
        test(&notes(steps)).exits(2).says(error);
    }
}
