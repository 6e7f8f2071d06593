//! JavaScript and TypeScript.

mod blocks;
mod names;

use super::Outline;
use super::call::{Call, note_use};
use super::syntax::Node;

pub(super) fn read(node: Node, outline: &mut Outline) {
    match node.kind() {
        "identifier"
        | "property_identifier"
        | "private_property_identifier"
        | "shorthand_property_identifier" => {
            if !matches!(node.role(), "name" | "key") {
                note_use(node, outline);
            }
        }
        _ => match Call::of(node) {
            Some(call) => {
                let import = call.path.first().and_then(|it| outline.imported(it));
                if import.is_some_and(|it| it.from == "greenroom") {
                    outline.step_definitions.push(node.span());
                }
                blocks::read(&call, outline);
            }
            None => names::read(node, outline),
        },
    }
}
