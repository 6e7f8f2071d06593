//! Tests, groups and hooks, as pytest and unittest declare them.

use super::{decorated, is_docstring};
use crate::outline::call::{Call, path};
use crate::outline::syntax::Node;
use crate::outline::{Block, Kind, Outline, Skip};

const HOOKS: &[&str] = &[
    "setUp",
    "setUpClass",
    "setUpModule",
    "asyncSetUp",
    "setup_method",
    "setup_class",
    "setup_function",
    "setup_module",
    "tearDown",
    "asyncTearDown",
    "teardown_method",
    "teardown_function",
];

/// Whether the node declared a block.
pub(super) fn read(node: Node, outline: &mut Outline) -> bool {
    // A block opens at its first decorator, so that what the decorators say is inside it.
    let definition = match node.kind() {
        "decorated_definition" => node.field("definition"),
        "function_definition" | "class_definition" if node.role() == "definition" => {
            return outline
                .blocks
                .last()
                .is_some_and(|it| it.span == node.parent().span());
        }
        "function_definition" | "class_definition" => Some(node),
        _ => {
            skips_from_inside(node, outline);
            None
        }
    };
    let Some(block) = definition.and_then(|it| declared(it, outline)) else {
        return false;
    };
    outline.open(block);
    true
}

fn declared(definition: Node, outline: &Outline) -> Option<Block> {
    let (whole, decorators) = decorated(definition);
    let (name, around) = (definition.field("name")?, whole.parent().parent());
    let parent = &outline.blocks[outline.block_at(whole.span().start)];
    let is_in_plain_class =
        around.kind() == "class_definition" && decorated(around).0.span() != parent.span;
    if whole.scope().is_function() || is_in_plain_class {
        return None;
    }
    let fixture = decorators
        .iter()
        .find(|it| path(**it).last() == Some(&"fixture"));
    let kind = match (definition.kind(), fixture) {
        ("class_definition", _) => is_test_class(definition).then_some(Kind::Group)?,
        (_, Some(fixture)) => {
            (Call::of(*fixture)?.option("autouse")?.kind() == "true").then_some(Kind::Hook)?
        }
        _ if HOOKS.contains(&name.text()) => Kind::Hook,
        _ => name.text().starts_with("test").then_some(Kind::Test)?,
    };
    let mut block = Block::new(kind, whole.span(), name.span(), name.text());
    let statements = || {
        definition
            .field("body")
            .into_iter()
            .flat_map(Node::children)
    };
    block.skip = decorators.into_iter().find_map(skip);
    block.is_empty = statements().all(is_filler);
    block.is_todo = kind == Kind::Test && block.is_empty && statements().any(is_not_implemented);
    Some(block)
}

fn is_test_class(class: Node) -> bool {
    let name = class.field_text("name");
    name.starts_with("Test")
        || ["Test", "Tests", "TestCase"]
            .iter()
            .any(|end| name.ends_with(end))
        || class.field_text("superclasses").contains("Test")
}

fn is_not_implemented(statement: Node) -> bool {
    statement.text().starts_with("raise NotImplementedError")
}

fn is_filler(statement: Node) -> bool {
    let call = statement.children().next().and_then(Call::of);
    matches!(statement.text(), "pass" | "...")
        || is_docstring(statement)
        || is_not_implemented(statement)
        || call.is_some_and(|it| is_skip_call(&it))
}

fn is_skip_call(call: &Call) -> bool {
    matches!(
        call.path.as_slice(),
        ["pytest", "skip"] | ["self", "skipTest"] | ["skip"]
    )
}

/// `pytest.mark.skip`, `unittest.skip("why")`, or a call that skips.
fn skip(node: Node) -> Option<Skip> {
    let arguments = Call::of(node).map(|it| it.arguments).unwrap_or_default();
    let is_always = arguments.first().is_some_and(|it| it.kind() == "true");
    let reasons = match *path(node).last()? {
        "skip" | "skipTest" => &arguments[..],
        "skipif" | "skipIf" if is_always => &arguments[1..],
        _ => return None,
    };
    let is_reason = |argument: &Node| {
        let value = argument.field("value").unwrap_or(*argument);
        value.kind() != "true" && value.quoted().is_none_or(|it| !it.trim().is_empty())
    };
    Some(Skip {
        span: node.span(),
        has_reason: reasons.iter().any(is_reason),
    })
}

/// `pytest.skip("why")`, or `pytestmark = pytest.mark.skip`.
fn skips_from_inside(node: Node, outline: &mut Outline) {
    let found = match node.kind() {
        "assignment" if node.field_text("left") == "pytestmark" => {
            node.field("right").and_then(|marks| {
                skip(marks).or_else(|| {
                    marks
                        .children()
                        .find_map(skip)
                        .filter(|_| marks.kind() == "list")
                })
            })
        }
        _ => Call::of(node)
            .filter(|it| is_skip_call(it) && it.is_unconditional())
            .and_then(|_| skip(node)),
    };
    if let Some(skip) = found {
        outline.skip_from_inside(skip);
    }
}
