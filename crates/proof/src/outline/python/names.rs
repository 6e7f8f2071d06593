//! What a module defines and imports.

use super::decorated;
use crate::outline::call::path;
use crate::outline::syntax::Node;
use crate::outline::{Meaning, Outline};

pub(super) fn read(node: Node, outline: &mut Outline) {
    match node.kind() {
        "import_statement" | "import_from_statement" => import(node, outline),
        "function_definition" => function(node, outline),
        "assignment" | "for_statement" => _ = assignment(node, outline),
        "parameters" => {
            for parameter in node.children() {
                if let Some(name) = parameter.descendants().find(|it| it.kind() == "identifier") {
                    outline.define(name.text(), Meaning::Parameter, 0..0, node.parent().span());
                }
            }
        }
        _ => {}
    }
}

fn function(node: Node, outline: &mut Outline) {
    let (whole, decorators) = decorated(node);
    let class = Some(whole.parent().parent()).filter(|it| it.kind() == "class_definition");
    let is_fixture = decorators
        .iter()
        .any(|it| path(*it).last() == Some(&"fixture"));
    let (name, meaning) = match (node.field_text("name"), class) {
        ("__init__", Some(class)) => (class.field_text("name"), Meaning::Function),
        (name, None) if !is_fixture => (name, Meaning::Function),
        (name, _) => (name, Meaning::Member),
    };
    outline.define(name, meaning, whole.span(), node.scope().span());
}

fn assignment(node: Node, outline: &mut Outline) -> Option<()> {
    let (left, right) = (node.field("left")?, node.field("right")?);
    // Only by convention does a name keep its value, and only a module's.
    let is_fixed = right.is_literal()
        && !node.scope().is_function()
        && !left.text().contains(char::is_lowercase);
    let meaning = if is_fixed {
        Meaning::Literal
    } else {
        Meaning::Value
    };
    let names = match left.kind() {
        "identifier" => vec![left],
        "pattern_list" | "tuple_pattern" => left.children().collect(),
        _ => return None,
    };
    for name in names {
        outline.define(name.text(), meaning, right.span(), node.scope().span());
    }
    Some(())
}

fn import(node: Node, outline: &mut Outline) {
    let from = node.field("module_name").map(Node::text);
    for part in node.children().filter(|it| it.role() != "module_name") {
        let name = part.field("name").unwrap_or(part).text();
        let local = part.field("alias").map_or(name, Node::text);
        match from {
            Some(from) => outline.import(local, from, Some(name).filter(|it| *it != "*")),
            None => outline.import(local, name, None),
        }
    }
}
