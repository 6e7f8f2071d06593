//! Validates values against the document's schemas, each of which is compiled on first use.

mod budget;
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

use crate::document::{Identity, Node, step};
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Purpose {
    Judge,
    /// See [`budget`].
    Measure,
}

type Compiled = Result<Arc<Validator>, Diagnostic>;
/// A field or an item: its step in a pointer, its schemas and its value.
type Child<'d, 'v> = (String, Vec<Node<'d>>, &'v Value);
type Slot = Arc<OnceLock<Compiled>>;

#[derive(Default)]
pub(crate) struct Schemas {
    compiled: Mutex<HashMap<(Identity, Direction, Purpose), Slot>>,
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
        purpose: Purpose,
    ) -> Result<(Arc<Validator>, Node<'d>), Diagnostic> {
        let schema = match schema.get("$ref") {
            Some(reference) if schema.entries().count() == 1 => reference.target()?,
            _ => schema,
        };
        // The lock is let go before compiling, so that one large schema holds up no other.
        let slot = {
            let mut compiled = self.compiled.lock().unwrap_or_else(PoisonError::into_inner);
            Arc::clone(
                compiled
                    .entry((schema.identity(), direction, purpose))
                    .or_default(),
            )
        };
        let validator = slot.get_or_init(|| {
            let mut bundle = translate::bundle(schema, direction)?;
            if purpose == Purpose::Measure {
                budget::meter(&mut bundle.schema);
            }
            self.build(&bundle)
        });
        Ok((validator.clone()?, schema))
    }

    fn build(&self, bundle: &Bundle) -> Compiled {
        let options = formats::checked(jsonschema::options())
            .with_draft(Draft::Draft202012)
            .with_pattern_cache(self.patterns.clone())
            .with_keyword(budget::KEYWORD, budget::keyword)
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
        if self.fits(schema, value)? {
            return Ok(Vec::new());
        }
        if let Some(faults) = self.explained(schema, value, part, "")? {
            return Ok(faults);
        }
        let (mut schemas, mut value, mut pointer) = (vec![schema], value, String::new());
        while let Some((step, inner, misfit)) = self.misfit_in(&schemas, value)? {
            (schemas, value) = (inner, misfit);
            pointer += &step;
        }
        let faults = self.explained(schemas[0], value, part, &pointer)?;
        Ok(faults.unwrap_or_else(|| {
            let what = "it does not fit this schema, in too many ways to list";
            vec![Fault::new(
                schemas[0],
                explain::placed(part, &pointer, what),
            )]
        }))
    }

    fn fits(self, schema: Node, value: &Value) -> Result<bool, Diagnostic> {
        let (validator, _) = self
            .schemas
            .compile(schema, self.direction, Purpose::Judge)?;
        Ok(validator.is_valid(value))
    }

    /// `None` if that would take too long. `pointer` is where the value is in `part`.
    fn explained<'d>(
        self,
        schema: Node<'d>,
        value: &Value,
        part: &dyn Display,
        pointer: &str,
    ) -> Result<Option<Vec<Fault<'d>>>, Diagnostic> {
        let compiled = |purpose| self.schemas.compile(schema, self.direction, purpose);
        let ((validator, root), (metered, _)) =
            (compiled(Purpose::Judge)?, compiled(Purpose::Measure)?);
        let faults = || explain::faults(root, validator.iter_errors(value), part, pointer);
        Ok(budget::suffices(&metered, value).then(faults))
    }

    /// The first field or item that has schemas in some branch of these, and fits none of them.
    fn misfit_in<'d, 'v>(
        self,
        schemas: &[Node<'d>],
        value: &'v Value,
    ) -> Result<Option<Child<'d, 'v>>, Diagnostic> {
        let shape = Shape::of(schemas.iter().copied());
        let fields = value.as_object().into_iter().flatten();
        let fields = fields.map(|(name, it)| (step(name), shape.of_property(name), it));
        let items = value.as_array().into_iter().flatten().enumerate();
        let items = items.map(|(at, it)| (format!("/{at}"), shape.of_item(at), it));
        for (step, schemas, value) in fields.chain(items) {
            let fits = schemas.iter().map(|it| self.fits(*it, value));
            if fits.collect::<Result<Vec<_>, _>>()?.into_iter().max() == Some(false) {
                return Ok(Some((step, schemas, value)));
            }
        }
        Ok(None)
    }
}
