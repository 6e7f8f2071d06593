//! What a schema says of a value's type and fields, wherever among its references and branches it says so.

use serde_json::Value;

use crate::document::{Node, Version};

/// Schemas that describe one value.
pub(crate) struct Shape<'d>(Vec<Node<'d>>);

impl<'d> Shape<'d> {
    /// All that may apply, in any branch.
    pub(crate) fn of(schemas: impl IntoIterator<Item = Node<'d>>) -> Self {
        Self::gather(schemas, &["allOf", "anyOf", "oneOf"])
    }

    /// Only those that always apply.
    pub(super) fn certain(schemas: impl IntoIterator<Item = Node<'d>>) -> Self {
        Self::gather(schemas, &["allOf"])
    }

    fn gather(schemas: impl IntoIterator<Item = Node<'d>>, keywords: &[&str]) -> Self {
        let mut all: Vec<_> = schemas.into_iter().collect();
        let mut next = 0;
        while let Some(&schema) = all.get(next) {
            next += 1;
            // A broken reference is reported when the schema is compiled.
            let target = schema.get("$ref").and_then(Node::find_target);
            let branches = keywords.iter().filter_map(|it| schema.get(it));
            for other in target.into_iter().chain(branches.flat_map(Node::items)) {
                if !Self::holds(&all, other) {
                    all.push(other);
                }
            }
        }
        Self(all)
    }

    fn holds(schemas: &[Node], schema: Node) -> bool {
        schemas.iter().any(|it| it.identity() == schema.identity())
    }

    pub(super) fn includes(&self, schema: Node) -> bool {
        Self::holds(&self.0, schema)
    }

    fn all(&self, keyword: &str) -> impl Iterator<Item = Node<'d>> {
        self.0.iter().filter_map(move |schema| schema.get(keyword))
    }

    pub(super) fn flag(&self, keyword: &str) -> bool {
        self.0.iter().any(|schema| schema.flag(keyword))
    }

    pub(super) fn has_format(&self, format: &str) -> bool {
        self.all("format").any(|it| it.value == format)
    }

    pub(crate) fn is_binary(&self) -> bool {
        self.has_format("binary")
    }

    /// The values that `const` and `enum` name.
    pub(super) fn constants(&self) -> impl Iterator<Item = &'d Value> {
        let listed = self.all("enum").flat_map(Node::items);
        self.all("const").chain(listed).map(|it| it.value)
    }

    /// Whether this type is named or implied. An integer is a `number`.
    pub(crate) fn admits(&self, kind: &str) -> bool {
        let is = |name: Node| name.value == kind || kind == "number" && name.value == "integer";
        let implied = |schema: &Node| match kind {
            "null" => schema.flag("nullable") && schema.version() == Version::V3_0,
            "object" => schema.get("properties").is_some() && schema.get("type").is_none(),
            "array" => schema.get("items").is_some() && schema.get("type").is_none(),
            _ => false,
        };
        self.all("type")
            .any(|named| is(named) || named.items().any(is))
            || self.0.iter().any(implied)
            || self.constants().any(|value| type_of(value) == kind)
    }

    pub(super) fn may_be_object(&self) -> bool {
        self.admits("object") || self.all("type").next().is_none()
    }

    /// Whether something stands beside a `$ref` in 3.0, where it does not apply.
    pub(super) fn ignores_some(&self) -> bool {
        self.0.iter().any(|schema| {
            schema.version() == Version::V3_0
                && schema.get("$ref").is_some()
                && schema.entries().count() > 1
        })
    }

    pub(crate) fn admits_type_of(&self, value: &Value) -> bool {
        self.admits(type_of(value))
    }

    pub(super) fn properties(&self) -> impl Iterator<Item = (&'d str, Node<'d>)> {
        self.all("properties").flat_map(Node::entries)
    }

    pub(super) fn declarations(&self, name: &str) -> impl Iterator<Item = Node<'d>> {
        self.all("properties").filter_map(move |it| it.get(name))
    }

    pub(crate) fn declares(&self, name: &str) -> bool {
        self.declarations(name).next().is_some()
    }

    pub(crate) fn is_free_form(&self) -> bool {
        self.properties().next().is_none()
    }

    pub(crate) fn property(&self, name: &str) -> Self {
        Self::of(self.of_property(name))
    }

    pub(super) fn of_property(&self, name: &str) -> Vec<Node<'d>> {
        if self.declares(name) {
            return self.declarations(name).collect();
        }
        let patterned = self.all("patternProperties").flat_map(Node::entries);
        let others = self.all("additionalProperties");
        others.chain(patterned.map(|it| it.1)).collect()
    }

    pub(crate) fn item(&self, at: usize) -> Self {
        Self::of(self.of_item(at))
    }

    pub(super) fn of_item(&self, at: usize) -> Vec<Node<'d>> {
        let placed = |schema: &Node<'d>| schema.get("prefixItems")?.items().nth(at);
        let schemas = self.0.iter();
        schemas
            .filter_map(|it| placed(it).or(it.get("items")))
            .collect()
    }
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}
