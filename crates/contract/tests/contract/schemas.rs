//! What a schema admits, by version and by direction.

use serde_json::json;

use crate::call::{FINE, JSON, call, of_schemas, replied, requested};

#[track_caller]
fn assert_admits(version: &str, schemas: &str, valid: &[&str], invalid: &[&str]) {
    let contract = of_schemas(version, schemas);
    assert_eq!(contract.problems(), [], "{schemas}");
    for json in valid {
        assert_eq!(replied(&contract, json), FINE, "{json} as {schemas}");
    }
    for json in invalid {
        assert_ne!(replied(&contract, json), FINE, "{json} as {schemas}");
    }
}

#[test]
fn nullable_admits_null_in_3_0_whatever_it_stands_beside() {
    let name = "$ref: '#/components/schemas/Name'";
    for schema in [
        "type: string".to_owned(),
        "type: string, enum: [a]".to_owned(),
        format!("allOf: [{{{name}}}]"),
        format!("oneOf: [{{{name}}}]"),
        name.to_owned(),
    ] {
        let schemas = format!("It: {{nullable: true, {schema}}}\nName: {{type: string}}");
        assert_admits("3.0.3", &schemas, &["null", r#""a""#], &["1"]);
        assert_admits("3.1.0", &schemas, &[r#""a""#], &["null", "1"]);
    }
    assert_admits("3.0.3", "It: {type: string}", &[], &["null"]);
    assert_admits("3.1.0", "It: {type: [string, 'null']}", &["null"], &["1"]);
}

#[test]
fn exclusive_bounds_are_read_by_the_version() {
    let flags = "It: {minimum: 0, exclusiveMinimum: true, maximum: 9, exclusiveMaximum: false}";
    assert_admits("3.0.3", flags, &["0.1", "9"], &["0", "10"]);
    assert_admits("3.1.0", "It: {exclusiveMinimum: 0}", &["0.1"], &["0"]);
    assert_eq!(
        replied(&of_schemas("3.0.3", flags), "0"),
        ["body: expected more than 0, found 0"]
    );
    assert_eq!(
        of_schemas("3.1.0", flags).problems()[0].message,
        "this schema is not valid"
    );
}

#[test]
fn keywords_beside_a_reference_count_only_in_3_1() {
    let schemas = "It: {$ref: '#/components/schemas/Name', maxLength: 1}\nName: {type: string}";
    assert_admits("3.0.3", schemas, &[r#""ab""#], &["1"]);
    assert_admits("3.1.0", schemas, &[r#""a""#], &[r#""ab""#]);
}

#[test]
fn a_one_way_property_is_required_in_one_direction_wherever_it_is_declared() {
    let required = "required: [id, password]";
    let properties =
        "properties: {id: {$ref: '#/components/schemas/Id'}, password: {writeOnly: true}}";
    let base = "{$ref: '#/components/schemas/Base'}";
    for schemas in [
        format!("It: {{{required}, {properties}}}"),
        format!("It: {{allOf: [{base}, {{{required}}}]}}\nBase: {{{properties}}}"),
        format!("It: {{allOf: [{base}, {{{properties}}}]}}\nBase: {{{required}}}"),
    ] {
        let contract = of_schemas("3.0.3", &format!("{schemas}\nId: {{readOnly: true}}"));
        assert_eq!(requested(&contract, r#"{"password": "x"}"#), FINE);
        assert_eq!(requested(&contract, r#"{"id": 1, "password": "x"}"#), FINE);
        assert_eq!(
            requested(&contract, "{}"),
            ["body at /password: required, but missing from an empty object"]
        );
        assert_eq!(replied(&contract, r#"{"id": 1}"#), FINE);
        assert_eq!(
            replied(&contract, "{}"),
            ["body at /id: required, but missing from an empty object"]
        );
        assert_eq!(
            replied(&contract, r#"{"id": 1, "password": "x"}"#),
            ["body at /password: write-only, but it is in the reply"]
        );
    }
}

#[test]
fn a_waiver_does_not_reach_a_nested_object() {
    let contract = of_schemas(
        "3.1.0",
        "It: {properties: {id: {readOnly: true}, owner: {required: [id]}}}",
    );
    assert_eq!(
        requested(&contract, r#"{"owner": {}}"#),
        ["body at /owner/id: required, but missing from an empty object"]
    );
}

#[test]
fn a_recursive_schema_is_followed_all_the_way_down() {
    let contract = of_schemas(
        "3.0.3",
        "It: {properties: {n: {type: integer}, kids: {items: {$ref: '#/components/schemas/It'}}}}",
    );
    assert_eq!(
        replied(&contract, r#"{"kids": [{"n": 1}, {"kids": [{"n": "x"}]}]}"#),
        [r#"body at /kids/1/kids/0/n: expected an integer, found "x""#]
    );
}

#[test]
fn properties_may_be_named_like_keywords() {
    let schemas = "It: {properties: {$ref: {type: string}, nullable: {type: string}, example: {type: string}}, example: {$ref: nowhere.yaml}}";
    assert_admits(
        "3.0.3",
        schemas,
        &[r#"{"$ref": "a"}"#],
        &[r#"{"$ref": 1}"#, r#"{"nullable": 1}"#, r#"{"example": 1}"#],
    );
}

#[test]
fn the_keywords_of_3_1_hold() {
    let closed = "It: {allOf: [{$ref: '#base'}], unevaluatedProperties: false}\nBase: {$anchor: base, properties: {a: true}}";
    assert_admits("3.1.0", closed, &[r#"{"a": 1}"#], &[r#"{"b": 1}"#]);
    let own_id = "It: {$id: 'urn:it', $defs: {n: {const: 1}}, items: {$ref: '#/$defs/n'}}";
    assert_admits("3.1.0", own_id, &["[1]"], &["[2]"]);
    let conditional = "It: {if: {required: [a]}, then: {required: [b]}}";
    assert_admits("3.1.0", conditional, &["{}"], &[r#"{"a": 1}"#]);
    for tuple in [
        "It: {prefixItems: [{type: string}], items: false}",
        "It: {items: [{type: string}], additionalItems: false}",
    ] {
        assert_admits("3.1.0", tuple, &[r#"["a"]"#], &["[1]", r#"["a", 1]"#]);
    }
}

#[test]
fn numbers_are_compared_as_decimals() {
    assert_admits(
        "3.0.3",
        "It: {multipleOf: 0.01}",
        &["19.99", "0.07"],
        &["0.001"],
    );
    assert_admits(
        "3.0.3",
        "It: {type: integer, format: int32}",
        &["2.0", "2147483647"],
        &["2.5", "2147483648"],
    );
}

#[track_caller]
fn assert_admits_texts(schema: serde_json::Value, valid: &[&str], invalid: &[&str]) {
    let [valid, invalid] = [valid, invalid].map(|texts| {
        texts
            .iter()
            .map(|it| json!(it).to_string())
            .collect::<Vec<_>>()
    });
    let [valid, invalid] =
        [&valid, &invalid].map(|it| it.iter().map(String::as_str).collect::<Vec<_>>());
    assert_admits("3.0.3", &format!("It: {schema}"), &valid, &invalid);
}

#[test]
fn formats_take_what_frameworks_write_and_refuse_what_is_something_else() {
    let format = |name, valid: &[&str], invalid: &[&str]| {
        assert_admits_texts(json!({ "format": name }), valid, invalid)
    };
    format(
        "date-time",
        &[
            "2024-02-29T10:00:00Z",
            "2024-02-29T10:00:00.123456",
            "2024-02-29 10:00:00+01:00",
            "2024-02-29T10:00:00.000+0000",
        ],
        &[
            "2023-02-29T10:00:00Z",
            "2024-02-29",
            "2024-02-29T25:00:00Z",
            "yesterday",
            "今天T十点",
            "",
        ],
    );
    format("date", &["2024-02-29"], &["29/02/2024"]);
    format("time", &["10:00:00"], &["ten"]);
    format("uuid", &["123E4567-e89b-12d3-a456-426614174000"], &["123"]);
    format(
        "email",
        &["admin@localhost", "王@例子.中国"],
        &["admin", "a b@c"],
    );
    format(
        "uri",
        &["https://example.com/报告{/id}", "data:,x"],
        &["/relative"],
    );
    format("ipv4", &["127.0.0.1"], &["localhost"]);
    format("duration", &["PT0.5S"], &[]);
    format("our-own", &["anything"], &[]);
}

#[test]
fn patterns_are_ecmascript_as_a_browser_reads_it() {
    let pattern = |it, valid: &[&str], invalid: &[&str]| {
        assert_admits_texts(json!({ "pattern": it }), valid, invalid)
    };
    pattern(r"b", &["abc"], &["ac"]);
    pattern(r"^\d+$", &["12"], &["１２", "12\n"]);
    pattern(r"^(?=.*\d)(?!0)(\w)\1", &["aa1"], &["aab", "001", "ab1"]);
    pattern(r"^\p{L}{2}\u0021$", &["中文!"], &["12!"]);
    pattern(r"^[^]$", &["\n", "😀"], &["ab"]);
    pattern(
        r"^[\w-.]+\@[a\-c\_ -\s]\:$",
        &["a-b.c@-:", "a@_:"],
        &["a,@a:", "a@b:"],
    );
    pattern(r"^{[a-f]{2}}]\\d$", &[r"{ab}]\d"], &["ab", "{ab}]1"]);
}

#[test]
fn patterns_may_have_the_common_spellings_of_python_and_java() {
    assert_admits_texts(
        json!({ "pattern": r"(?i)\A(?P<word>[a-c]+)\Z" }),
        &["aBc"],
        &["abd"],
    );
}

#[test]
fn a_pattern_with_nested_repeats_comes_to_an_end() {
    assert_admits_texts(
        json!({ "pattern": r"^(\w+\s?)*$" }),
        &[],
        &[&format!("{}!", "a".repeat(200))],
    );
}

#[test]
fn a_schema_that_cannot_be_compiled_fails_every_call_and_says_where() {
    for (schema, message, pointer) in [
        ("{type: strng}", "this schema is not valid", "/type"),
        (
            "{type: string, required: true}",
            "this schema is not valid",
            "/required",
        ),
        ("{pattern: '('}", "this schema is not valid", "/pattern"),
        (
            "{nullable: true, properties: [a]}",
            "this schema is not valid",
            "/properties",
        ),
        ("{items: string}", "this schema is not valid", "/items"),
        (
            "{$ref: '#/nowhere'}",
            "the reference `#/nowhere` leads nowhere",
            "/$ref",
        ),
        (
            "{$dynamicRef: '#a'}",
            "`$dynamicRef` is not supported",
            "/$dynamicRef",
        ),
    ] {
        let schemas =
            format!("It: {{anyOf: [true, {{$ref: '#/components/schemas/Bad'}}]}}\nBad: {schema}");
        let contract = of_schemas("3.0.3", &schemas);
        for _ in 0..2 {
            let violations = call("POST /it")
                .answered(200)
                .body(JSON, "1")
                .violations(&contract);
            assert_eq!(
                violations[0].message,
                format!("cannot check POST /it: {message}")
            );
            assert_eq!(
                violations[0].notes.last().unwrap(),
                &format!("see openapi.yaml#/components/schemas/Bad{pointer}")
            );
        }
        assert_eq!(contract.problems()[0].message, message);
    }
}

#[test]
fn a_broken_pattern_is_quoted_as_it_was_written() {
    let contract = of_schemas("3.1.0", "It: {pattern: '({'}");
    assert_eq!(contract.problems()[0].notes[0], r#""({" is not a "regex""#);
}

#[test]
fn a_circle_of_references_is_an_error() {
    let contract = of_schemas("3.1.0", "It: {$ref: '#/components/schemas/It'}");
    assert_eq!(
        contract.problems()[0].message,
        "this `$ref` leads in a circle"
    );
}

#[test]
fn every_faulty_schema_is_a_problem_once_up_to_fifty() {
    let problems = |count: usize| {
        let references = (0..count).map(|at| format!("{{$ref: '#/components/schemas/B{at}'}}"));
        let references = references.collect::<Vec<_>>().join(", ");
        let faulty: String = (0..count)
            .map(|at| format!("\nB{at}: {{type: x}}"))
            .collect();
        of_schemas("3.1.0", &format!("It: {{anyOf: [{references}]}}{faulty}")).problems()
    };
    assert_eq!(problems(3).len(), 3);
    assert_eq!(problems(60).len(), 50);
}

#[test]
fn constants_that_do_not_bind_choose_no_branch() {
    let union = |own: &str| {
        let branches =
            ["a", "b"].map(|it| format!("{{properties: {{t: {{enum: [{it}], {own}}}}}}}"));
        format!(
            "It: {{anyOf: [{}]}}\nText: {{type: string}}",
            branches.join(", ")
        )
    };
    assert_admits(
        "3.0.3",
        &union("nullable: true"),
        &[r#"{"t": null}"#],
        &[r#"{"t": "c"}"#],
    );
    let beside = union("$ref: '#/components/schemas/Text'");
    assert_admits("3.0.3", &beside, &[r#"{"t": "c"}"#], &[r#"{"t": 1}"#]);
}
