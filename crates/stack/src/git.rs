//! What git knows of a folder.

use std::ffi::OsStr;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// A hook is given these for its own repository, which need not be the one that holds the folder.
const REPOSITORY_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

pub(crate) fn is_in_repository(folder: &Path) -> bool {
    folder.ancestors().any(|above| above.join(".git").exists())
}

/// The tracked files at or under `name` in the folder, those of submodules included.
pub(crate) fn tracked(folder: &Path, name: &OsStr) -> io::Result<Vec<PathBuf>> {
    if !is_in_repository(folder) {
        return Ok(Vec::new());
    }
    let list = [
        "--literal-pathspecs",
        "ls-files",
        "-z",
        "--recurse-submodules",
    ];
    let output = run(folder, &list, name)?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(io::Error::other(complaint.trim()));
    }
    let paths = output.stdout.split(|&byte| byte == 0);
    let paths = paths.filter(|path| !path.is_empty()).map(OsStr::from_bytes);
    Ok(paths.map(|path| folder.join(path)).collect())
}

/// Whether the folder, or one above it, is ignored as a whole.
pub(crate) fn ignores(folder: &Path) -> bool {
    is_in_repository(folder)
        && run(folder, &["check-ignore", "--quiet"], ".".as_ref())
            .is_ok_and(|output| output.status.success())
}

fn run(folder: &Path, arguments: &[&str], path: &OsStr) -> io::Result<Output> {
    let mut git = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    git.current_dir(folder).args(arguments).arg("--").arg(path);
    git.output()
}
