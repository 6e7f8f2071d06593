//! Which operation a call is, and what is known about operations.

use greenroom_contract::{Contract, In};

use crate::call::{FINE, call, contract};

fn pets() -> Contract {
    contract(
        "3.1.0",
        "
servers: [{url: 'https://api.example.com/api/v1/'}]
paths:
  /: {get: {}}
  /pets/{id}:
    parameters: [{name: id, in: path, schema: {type: integer}}, {name: deep, in: query}]
    get: {operationId: getPet}
    put:
      operationId: putPet
      parameters: [{name: deep, in: query, required: true}, {name: X-Key, in: header}]
      requestBody: {content: {multipart/form-data: {}}}
  /pets/mine: {get: {operationId: mine}}
  /pets/{id}:feed: {get: {operationId: feed}}
  /报告/{name}.{type}:
    get: {operationId: report, parameters: [{name: type, in: path, schema: {enum: [pdf]}}]}
  /health: {servers: [{url: /}], get: {operationId: health}}
",
    )
}

fn called(contract: &Contract) -> Vec<(String, usize)> {
    let called = contract.coverage().into_iter().filter(|it| it.calls > 0);
    called
        .map(|it| (it.id.unwrap_or(it.path), it.calls))
        .collect()
}

#[test]
fn a_call_is_the_operation_with_the_most_literal_path() {
    for (path, id) in [
        ("/api/v1/pets/7", "getPet"),
        ("/api/v1/pets/mine", "mine"),
        ("/api/v1/pets/7:feed", "feed"),
        ("/api/v1/报告/a%2Fb.c.pdf", "report"),
        ("/api/v1", "/api/v1/"),
        ("/health", "health"),
    ] {
        let contract = pets();
        assert_eq!(call(&format!("GET {path}")).faults(&contract), FINE);
        assert_eq!(called(&contract), [(id.to_owned(), 1)]);
    }
}

#[test]
fn the_prefix_is_the_first_servers_path_and_the_host_does_not_count() {
    for (servers, prefix) in [
        ("[]", ""),
        ("[{url: /}]", ""),
        ("[{url: /api/v1}, {url: /other}]", "/api/v1"),
        ("[{url: ./api}]", "/api"),
        ("[{url: 'https://api.example.com'}]", ""),
        ("[{url: '//example.com/api/'}]", "/api"),
        ("[{url: 'localhost:3000/api'}]", "/api"),
        (
            "[{url: 'http://{host}:{port}/v{n}', variables: {n: {default: 2}}}]",
            "/v2",
        ),
    ] {
        assert_eq!(
            contract("3.0.3", &format!("servers: {servers}")).prefix(),
            prefix,
            "{servers}"
        );
    }
}

#[test]
fn only_calls_under_the_prefix_are_covered() {
    let contract = pets();
    let paths = ["/api/v1", "/api/v1/x", "/health", "/api/v10", "/app.js"];
    assert_eq!(
        paths.map(|it| contract.covers(it)),
        [true, true, true, false, false]
    );
    assert_eq!(call("GET /app.js").answered(200).faults(&contract), FINE);
}

#[test]
fn an_undescribed_call_is_a_violation_whatever_the_answer() {
    for (line, note) in [
        (
            "GET /api/v1/pet/1234567",
            "nearest: GET /api/v1/pets/{id} (getPet)",
        ),
        (
            "PUT /api/v1/pets/7/",
            "nearest: PUT /api/v1/pets/{id} (putPet)",
        ),
        (
            "DELETE /api/v1/pets/7",
            "nearest: GET /api/v1/pets/{id} (getPet)",
        ),
        (
            "OPTIONS /api/v1/pets/7",
            "nearest: GET /api/v1/pets/{id} (getPet)",
        ),
        ("GET /api/v1/users", "openapi.yaml has no operation like it"),
    ] {
        for status in [200, 404] {
            let violations = call(line).answered(status).violations(&pets());
            assert_eq!(
                violations[0].message,
                format!("{line} is not in the contract")
            );
            assert_eq!(violations[0].notes[0], note);
        }
    }
}

#[test]
fn head_and_preflights_are_fine_and_exercise_nothing() {
    let contract = pets();
    let preflight = call("OPTIONS /api/v1/pets/7").header("Access-Control-Request-Method", "PUT");
    assert_eq!(preflight.answered(204).faults(&contract), FINE);
    assert_eq!(
        call("HEAD /api/v1/pets/7").answered(200).faults(&contract),
        FINE
    );
    assert_eq!(called(&contract), []);
}

#[test]
fn coverage_counts_the_calls_of_all_threads() {
    let contract = pets();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| call("GET /api/v1/pets/7").faults(&contract));
        }
    });
    assert_eq!(called(&contract), [("getPet".to_owned(), 4)]);
    assert_eq!(contract.coverage().len(), 7);
}

#[test]
fn an_operation_is_found_by_its_id() {
    let operation = pets().operation("putPet").unwrap();
    assert_eq!(
        (operation.method, operation.path.as_str()),
        ("PUT", "/api/v1/pets/{id}")
    );
    let parameters: Vec<_> = operation
        .parameters
        .iter()
        .map(|it| (it.name.as_str(), it.place, it.required))
        .collect();
    assert_eq!(
        parameters,
        [
            ("id", In::Path, true),
            ("deep", In::Query, true),
            ("X-Key", In::Header, false)
        ]
    );
    assert_eq!(operation.media_types, ["multipart/form-data"]);
}

#[test]
fn an_unknown_or_repeated_id_is_an_error() {
    assert_eq!(
        pets().operation("getPets").unwrap_err().notes,
        ["did you mean `getPet`?"]
    );
    let twice = contract(
        "3.1.0",
        "paths: {/a: {get: {operationId: a}, put: {operationId: a}}}",
    );
    assert_eq!(
        twice.operation("a").unwrap_err().message,
        "two operations have the id `a`"
    );
}
