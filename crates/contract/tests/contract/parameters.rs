//! Parameters in each place and style.

use greenroom_contract::Contract;

use crate::call::{FINE, call, contract};

const LIST: &str = "schema: {type: array, items: {type: integer}, minItems: 2}";
const OBJECT: &str = "schema: {type: object, required: [r, g], additionalProperties: false, properties: {r: {type: integer}, g: {type: integer}}}";

fn taking(parameter: &str) -> Contract {
    let operation = format!(
        "{{get: {{parameters: [{{name: c, required: true, {parameter}}}, {{name: page, in: query}}]}}}}"
    );
    contract(
        "3.1.0",
        &format!("paths:\n  /it: {operation}\n  /it/{{c}}: {operation}"),
    )
}

fn faults(parameter: &str, rest: &str) -> Vec<String> {
    call(&format!("GET /it{rest}")).faults(&taking(parameter))
}

#[test]
fn every_style_is_decoded() {
    for (place, style, explode, list, object) in [
        ("path", "simple", false, "/1,2", "/r,1,g,2"),
        ("path", "simple", true, "/1%2C2", "/r=1,g=2"),
        ("path", "label", false, "/.1,2", "/.r,1,g,2"),
        ("path", "label", true, "/.1.2", "/.r=1.g=2"),
        ("path", "matrix", false, "/;c=1,2", "/;c=r,1,g,2"),
        ("path", "matrix", true, "/;c=1;c=2", "/;r=1;g=2"),
        ("query", "form", false, "?c=1,2", "?c=r,1,g,2"),
        ("query", "form", true, "?c=1&c=2", "?r=1&page=1&g=2"),
        ("query", "spaceDelimited", false, "?c=1+2", "?c=r+1+g+2"),
        ("query", "pipeDelimited", false, "?c=1|2", "?c=r|1|g|2"),
        (
            "query",
            "deepObject",
            true,
            "?c[0]=1&c[1]=2",
            "?c[r]=1&c[g]=2",
        ),
        (
            "query",
            "form",
            true,
            "?c[]=1&c[]=2",
            "?c%5Br%5D=1&c%5Bg%5D=2",
        ),
    ] {
        for (schema, sent, pointer) in [(LIST, list, "/1"), (OBJECT, object, "/g")] {
            let parameter = format!("in: {place}, style: {style}, explode: {explode}, {schema}");
            assert_eq!(faults(&parameter, sent), FINE, "{sent}");
            let wrong = format!("{}x", sent.strip_suffix('2').unwrap());
            let expected =
                format!(r#"{place} parameter `c` at {pointer}: expected an integer, found "x""#);
            assert_eq!(faults(&parameter, &wrong), [expected], "{wrong}");
        }
    }
}

#[test]
fn text_is_read_as_the_type_that_the_schema_asks_for() {
    for (schema, valid, invalid) in [
        (
            "{type: integer, maximum: 100}",
            "007 -1",
            "101 1.5 ten 1&c=2 ",
        ),
        ("{type: number}", "1.5 1e3", "NaN inf"),
        ("{type: boolean}", "true False 1", "maybe 2"),
        ("{type: string, minLength: 3}", "007 true null 中文字", "12"),
        ("{enum: [1, all]}", "1 all", "2"),
        ("{anyOf: [{type: integer}, {type: 'null'}]}", "1 null ", "x"),
        (
            "{anyOf: [{type: integer, minimum: 10}, {enum: ['5']}]}",
            "5 10",
            "6",
        ),
        ("{type: array, items: {type: integer}}", "1", "1,2"),
        (
            "{anyOf: [{type: integer}, {type: array, items: {type: boolean}}]}",
            "7 true",
            "x",
        ),
    ] {
        let sent = |text| {
            faults(
                &format!("in: query, schema: {schema}"),
                &format!("?c={text}"),
            )
        };
        valid
            .split(' ')
            .for_each(|text| assert_eq!(sent(text), FINE, "{text} as {schema}"));
        invalid
            .split(' ')
            .for_each(|text| assert_ne!(sent(text), FINE, "{text} as {schema}"));
    }
}

#[test]
fn a_required_parameter_must_be_there_and_others_may() {
    assert_eq!(
        faults("in: query", "?C=1&cc=1"),
        ["query parameter `c`: required, but missing"]
    );
    assert_eq!(faults("in: query", "?c&_=123"), FINE);
    assert_eq!(
        faults(
            "in: query, allowEmptyValue: true, schema: {type: integer}",
            "?c="
        ),
        FINE
    );
}

#[test]
fn a_free_form_object_takes_the_fields_that_no_other_parameter_claims() {
    let counts = "in: query, schema: {type: object, additionalProperties: {type: integer}}";
    assert_eq!(faults(counts, "?a=1&page=last"), FINE);
    assert_eq!(
        faults(counts, "?a=x"),
        [r#"query parameter `c` at /a: expected an integer, found "x""#]
    );
}

#[test]
fn a_parameter_may_be_json() {
    let json = format!("in: query, content: {{application/json: {{{LIST}}}}}");
    assert_eq!(faults(&json, "?c=[1,2]"), FINE);
    assert_eq!(
        faults(&json, r#"?c=[1,"2"]"#),
        [r#"query parameter `c` at /1: expected an integer, found "2""#]
    );
}

#[test]
fn a_header_has_any_letter_case_and_may_repeat() {
    let contract = taking(&format!("in: header, {LIST}"));
    assert_eq!(call("GET /it").header("C", "1, 2").faults(&contract), FINE);
    assert_eq!(
        call("GET /it")
            .header("c", "1")
            .header("C", "2")
            .faults(&contract),
        FINE
    );
    assert_eq!(
        call("GET /it").faults(&contract),
        ["header `c`: required, but missing"]
    );
}

#[test]
fn headers_that_openapi_describes_elsewhere_are_ignored() {
    let contract = contract(
        "3.1.0",
        "paths: {/it: {get: {parameters: [{name: Authorization, in: header, required: true}]}}}",
    );
    assert_eq!(call("GET /it").faults(&contract), FINE);
}

#[test]
fn cookies_are_checked_when_they_are_known() {
    let contract = taking("in: cookie, schema: {type: integer}");
    let sent = |cookies| call("GET /it").header("Cookie", cookies).faults(&contract);
    assert_eq!(sent("a=b; c=1"), FINE);
    assert_eq!(
        sent("c=x"),
        [r#"cookie `c`: expected an integer, found "x""#]
    );
    assert_eq!(sent("a=b"), ["cookie `c`: required, but missing"]);
    assert_eq!(call("GET /it").faults(&contract), FINE);
}

#[test]
fn a_list_of_itself_comes_to_an_end() {
    let own = "{$ref: '#/paths/~1it/get/parameters/0/schema'}";
    let parameter =
        format!("in: query, schema: {{anyOf: [{{type: integer}}, {{type: array, items: {own}}}]}}");
    assert_eq!(faults(&parameter, "?c=1&c=2"), FINE);
    assert_ne!(faults(&parameter, "?c=x"), FINE);
}
