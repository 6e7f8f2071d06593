//! An OpenAPI schema, with all that it refers to, as one JSON Schema 2020-12 for one direction.
//!
//! Keywords keep their places, and what is added only wraps them. So a path in the result, less the steps that the
//! original lacks, is a path in the user's document: see [`trail`].

use std::collections::BTreeSet;

use greenroom_core::Diagnostic;
use indexmap::{IndexMap, IndexSet};
use jsonschema::paths::Location;
use serde_json::{Map, Value, json};

use super::discriminator::Discriminator;
use super::{Direction, Shape, formats, pattern};
use crate::document::{Identity, Node, Version};

/// Each way to waive a component's properties makes another copy of it, and nested branches multiply the ways.
const MOST_DEFINITIONS: usize = 100_000;

/// Keywords that hold no schema, and mean the same to the validator.
const PLAIN: [&str; 20] = [
    "type",
    "enum",
    "const",
    "format",
    "minLength",
    "maxLength",
    "multipleOf",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "minItems",
    "maxItems",
    "uniqueItems",
    "minContains",
    "maxContains",
    "required",
    "dependentRequired",
    "minProperties",
    "maxProperties",
];

pub(super) struct Bundle<'d> {
    pub(super) schema: Value,
    root: Node<'d>,
    /// What each of the `$defs` was made from.
    pub(super) origins: Vec<Node<'d>>,
}

/// The properties of an object that are not required in this direction.
type Waived<'d> = BTreeSet<&'d str>;

struct Translator<'d> {
    direction: Direction,
    /// A component comes twice if one of its users waives more of it than another.
    definitions: IndexMap<(Identity, Waived<'d>), Node<'d>>,
}

pub(super) fn bundle(root: Node, direction: Direction) -> Result<Bundle, Diagnostic> {
    bundle_with(root, direction, Translator::schema)
}

/// The schema by itself: each that it refers to admits anything.
pub(super) fn alone(root: Node, direction: Direction) -> Result<Bundle, Diagnostic> {
    bundle_with(root, direction, |_, _, _| Ok(true.into()))
}

/// `define` gives each of the `$defs`.
fn bundle_with<'d>(
    root: Node<'d>,
    direction: Direction,
    define: impl Fn(&mut Translator<'d>, Node<'d>, &Waived<'d>) -> Result<Value, Diagnostic>,
) -> Result<Bundle<'d>, Diagnostic> {
    let mut translator = Translator {
        direction,
        definitions: IndexMap::new(),
    };
    let mut schema = translator.schema(root, &Waived::new())?;
    let mut done = Map::new();
    while let Some(((_, waived), &node)) = translator.definitions.get_index(done.len()) {
        if translator.definitions.len() > MOST_DEFINITIONS {
            let message = format!("this schema leads to more than {MOST_DEFINITIONS} others");
            return Err(root.blame(Diagnostic::new(message)));
        }
        let waived = waived.clone();
        done.insert(
            done.len().to_string(),
            define(&mut translator, node, &waived)?,
        );
    }
    if !done.is_empty() {
        schema["$defs"] = done.into();
    }
    Ok(Bundle {
        schema,
        root,
        origins: translator.definitions.into_values().collect(),
    })
}

impl<'d> Bundle<'d> {
    /// What the part of the bundle at `path` was made from.
    pub(super) fn origin(&self, path: &Location) -> Node<'d> {
        let definition = || {
            let number = path.as_str().strip_prefix("/$defs/")?.split('/').next()?;
            self.origins.get(number.parse::<usize>().ok()?)
        };
        let (start, skipped) = definition().map_or((self.root, 0), |&node| (node, 2));
        let steps = path.segments().skip(skipped).map(|it| it.to_string());
        steps.fold(start, |node, step| original(node, &step).unwrap_or(node))
    }
}

/// The parts of the document that a validator's path leads through, from `root` on.
pub(super) fn trail<'d>(root: Node<'d>, path: &Location) -> Vec<Node<'d>> {
    let mut trail = vec![root];
    let mut node = root;
    for step in path.segments().map(|it| it.to_string()) {
        if let Some(next) = original(node, &step) {
            let is_reference = step == "$ref" && next.value.is_string();
            node = if is_reference {
                next.find_target().unwrap_or(next)
            } else {
                next
            };
            trail.push(node);
        }
    }
    trail
}

fn original<'d>(node: Node<'d>, step: &str) -> Option<Node<'d>> {
    let tuple = node.get("items").filter(|items| items.value.is_array());
    match step {
        "prefixItems" if tuple.is_some() => tuple,
        "items" if tuple.is_some() => node.get("additionalItems"),
        step => node.get(step),
    }
}

impl<'d> Translator<'d> {
    /// `inherited` is what the schemas around this one, of the same value, have waived.
    fn schema(&mut self, node: Node<'d>, inherited: &Waived<'d>) -> Result<Value, Diagnostic> {
        if !node.value.is_object() {
            return Ok(node.value.clone());
        }
        let is_3_0 = node.version() == Version::V3_0;
        let ignores_siblings = is_3_0 && node.get("$ref").is_some();
        let waived = inherited | &self.waived_by(node);
        let mut out = Map::new();
        for (keyword, value) in node.entries() {
            if (keyword == "$ref" || !ignores_siblings)
                && let Some((keyword, value)) = self.keyword(node, keyword, value, &waived)?
            {
                out.insert(keyword.to_owned(), value);
            }
        }
        if is_3_0 {
            move_bound(&mut out, "minimum", "exclusiveMinimum");
            move_bound(&mut out, "maximum", "exclusiveMaximum");
        }
        Ok(match is_3_0 && node.flag("nullable") {
            true => json!({ "if": { "type": "null" }, "else": Value::Object(out) }),
            false => out.into(),
        })
    }

