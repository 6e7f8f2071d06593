//! A project's package.json, and the package manager that goes with it.

use std::collections::HashMap;
use std::path::Path;

use greenroom_core::{Diagnostic, Source};
use serde::Deserialize;
use serde_json::Value;

const FILE: &str = "package.json";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Package {
    /// Not all are strings: people keep comments here.
    scripts: HashMap<String, Value>,
    package_manager: String,
}

impl Package {
    /// An empty one if there is none.
    pub(super) fn read(root: &Path) -> Result<Self, Diagnostic> {
        if !root.join(FILE).exists() {
            return Ok(Self::default());
        }
        let source = Source::read(&root.join(FILE), FILE)?;
        serde_json::from_str(&source.text).map_err(|error| {
            Diagnostic::new(format!("cannot read {FILE}: {error}"))
                .at(source.line(error.line().max(1)))
        })
    }

    pub(super) fn script(&self, name: &str) -> Option<&str> {
        self.scripts.get(name)?.as_str()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Manager {
    pub name: &'static str,
    locks: &'static [&'static str],
    /// What runs a package's program, and never downloads one.
    pub exec: &'static str,
    /// What adds a package for development.
    pub add: &'static str,
}

impl Manager {
    const NPM: Self = Self {
        name: "npm",
        locks: &["package-lock.json", "npm-shrinkwrap.json"],
        exec: "npx --no --",
        add: "npm install --save-dev",
    };

    /// npm is last, since a stray `npm install` leaves its lock file in projects that use another.
    pub(crate) const ALL: [Self; 4] = [
        Self {
            name: "pnpm",
            locks: &["pnpm-lock.yaml"],
            exec: "pnpm exec",
            add: "pnpm add --save-dev",
        },
        Self {
            name: "yarn",
            locks: &["yarn.lock"],
            exec: "yarn run",
            add: "yarn add --dev",
        },
        Self {
            name: "bun",
            locks: &["bun.lock", "bun.lockb"],
            exec: "bun run",
            add: "bun add --dev",
        },
        Self::NPM,
    ];

    /// The nearest that is named or has a lock file: a workspace keeps both at its top.
    pub(crate) fn of(root: &Path) -> Self {
        let in_folder = |folder: &Path| {
            let named = Package::read(folder).unwrap_or_default().package_manager;
            let is_named = |it: &Self| named.split('@').next() == Some(it.name);
            let has_lock = |it: &Self| it.locks.iter().any(|lock| folder.join(lock).exists());
            let all = || Self::ALL.into_iter();
            all().find(is_named).or_else(|| all().find(has_lock))
        };
        root.ancestors().find_map(in_folder).unwrap_or(Self::NPM)
    }
}
