//! Python.

mod blocks;
mod names;

use super::Outline;
use super::call::note_use;
use super::syntax::Node;

pub(super) fn read(node: Node, outline: &mut Outline) {
    match node.kind() {
        "identifier" if node.role() != "name" || is_parameter(node) => note_use(node, outline),
        "expression_statement" if is_docstring(node) => outline.comment(node.span(), true),
        _ => {
            if !blocks::read(node, outline) {
                names::read(node, outline);
            }
        }
    }
}

/// A test's parameter names a fixture, so it is a use.
fn is_parameter(name: Node) -> bool {
    name.parent().parent().kind() == "parameters"
}

fn is_docstring(statement: Node) -> bool {
    statement.kind() == "expression_statement"
        && statement.children().all(|it| it.kind() == "string")
}

/// A definition with its decorators, and those.
fn decorated(definition: Node<'_>) -> (Node<'_>, Vec<Node<'_>>) {
    if definition.role() != "definition" {
        return (definition, Vec::new());
    }
    let whole = definition.parent();
    let decorators = whole.children().filter(|it| it.kind() == "decorator");
    (
        whole,
        decorators.filter_map(|it| it.children().next()).collect(),
    )
}
