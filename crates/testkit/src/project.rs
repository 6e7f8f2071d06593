//! A project in a temporary folder.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::{Finished, Running};

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("crates/testkit lies two folders deep")
}

pub struct Project {
    folder: TempDir,
    env: Vec<(String, String)>,
}

impl Default for Project {
    fn default() -> Self {
        Self::new()
    }
}

impl Project {
    /// Its path has a space and CJK in it, as users' paths do.
    pub fn new() -> Self {
        let folder = tempfile::Builder::new()
            .prefix("green room 测试 ")
            .tempdir()
            .unwrap();
        Self {
            folder,
            env: Vec::new(),
        }
    }

    /// Writes greenroom.toml.
    pub fn config(self, toml: &str) -> Self {
        self.file("greenroom.toml", toml)
    }

    /// Writes features/main.feature: a `Feature:` line, and `scenarios` from line 2 on.
    pub fn feature(self, scenarios: &str) -> Self {
        self.file(
            "features/main.feature",
            format!("Feature: Main\n{}\n", scenarios.trim_start_matches('\n')),
        )
    }

    pub fn file(self, path: &str, content: impl AsRef<[u8]>) -> Self {
        self.write(path, content);
        self
    }

    /// Copies what a folder of the repository holds, less what git ignores, into `to`.
    pub fn copy(self, from: &str, to: &str) -> Self {
        let from = repository().join(from);
        for entry in ignore::WalkBuilder::new(&from)
            .hidden(false)
            .require_git(false)
            .build()
        {
            let file = entry.unwrap().into_path();
            if file.is_file() {
                let copy = self.path(to).join(file.strip_prefix(&from).unwrap());
                fs::create_dir_all(copy.parent().unwrap()).unwrap();
                fs::copy(&file, copy).unwrap();
            }
        }
        self
    }

    /// Sets a variable in the shell that runs Greenroom.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    /// Replaces text that the file must hold.
    #[track_caller]
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replace(old, new));
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        match fs::read(self.path(path)) {
            Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(error) => panic!("cannot read {path}: {error}"),
        }
    }

    pub fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }

    /// The files under a folder, by their paths in the project.
    pub fn files(&self, folder: &str) -> Vec<String> {
        let walk = ignore::WalkBuilder::new(self.path(folder))
            .standard_filters(false)
            .sort_by_file_path(Ord::cmp)
            .build();
        let files = walk.flatten().filter(|entry| entry.path().is_file());
        files
            .map(|file| {
                file.path()
                    .strip_prefix(self.folder.path())
                    .unwrap()
                    .display()
                    .to_string()
            })
            .collect()
    }

    /// Adds text to the end of a file.
    pub fn append(&self, path: &str, text: &str) {
        self.write(path, format!("{}\n{text}\n", self.read(path)));
    }

    /// From the last run's junit.xml: the error of each scenario that failed, by its name. Both are still escaped.
    pub fn failures(&self) -> BTreeMap<String, String> {
        let report = self.read("greenroom-results/junit.xml");
        let failure = |case: &str| {
            let (name, rest) = case.split_once('"')?;
            let (error, _) = rest.split_once("<failure")?.1.split_once("</failure>")?;
            Some((name.to_owned(), error.to_owned()))
        };
        let cases = report.split("<testcase name=\"").skip(1);
        cases.filter_map(failure).collect()
    }

    /// Runs `greenroom` to its end.
    pub fn run(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Finished {
        self.start(arguments).wait()
    }

    /// Starts `greenroom` in a process group of its own, as a shell would.
    pub fn start(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Running {
        let mut command = Command::new(built("greenroom"));
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .envs(self.env.iter().cloned());
        Running::spawn(command)
    }
}

/// A binary of the workspace. Cargo puts a test somewhere below their folder.
pub fn built(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let mut places = test.ancestors().map(|folder| folder.join(name));
    let binary = places.find(|place| place.is_file());
    binary.unwrap_or_else(|| panic!("build it first: cargo build -p {name}"))
}
