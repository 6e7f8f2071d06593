//! One broken rule of a schema, in words.

use greenroom_core::suggest;
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use super::{Shape, discriminator, translate};
use crate::document::{Node, Version};
use crate::fault::either;

/// A validator's error, traced back to the document.
pub(super) struct Broken<'d, 'e> {
    pub(super) error: &'e ValidationError<'e>,
    /// The keyword's value.
    pub(super) rule: Node<'d>,
    /// The schema that holds the keyword.
    pub(super) schema: Node<'d>,
    /// All that leads to the rule.
    trail: Vec<Node<'d>>,
}

pub(super) struct Said {
    /// The property of the value that this is about, if not the whole.
    pub(super) property: Option<String>,
    pub(super) what: String,
    pub(super) note: Option<String>,
}

impl<'d, 'e> Broken<'d, 'e> {
    pub(super) fn new(root: Node<'d>, error: &'e ValidationError<'e>) -> Self {
        let mut trail = translate::trail(root, error.evaluation_path());
        let rule = trail.pop().unwrap_or(root);
        Self {
            error,
            rule,
            schema: trail.last().copied().unwrap_or(root),
            trail,
        }
    }

    pub(super) fn said(&self) -> Vec<Said> {
        let expected = match self.error.kind() {
            Kind::Required { property } => return vec![self.missing(property)],
            Kind::UnevaluatedProperties { unexpected } => return self.unevaluated(unexpected),
            Kind::AdditionalProperties { unexpected } => {
                return unexpected.iter().map(|it| self.undeclared(it)).collect();
            }
            Kind::FalseSchema if Shape::certain([self.rule]).flag("writeOnly") => {
                return vec![plainly("write-only, but it is in the reply".to_owned())];
            }
            Kind::OneOfMultipleValid { context } => return vec![self.ambiguous(context)],
            Kind::Type { .. } => either(self.types()),
            Kind::Enum { options } => either(options.as_array().into_iter().flatten()),
            Kind::Constant { expected_value } => expected_value.to_string(),
            Kind::Format { format } => format!("the format `{format}`"),
            Kind::Pattern { pattern } => format!(
                "a match of /{}/",
                self.rule.value.as_str().unwrap_or(pattern)
            ),
            Kind::Minimum { limit } => format!("at least {limit}"),
            Kind::Maximum { limit } => format!("at most {limit}"),
            Kind::ExclusiveMinimum { limit } => format!("more than {limit}"),
            Kind::ExclusiveMaximum { limit } => format!("less than {limit}"),
            Kind::MultipleOf { multiple_of } => format!("a multiple of {multiple_of}"),
            Kind::MinLength { limit } | Kind::MinItems { limit } => {
                format!("a length of at least {limit}")
            }
            Kind::MaxLength { limit } | Kind::MaxItems { limit } => {
                format!("a length of at most {limit}")
            }
            Kind::UniqueItems => "no two items alike".to_owned(),
            Kind::FalseSchema => "nothing".to_owned(),
            _ => return vec![plainly(self.error.masked_with("the value").to_string())],
        };
        vec![self.expected(&expected)]
    }

    pub(super) fn expected(&self, expected: &str) -> Said {
        let value = self.error.instance();
        let shape = Shape::certain([self.schema]);
        let found = match value.as_str() {
            Some(text) if shape.has_format("password") || shape.flag("writeOnly") => {
                format!("a secret of length {}", text.chars().count())
            }
            _ => found(value),
        };
        let is_stale = value.is_null()
            && self.schema.version() == Version::V3_1
            && self.around().any(|it| it.flag("nullable"));
        let stale =
            "OpenAPI 3.1 has no `nullable`: add \"null\" to `type`, or as a branch of `anyOf`";
        Said {
            note: is_stale.then(|| stale.to_owned()),
            ..plainly(format!("expected {expected}, found {found}"))
        }
    }

