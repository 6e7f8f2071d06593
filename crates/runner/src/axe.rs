//! Finds axe-core, which does the accessibility scans, or fetches it.

use std::path::{Path, PathBuf};
use std::process::Command;

use greenroom_core::{Diagnostic, Source};

use crate::cache;

const VERSION: &str = "4.14.1";
const SCRIPT: &str = "node_modules/axe-core/axe.min.js";

/// The project's own, or else the one that [`install`] fetched.
pub(crate) fn find(root: &Path) -> Result<PathBuf, Diagnostic> {
    let folders = root.ancestors().map(Path::to_owned).chain(folder());
    let mut scripts = folders.map(|folder| folder.join(SCRIPT));
    scripts.find(|script| script.is_file()).ok_or_else(|| {
        Diagnostic::new("a WCAG scan needs axe-core, which is not installed")
            .note("run `greenroom install`, or `npm install --save-dev axe-core`")
    })
}

pub(crate) fn source(root: &Path) -> Result<String, Diagnostic> {
    let script = find(root)?;
    Ok(Source::read(&script, script.display().to_string())?.text)
}

/// With npm, into the user's cache.
pub(crate) fn install() -> Result<PathBuf, Diagnostic> {
    let failed = |why: &str| Diagnostic::new("cannot fetch axe-core with npm").note(why.trim());
    let folder = folder()?;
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

fn folder() -> Result<PathBuf, Diagnostic> {
    Ok(cache::folder()?.join(format!("axe-core-{VERSION}")))
}
