//! Validates values against the document's schemas, each of which is compiled on first use.

mod discriminator;
mod explain;
mod formats;
mod pattern;
mod shape;
mod translate;
mod wording;

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use greenroom_core::Diagnostic;
use jsonschema::{Draft, PatternCache, Validator};
use serde_json::Value;

use crate::document::{Identity, Node};
use crate::fault::{Fault, Faults};
use crate::wire::{Prefer, Raw};
pub(crate) use shape::Shape;
use translate::Bundle;

/// A schema reads differently each way, because of `readOnly` and `writeOnly`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Direction {
    Request,
    Response,
}

type Compiled = Result<Arc<Validator>, Diagnostic>;
type Slot = Arc<OnceLock<Compiled>>;

#[derive(Default)]
pub(crate) struct Schemas {
    compiled: Mutex<HashMap<(Identity, Direction), Slot>>,
    patterns: PatternCache,
}

#[derive(Clone, Copy)]
pub(crate) struct Checker<'s> {
    schemas: &'s Schemas,
    direction: Direction,
}

impl Schemas {
    pub(crate) fn going(&self, direction: Direction) -> Checker<'_> {
        Checker {
            schemas: self,
            direction,
        }
    }

    /// Compiles a schema without those that it refers to, and gives them. With them, trying each schema of a document
    /// in which all refer to each other would take the square of its size.
    pub(crate) fn try_alone<'d>(
        &self,
        schema: Node<'d>,
        direction: Direction,
    ) -> Result<Vec<Node<'d>>, Diagnostic> {
        let bundle = translate::alone(schema, direction)?;
        self.build(&bundle)?;
        Ok(bundle.origins)
    }

    /// The validator, and the schema that its paths start from: operations that name one component share it.
    fn compile<'d>(
        &self,
        schema: Node<'d>,
        direction: Direction,
    ) -> Result<(Arc<Validator>, Node<'d>), Diagnostic> {
        let schema = match schema.get("$ref") {
            Some(reference) if schema.entries().count() == 1 => reference.target()?,
            _ => schema,
        };
        // The lock is let go before compiling, so that one large schema holds up no other.
        let slot = {
            let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(compiled.entry((schema.identity(), direction)).or_default())
        };
        let validator = slot.get_or_init(|| self.build(&translate::bundle(schema, direction)?));
        Ok((validator.clone()?, schema))
    }

    fn build(&self, bundle: &Bundle) -> Compiled {
        let options = formats::checked(jsonschema::options())
            .with_draft(Draft::Draft202012)
            .with_pattern_cache(self.patterns.clone())
            .offline();
        options
            .build(&bundle.schema)
            .map(Arc::new)
            .map_err(|error| {
                let origin = bundle.origin(error.instance_path());
                let cause = error.masked_with(wording::found(origin.value)).to_string();
                origin.blame(Diagnostic::new("this schema is not valid").note(cause))
            })
    }
}

impl Checker<'_> {
    /// The faults of JSON text against the `schema` of `declared`. `part` says what the text is, such as "body".
    pub(crate) fn json<'d>(
        self,
        declared: Node<'d>,
        text: &[u8],
        part: &dyn Display,
    ) -> Faults<'d> {
        // A browser drops a byte order mark before it parses.
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        match (serde_json::from_slice(text), declared.get("schema")) {
            (Ok(value), Some(schema)) => self.value(schema, &value, part),
            (Ok(_), None) => Ok(Vec::new()),
            (Err(_), _) if text.is_empty() => Ok(vec![Fault::new(
                declared,
                format!("{part}: expected JSON, found none"),
            )]),
            (Err(error), _) => Ok(vec![Fault::new(
                declared,
                format!("{part}: not JSON: {error}"),
            )]),
        }
    }

    /// The faults of a value that was sent as text. It has none if either way to read it is valid.
    pub(crate) fn raw<'d>(self, schema: Node<'d>, raw: &Raw, part: &dyn Display) -> Faults<'d> {
        let shape = Shape::of(Some(schema));
        let faults = self.value(schema, &raw.typed(&shape, Prefer::Typed), part)?;
        if faults.is_empty()
            || self
                .value(schema, &raw.typed(&shape, Prefer::Text), part)?
                .is_empty()
        {
            return Ok(Vec::new());
        }
        Ok(faults)
    }

    fn value<'d>(self, schema: Node<'d>, value: &Value, part: &dyn Display) -> Faults<'d> {
        let (validator, schema) = self.schemas.compile(schema, self.direction)?;
        if validator.is_valid(value) {
            return Ok(Vec::new());
        }
        Ok(explain::faults(schema, validator.iter_errors(value), part))
    }
}
