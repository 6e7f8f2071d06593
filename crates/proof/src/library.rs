//! The files that tests import: found as Node and Python find them, and each read once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use elsa::sync::FrozenMap;
use greenroom_core::Source;
use oxc_resolver::{ResolveOptions, Resolver, TsconfigDiscovery};

use crate::LARGEST_FILE;
use crate::outline::{Language, Outline};
use crate::text::pattern;

pattern!(
    SUPPORT_PATH,
    r"(?x)(?:^|[/._@-])(?: tests?|testing|specs?|e2e|helpers?|support|fixtures?|conftest|mocks|page-?objects?|pom
      |cypress|assert(?:ion)?s|matchers|test[A-Z]\w* )(?:$|[/._-])"
);
pattern!(
    SUPPORT_CODE,
    r#"(?m)["'](?:vitest|chai|@playwright/test|@jest/globals|node:test)["']|(?:^|[^.\w])expect\(|^\s*(?:import|from) (?:pytest|unittest|playwright)"#
);

/// Where an import leads.
pub(crate) enum Origin<'a> {
    File(&'a Module),
    /// To the project's own code, but the file is not there.
    Missing,
    /// To a package.
    Outside,
}

pub(crate) struct Module {
    file: PathBuf,
    source: Source,
    /// Whether it serves the tests, as opposed to being what they test.
    pub is_support: bool,
    outline: OnceLock<Option<Outline>>,
}

impl Module {
    /// `None` for what is not code, or is nested too deeply.
    pub(crate) fn outline(&self) -> Option<&Outline> {
        let parse = || {
            let language = Language::of(&self.file).filter(|it| *it != Language::Gherkin)?;
            Outline::of_code(&self.file, &self.source, language).ok()
        };
        self.outline.get_or_init(parse).as_ref()
    }
}

/// It remembers what is not there, too.
type Cache<Key> = FrozenMap<Key, Box<Option<Arc<Module>>>>;

pub(crate) struct Library {
    root: PathBuf,
    resolver: Resolver,
    modules: Cache<PathBuf>,
    /// By the importer's folder, whether it is Python, and what it imports.
    resolved: Cache<(OsString, bool, String)>,
}

pub(crate) fn looks_like_support(path: &str) -> bool {
    SUPPORT_PATH.is_match(path)
}

impl Library {
    pub(crate) fn new(root: &Path) -> Self {
        let strings = |all: &[&str]| all.iter().map(|it| it.to_string()).collect::<Vec<_>>();
        let resolver = Resolver::new(ResolveOptions {
            tsconfig: Some(TsconfigDiscovery::Auto),
            condition_names: strings(&["import", "require", "node"]),
            extensions: strings(&[".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".json"]),
            extension_alias: vec![
                (".js".into(), strings(&[".ts", ".tsx", ".js"])),
                (".mjs".into(), strings(&[".mts", ".mjs"])),
            ],
            builtin_modules: true,
            ..ResolveOptions::default()
        });
        Self {
            root: root.into(),
            resolver,
            modules: FrozenMap::new(),
            resolved: FrozenMap::new(),
        }
    }

    pub(crate) fn origin(&self, importer: &Outline, specifier: &str) -> Origin<'_> {
        let (file, is_python) = (&importer.file, importer.language == Language::Python);
        let key = (
            file.parent().unwrap_or(file).into(),
            is_python,
            specifier.into(),
        );
        let found = self.resolved.get(&key).unwrap_or_else(|| {
            let module = match is_python {
                true => self.python(file, specifier),
                false => self.node(file, specifier),
            };
            self.resolved.insert(key, Box::new(module.cloned()))
        });
        let own_prefixes: &[_] = match is_python {
            true => &[".", "app.", "src.", "tests."],
            false => &[".", "@/", "~", "#", "$lib", "src/"],
        };
        match found {
            Some(module) => Origin::File(module),
            None if own_prefixes
                .iter()
                .any(|it| format!("{specifier}.").starts_with(it)) =>
            {
                Origin::Missing
            }
            None => Origin::Outside,
        }
    }

    /// By its path from the root.
    pub(crate) fn outline(&self, path: &str) -> Option<&Outline> {
        self.module(self.root.join(path))?.outline()
    }

    /// The `conftest.py` files whose fixtures a test file can use.
    pub(crate) fn conftests(&self, file: &Path) -> Vec<&Arc<Module>> {
        self.folders_around(file)
            .filter_map(|folder| self.module(folder.join("conftest.py")))
            .collect()
    }

    fn node(&self, importer: &Path, specifier: &str) -> Option<&Arc<Module>> {
        // A relative path needs no tsconfig.json, which may extend one that is not installed.
        let resolved = match specifier.starts_with('.') {
            true => self.resolver.resolve(importer.parent()?, specifier),
            false => self.resolver.resolve_file(importer, specifier),
        };
        let file = resolved.ok()?.into_path_buf();
        let inside = file.strip_prefix(&self.root).unwrap_or(&file);
        inside
            .iter()
            .all(|part| part != "node_modules")
            .then(|| self.module(file.clone()))?
    }

    fn python(&self, importer: &Path, dotted: &str) -> Option<&Arc<Module>> {
        let name = dotted.trim_start_matches('.');
        let within = |folder: &Path| {
            let path = folder.join(name.replace('.', "/"));
            self.module(path.join("__init__.py"))
                .or_else(|| self.module(path.with_extension("py")))
        };
        match dotted.len() - name.len() {
            // A package's own folder is not on the path: its `logging.py` is not what `import logging` means.
            0 => (self.folders_around(importer))
                .filter(|folder| {
                    *folder == self.root || self.module(folder.join("__init__.py")).is_none()
                })
                .find_map(|folder| within(folder).or_else(|| within(&folder.join("src")))),
            dots => within(importer.ancestors().nth(dots)?),
        }
    }

    /// Up to the root or, for a file that is not under it, all the way.
    fn folders_around<'a>(&'a self, file: &'a Path) -> impl Iterator<Item = &'a Path> {
        file.ancestors().skip(1).take_while(|folder| {
            Some(*folder) != self.root.parent() || !file.starts_with(&self.root)
        })
    }

    fn module(&self, file: PathBuf) -> Option<&Arc<Module>> {
        let read = || {
            self.modules
                .insert(file.clone(), Box::new(self.read(&file).map(Arc::new)))
        };
        self.modules.get(&file).unwrap_or_else(read).as_ref()
    }

    fn read(&self, file: &Path) -> Option<Module> {
        if !file.is_file() {
            return None;
        }
        let shown = file
            .strip_prefix(&self.root)
            .unwrap_or(file)
            .to_string_lossy();
        let source = Source::read_at_most(LARGEST_FILE, file, shown).ok()?;
        Some(Module {
            file: file.into(),
            is_support: source.path.starts_with("steps/")
                || looks_like_support(&source.path)
                || SUPPORT_CODE.is_match(&source.text),
            source,
            outline: OnceLock::new(),
        })
    }
}
