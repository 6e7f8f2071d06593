//! Finds axe-core, which does the accessibility scans, or fetches it.

use std::path::{Path, PathBuf};
use std::process::Command;

use greenroom_core::{Diagnostic, Source};

const VERSION: &str = "4.14.1";
const SCRIPT: &str = "node_modules/axe-core/axe.min.js";

/// The project's own, or else the one that [`install`] fetched.
pub(crate) fn find(root: &Path) -> Option<PathBuf> {
    let folders = root.ancestors().map(Path::to_owned).chain(cache());
    folders
        .map(|folder| folder.join(SCRIPT))
        .find(|script| script.is_file())
}

pub(crate) fn source(root: &Path) -> Result<String, Diagnostic> {
    let script = find(root).ok_or_else(|| {
        Diagnostic::new("a WCAG scan needs axe-core, which is not installed")
            .note("run `greenroom install`, or `npm install --save-dev axe-core`")
    })?;
    Ok(Source::read(&script, script.display().to_string())?.text)
}

/// With npm, into the user's cache.
pub(crate) fn install() -> Result<PathBuf, Diagnostic> {
    let failed = |why: &str| Diagnostic::new("cannot fetch axe-core with npm").note(why.trim());
    let folder = cache().ok_or_else(|| failed("there is no home folder to keep it in"))?;
    let mut npm = Command::new("npm");
    npm.args([
        "install",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        &format!("axe-core@{VERSION}"),
        "--prefix",
    ]);
    match npm.arg(&folder).output() {
        Ok(output) if output.status.success() => Ok(folder.join(SCRIPT)),
        Ok(output) => Err(failed(&String::from_utf8_lossy(&output.stderr))),
        Err(error) => Err(failed(&error.to_string())),
    }
}

fn cache() -> Option<PathBuf> {
    let cache = std::env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))?;
    Some(cache.join("greenroom").join(format!("axe-core-{VERSION}")))
}
