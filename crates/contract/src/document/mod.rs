//! The files of an OpenAPI document, and the `$ref`s between their parts.

mod load;
mod parse;
mod place;

use std::collections::HashMap;
use std::sync::OnceLock;

use greenroom_core::{Diagnostic, Source};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

pub use load::{Loader, Location};

/// A chain of `$ref`s that is longer than this has no end.
const LONGEST_CHAIN: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    V3_0,
    V3_1,
}

pub(crate) struct Document {
    version: Version,
    /// The first is the one that the user named.
    files: Vec<File>,
    /// The file and the JSON pointer that a URL stands for: each file's own, and each `$id` and `$anchor`.
    names: HashMap<String, (usize, String)>,
    /// For a `$ref` inside a schema with an `$id`, that id.
    scopes: HashMap<Identity, Url>,
    /// Why a file could not be had. That matters only once it is needed: a `$ref` may be part of an example.
    unread: HashMap<Url, Diagnostic>,
}

struct File {
    url: Url,
    source: Source,
    root: Value,
    spans: OnceLock<place::Spans>,
}

/// Tells one value of a document from all others. It is the value's address, as a document never changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Identity(usize);

impl Identity {
    fn of(value: &Value) -> Self {
        Self(std::ptr::from_ref(value).addr())
    }
}

/// A value, with what it takes to follow its references and to say where it is.
#[derive(Clone, Copy)]
pub(crate) struct Node<'d> {
    document: &'d Document,
    file: &'d File,
    pub(crate) value: &'d Value,
}

impl Document {
    pub(crate) fn root(&self) -> Node<'_> {
        self.root_of(0)
    }

    fn root_of(&self, file: usize) -> Node<'_> {
        let file = &self.files[file];
        Node {
            document: self,
            file,
            value: &file.root,
        }
    }

    fn named(&self, name: &str) -> Option<Node<'_>> {
        let (file, pointer) = self.names.get(name)?;
        self.root_of(*file).at(pointer)
    }

    fn find(&self, base: &Url, path: &str, fragment: &str) -> Option<Node<'_>> {
        let url = match path {
            "" => base,
            path => &base.join(path).ok()?,
        };
        if fragment.is_empty() || fragment.starts_with('/') {
            self.named(url.as_str())?.at(fragment)
        } else {
            self.named(&format!("{url}#{fragment}"))
        }
    }
}

impl<'d> Node<'d> {
    pub(crate) fn identity(self) -> Identity {
        Identity::of(self.value)
    }

    pub(crate) fn version(self) -> Version {
        self.document.version
    }

    pub(crate) fn url(self) -> &'d Url {
        &self.file.url
    }

    pub(crate) fn file_name(self) -> &'d str {
        &self.file.source.path
    }

    /// A member of an object or an item of an array, as it is written.
    pub(crate) fn get(self, key: &str) -> Option<Self> {
        child(self.value, key).map(|value| Self { value, ..self })
    }

    fn at(self, pointer: &str) -> Option<Self> {
        let value = self.value.pointer(pointer)?;
        Some(Self { value, ..self })
    }

    pub(crate) fn text(self, key: &str) -> Option<&'d str> {
        self.value.get(key)?.as_str()
    }

    pub(crate) fn flag(self, key: &str) -> bool {
        self.value.get(key) == Some(&Value::Bool(true))
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = (&'d str, Self)> {
        let entries = self.value.as_object().into_iter().flatten();
        entries.map(move |(key, value)| (key.as_str(), Self { value, ..self }))
    }

    pub(crate) fn items(self) -> impl Iterator<Item = Self> {
        let items = self.value.as_array().into_iter().flatten();
        items.map(move |value| Self { value, ..self })
    }

    /// A member, or what it refers to.
    pub(crate) fn member(self, key: &str) -> Result<Option<Self>, Diagnostic> {
        self.get(key).map(Self::resolved).transpose()
    }

    /// The entries of a member that is a map. One that is something else must not pass for an empty one.
    pub(crate) fn map(self, key: &str) -> Result<Vec<(&'d str, Self)>, Diagnostic> {
        match self.member(key)? {
            Some(map) if map.value.is_object() => Ok(map.entries().collect()),
            Some(other) if !other.value.is_null() => {
                Err(other.blame(Diagnostic::new(format!("`{key}` must be a map"))))
            }
            _ => Ok(Vec::new()),
        }
    }

    /// This, or the end of the chain of `$ref`s that starts here.
    pub(crate) fn resolved(self) -> Result<Self, Diagnostic> {
        let mut node = self;
        for _ in 0..LONGEST_CHAIN {
            match node.get("$ref") {
                Some(reference) => node = reference.target()?,
                None => return Ok(node),
            }
        }
        Err(self.blame(Diagnostic::new("this `$ref` leads in a circle")))
    }

    /// What this value, which is the text of a reference, refers to.
    pub(crate) fn find_target(self) -> Option<Self> {
        let (path, fragment) = split(self.value.as_str()?);
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        // Generators leave an `$id` on schemas whose references still start from the file.
        let scope = self.document.scopes.get(&self.identity());
        let mut bases = scope.into_iter().chain([self.url()]);
        bases.find_map(|base| self.document.find(base, path, &fragment))
    }

    pub(crate) fn target(self) -> Result<Self, Diagnostic> {
        self.find_target().ok_or_else(|| self.dangling())
    }

    fn dangling(self) -> Diagnostic {
        let Some(reference) = self.value.as_str() else {
            let problem = Diagnostic::new("a `$ref` must be a string");
            return self.blame(problem.note("in YAML, put quotes around one that starts with `#`"));
        };
        let problem = Diagnostic::new(format!("the reference `{reference}` leads nowhere"));
        let url = self.url().join(split(reference).0).ok();
        match url.and_then(|url| self.document.unread.get(&url)) {
            Some(cause) if cause.place.is_some() => cause.clone(),
            Some(cause) => self.blame(problem.note(&cause.message).notes(cause.notes.clone())),
            None => self.blame(problem),
        }
    }
}

/// A reference's file and fragment.
fn split(reference: &str) -> (&str, &str) {
    reference.split_once('#').unwrap_or((reference, ""))
}

fn child<'v>(value: &'v Value, key: &str) -> Option<&'v Value> {
    match value {
        Value::Array(items) => items.get(key.parse::<usize>().ok()?),
        value => value.get(key),
    }
}

/// A key as a step of a JSON pointer.
pub(crate) fn step(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}