    /// What a `type` rule asks for.
    pub(super) fn types(&self) -> Vec<String> {
        let named = self
            .rule
            .items()
            .chain([self.rule])
            .filter_map(|it| it.value.as_str());
        let is_nullable = self.schema.version() == Version::V3_0 && self.schema.flag("nullable");
        let types = named
            .chain(is_nullable.then_some("null"))
            .map(|name| match name {
                "null" => name.to_owned(),
                "array" | "integer" | "object" => format!("an {name}"),
                name => format!("a {name}"),
            });
        types.collect()
    }

    /// The shapes of the schemas that lead here and describe the same value.
    fn around(&self) -> impl Iterator<Item = Shape<'d>> {
        let shapes = self.trail.iter().map(|&outer| Shape::of([outer]));
        shapes.filter(|shape| shape.includes(self.schema))
    }

    fn missing(&self, property: &Value) -> Said {
        let name = property.as_str().unwrap_or_default();
        Said {
            property: Some(name.to_owned()),
            what: format!(
                "required, but missing from {}",
                found(self.error.instance())
            ),
            note: None,
        }
    }

    fn undeclared(&self, name: &str) -> Said {
        let shape = Shape::certain([self.schema]);
        let note = if self.around().any(|it| it.declares(name)) {
            Some(format!(
                "`{name}` is declared in another part of this schema, but `additionalProperties: false` \
                 sees only the `properties` beside it, not those across `allOf` or `$ref`\n\
                 list the property beside it too or, in 3.1, put `unevaluatedProperties: false` beside the `allOf` instead"
            ))
        } else {
            let declared = shape.properties().map(|(name, _)| name);
            suggest::nearest(name, declared).map(|meant| format!("did you mean `{meant}`?"))
        };
        Said {
            property: Some(name.to_owned()),
            what: "not a declared property, and no others are allowed".to_owned(),
            note,
        }
    }

    /// A branch that fails disowns all its properties, which is one fault and not many.
    fn unevaluated(&self, names: &[String]) -> Vec<Said> {
        let shape = Shape::of([self.schema]);
        let (disowned, unknown): (Vec<_>, Vec<_>) = names.iter().partition(|it| shape.declares(it));
        let disowned = (!disowned.is_empty()).then(|| {
            let names = either(disowned.iter().map(|name| format!("`{name}`")));
            plainly(format!(
                "no part of the schema that fits the value declares {names}"
            ))
        });
        unknown
            .into_iter()
            .map(|it| self.undeclared(it))
            .chain(disowned)
            .collect()
    }

    fn ambiguous(&self, branches: &[Vec<ValidationError>]) -> Said {
        let branches = self.rule.items().zip(branches).enumerate();
        let fitting = branches.filter(|(_, (_, errors))| errors.is_empty());
        let names: Vec<_> = fitting
            .map(|(at, (branch, _))| branch_name(at, branch))
            .collect();
        Said {
            note: Some("if branches may overlap, use `anyOf` or a `discriminator`".to_owned()),
            ..plainly(format!(
                "must fit exactly one branch of `oneOf`, but fits {}",
                names.join(" and ")
            ))
        }
    }
}

fn plainly(what: String) -> Said {
    Said {
        property: None,
        what,
        note: None,
    }
}

pub(super) fn branch_name(at: usize, branch: Node) -> String {
    let name = discriminator::name(branch).or(branch.text("title"));
    name.map_or_else(|| format!("branch {}", at + 1), |name| format!("`{name}`"))
}

/// A scalar whole, and of anything else its outline.
pub(super) fn found(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("an array of length {}", items.len()),
        Value::Object(members) if members.is_empty() => "an empty object".to_owned(),
        Value::Object(members) => {
            let keys: Vec<_> = members.keys().map(|key| format!("`{key}`")).collect();
            format!("an object with {}", keys.join(", "))
        }
        scalar => scalar.to_string(),
    }
}
