//! The step files, and all of the project's own files that they import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use greenroom_core::{Diagnostic, Place, Source};
use oxc_resolver::{ResolveOptions, Resolver, TsconfigDiscovery};
use serde::Serialize;

use crate::protocol::Frame;
use crate::transpile::{Transpiled, transpile};

const PACKAGE: &str = "greenroom";

#[derive(Serialize)]
pub(crate) struct Modules {
    pub root: PathBuf,
    pub entries: Vec<PathBuf>,
    modules: BTreeMap<PathBuf, Module>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Module {
    code: Option<String>,
    is_esm: bool,
    /// Of the project's own files.
    imports: BTreeMap<String, PathBuf>,
    #[serde(skip)]
    source: Source,
    /// Each with its version, if it is installed.
    #[serde(skip)]
    packages: BTreeMap<String, Option<String>>,
    #[serde(skip)]
    mistake: Option<Diagnostic>,
}

impl Modules {
    /// Of `files`, only those that import 'greenroom' are entries, directly or not. The rest may be another tool's.
    pub(crate) fn read(root: &Path, files: &[PathBuf]) -> Result<Self, Vec<Diagnostic>> {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let files: Vec<_> = files.iter().map(|file| real(file)).collect();
        let mut all = Self {
            root: real(root),
            entries: Vec::new(),
            modules: BTreeMap::new(),
        };
        let (resolver, mut unread) = (resolver(), files.clone());
        while let Some(path) = unread.pop() {
            if !all.modules.contains_key(&path) {
                let module = Module::read(&path, &all.root, &resolver);
                unread.extend(module.imports.values().cloned());
                all.modules.insert(path, module);
            }
        }

        let mut needed = BTreeSet::new();
        for file in files {
            let reached = all.reached_from(&file);
            if reached.iter().any(|path| all.modules[path].defines_steps()) {
                needed.extend(reached);
                all.entries.push(file);
            }
        }
        all.modules.retain(|path, _| needed.contains(path));
        let mistakes = all.modules.values().flat_map(|it| it.mistake.clone());
        let mistakes: Vec<_> = mistakes.collect();
        if mistakes.is_empty() {
            Ok(all)
        } else {
            Err(mistakes)
        }
    }

    fn reached_from(&self, file: &Path) -> BTreeSet<PathBuf> {
        let (mut reached, mut open) = (BTreeSet::new(), vec![file]);
        while let Some(path) = open.pop() {
            if reached.insert(path.to_owned()) {
                open.extend(self.modules[path].imports.values().map(PathBuf::as_path));
            }
        }
        reached
    }

    /// It changes when the phrases may have.
    pub(crate) fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{} {:?}", env!("CARGO_PKG_VERSION"), self.entries).as_bytes());
        for (path, it) in &self.modules {
            let all = (path, &it.source.text, &it.imports, &it.packages);
            hasher.update(format!("{all:?}").as_bytes());
        }
        hasher.finalize().to_string()
    }

    /// Marked from the frame's column to the end of its line.
    pub(crate) fn place(&self, frame: &Frame) -> Option<Place> {
        let mut place = self.modules.get(&frame.path)?.source.line(frame.line);
        let mut units = 0;
        let at_column = place.text.char_indices().find(|(_, character)| {
            units += character.len_utf16();
            units >= frame.column
        });
        if let Some((start, _)) = at_column.filter(|(at, _)| place.marked.contains(at)) {
            place.marked.start = start;
        }
        Some(place)
    }
}

impl Module {
    fn read(path: &Path, root: &Path, resolver: &Resolver) -> Self {
        let shown = path.strip_prefix(root).unwrap_or(path).to_string_lossy();
        let (source, transpiled) = match Source::read(path, &*shown) {
            Ok(source) => (source.clone(), transpile(path, &source)),
            // An addon is no text, and Node's own business.
            Err(_) if shown.ends_with(".node") => (Source::new(shown, ""), Ok(<_>::default())),
            Err(error) => (Source::new(shown, ""), Err(error)),
        };
        let mistake = transpiled.as_ref().err().cloned();
        let Transpiled {
            code,
            is_esm,
            specifiers,
        } = transpiled.unwrap_or_default();
        let mut module = Self {
            code,
            is_esm,
            imports: BTreeMap::new(),
            source,
            packages: BTreeMap::new(),
            mistake,
        };
        for specifier in specifiers {
            module.resolve(specifier, path, resolver);
        }
        module
    }

    fn resolve(&mut self, specifier: String, from: &Path, resolver: &Resolver) {
        let found = resolver.resolve_file(from, &specifier).ok();
        let is_installed = |path: &Path| path.iter().any(|part| part == "node_modules");
        match found.filter(|_| specifier != PACKAGE) {
            Some(own) if !is_installed(own.path()) => {
                self.imports.insert(specifier, own.into_path_buf());
            }
            package => {
                let version = package.and_then(|it| Some(it.package_json()?.version()?.into()));
                self.packages.insert(specifier, version);
            }
        }
    }

    /// What cannot be read may be meant to.
    fn defines_steps(&self) -> bool {
        let text = &self.source.text;
        self.packages.contains_key(PACKAGE)
            || (self.mistake.is_some() && (text.is_empty() || text.contains(PACKAGE)))
    }
}

/// As TypeScript resolves: endings may be left out, `.js` may stand for `.ts`, and `paths` of a tsconfig.json count.
fn resolver() -> Resolver {
    let words = |list: &str| list.split(' ').map(String::from).collect();
    Resolver::new(ResolveOptions {
        tsconfig: Some(TsconfigDiscovery::Auto),
        condition_names: words("node import require"),
        extensions: words(".ts .tsx .js .mts .mjs .cts .cjs .json"),
        extension_alias: vec![
            (".js".into(), words(".ts .tsx .js")),
            (".mjs".into(), words(".mts .mjs")),
            (".cjs".into(), words(".cts .cjs")),
        ],
        builtin_modules: true,
        ..ResolveOptions::default()
    })
}
