//! Greenroom's two folders: the private one, and the results, which are safe to upload.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use greenroom_core::evidence::PICTURES;
use greenroom_core::redact::Redactor;

use super::lock::Lock;

const IGNORE_FILE: &str = "# Made by Greenroom, which may replace anything in this folder.\n*\n";
/// Beside those of the reports.
const RESULTS: [&str; 3] = ["seeds.json", "services", PICTURES];
pub(crate) const PRIVATE: &str = ".greenroom";
const USUAL_RESULTS: &str = "greenroom-results";

/// Whoever has this has the project's lock.
pub(crate) struct Folders {
    pub(super) private: PathBuf,
    pub(super) results: PathBuf,
    pub(super) lock: Lock,
}

/// Refuses a folder that may hold the user's own files.
pub(crate) fn results_folder(root: &Path, asked: Option<&Path>) -> Result<PathBuf, Diagnostic> {
    let results = root.join(asked.unwrap_or(Path::new(USUAL_RESULTS)));
    if results.ends_with(USUAL_RESULTS) || is_ours_or_empty(&results) {
        return Ok(results);
    }
    Err(Diagnostic::new(format!(
        "{} holds files that Greenroom did not make",
        results.display()
    ))
    .note("give the results a new or empty folder, since each run replaces what is in it"))
}

impl Folders {
    /// Takes the lock in the name of `command`, and removes the private files that the last command left.
    pub(crate) fn open(root: &Path, results: &Path, command: &str) -> Result<Self, Diagnostic> {
        let private = root.join(PRIVATE);
        claim(&private)?;
        fs::set_permissions(&private, Permissions::from_mode(0o700))
            .map_err(cannot_write(&private))?;
        let lock = Lock::take(&private.join("lock"), command)?;
        let folders = Self {
            private,
            results: results.to_owned(),
            lock,
        };
        empty(&folders.logs())?;
        empty(&folders.scratch())?;
        Ok(folders)
    }

    /// So that the last run's results cannot stand for this one.
    pub(crate) fn clear_results(&self) -> Result<(), Diagnostic> {
        claim(&self.results)?;
        let names = RESULTS.iter().chain(&greenroom_report::FILES);
        names
            .map(|name| self.results.join(name))
            .try_for_each(|old| remove(&old).map_err(cannot_write(&old)))
    }

    /// Copies a shard's pictures and logs into the results.
    pub(crate) fn adopt(&self, shard: &Path, index: usize) -> Result<(), Diagnostic> {
        for (from, to) in [
            (PICTURES, PICTURES.into()),
            ("services", format!("services/shard-{index}")),
        ] {
            let to = self.results.join(to);
            let entries = fs::read_dir(shard.join(from))
                .into_iter()
                .flatten()
                .flatten();
            for file in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())) {
                let copied = fs::create_dir_all(&to)
                    .and_then(|()| fs::copy(file.path(), to.join(file.file_name())));
                copied.map_err(cannot_write(&to))?;
            }
        }
        Ok(())
    }

    /// Where this command's logs are written as they come, before redaction.
    pub(super) fn logs(&self) -> PathBuf {
        self.private.join("logs")
    }

    /// Likewise for the stack that `up` holds.
    pub(super) fn held_logs(&self) -> PathBuf {
        self.held().join("logs")
    }

    /// What belongs to the stack that `up` holds.
    pub(super) fn held(&self) -> PathBuf {
        self.private.join("held")
    }

    pub(super) fn scratch(&self) -> PathBuf {
        self.private.join("scratch")
    }

    /// Copies the logs in a folder into the results, redacted.
    pub(super) fn publish_logs(&self, logs: &Path, redactor: &Redactor) -> Result<(), Diagnostic> {
        let services = self.results.join("services");
        for log in fs::read_dir(logs).into_iter().flatten().flatten() {
            claim(&self.results)?;
            let copy = || {
                fs::create_dir_all(&services)?;
                let published = File::create(services.join(log.file_name()))?;
                redactor.copy(File::open(log.path())?, BufWriter::new(published))
            };
            copy().map_err(cannot_write(&services))?;
        }
        Ok(())
    }

    pub(super) fn publish(&self, name: &str, text: &str) -> Result<(), Diagnostic> {
        let path = self.results.join(name);
        claim(&self.results).and_then(|()| fs::write(&path, text).map_err(cannot_write(&path)))
    }

    pub(crate) fn results_as_shown(&self) -> &Path {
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

/// Leaves a folder there, with nothing in it.
pub(super) fn empty(folder: &Path) -> Result<(), Diagnostic> {
    remove(folder)
        .and_then(|()| fs::create_dir_all(folder))
        .map_err(cannot_write(folder))
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}

pub(super) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Diagnostic {
    move |error| Diagnostic::new(format!("cannot write to {}: {error}", path.display()))
}
