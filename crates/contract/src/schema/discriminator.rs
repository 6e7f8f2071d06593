//! Which values of a discriminating property choose which branch of a `oneOf` or `anyOf`.

use serde_json::Value;

use super::Shape;
use crate::document::Node;

#[derive(Clone, Copy)]
pub(super) struct Discriminator<'d> {
    pub(super) property: &'d str,
    node: Node<'d>,
}

impl<'d> Discriminator<'d> {
    pub(super) fn of(schema: Node<'d>) -> Option<Self> {
        let node = schema.get("discriminator")?;
        let property = node.text("propertyName")?;
        Some(Self { property, node })
    }

    /// The values that choose this branch: those mapped to it, or else its own constants, or else its name.
    pub(super) fn tags(self, branch: Node<'d>) -> Option<Vec<Value>> {
        let shape = Shape::certain([branch]);
        let property = Shape::certain(shape.declarations(self.property));
        let mapped = self.mapped_to(branch, &property);
        if !mapped.is_empty() {
            return Some(mapped);
        }
        let constants: Vec<_> = property.constants().cloned().collect();
        match name(branch).map(Value::from) {
            // An enum that all branches inherit does not tell them apart, but the name in it does.
            Some(name) if constants.is_empty() || constants.contains(&name) => Some(vec![name]),
            _ => (!constants.is_empty()).then_some(constants),
        }
    }

    fn mapped_to(self, branch: Node<'d>, property: &Shape) -> Vec<Value> {
        let Some(target) = branch.get("$ref").and_then(Node::find_target) else {
            return Vec::new();
        };
        let mapping = self.node.get("mapping").into_iter().flat_map(Node::entries);
        let mapped = mapping.filter(|(_, to)| {
            to.value.as_str() == name(branch)
                || to.find_target().map(Node::identity) == Some(target.identity())
        });
        // A mapping's keys are text, even where the property is a number.
        let tag = |(key, _): (&str, _)| match serde_json::from_str(key) {
            Ok(typed) if !property.admits("string") && property.admits_type_of(&typed) => typed,
            _ => key.into(),
        };
        mapped.map(tag).collect()
    }
}

/// What a branch is called: the last word of its reference.
pub(super) fn name(branch: Node<'_>) -> Option<&str> {
    let reference = branch.text("$ref")?;
    let last = reference.rsplit('/').next()?;
    match reference.contains('#') {
        true => Some(last),
        false => last.split('.').next(),
    }
}
