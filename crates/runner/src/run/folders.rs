//! Greenroom's two folders: the private one, and the results, which are safe to upload.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use greenroom_core::redact::Redactor;

const IGNORE_FILE: &str = "# Made by Greenroom, which may replace anything in this folder.\n*\n";
const RESULTS: [&str; 4] = ["junit.xml", "messages.ndjson", "failures", "services"];

pub(crate) struct Folders {
    private: PathBuf,
    pub results: PathBuf,
}

impl Folders {
    /// Makes both, and removes what the last run left in them.
    pub(crate) fn prepare(root: &Path, results: Option<&Path>) -> Result<Self, Diagnostic> {
        let usual = root.join("greenroom-results");
        let folders = Self {
            private: root.join(".greenroom"),
            results: results.unwrap_or(&usual).to_owned(),
        };
        if !folders.results.ends_with("greenroom-results") && !is_ours_or_empty(&folders.results) {
            return Err(Diagnostic::new(format!(
                "{} holds files that Greenroom did not make",
                folders.results.display()
            ))
            .note(
                "give the results a new or empty folder, since each run replaces what is in it",
            ));
        }
        claim(&folders.private)?;
        fs::set_permissions(&folders.private, Permissions::from_mode(0o700))
            .map_err(cannot_write(&folders.private))?;
        claim(&folders.results)?;
        for own in [folders.logs(), folders.scratch()] {
            remove(&own)
                .and_then(|()| fs::create_dir(&own))
                .map_err(cannot_write(&own))?;
        }
        for old in RESULTS.map(|name| folders.results.join(name)) {
            remove(&old).map_err(cannot_write(&old))?;
        }
        Ok(folders)
    }

    /// Where logs are written as they come, before redaction.
    pub(super) fn logs(&self) -> PathBuf {
        self.private.join("logs")
    }

    pub(super) fn scratch(&self) -> PathBuf {
        self.private.join("scratch")
    }

    /// Moves the logs into the results, redacted.
    pub(super) fn publish_logs(&self, redactor: &Redactor) -> Result<(), Diagnostic> {
        let services = self.results.join("services");
        let publish = || {
            for log in fs::read_dir(self.logs())? {
                let log = log?;
                fs::create_dir_all(&services)?;
                redactor.copy(
                    File::open(log.path())?,
                    BufWriter::new(File::create(services.join(log.file_name()))?),
                )?;
                fs::remove_file(log.path())?;
            }
            Ok(())
        };
        publish().map_err(cannot_write(&services))
    }

    pub(super) fn results_as_shown(&self) -> &Path {
        let here = std::env::current_dir().unwrap_or_default();
        self.results.strip_prefix(here).unwrap_or(&self.results)
    }
}

fn is_ours_or_empty(folder: &Path) -> bool {
    let is_empty = fs::read_dir(folder).map_or(true, |mut entries| entries.next().is_none());
    is_empty || fs::read_to_string(folder.join(".gitignore")).is_ok_and(|text| text == IGNORE_FILE)
}

fn claim(folder: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(folder.join(".gitignore"), IGNORE_FILE))
        .map_err(cannot_write(folder))
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Diagnostic {
    move |error| Diagnostic::new(format!("cannot write to {}: {error}", path.display()))
}
