//! Tag expressions as `--tags` takes them.

use greenroom_gherkin::TagExpression;

fn expression(text: &str) -> TagExpression {
    text.parse().unwrap()
}

#[test]
fn not_binds_tighter_than_and_and_that_than_or() {
    let expression = expression("@a or not @b and @c");
    assert_eq!(expression.to_string(), "( @a or ( not ( @b ) and @c ) )");
    assert!(expression.matches(&["@a", "@b"]) && expression.matches(&["@c"]));
    assert!(!expression.matches(&["@b", "@c"]));
}

#[test]
fn only_a_tag_that_is_not_negated_is_requested() {
    let expression = expression("@a and not (@b or not @c) or @a");
    assert_eq!(expression.tags(), ["@a", "@b", "@c"]);
    assert_eq!(
        ["@a", "@b", "@c", "@d"].map(|tag| expression.requests(tag)),
        [true, false, true, false]
    );
}

#[test]
fn joining_keeps_each_side_whole() {
    assert_eq!(
        expression("@a or @b").and(expression("@c")),
        expression("(@a or @b) and @c")
    );
    assert_eq!(expression(" ").and(expression("@c")), expression("@c"));
}

#[test]
fn errors_say_what_is_wrong() {
    for (text, expected) in [
        ("@a @b", "`and` or `or` is missing before `@b`"),
        ("@a AND @b", "`AND` must be in lower case"),
        ("@a and", "a tag is missing at the end"),
        ("(@a", "never closed"),
        ("@a)", "closes nothing"),
        ("()", "a tag is missing before `)`"),
        ("@a\\", "nothing follows"),
        (&"(".repeat(100_000), "limit of 64"),
        (&"not ".repeat(100_000), "limit of 64"),
    ] {
        let error = text.parse::<TagExpression>().unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
}

#[test]
fn a_long_chain_is_not_nesting() {
    let expression = expression(&format!("{}@z", "@a or ".repeat(50_000)));
    assert!(expression.matches(&["@z"]) && expression.to_string().ends_with("or @z )"));
}
