//! What a violation tells its reader.

use greenroom_contract::Contract;

use crate::call::{FINE, JSON, call, contract, of_schemas, replied, requested};

fn notes(contract: &Contract, json: &str) -> Vec<String> {
    let violations = call("POST /it")
        .answered(200)
        .body(JSON, json)
        .violations(contract);
    assert_eq!(violations.len(), 1, "{violations:#?}");
    violations[0].notes.clone()
}

#[test]
fn a_violation_names_the_operation_the_pointer_the_value_and_the_rule() {
    let contract = contract(
        "3.0.3",
        "
paths:
  /pets/{id}:
    get:
      operationId: getPet
      responses:
        200:
          content:
            application/json:
              schema: {items: {$ref: '#/components/schemas/Pet'}}
components:
  schemas:
    Pet:
      properties:
        名/字:
          nullable: true
          type: string
",
    );
    let reply = call("GET /pets/7")
        .answered(200)
        .body(JSON, r#"[{"名/字": 42}, {"名/字": 43}]"#);
    let expected = "\
error: the 200 reply of GET /pets/{id} (getPet) breaks the contract
  --> openapi.yaml:18:11
   |
18 |           type: string
   |           ^^^^
   |
   = body at /0/名~1字: expected a string or null, found 42
   = and 1 more like it
   = in GET /pets/7
   = see openapi.yaml#/components/schemas/Pet/properties/名~1字/type";
    let shown: Vec<_> = reply
        .violations(&contract)
        .iter()
        .map(ToString::to_string)
        .collect();
    assert_eq!(shown, [expected]);
}

#[test]
fn a_closed_branch_of_all_of_rejects_its_siblings_properties_and_says_why() {
    let base = "{$ref: '#/components/schemas/Base'}";
    for schemas in [
        format!(
            "It: {{allOf: [{base}, {{properties: {{name: true}}}}]}}\nBase: {{additionalProperties: false}}"
        ),
        format!(
            "It: {{allOf: [{base}], additionalProperties: false}}\nBase: {{properties: {{name: true}}}}"
        ),
    ] {
        let contract = of_schemas("3.0.3", &schemas);
        let said = notes(&contract, r#"{"name": 1}"#);
        assert_eq!(
            said[0],
            "body at /name: not a declared property, and no others are allowed"
        );
        assert!(said[1].contains("not those across `allOf`"), "{said:?}");
        assert_eq!(notes(&contract, r#"{"other": 1}"#)[1], "in POST /it");
    }
}

#[test]
fn a_renamed_property_is_matched_to_its_old_name() {
    let contract = of_schemas(
        "3.1.0",
        "It: {properties: {title: true}, additionalProperties: false}",
    );
    assert_eq!(
        notes(&contract, r#"{"titel": 1}"#)[1],
        "did you mean `title`?"
    );
}

#[test]
fn nullable_in_3_1_is_pointed_out() {
    let contract = of_schemas("3.1.0", "It: {type: string, nullable: true}");
    assert!(notes(&contract, "null")[1].starts_with("OpenAPI 3.1 has no `nullable`"));
}

#[test]
fn a_password_is_not_quoted() {
    let contract = of_schemas("3.1.0", "It: {format: password, minLength: 8}");
    assert_eq!(
        requested(&contract, r#""hunter2""#),
        ["body: expected a length of at least 8, found a secret of length 7"]
    );
}

#[test]
fn a_body_that_is_wrong_throughout_gives_ten_violations_and_a_count() {
    let contract = of_schemas(
        "3.1.0",
        "It: {required: [a, b, c, d, e, f, g, h, i, j, k, l]}",
    );
    let violations = call("POST /it")
        .answered(200)
        .body(JSON, "{}")
        .violations(&contract);
    assert_eq!(violations.len(), 10);
    assert_eq!(
        violations[9].notes.last().unwrap(),
        "the 200 reply breaks 2 more of the document's rules"
    );
}

fn pets(beside: &str, pet: &str) -> Contract {
    let branches = "[{$ref: '#/components/schemas/Cat'}, {$ref: '#/components/schemas/Dog'}, {$ref: '#/components/schemas/Eel'}]";
    let base = "allOf: [{$ref: '#/components/schemas/Pet'}]";
    let schemas = format!(
        "It: {{oneOf: {branches}, {beside}}}
Pet: {pet}
Cat: {{{base}, properties: {{lives: {{type: integer}}}}}}
Dog: {{{base}, required: [bark]}}
Eel: {{{base}, required: [volts]}}"
    );
    of_schemas("3.0.3", &schemas)
}

#[test]
fn a_discriminator_chooses_the_branch_that_is_checked_and_explained() {
    let mapping = "{cat: '#/components/schemas/Cat', dog: Dog}";
    let contract = pets(
        &format!("discriminator: {{propertyName: kind, mapping: {mapping}}}"),
        "{type: object}",
    );
    // It fits `Cat` too.
    assert_eq!(replied(&contract, r#"{"kind": "dog", "bark": 1}"#), FINE);
    assert_eq!(replied(&contract, r#"{"kind": "Eel", "volts": 1}"#), FINE);
    // It fits `Cat` only.
    assert_eq!(
        notes(&contract, r#"{"kind": "dog"}"#),
        [
            "body at /bark: required, but missing from an object with `kind`",
            r#"`kind` is "dog", which chooses `Dog`"#,
            "in POST /it",
            "see openapi.yaml#/components/schemas/Dog/required"
        ]
    );
    assert_eq!(
        replied(&contract, r#"{"kind": "fox"}"#),
        [r#"body at /kind: expected "cat", "dog" or "Eel", found "fox""#]
    );
    assert_eq!(
        replied(&contract, "1"),
        ["body: expected an object, found 1"]
    );
}

#[test]
fn branches_may_inherit_from_the_union_itself_or_share_an_enum() {
    for pet in [
        "{$ref: '#/components/schemas/It'}",
        "{properties: {kind: {enum: [Cat, Dog, Eel]}}}",
    ] {
        let contract = pets("discriminator: {propertyName: kind}", pet);
        assert_eq!(replied(&contract, r#"{"kind": "Dog", "bark": 1}"#), FINE);
        assert_eq!(
            replied(&contract, r#"{"kind": "Cat", "lives": "nine"}"#),
            [r#"body at /lives: expected an integer, found "nine""#]
        );
    }
}

#[test]
fn a_discriminator_may_be_a_number() {
    let contract = pets(
        "discriminator: {propertyName: kind, mapping: {1: Cat, 2: Dog}}",
        "{properties: {kind: {type: integer}}}",
    );
    assert_eq!(replied(&contract, r#"{"kind": 2, "bark": 1}"#), FINE);
    assert_eq!(
        notes(&contract, r#"{"kind": 2}"#)[1],
        "`kind` is 2, which chooses `Dog`"
    );
}

#[test]
fn with_no_discriminator_an_overlap_is_named() {
    assert_eq!(
        replied(&pets("", "{}"), r#"{"bark": 1}"#),
        ["body: must fit exactly one branch of `oneOf`, but fits `Cat` and `Dog`"]
    );
}

#[test]
fn with_no_discriminator_a_constant_tells_which_branch_was_meant() {
    let contract = of_schemas(
        "3.1.0",
        "It:
  oneOf:
    - {properties: {kind: {const: text}}}
    - {title: Image, properties: {kind: {const: image}}, required: [url]}
    - {properties: {kind: {const: tool}}}
    - {type: 'null'}",
    );
    assert_eq!(
        notes(&contract, r#"{"kind": "image"}"#)[..2],
        [
            "body at /url: required, but missing from an object with `kind`",
            r#"`kind` is "image", which chooses `Image`"#
        ]
    );
}

#[test]
fn with_nothing_to_choose_by_the_nearest_branch_is_explained() {
    let contract = of_schemas(
        "3.1.0",
        "It: {anyOf: [{required: [a, b]}, {title: Image, required: [url]}]}",
    );
    assert_eq!(
        notes(&contract, "{}")[1],
        "no branch of `anyOf` fits; the nearest is `Image`"
    );
}

#[test]
fn an_optional_value_is_explained_as_the_value() {
    let contract = of_schemas(
        "3.1.0",
        "It: {anyOf: [{type: 'null'}, {type: string, maxLength: 1}]}",
    );
    assert_eq!(
        replied(&contract, "1"),
        ["body: expected null or a string, found 1"]
    );
    assert_eq!(
        notes(&contract, r#""ab""#)[..2],
        [
            r#"body: expected a length of at most 1, found "ab""#,
            "in POST /it"
        ]
    );
}

#[test]
fn the_properties_of_a_branch_that_does_not_fit_are_one_fault() {
    let contract = of_schemas(
        "3.1.0",
        "It: {anyOf: [true, {properties: {a: true, b: false}}], unevaluatedProperties: false}",
    );
    assert_eq!(
        replied(&contract, r#"{"a": 1, "b": 1}"#),
        ["body: no part of the schema that fits the value declares `a` or `b`"]
    );
}

#[test]
fn a_fault_deep_in_a_tree_of_tagged_nodes_is_explained_once() {
    let node = |kind| {
        let content = "content: {items: {$ref: '#/components/schemas/It'}}";
        format!("{{properties: {{{content}, kind: {{const: {kind}}}, text: {{type: string}}}}}}")
    };
    let nodes = ["p", "ul", "li"].map(node).join(", ");
    let contract = of_schemas(
        "3.1.0",
        &format!("It: {{anyOf: [{nodes}, {{type: 'null'}}]}}"),
    );
    let faults = |leaf: &str| {
        let around = r#"{"kind": "li", "content": ["#.repeat(8);
        replied(&contract, &format!("{around}{leaf}{}", "]}".repeat(8)))
    };
    let at = "/content/0".repeat(8);
    assert_eq!(
        faults(r#"{"kind": "p", "text": 5}"#),
        [format!("body at {at}/text: expected a string, found 5")]
    );
    assert_eq!(
        faults(r#"{"kind": "ol"}"#),
        [format!(
            r#"body at {at}/kind: expected "p", "ul" or "li", found "ol""#
        )]
    );
}

#[test]
fn a_fault_deep_in_a_tree_with_no_tags_is_explained_in_bounded_time() {
    let node = |name| {
        let next = "next: {items: {$ref: '#/components/schemas/It'}}";
        format!("{{required: [{name}], properties: {{{next}, text: {{type: string}}}}}}")
    };
    let nodes = ["a", "b", "c"].map(node).join(", ");
    let contract = of_schemas("3.1.0", &format!("It: {{anyOf: [{nodes}]}}"));
    let (around, at) = (r#"{"b": 1, "next": ["#.repeat(30), "/next/0".repeat(30));
    let tree = format!(r#"{around}{{"a": 1, "text": 5}}{}"#, "]}".repeat(30));
    assert_eq!(
        replied(&contract, &tree),
        [format!("body at {at}/text: expected a string, found 5")]
    );
}
