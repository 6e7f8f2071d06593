//! Statuses, media types and headers of replies, and requests that are wrong on purpose.

use greenroom_contract::Contract;

use crate::call::{FINE, JSON, call, contract};

fn api() -> Contract {
    contract(
        "3.1.0",
        "
paths:
  /statuses:
    get:
      responses:
        default: {content: {application/problem+json: {schema: {const: other}}}}
        2XX: {content: {application/json: {schema: {const: range}}}}
        200: {$ref: '#/components/responses/Exact'}
        202: {description: Says nothing of a body}
  /media:
    get:
      responses:
        200:
          content:
            '*/*': {schema: {const: any}}
            text/*: {schema: {type: integer}}
            text/event-stream: {schema: {type: object}}
            application/json; version=1: {schema: {const: 1}}
            application/json; version=2: {schema: {const: 2}}
            application/geo+json: {schema: {type: string, format: binary}}
  /pets:
    post:
      parameters: [{name: n, in: query, schema: {type: integer}}]
      responses:
        201:
          headers:
            Location: {required: true}
            X-Left: {schema: {type: integer}}
        422: {content: {application/json: {schema: {required: [detail]}}}}
  /me: {get: {security: [{session: []}], responses: {200: {}}}}
components:
  responses:
    Exact: {content: {application/json: {schema: {const: exact}}}}
",
    )
}

fn replied(line: &str, status: u16, content_type: &str, body: &str) -> Vec<String> {
    call(line)
        .answered(status)
        .body(content_type, body)
        .faults(&api())
}

#[test]
fn a_status_is_described_by_itself_then_its_range_then_the_default() {
    for (status, content_type, expected) in [
        (200, "Application/JSON; charset=utf-8", r#""exact""#),
        (201, JSON, r#""range""#),
        (500, "application/problem+json", r#""other""#),
    ] {
        assert_eq!(
            replied("GET /statuses", status, content_type, expected),
            FINE
        );
        assert_eq!(
            replied("GET /statuses", status, content_type, "0"),
            [format!("body: expected {expected}, found 0")]
        );
    }
}

#[test]
fn a_body_is_expected_where_one_is_described_and_can_be_sent() {
    let empty = |line, status| call(line).answered(status).faults(&api());
    assert_eq!(
        empty("GET /statuses", 200),
        ["body: expected application/json, found none"]
    );
    assert_eq!(empty("GET /statuses", 204), FINE);
    assert_eq!(empty("GET /media", 304), FINE);
    assert_eq!(empty("HEAD /statuses", 200), FINE);
    assert_eq!(
        replied("GET /statuses", 202, "text/plain", "Accepted"),
        FINE
    );
}

#[test]
fn a_page_where_json_should_be_is_a_violation() {
    assert_eq!(
        replied("GET /statuses", 200, "text/html", "<html>"),
        ["Content-Type: expected application/json, found text/html"]
    );
}

#[test]
fn the_most_specific_media_range_applies() {
    for (content_type, expected) in [
        ("application/vnd.x+json", r#"expected "any", found 0.5"#),
        ("text/plain", "expected an integer, found 0.5"),
        ("application/json;version=1", "expected 1, found 0.5"),
        (
            "application/json; charset=utf-8; version=2",
            "expected 2, found 0.5",
        ),
    ] {
        assert_eq!(
            replied("GET /media", 200, content_type, "0.5"),
            [format!("body: {expected}")]
        );
    }
}

#[test]
fn streams_and_binary_bodies_are_checked_by_media_type_only() {
    for content_type in ["text/event-stream", "image/png", "application/geo+json"] {
        assert_eq!(replied("GET /media", 200, content_type, "data: {"), FINE);
    }
}

#[test]
fn a_replys_headers_are_checked() {
    let created = || call("POST /pets").answered(201);
    assert_eq!(created().header("location", "/pets/1").faults(&api()), FINE);
    assert_eq!(
        created().header("x-left", "few").faults(&api()),
        [
            "header `Location`: required, but missing",
            r#"header `X-Left`: expected an integer, found "few""#
        ]
    );
}

#[test]
fn a_wrong_request_that_is_refused_is_no_violation_but_its_reply_may_be() {
    assert_eq!(
        replied("POST /pets?n=x", 422, JSON, r#"{"detail": 1}"#),
        FINE
    );
    assert_eq!(replied("POST /pets?n=x", 400, "text/plain", "no"), FINE);
    assert_eq!(
        replied("POST /pets?n=x", 422, JSON, "{}"),
        ["body at /detail: required, but missing from an empty object"]
    );
}

#[test]
fn a_wrong_request_that_is_accepted_or_crashes_the_app_is_a_violation() {
    for status in [201, 500] {
        let violations = call("POST /pets?n=x").answered(status).violations(&api());
        assert_eq!(
            violations[0].message,
            "the request of POST /pets breaks the contract"
        );
        assert_eq!(
            violations[0].notes[1],
            format!("in POST /pets, answered {status}")
        );
    }
}

#[test]
fn an_undescribed_status_for_a_right_request_is_a_violation() {
    assert_eq!(replied("POST /pets?n=1", 500, JSON, "{}"), FINE);
    for status in [200, 401, 404] {
        assert_eq!(
            replied("POST /pets?n=1", status, JSON, "{}"),
            [format!("status: expected 201 or 422, found {status}")]
        );
    }
}

#[test]
fn an_operation_that_takes_credentials_may_refuse_them() {
    assert_eq!(replied("GET /me", 401, JSON, "{}"), FINE);
    assert_eq!(
        replied("GET /me", 404, JSON, "{}"),
        ["status: expected 200, found 404"]
    );
}
