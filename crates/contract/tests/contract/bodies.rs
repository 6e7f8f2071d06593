//! Request bodies: JSON, forms and uploads.

use greenroom_contract::Contract;

use crate::call::{FINE, JSON, call, contract};

const FORM: &str = "application/x-www-form-urlencoded";
const MULTIPART: &str = "multipart/form-data; boundary=X";

fn uploads() -> Contract {
    contract(
        "3.0.3",
        "
paths:
  /optional: {post: {requestBody: {content: {application/json: {}}}}}
  /it:
    post:
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/It'}}
          application/x-www-form-urlencoded:
            schema: {$ref: '#/components/schemas/It'}
            encoding: {ids: {explode: false}}
          multipart/form-data:
            schema: {$ref: '#/components/schemas/It'}
            encoding: {files: {contentType: 'image/*, application/json'}}
components:
  schemas:
    It:
      required: [size]
      additionalProperties: false
      properties:
        size: {type: integer}
        note: {type: string}
        ids: {type: array, items: {type: integer}}
        meta: {type: object, properties: {tags: {type: array, items: {type: integer}}}}
        files: {type: array, items: {type: string, format: binary, maxLength: 4}}
",
    )
}

fn sent(content_type: &str, body: impl AsRef<[u8]>) -> Vec<String> {
    call("POST /it").body(content_type, body).faults(&uploads())
}

/// A part is its name, its media type if it is a file, and its content.
fn multipart(parts: &[(&str, &str, &[u8])]) -> Vec<u8> {
    let mut body = Vec::new();
    for (name, media_type, content) in parts {
        let file = match *media_type {
            "" => String::new(),
            media_type => format!("; filename=\"报告\"\r\nContent-Type: {media_type}"),
        };
        let head = format!("--X\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n");
        body.extend([head.as_bytes(), content, b"\r\n"].concat());
    }
    [body, b"--X--\r\n".to_vec()].concat()
}

#[test]
fn a_required_body_must_be_there_unless_it_is_not_known() {
    let contract = uploads();
    assert_eq!(
        call("POST /it").faults(&contract),
        [format!(
            "body: expected {JSON}, {FORM} or multipart/form-data, found none"
        )]
    );
    assert_eq!(sent(JSON, ""), ["body: expected JSON, found none"]);
    assert_eq!(
        call("POST /it").unknown_body(MULTIPART).faults(&contract),
        FINE
    );
    assert_eq!(
        call("POST /optional").body(JSON, "").faults(&contract),
        FINE
    );
}

#[test]
fn a_body_must_be_of_a_declared_type_even_if_it_is_not_known() {
    assert_eq!(
        call("POST /optional")
            .unknown_body("text/plain")
            .faults(&uploads()),
        ["Content-Type: expected application/json, found text/plain"]
    );
}

#[test]
fn json_is_not_coerced() {
    assert_eq!(sent(JSON, "\u{feff}{\"size\": 1}"), FINE);
    assert_eq!(
        sent(JSON, r#"{"size": "1"}"#),
        [r#"body at /size: expected an integer, found "1""#]
    );
    assert_eq!(
        sent(JSON, "{size"),
        ["body: not JSON: key must be a string at line 1 column 2"]
    );
}

#[test]
fn a_form_is_read_by_its_schema_and_encoding() {
    assert_eq!(
        sent(FORM, "size=1&note=%7B%7D&ids=1,2&meta[tags][]=3"),
        FINE
    );
    assert_eq!(sent(FORM, r#"size=1&ids=1&meta={"tags":[3]}"#), FINE);
    assert_eq!(
        sent(FORM, "size=1&meta[tags][0]=x"),
        [r#"body at /meta/tags/0: expected an integer, found "x""#]
    );
    assert_eq!(
        sent(FORM, "note=a"),
        ["body at /size: required, but missing from an object with `note`"]
    );
}

#[test]
fn a_form_whose_names_clash_or_nest_without_end_is_only_a_violation() {
    assert_eq!(
        sent(FORM, "size=1&size[a]=2"),
        ["body at /size: expected an integer, found an array of length 2"]
    );
    assert_eq!(
        sent(FORM, format!("size{}=1", "[a]".repeat(100_000))).len(),
        1
    );
}

#[test]
fn multipart_holds_text_lists_json_and_files() {
    let valid = multipart(&[
        ("size", "", b"1"),
        ("ids", "", b"1"),
        ("ids", "", b"2"),
        ("meta", JSON, br#"{"tags": [1]}"#),
        ("files", "image/png", b"\x89\xff\r\n"),
        ("files", JSON, b"[1]"),
    ]);
    assert_eq!(sent(MULTIPART, &valid), FINE);
    assert_eq!(sent(MULTIPART, &valid[..valid.len() - 9]).len(), 1);

    let wrong = multipart(&[
        ("size", "image/png", b"1"),
        ("meta", "", br#"{"tags": ["1"]}"#),
        ("files", "text/csv", b"a"),
    ]);
    assert_eq!(
        sent(MULTIPART, wrong),
        [
            "part `files`: expected image/*, application/json, found text/csv",
            r#"body at /size: expected an integer, found "(the file 报告)""#,
            r#"body at /meta/tags/0: expected an integer, found "1""#,
        ]
    );
}
