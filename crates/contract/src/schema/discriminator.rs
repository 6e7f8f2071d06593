//! Which values of a discriminating property choose which branch of a `oneOf` or `anyOf`.

use std::collections::HashSet;

use serde_json::Value;

use super::Shape;
use crate::document::Node;

#[derive(Clone, Copy)]
pub(super) struct Discriminator<'d> {
    pub(super) property: &'d str,
    /// `None` if it is only implied.
    written: Option<Node<'d>>,
}

impl<'d> Discriminator<'d> {
    /// `branches` is the `oneOf` or `anyOf` of `schema`.
    pub(super) fn of(schema: Node<'d>, branches: Node<'d>) -> Option<Self> {
        let written = schema.get("discriminator");
        let property = match written {
            Some(written) => written.text("propertyName")?,
            None => implied(branches)?,
        };
        Some(Self { property, written })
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
        match self.written.and(name(branch)).map(Value::from) {
            // An enum that all branches inherit does not tell them apart, but the name in it does.
            Some(name) if constants.is_empty() || constants.contains(&name) => Some(vec![name]),
            _ => (!constants.is_empty()).then_some(constants),
        }
    }

    fn mapped_to(self, branch: Node<'d>, property: &Shape) -> Vec<Value> {
        let Some(target) = branch.get("$ref").and_then(Node::find_target) else {
            return Vec::new();
        };
        let mapping = self.written.and_then(|it| it.get("mapping"));
        let mapping = mapping.into_iter().flat_map(Node::entries);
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

/// The property whose constants tell all the branches for objects apart. Choosing by it changes no verdict, but without
/// it every branch is explained at every level, which in a tree of such nodes is more than memory holds.
fn implied(branches: Node<'_>) -> Option<&str> {
    let shapes = branches.items().map(|it| Shape::certain([it]));
    let shapes: Vec<_> = shapes.filter(Shape::may_be_object).collect();
    let [first, _, ..] = &shapes[..] else {
        return None;
    };
    let tells_apart = |name: &&str| {
        let mut taken = HashSet::new();
        shapes.iter().all(|shape| {
            let property = Shape::certain(shape.declarations(name));
            let own: HashSet<_> = property.constants().collect();
            let binds =
                !(shape.ignores_some() || property.ignores_some() || property.flag("nullable"));
            binds && !own.is_empty() && own.into_iter().all(|tag| taken.insert(tag))
        })
    };
    first.properties().map(|(name, _)| name).find(tells_apart)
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