    /// `None` for what has no say in validation.
    fn keyword(
        &mut self,
        schema: Node<'d>,
        keyword: &'d str,
        node: Node<'d>,
        waived: &Waived<'d>,
    ) -> Result<Option<(&'d str, Value)>, Diagnostic> {
        let none = &Waived::new();
        let is_tuple = || schema.get("items").is_some_and(|it| it.value.is_array());
        let value = match keyword {
            "$ref" => self.reference(schema, node, waived)?,
            "$dynamicRef" | "$recursiveRef" => {
                let problem = Diagnostic::new(format!("`{keyword}` is not supported"));
                return Err(node.blame(problem.note("use `$ref`")));
            }
            "allOf" => self.list(node, waived)?,
            "anyOf" | "oneOf" => self.branches(schema, node, waived)?,
            "then" | "else" => self.schema(node, waived)?,
            "prefixItems" => self.list(node, none)?,
            // Generators that think in older drafts write a tuple this way.
            "items" if is_tuple() => return Ok(Some(("prefixItems", self.list(node, none)?))),
            "additionalItems" if is_tuple() => {
                return Ok(Some(("items", self.schema(node, none)?)));
            }
            "items"
            | "contains"
            | "unevaluatedItems"
            | "additionalProperties"
            | "propertyNames"
            | "unevaluatedProperties"
            | "not"
            | "if" => self.schema(node, none)?,
            "properties" => self.properties(node)?,
            "patternProperties" => match self.map(node, none)? {
                Value::Object(all) => all
                    .into_iter()
                    .map(|(key, it)| (pattern::strict(&key), it))
                    .collect(),
                misshapen => misshapen,
            },
            "dependentSchemas" | "dependencies" => self.map(node, waived)?,
            "required" if node.value.is_array() => {
                let names: IndexSet<_> = node.items().map(|it| it.value).collect();
                let is_waived = |name: &Value| name.as_str().is_some_and(|it| waived.contains(it));
                names
                    .into_iter()
                    .filter(|it| !is_waived(it))
                    .cloned()
                    .collect()
            }
            "format" if !node.value.as_str().is_some_and(formats::is_checked) => return Ok(None),
            // A file's content is not looked at.
            "minLength" | "maxLength" | "pattern" if schema.text("format") == Some("binary") => {
                return Ok(None);
            }
            "pattern" => node.value.as_str().map(pattern::strict).into(),
            _ if PLAIN.contains(&keyword) => node.value.clone(),
            _ => return Ok(None),
        };
        Ok(Some((keyword, value)))
    }

    fn reference(
        &mut self,
        schema: Node<'d>,
        reference: Node<'d>,
        waived: &Waived<'d>,
    ) -> Result<Value, Diagnostic> {
        // A circle of nothing but references would let every value pass.
        schema.resolved()?;
        let target = reference.target()?;
        let entry = self.definitions.entry((target.identity(), waived.clone()));
        let number = entry.index();
        entry.or_insert(target);
        Ok(format!("#/$defs/{number}").into())
    }

    /// What is not a list, like all that is misshapen, is left for the validator to refuse.
    fn list(&mut self, node: Node<'d>, waived: &Waived<'d>) -> Result<Value, Diagnostic> {
        if !node.value.is_array() {
            return Ok(node.value.clone());
        }
        node.items().map(|it| self.schema(it, waived)).collect()
    }

    fn map(&mut self, node: Node<'d>, waived: &Waived<'d>) -> Result<Value, Diagnostic> {
        if !node.value.is_object() {
            return Ok(node.value.clone());
        }
        node.entries()
            .map(|(name, it)| Ok((name, self.schema(it, waived)?)))
            .collect()
    }

    fn properties(&mut self, node: Node<'d>) -> Result<Value, Diagnostic> {
        let mut properties = self.map(node, &Waived::new())?;
        // Clients send back what they read, and servers ignore it. A password in a reply is another matter.
        if self.direction == Direction::Response {
            for (name, _) in node.entries().filter(|(_, it)| self.is_one_way(*it)) {
                properties[name] = false.into();
            }
        }
        Ok(properties)
    }

    fn branches(
        &mut self,
        schema: Node<'d>,
        node: Node<'d>,
        waived: &Waived<'d>,
    ) -> Result<Value, Diagnostic> {
        let mut branches = self.list(node, waived)?;
        if let (Some(discriminator), Some(branches)) =
            (Discriminator::of(schema, node), branches.as_array_mut())
        {
            for (branch, original) in branches.iter_mut().zip(node.items()) {
                if let Some(tags) = discriminator.tags(original) {
                    let chosen =
                        json!({ "properties": { discriminator.property: { "enum": tags } } });
                    *branch = json!({ "if": chosen, "then": branch.take(), "else": false });
                }
            }
        }
        Ok(branches)
    }

    fn waived_by(&self, schema: Node<'d>) -> Waived<'d> {
        let shape = Shape::certain([schema]);
        let one_way = shape.properties().filter(|(_, it)| self.is_one_way(*it));
        one_way.map(|(name, _)| name).collect()
    }

    /// Whether a property belongs to the other direction alone.
    fn is_one_way(&self, property: Node) -> bool {
        Shape::certain([property]).flag(match self.direction {
            Direction::Request => "readOnly",
            Direction::Response => "writeOnly",
        })
    }
}

/// In 3.0, `exclusiveMinimum: true` makes `minimum` exclusive.
fn move_bound(schema: &mut Map<String, Value>, bound: &str, exclusive: &str) {
    if schema.get(exclusive).is_some_and(Value::is_boolean)
        && schema.remove(exclusive) == Some(Value::Bool(true))
        && let Some(limit) = schema.remove(bound)
    {
        schema.insert(exclusive.to_owned(), limit);
    }
}
