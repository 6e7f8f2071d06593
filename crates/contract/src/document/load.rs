//! Gathers the files of a document: those on disk by itself, and those at a URL from its caller.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use greenroom_core::{Diagnostic, Source};
use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use super::{Document, File, Identity, parse, step};
use crate::Contract;

/// Of all the files of a document together.
const MOST_MEBIBYTES: usize = 128;
const MOST_FILES: usize = 10_000;

/// Where a document came from, which is where its `$ref`s to other files start.
#[derive(Debug, Clone)]
pub enum Location {
    File(PathBuf),
    Url(Url),
}

/// Loads a document that may refer to others by URL. It never fetches one itself:
///
/// ```
/// # use greenroom_contract::{Contract, Loader, Location};
/// # use greenroom_core::{Diagnostic, Source};
/// # fn load(url: url::Url, fetch: fn(&url::Url) -> Result<Source, Diagnostic>) -> Result<Contract, Diagnostic> {
/// let mut loader = Loader::new(fetch(&url)?, Location::Url(url))?;
/// while let Some(url) = loader.wanted() {
///     loader.supply(&url, fetch(&url));
/// }
/// loader.finish()
/// # }
/// ```
pub struct Loader {
    document: Document,
    /// Documents that are referred to, and perhaps not yet read.
    referred: Vec<Url>,
    /// An `Err` ends the loading.
    size: Result<Size, Diagnostic>,
}

/// How much has been read.
#[derive(Clone, Copy, Default)]
struct Size {
    files: usize,
    bytes: usize,
}

impl Size {
    fn with(self, source: &Source) -> Result<Self, Diagnostic> {
        let (files, bytes) = (self.files + 1, self.bytes + source.text.len());
        let limit = if files > MOST_FILES {
            format!("{MOST_FILES} files")
        } else if bytes > MOST_MEBIBYTES << 20 {
            format!("{MOST_MEBIBYTES} MiB")
        } else {
            return Ok(Self { files, bytes });
        };
        Err(Diagnostic::new(format!(
            "{} takes the OpenAPI document past the limit of {limit}",
            source.path
        )))
    }
}

impl Loader {
    pub fn new(source: Source, location: Location) -> Result<Self, Diagnostic> {
        let url = match location {
            Location::Url(url) => without_fragment(url),
            Location::File(path) => std::path::absolute(&path)
                .ok()
                .and_then(|path| Url::from_file_path(path).ok())
                .ok_or_else(|| Diagnostic::new(format!("cannot locate {}", path.display())))?,
        };
        let size = Size::default().with(&source)?;
        let root = parse::value(&source)?;
        let document = Document {
            version: parse::version(&source, &root)?,
            files: Vec::new(),
            names: HashMap::new(),
            scopes: HashMap::new(),
            unread: HashMap::new(),
        };
        let mut loader = Self {
            document,
            referred: Vec::new(),
            size: Ok(size),
        };
        loader.add(url, source, root);
        Ok(loader)
    }

    /// The next document to fetch and [`supply`](Self::supply).
    pub fn wanted(&mut self) -> Option<Url> {
        while let Some(url) = self.referred.last().cloned()
            && self.size.is_ok()
        {
            let Document { names, unread, .. } = &self.document;
            if names.contains_key(url.as_str()) || unread.contains_key(&url) {
                self.referred.pop();
            } else if url.scheme() == "file" {
                self.supply(&url, self.read(&url));
            } else {
                return Some(url);
            }
        }
        None
    }

    /// Hands in a wanted document, or the reason why not. That reason is shown if the document is ever needed.
    pub fn supply(&mut self, url: &Url, source: Result<Source, Diagnostic>) {
        let parsed = source.and_then(|source| {
            self.size = self.size.clone()?.with(&source);
            self.size.clone()?;
            Ok((parse::value(&source)?, source))
        });
        match parsed {
            Ok((root, source)) => self.add(url.clone(), source, root),
            Err(cause) => drop(self.document.unread.insert(url.clone(), cause)),
        }
    }

    pub fn finish(mut self) -> Result<Contract, Diagnostic> {
        while let Some(url) = self.wanted() {
            let refusal = Diagnostic::new(format!("{url} was not fetched"))
                .note("save it beside the document, and refer to it by its path");
            self.supply(&url, Err(refusal));
        }
        self.size?;
        Contract::new(self.document)
    }

    fn read(&self, url: &Url) -> Result<Source, Diagnostic> {
        let first = self.document.root();
        let (Ok(path), Some(relative)) = (url.to_file_path(), first.url().make_relative(url))
        else {
            return Err(Diagnostic::new(format!("cannot read {url}")));
        };
        let folder = Path::new(first.file_name()).with_file_name("");
        let shown = folder.join(&*percent_decode_str(&relative).decode_utf8_lossy());
        // A pipe or a device may never come to an end.
        if path.exists() && !path.is_file() {
            let message = format!("{} is not a file", shown.display());
            return Err(Diagnostic::new(message));
        }
        Source::read(&path, shown.to_string_lossy())
    }

    fn add(&mut self, url: Url, source: Source, root: Value) {
        let file = self.document.files.len();
        self.document
            .names
            .insert(url.to_string(), (file, String::new()));
        self.scan(&root, &url, None, &mut Vec::new());
        self.document.files.push(File {
            url,
            source,
            root,
            spans: OnceLock::new(),
        });
    }

    /// Notes the names that a file gives to its parts, and the other files that it refers to.
    fn scan<'v>(
        &mut self,
        value: &'v Value,
        url: &Url,
        scope: Option<&Url>,
        trail: &mut Vec<Step<'v>>,
    ) {
        let text = |key| value.get(key).and_then(Value::as_str);
        let id = text("$id").and_then(|id| scope.unwrap_or(url).join(id).ok());
        let scope = id.as_ref().or(scope);
        let anchor = text("$anchor").map(|anchor| format!("{}#{anchor}", scope.unwrap_or(url)));
        for name in id.iter().map(Url::to_string).chain(anchor) {
            let place = (self.document.files.len(), pointer(trail));
            self.document.names.entry(name).or_insert(place);
        }
        if let Some(reference) = value.get("$ref") {
            self.refer(reference, url, scope);
        }
        let members = value.as_object().into_iter().flatten();
        let items = value.as_array().into_iter().flatten().enumerate();
        let members = members.map(|(key, member)| (Step::Key(key), member));
        for (step, child) in members.chain(items.map(|(at, item)| (Step::Index(at), item))) {
            trail.push(step);
            self.scan(child, url, scope, trail);
            trail.pop();
        }
    }

    fn refer(&mut self, reference: &Value, from: &Url, scope: Option<&Url>) {
        if let Some(scope) = scope {
            self.document
                .scopes
                .insert(Identity::of(reference), scope.clone());
        }
        let elsewhere = reference.as_str().filter(|text| !text.starts_with('#'));
        let Some(url) = elsewhere.and_then(|text| from.join(text).ok()) else {
            return;
        };
        // What a server sent must not make us read this machine's files.
        if matches!(url.scheme(), "http" | "https") || [url.scheme(), from.scheme()] == ["file"; 2]
        {
            self.referred.push(without_fragment(url));
        }
    }
}

enum Step<'v> {
    Key(&'v str),
    Index(usize),
}

fn pointer(trail: &[Step]) -> String {
    let steps = trail.iter().map(|next| match next {
        Step::Key(key) => step(key),
        Step::Index(at) => format!("/{at}"),
    });
    steps.collect()
}

fn without_fragment(mut url: Url) -> Url {
    url.set_fragment(None);
    url
}
