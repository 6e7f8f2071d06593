//! Assertions, and whether they can fail.

use super::{Assertion, Fact};
use crate::outline::call::{Call, chain, is_call, path};
use crate::outline::syntax::Node;
use crate::outline::{Language, Meaning, Outline, Span};
use crate::text::{opens_with, pattern};

pattern!(
    /// The methods of the `t` that tape, tap, AVA and `node:test` give a test.
    T_METHOD,
    r"(?x)^(?: ok|notOk|is|not|true|false|truthy|falsy|pass|fail|like|regex|notRegex|type|has\w*|snapshot
      |(?:not)?(?i:(?:deep|strict|loose)*(?:equals?|same|match\w*))|strictNotSame|(?:if)?[eE]rror
      |(?:not|doesNot)?(?i:throws?|rejects?)(?:Async)?|resolves?\w* )$"
);
pattern!(
    /// Built-in matchers. A custom one may be the very thing under test.
    PLAIN_MATCHER,
    r"(?x)^(?: to(?:Be|Equal|StrictEqual|Contain|HaveLength)
      |toBe(?:Truthy|Falsy|Defined|Undefined|Null|True|False|(?:Greater|Less)Than(?:OrEqual)?)
      |assert|ok|true|false|is|eql|pass|truthy|(?:deep|strict|deepStrict)?[eE]quals?|is(?:True|Ok)
      |assert(?:True|False|Equals?|Is|IsNone|IsNotNone|In) )$"
);
pattern!(
    /// What assertions are called, whichever object they are taken from.
    ASSERTING,
    r"^(?:ok|notOk|is|same|(?i:(?:not)?(?:deep|strict|loose)*equals?))$"
);
pattern!(EQUALITY, r"^(?:toBe|is|eql|assertIs|\w*[eE]quals?)$");
pattern!(
    /// Calls that fail when what they look for does not come.
    WAIT,
    r"(?i)^wait_?(?:for_?(?:$|selector|url|response|request|event|function|element)|until)"
);
pattern!(QUERY, r"^(?:get|find)(?:All)?By[A-Z]");

/// Python's `assert`.
pub(super) fn statement(node: Node) -> Option<Fact> {
    let claim = node.children().next()?.unwrapped();
    let sides: Vec<_> = claim.children().map(Node::unwrapped).collect();
    let operator = match sides.as_slice() {
        [left, right] => claim
            .text()
            .get(left.text().len()..claim.text().len() - right.text().len()),
        _ => None,
    };
    let assertion = match (claim.kind(), operator.map(str::trim)) {
        // `assert (x, "message")` tests the tuple.
        ("tuple", _) if !sides.is_empty() => Assertion::Constant,
        (_, Some("or")) if sides.iter().any(|it| it.kind() == "true") => Assertion::Constant,
        (_, Some(">=")) if is_length_and_zero(sides[0], sides[1]) => Assertion::Constant,
        (_, Some("==" | "is")) if is_same(sides[0], sides[1]) => Assertion::Reflexive,
        _ if claim.is_constant() && !is_falsy(claim) => Assertion::Constant,
        _ => Assertion::Bare,
    };
    Some(Fact::Assertion(assertion))
}

/// Chai's `x.should.be.true`, and Cypress's `.should(…)`.
pub(super) fn should(name: Node) -> Option<(Span, Fact)> {
    (name.text() == "should" && name.role() == "property").then(|| {
        (
            chain(name.parent()).span(),
            Fact::Assertion(Assertion::Real),
        )
    })
}

pub(super) fn read(call: &Call, outline: &Outline) -> Option<(Span, Fact)> {
    let name = call.name();
    let is_from_assert = |name| {
        let from = outline.imported(name).map_or("", |it| &it.from);
        matches!(from.trim_start_matches("node:"), "assert" | "assert/strict")
    };
    let assertion = match call.path.as_slice() {
        // `assertEqual<A, B>(true)` is checked by the compiler.
        _ if opens_with(name, &["assert"]) && call.node.field("type_arguments").is_some() => {
            Assertion::Real
        }
        ["expect", "assertions" | "hasAssertions"] | [_, "plan"] | ["tspl"] => Assertion::Count,
        ["expect"] | ["expect", "soft" | "poll" | "element"] | ["chai" | "t", "expect"] => {
            let chain = chain(call.node);
            return Some((
                chain.span(),
                Fact::Assertion(expectation(call, chain, outline)?),
            ));
        }
        ["expect", "unreachable" | "fail"] => Assertion::Real,
        ["expect" | "console", ..] => return None,
        ["pytest", "raises" | "warns" | "fail" | "deprecated_call"]
        | ["raises" | "warns" | "fail"]
        | ["self", "fail"]
        | ["done", "fail"]
        | ["cy", .., "contains"]
        | [.., "expect"] => Assertion::Real,
        ["assert"] => judged(name, &call.arguments, outline).unwrap_or(Assertion::Bare),
        [first, ..]
            if call.path.contains(&"assert") || *first == "refute" || is_from_assert(first) =>
        {
            judged(name, &call.arguments, outline).unwrap_or(Assertion::Real)
        }
        ["t" | "tt" | "st" | "test" | "tap", _] if T_METHOD.is_match(name) => {
            judged(name, &call.arguments, outline).unwrap_or(Assertion::Real)
        }
        _ if is_named_like_an_assertion(call) => {
            let callee = call.node.field("function")?.span();
            let named = Assertion::Named(callee.end.checked_sub(name.len())?..callee.end);
            judged(name, &call.arguments, outline).unwrap_or(named)
        }
        _ if is_implied(call, outline) => Assertion::Implied,
        _ => return None,
    };
    Some((call.node.span(), Fact::Assertion(assertion)))
}

