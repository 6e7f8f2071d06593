//! Checks HTTP exchanges against an OpenAPI 3.0 or 3.1 document.

mod body;
mod document;
mod exchange;
mod fault;
mod parameter;
mod path;
mod problems;
mod route;
mod schema;
mod wire;

use std::sync::atomic::Ordering;

use greenroom_core::{Diagnostic, Source, suggest};

use crate::document::Document;
pub use crate::document::{Loader, Location};
pub use crate::exchange::{Exchange, Message};
pub use crate::parameter::{In, Parameter};
use crate::route::Routes;
use crate::schema::Schemas;

/// An API's document, and a count of the calls that were checked against it.
pub struct Contract {
    document: Document,
    routes: Routes,
    schemas: Schemas,
}

/// What it takes to call an operation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Operation {
    /// In upper case.
    pub method: &'static str,
    /// With the prefix, such as `/api/pets/{id}`.
    pub path: String,
    pub parameters: Vec<Parameter>,
    /// What its request body may be, in the document's order.
    pub media_types: Vec<String>,
}

/// How often an operation was called.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Covered {
    pub method: &'static str,
    pub path: String,
    pub id: Option<String>,
    pub calls: usize,
}

impl Contract {
    /// Reads a document and the files that it refers to. For documents at a URL, use a [`Loader`].
    pub fn load(source: Source, location: Location) -> Result<Self, Diagnostic> {
        Loader::new(source, location)?.finish()
    }

    fn new(document: Document) -> Result<Self, Diagnostic> {
        Ok(Self {
            routes: Routes::of(document.root())?,
            schemas: Schemas::default(),
            document,
        })
    }

    /// The path of the first server, such as `/api/v1`. It has no final slash, so it may be empty.
    pub fn prefix(&self) -> &str {
        &self.routes.prefix
    }

    /// Whether a call to this path is one that the document has to describe.
    pub fn covers(&self, path: &str) -> bool {
        self.routes.cover(path)
    }

    /// The operation with this `operationId`.
    pub fn operation(&self, id: &str) -> Result<Operation, Diagnostic> {
        let root = self.document.root();
        let routes = &self.routes.all;
        let mut named = routes.iter().filter(|it| it.id.as_deref() == Some(id));
        let Some(route) = named.next() else {
            let ids = routes.iter().filter_map(|route| route.id.as_deref());
            let message = format!("{} has no operation `{id}`", root.file_name());
            return Err(Diagnostic::new(message).notes(suggest::did_you_mean(id, ids)));
        };
        if let Some(other) = named.next() {
            let problem = Diagnostic::new(format!("two operations have the id `{id}`"));
            let problem = problem.note(format!("{route}, and {other}"));
            return Err(other.described(root)?.operation.blame(problem));
        }
        let described = route.described(root)?;
        let parameters = described.parameters()?;
        let media = body::media(described.operation.member("requestBody")?)?;
        Ok(Operation {
            method: route.method,
            path: route.path.clone(),
            parameters: parameters.iter().map(Into::into).collect(),
            media_types: media.iter().map(|(name, _)| (*name).to_owned()).collect(),
        })
    }

    /// Every operation, in the document's order.
    pub fn coverage(&self) -> Vec<Covered> {
        let covered = self.routes.all.iter().map(|route| Covered {
            method: route.method,
            path: route.path.clone(),
            id: route.id.clone(),
            calls: route.calls.load(Ordering::Relaxed),
        });
        covered.collect()
    }
}
