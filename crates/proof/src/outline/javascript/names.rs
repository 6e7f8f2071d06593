//! What a script defines and imports.

use crate::outline::call::{Call, is_call};
use crate::outline::syntax::Node;
use crate::outline::{Meaning, Outline};

pub(super) fn read(node: Node, outline: &mut Outline) {
    let scope = node.scope().span();
    match node.kind() {
        "import_statement" | "export_statement" => import_or_export(node, outline),
        "function_declaration" | "generator_function_declaration" => {
            outline.define(
                node.field_text("name"),
                Meaning::Function,
                node.span(),
                scope,
            );
        }
        "method_definition" if node.field_text("name") == "constructor" => {
            let class = node.parent().parent().field_text("name");
            outline.define(class, Meaning::Function, node.span(), scope);
        }
        "method_definition" => {
            outline.define(node.field_text("name"), Meaning::Member, node.span(), scope);
        }
        "pair" | "public_field_definition" | "field_definition" => {
            let name = node
                .children()
                .find(|it| matches!(it.role(), "key" | "name" | "property"));
            if let (Some(name), Some(value)) = (name, node.field("value"))
                && value.is_function()
            {
                outline.define(name.text(), Meaning::Member, value.span(), scope);
            }
        }
        "variable_declarator" => _ = declaration(node, outline),
        "assignment_expression" => _ = assignment(node, outline),
        "for_in_statement" => {
            if let (Some(left), Some(right)) = (node.field("left"), node.field("right")) {
                for name in bound(left) {
                    outline.define(name, Meaning::Value, right.span(), node.span());
                }
            }
        }
        _ if matches!(node.role(), "parameters" | "parameter") => parameters(node, outline),
        _ => {}
    }
}

/// The names that a pattern binds.
fn bound(pattern: Node<'_>) -> impl Iterator<Item = &str> {
    let is_name = |it: &Node| {
        matches!(
            it.kind(),
            "identifier" | "shorthand_property_identifier_pattern"
        ) && !matches!(it.role(), "right" | "value" if it.parent().kind() != "pair_pattern")
    };
    pattern.descendants().filter(is_name).map(Node::text)
}

fn parameters(list: Node, outline: &mut Outline) {
    let function = list.parent();
    if !function.is_function() {
        return;
    }
    // In `rows.forEach((row) => …)`, a row stands for the rows.
    let call = Some(function.parent().parent()).filter(|it| is_call(*it));
    let callee = call.and_then(|it| it.field("function"));
    let rows = callee.filter(|it| matches!(it.field_text("property"), "forEach" | "map"));
    let span = rows
        .and_then(|it| it.field("object"))
        .map_or(0..0, Node::span);
    for name in bound(list) {
        outline.define(name, Meaning::Parameter, span.clone(), function.span());
    }
}

fn declaration(node: Node, outline: &mut Outline) -> Option<()> {
    let (pattern, scope) = (node.field("name")?, node.scope().span());
    let Some(value) = node.field("value").map(Node::unwrapped) else {
        outline.define(pattern.text(), Meaning::Value, 0..0, scope);
        return None;
    };
    if let Some(from) = required(value) {
        return require(pattern, from, value, outline);
    }
    let meaning = match value {
        _ if value.is_function() => Meaning::Function,
        _ if value.is_literal() && node.parent().text().starts_with("const") => Meaning::Literal,
        _ => Meaning::Value,
    };
    for name in bound(pattern) {
        outline.define(name, meaning, value.span(), scope.clone());
    }
    Some(())
}

/// The module in `require("a")`, `require("a").b` or `await import("a")`.
fn required(value: Node<'_>) -> Option<&str> {
    let call = Call::of(value.field("object").unwrap_or(value).unwrapped())?;
    matches!(call.path.as_slice(), ["require" | "import"]).then(|| call.string(0))?
}

fn require(pattern: Node, from: &str, value: Node, outline: &mut Outline) -> Option<()> {
    if pattern.kind() == "identifier" {
        outline.import(
            pattern.text(),
            from,
            value.field("property").map(Node::text),
        );
    }
    for part in pattern.children() {
        let local = bound(part).next()?;
        outline.import(
            local,
            from,
            Some(part.field("key").map_or(local, Node::text)),
        );
    }
    Some(())
}

/// `a.b = () => {}` is a method, and `check = () => {}` gives a function to a name that was declared earlier.
fn assignment(node: Node, outline: &mut Outline) -> Option<()> {
    let (left, right) = (node.field("left")?, node.field("right")?);
    let everywhere = 0..outline.source.text.len();
    if left.text() == "module.exports" {
        outline.define("default", Meaning::Value, right.span(), everywhere);
    } else if right.is_function() {
        let name = left.field("property").unwrap_or(left).text();
        outline.define(name, Meaning::Member, right.span(), everywhere);
    }
    Some(())
}

fn import_or_export(node: Node, outline: &mut Outline) {
    let Some(from) = node.field("source").and_then(Node::quoted) else {
        if node.text().starts_with("export default")
            && let Some(exported) = node.field("value").or(node.field("declaration"))
            && !exported.kind().contains("class")
        {
            outline.define(
                "default",
                Meaning::Value,
                exported.span(),
                node.scope().span(),
            );
        }
        return;
    };
    if node.kind() == "export_statement" && node.children().count() == 1 {
        outline.import("*", from, None);
    }
    for part in node.descendants() {
        match (part.kind(), part.parent().kind()) {
            ("import_specifier" | "export_specifier", _) => {
                let name = part.field_text("name");
                outline.import(
                    part.field("alias").map_or(name, Node::text),
                    from,
                    Some(name),
                );
            }
            ("identifier", "import_clause") => outline.import(part.text(), from, Some("default")),
            ("identifier", "namespace_import" | "namespace_export") => {
                outline.import(part.text(), from, None)
            }
            _ => {}
        }
    }
}