fn is_named_like_an_assertion(call: &Call) -> bool {
    let has_operands = || call.arguments.len() > usize::from(call.name() != "ok");
    opens_with(call.name(), &["assert", "expect"])
        || call.is_statement() && ASSERTING.is_match(call.name()) && has_operands()
}

fn is_implied(call: &Call, outline: &Outline) -> bool {
    let name = call.name();
    // Testing Library's queries throw. Playwright's, which have the same names, are lazy.
    let is_bare_query = QUERY.is_match(name) && call.is_statement() && call.path[0] != "page";
    let is_python = outline.language == Language::Python;
    is_bare_query
        || WAIT.is_match(name)
        || is_python && matches!(name, "raise_for_status" | "check_call" | "check_output")
}

/// `None` if no matcher is applied, as in `expect(x)` and `expect(x).toBeTruthy`.
fn expectation(call: &Call, chain: Node, outline: &Outline) -> Option<Assertion> {
    let matchers = path(chain);
    let matcher = *matchers.get(call.path.len()..)?.last()?;
    let is_chai = matchers.contains(&"to") || matchers.contains(&"is");
    if !is_call(chain) && !is_chai {
        return None;
    }
    if matcher.ends_with("MatchSnapshot")
        || matcher.contains("creenshot")
        || matcher.contains("FileSnapshot")
    {
        return Some(Assertion::Opaque);
    }
    let expected = Call::of(chain).map(|it| it.arguments).unwrap_or_default();
    let operands: Vec<_> = call
        .arguments
        .iter()
        .take(1)
        .copied()
        .chain(expected)
        .collect();
    let is_negated = matchers.contains(&"not");
    let verdict = match judged(matcher, &operands, outline) {
        _ if is_negated => (PLAIN_MATCHER.is_match(matcher)
            && operands.iter().all(|it| it.is_constant()))
        .then_some(Assertion::Constant),
        verdict => verdict,
    };
    Some(verdict.unwrap_or(Assertion::Real))
}

/// What is wrong with a matcher on these operands, if anything. One that always fails marks a line that must not be
/// reached, and so is a real check.
fn judged(matcher: &str, operands: &[Node], outline: &Outline) -> Option<Assertion> {
    if !PLAIN_MATCHER.is_match(matcher) {
        return None;
    }
    let is_equality = EQUALITY.is_match(matcher);
    let compared = operands.len().min(
        if is_equality || matcher.starts_with("to") || matcher == "assertIn" {
            2
        } else {
            1
        },
    );
    let operands = &operands[..compared];
    let always_fails = match operands {
        [a, b] if is_equality && is_same(*a, *b) => return Some(Assertion::Reflexive),
        [a, b] if matcher == "toBeGreaterThanOrEqual" && is_length_and_zero(*a, *b) => {
            return Some(Assertion::Constant);
        }
        [a, b] if is_equality => a.is_literal() && b.is_literal() && value(*a) != value(*b),
        [a] if matcher.contains("als") => a.kind() == "true",
        [a] => {
            is_falsy(*a)
                && !matcher.contains("Null")
                && !matcher.contains("None")
                && !matcher.contains("Undefined")
        }
        _ => false,
    };
    let is_fixed = |it: &Node| it.is_constant() || is_local_constant(*it, outline);
    (!always_fails && operands.iter().all(is_fixed)).then_some(Assertion::Constant)
}

/// `const total = 3`, in the function that uses it.
fn is_local_constant(name: Node, outline: &Outline) -> bool {
    let local = || outline.names.latest_in(&name.scope().span(), name.text());
    name.kind() == "identifier" && local().is_some_and(|it| it.meaning == Meaning::Literal)
}

fn is_length_and_zero(a: Node, b: Node) -> bool {
    let is_length =
        matches!(path(a).as_slice(), [_, .., "length"]) || is_call(a) && path(a) == ["len"];
    is_length && b.text() == "0"
}

fn value(literal: Node<'_>) -> &str {
    literal.quoted().unwrap_or(literal.text())
}

fn is_falsy(node: Node) -> bool {
    matches!(node.kind(), "false" | "null" | "none" | "undefined")
        || matches!(value(node), "0" | "")
}

/// A call may give something else each time.
fn is_same(a: Node, b: Node) -> bool {
    matches!(a.kind(), "identifier" | "member_expression" | "attribute")
        && a.wrapped().text() == b.wrapped().text()
        && !a.descendants().any(is_call)
}
