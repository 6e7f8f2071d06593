//! Reading a document: its formats, its versions and its other files.

use std::fs;

use greenroom_contract::{Contract, Loader, Location};
use greenroom_core::{Diagnostic, Source};
use serde_json::json;
use url::Url;

use crate::call::{FINE, JSON, call, load, of_schemas, replied};

fn violation(contract: &Contract) -> Diagnostic {
    call("POST /it")
        .answered(200)
        .body(JSON, "1")
        .violations(contract)
        .remove(0)
}

fn replying(schema: serde_json::Value) -> serde_json::Value {
    let responses = json!({ "200": { "content": { JSON: { "schema": schema } } } });
    json!({ "openapi": "3.1.0", "paths": { "/it": { "post": { "responses": responses } } } })
}

#[test]
fn what_is_not_openapi_3_0_or_3_1_is_refused_by_name() {
    for (text, expected) in [
        (
            "swagger: '2.0'",
            "is Swagger 2.0, and only OpenAPI 3.0 and 3.1 are supported",
        ),
        (
            "openapi: 3.10.0",
            "is OpenAPI 3.10.0, and only OpenAPI 3.0 and 3.1 are supported",
        ),
        ("", "is not an OpenAPI document"),
        ("<!doctype html>", "is not an OpenAPI document"),
        (r#"{"detail": "Not Found"}"#, "is not an OpenAPI document"),
    ] {
        assert_eq!(
            load(text).err().unwrap().message,
            format!("openapi.yaml {expected}")
        );
    }
}

#[test]
fn a_space_that_only_looks_plain_is_named() {
    for slip in ["  title:\u{a0}Pets", "\u{a0}\u{a0}title: Pets"] {
        let text = format!("openapi: 3.1.0\ninfo:\n{slip}\n  version: '1'");
        let error = load(&text).err().unwrap().to_string();
        assert!(error.contains("line 3 has a no-break"), "{error}");
    }
}

#[test]
fn a_slip_in_the_document_is_shown_at_its_line() {
    for (text, message) in [
        ("{\n\"a\": ,\n}", "openapi.yaml is not valid JSON"),
        (
            "openapi: 3.1.0\nopenapi: 3.1.0",
            "openapi.yaml is not valid YAML",
        ),
        (
            "openapi: 3.1.0\npaths: {/a: {get: {responses: {“200”: {}, default: {}}}}}",
            "the status “200” has curly quotes; type straight ones",
        ),
        ("openapi: 3.1\npaths: [/a]", "`paths` must be a map"),
        (
            "openapi: 3.0\npaths: {pets: {}}",
            "the path `pets` must start with a slash",
        ),
        (
            "openapi: 3.1.0\nservers: [{url: '/{v}'}]",
            "a variable in the server's path `/{v}` has no default",
        ),
    ] {
        let problem = load(text).err().unwrap();
        assert_eq!(
            (problem.message.as_str(), problem.place.unwrap().line),
            (message, 2)
        );
    }
}

#[test]
fn yaml_is_version_1_2_with_merges() {
    let contract = of_schemas(
        "3.0.3",
        "Base: &base {enum: [no, on, 2024-01-01, 1_0]}\nIt: {<<: *base, properties: {1.0: {}}}",
    );
    assert_eq!(
        replied(&contract, "false"),
        [r#"body: expected "no", "on", "2024-01-01" or "1_0", found false"#]
    );
    assert_eq!(violation(&contract).place.unwrap().line, 6);
}

#[test]
fn a_rule_is_found_on_its_line_however_the_file_was_saved() {
    let clean = format!(
        "{:#}",
        replying(json!({ "title": "说明 😀", "type": "string" }))
    );
    for text in [
        clean.replace("  ", "\t"),
        clean.replace('😀', r"\ud83d\ude00"),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean,
    ] {
        let place = violation(&load(&text).unwrap()).place.unwrap();
        assert_eq!((place.line, &place.text[place.marked]), (12, r#""type""#));
    }
}

#[test]
fn a_minified_document_is_not_quoted() {
    let violation = violation(&load(&replying(json!({ "type": "string" })).to_string()).unwrap());
    assert_eq!(violation.place, None);
    assert_eq!(
        violation.notes.last().unwrap(),
        "see openapi.yaml#/paths/~1it/post/responses/200/content/application~1json/schema/type"
    );
}

#[test]
fn references_lead_from_file_to_file_and_back() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("my parts")).unwrap();
    for (name, text) in [
        (
            "openapi.yaml",
            "openapi: 3.0.3\npaths: {/it: {$ref: my parts/it.yaml}}\ncomponents: {schemas: {Id: {type: integer}}}",
        ),
        (
            "my parts/it.yaml",
            "post: {responses: {200: {content: {application/json: {schema: {$ref: './宠物.json#/Pet'}}}}}}",
        ),
        (
            "my parts/宠物.json",
            r##"{"Pet": {"properties": {"friend": {"$ref": "#/Pet"}, "id": {"$ref": "../openapi.yaml#/components/schemas/Id"}},
            "type": "object"}}"##,
        ),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let file = folder.path().join("my parts/../openapi.yaml");
    let source = Source::read(&file, "api/openapi.yaml").unwrap();
    let contract = Contract::load(source, Location::File(file)).unwrap();
    assert_eq!(replied(&contract, r#"{"friend": {"id": 1}}"#), FINE);
    assert_eq!(
        replied(&contract, r#"{"friend": {"id": true}}"#),
        ["body at /friend/id: expected an integer, found true"]
    );
    let place = violation(&contract).place.unwrap();
    assert_eq!(
        (place.path.as_str(), place.line),
        ("api/my parts/宠物.json", 2)
    );
}

#[test]
fn a_document_that_cannot_be_had_is_an_error_that_says_why() {
    for (reference, cause) in [
        ("gone.yaml#/Pet", "cannot read gone.yaml: "),
        (
            "http://localhost/pet.json",
            "http://localhost/pet.json was not fetched",
        ),
    ] {
        let violation =
            violation(&load(&replying(json!({ "$ref": reference })).to_string()).unwrap());
        assert_eq!(
            violation.message,
            format!("cannot check POST /it: the reference `{reference}` leads nowhere")
        );
        assert!(violation.notes[0].starts_with(cause), "{violation}");
    }
}

fn served(document: &serde_json::Value) -> Loader {
    let url = Url::parse("http://localhost/docs/openapi.json?v=1").unwrap();
    Loader::new(
        Source::new(url.as_str(), document.to_string()),
        Location::Url(url),
    )
    .unwrap()
}

#[test]
fn the_siblings_of_a_served_document_are_asked_for_once_each() {
    let mut document = replying(json!({ "allOf": [{ "$ref": "a.yaml" }, { "$ref": "a.yaml#" }] }));
    document["servers"] = json!([{ "url": "." }]);
    let mut loader = served(&document);
    let mut fetched = Vec::new();
    while let Some(url) = loader.wanted() {
        let text = if fetched.is_empty() {
            "$ref: ../b.yaml"
        } else {
            "type: string"
        };
        loader.supply(&url, Ok(Source::new(url.as_str(), text)));
        fetched.push(url.path().to_owned());
    }
    assert_eq!(fetched, ["/docs/a.yaml", "/b.yaml"]);
    let reply = call("POST /docs/it").answered(200).body(JSON, "1");
    assert_eq!(
        reply.faults(&loader.finish().unwrap()),
        ["body: expected a string, found 1"]
    );
}

#[test]
fn a_served_document_cannot_refer_to_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "type: integer").unwrap();
    let reference = Url::from_file_path(&file).unwrap();
    let contract = served(&replying(json!({ "$ref": reference })))
        .finish()
        .unwrap();
    assert!(violation(&contract).message.ends_with("leads nowhere"));
}

#[test]
fn served_files_that_lead_on_without_end_are_refused() {
    let mut loader = served(&replying(json!({ "$ref": "0.json" })));
    for next in 1..20_000 {
        let Some(url) = loader.wanted() else { break };
        let text = json!({ "items": { "$ref": format!("{next}.json") } }).to_string();
        loader.supply(&url, Ok(Source::new(url.as_str(), text)));
    }
    assert_eq!(
        loader.finish().err().unwrap().message,
        "http://localhost/docs/9999.json takes the OpenAPI document past the limit of 10000 files"
    );
}

#[test]
fn a_document_that_is_too_large_is_refused() {
    assert_eq!(
        load(&"<".repeat((128 << 20) + 1)).err().unwrap().message,
        "openapi.yaml takes the OpenAPI document past the limit of 128 MiB"
    );
}

#[cfg(unix)]
#[test]
fn a_device_is_not_read() {
    let document = replying(json!({ "$ref": "/dev/null" }));
    let violation = violation(&load(&document.to_string()).unwrap());
    assert!(violation.notes[0].ends_with("is not a file"), "{violation}");
}
