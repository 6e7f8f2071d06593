//! Tests, groups and hooks, as Vitest, Jest, Mocha, Playwright, Cypress and `node:test` declare them.

use crate::outline::call::{Call, is_call, start};
use crate::outline::syntax::Node;
use crate::outline::{Assertion, Block, Fact, Kind, Meaning, Outline, Skip};

const MODIFIERS: &[&str] = &[
    "concurrent",
    "describe",
    "each",
    "fail",
    "failing",
    "fails",
    "fixme",
    "for",
    "if",
    "only",
    "parallel",
    "prop",
    "runIf",
    "sequential",
    "serial",
    "shuffle",
    "skip",
    "skipIf",
    "todo",
];
const HOOKS: &[&str] = &[
    "before",
    "beforeAll",
    "beforeEach",
    "after",
    "afterAll",
    "afterEach",
];

pub(super) fn read(call: &Call, outline: &mut Outline) {
    // `test.each(rows)` declares nothing until its result is called.
    if call.node.role() == "function" {
        return;
    }
    let span = call.node.span();
    let is_nested = outline.blocks[outline.block_at(span.start)].kind != Kind::Group;
    let body = call.arguments.iter().rfind(|it| it.is_function()).copied();
    if body.is_none() && skips_from_inside(call, is_nested, outline) || is_nested {
        return;
    }
    if HOOKS.contains(&call.name()) && call.path.len() <= 2 {
        let head = span.start..span.start;
        return outline.open(Block::new(Kind::Hook, span, head, call.name()));
    }
    if let Some(kind) = kind(call, outline) {
        declare(call, kind, body, outline);
    }
}

/// `test.skip()`, `test.skip(true, "why")`, `this.skip()` or `t.skip("why")`.
fn skips_from_inside(call: &Call, is_in_test: bool, outline: &mut Outline) -> bool {
    let ([_, "skip" | "fixme"], first) = (call.path.as_slice(), call.arguments.first()) else {
        return false;
    };
    let is_always = match first {
        Some(first) if first.quoted().is_some() && !is_in_test => return false,
        Some(first) => first.kind() == "true" || first.quoted().is_some(),
        None => true,
    };
    let is_own = call.node.scope().scope().span().start <= {
        outline.blocks[outline.block_at(call.node.span().start)]
            .span
            .start
    };
    if is_always && is_own && call.is_unconditional() {
        outline.skip_from_inside(Skip {
            span: call.node.span(),
            has_reason: call
                .arguments
                .iter()
                .any(|it| it.kind() != "true" && it.quoted() != Some("")),
        });
    }
    true
}

fn kind(call: &Call, outline: &Outline) -> Option<Kind> {
    let (first, modifiers) = match call.path.as_slice() {
        ["Deno" | "t" | "tap", first @ "test", modifiers @ ..] | [first, modifiers @ ..] => {
            (*first, modifiers)
        }
        [] => return None,
    };
    if !modifiers.iter().all(|it| MODIFIERS.contains(it)) || call.arguments.is_empty() {
        return None;
    }
    let original = outline.imported(first).and_then(|it| it.name.as_deref());
    let by_name = |name| match name {
        "describe" | "xdescribe" | "fdescribe" | "context" | "suite" => Some(Kind::Group),
        "it" | "test" | "specify" | "xit" | "xtest" | "fit" => Some(Kind::Test),
        _ => None,
    };
    let kind = by_name(first).or_else(|| by_name(original?)).or_else(|| {
        call.string(0)?;
        is_extended_test(first, outline).then_some(Kind::Test)
    })?;
    Some(if modifiers.contains(&"describe") {
        Kind::Group
    } else {
        kind
    })
}

/// `const signedIn = test.extend(…)`
fn is_extended_test(name: &str, outline: &Outline) -> bool {
    (outline
        .names
        .early(name)
        .filter(|it| it.meaning == Meaning::Value))
    .any(|it| {
        ["test.extend", "it.extend", "base.extend"]
            .iter()
            .any(|call| outline.text(&it.span).starts_with(call))
    })
}

fn declare(call: &Call, kind: Kind, body: Option<Node>, outline: &mut Outline) {
    let (span, first) = (call.node.span(), call.arguments[0]);
    let is_callback =
        |it: &&Node| is_call(**it) || matches!(it.kind(), "identifier" | "member_expression");
    let elsewhere = call.arguments[1..]
        .iter()
        .find(is_callback)
        .filter(|_| body.is_none());
    let has = |modifier| call.path.contains(&modifier);
    let is_declared = first.quoted().is_some() && (call.is_statement() || has("todo"));
    if body.is_none() && !is_declared {
        return;
    }
    let name = match first.quoted() {
        Some(title) => title.replace("\\'", "'").replace("\\\"", "\""),
        None if first.is_function() => first.field_text("name").into(),
        None => first.text().into(),
    };
    let head = if first.is_function() {
        start(call.node).span()
    } else {
        first.span()
    };
    let mut block = Block::new(kind, span.clone(), head, &name);

    let option = |name| {
        call.option(name)
            .filter(|it| it.kind() == "true" || it.quoted().is_some())
    };
    let has_no_body = body.is_none() && elsewhere.is_none();
    block.is_todo = has("todo") || option("todo").is_some() || has_no_body && kind == Kind::Test;
    block.is_empty = has_no_body || body.is_some_and(is_empty);
    let is_crossed_out = matches!(call.path[0], "xit" | "xtest" | "xdescribe");
    if has("skip") || has("fixme") || is_crossed_out || option("skip").is_some() {
        let reason = option("skip").and_then(Node::quoted);
        block.skip = Some(Skip {
            span: span.start..block.head.end,
            // Playwright's `annotation: { type, description }` is made for this.
            has_reason: reason.is_some_and(|it| !it.is_empty())
                || call.option("annotation").is_some(),
        });
    }
    outline.open(block);

    if let Some(callback) = elsewhere.filter(|_| kind == Kind::Test) {
        outline
            .facts
            .push((callback.span(), Fact::Assertion(Assertion::Implied)));
    }
    // A group's table, as in `describe.each(rows)`, belongs to each of its tests.
    if let Some(table) = call
        .node
        .field("function")
        .filter(|it| kind == Kind::Group && is_call(*it))
        && let Some(rows) = table.field("arguments").map(Node::span)
    {
        outline.open(Block::new(
            Kind::Hook,
            rows.clone(),
            rows.start..rows.start,
            "each",
        ));
    }
}

/// It has no statement, or only one that skips it.
fn is_empty(function: Node) -> bool {
    let only_skips = |statement: Node| {
        let call = statement.children().next().and_then(Call::of);
        call.is_some_and(|it| matches!(it.path.as_slice(), [_, "skip" | "fixme"]))
    };
    let body = function.field("body");
    body.is_some_and(|it| it.kind() == "statement_block" && it.children().all(only_skips))
}
