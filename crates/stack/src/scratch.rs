//! For tests: a project folder, inside a temporary folder that stands for the rest of the disk.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

pub(crate) struct Scratch {
    pub root: PathBuf,
    _around: TempDir,
}

impl Scratch {
    /// Each of the files, which are parted by spaces, holds its own path.
    pub(crate) fn with(files: &str) -> Self {
        let around = tempfile::tempdir().unwrap();
        let scratch = Self {
            root: around.path().canonicalize().unwrap().join("项 目"),
            _around: around,
        };
        fs::create_dir(&scratch.root).unwrap();
        for file in files.split_whitespace() {
            scratch.write(file, file);
        }
        scratch
    }

    pub(crate) fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    #[track_caller]
    pub(crate) fn sh(&self, script: &str) {
        let mut sh = Command::new("sh");
        // A hook that runs the tests would lend them its own repository.
        sh.env_clear().env("PATH", std::env::var("PATH").unwrap());
        let output = sh.args(["-ec", script]).current_dir(&self.root).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
    }
}
