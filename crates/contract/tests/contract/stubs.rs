//! Stubs, checked before they are called.

use greenroom_contract::Contract;

use crate::call::{FINE, JSON, contract, first_notes};

fn api() -> Contract {
    contract("3.1.0", "
servers: [{url: /api}]
paths:
  /pets/mine: {get: {responses: {200: &list {content: {application/json: {schema: {type: array}}}}}}}
  /pets/{id}:
    get:
      parameters: [{name: id, in: path, schema: {type: integer}}]
      responses:
        200:
          headers: {ETag: {required: true}}
          content: {application/json: {schema: {type: object}}}
  /stats/by-day: {get: {responses: {200: *list}}}
  /stats/by-week: {get: {responses: {200: *list}}}
")
}

fn stubbed(pattern: &str, status: u16, json: &str) -> Vec<String> {
    first_notes(api().check_stub("GET", pattern, status, Some(JSON), json.as_bytes()))
}

#[test]
fn a_star_stands_for_the_variable_and_a_query_is_ignored() {
    assert_eq!(stubbed("/api/pets/*?a=b/c", 200, "{}"), FINE);
    assert_eq!(stubbed("/api/pets/mine", 200, "[]"), FINE);
    assert_eq!(
        stubbed("/api/pets/*", 200, "1"),
        ["body: expected an object, found 1"]
    );
}

#[test]
fn a_star_over_literal_paths_must_suit_them_all() {
    for (pattern, operations) in [
        ("/api/stats/*", 2),
        ("/api/stats/by-*", 2),
        ("/api/*/by-day", 1),
    ] {
        assert_eq!(stubbed(pattern, 200, "[]"), FINE);
        assert_eq!(stubbed(pattern, 200, "{}").len(), operations);
    }
}

#[test]
fn a_stub_of_an_undescribed_status_or_path_is_a_violation() {
    assert_eq!(
        stubbed("/api/pets/7", 201, "{}"),
        ["status: expected 200, found 201"]
    );
    assert_eq!(
        stubbed("/api/pet/*", 200, "{}"),
        ["nearest: GET /api/pets/{id}"]
    );
    assert_eq!(stubbed("/config.json", 200, "{}"), FINE);
}

#[test]
fn a_stub_is_named_as_one_and_exercises_nothing() {
    let contract = api();
    let violations = contract.check_stub("get", "/api/pets/7", 200, None, b"");
    assert_eq!(
        violations[0].message,
        "the stubbed 200 reply of GET /api/pets/{id} breaks the contract"
    );
    assert!(contract.coverage().iter().all(|it| it.calls == 0));
}
