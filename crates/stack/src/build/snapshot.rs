//! A set of files at one moment, boiled down to a digest of their content.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io;
use std::num::NonZero;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use blake3::{Hash, Hasher};
use greenroom_core::Diagnostic;
use serde::{Deserialize, Serialize};

/// The coarsest clock of a file system. A file that is younger could change again and keep its times.
const CLOCK_TICK: Duration = Duration::from_secs(2);

/// By whole path. Bytes compare much faster than a `PathBuf`'s components.
pub(super) type Files = BTreeMap<OsString, Stat>;

/// All that tells a change without reading the file. No program can set back `changed`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stat {
    is_link: bool,
    is_executable: bool,
    size: u64,
    inode: u64,
    modified: (i64, i64),
    changed: (i64, i64),
}

impl Stat {
    /// `None` for what has no content to read, such as a folder or a pipe.
    pub(super) fn of(found: &Metadata) -> Option<Self> {
        (found.is_file() || found.is_symlink()).then(|| Self {
            is_link: found.is_symlink(),
            is_executable: found.mode() & 0o100 != 0,
            size: found.size(),
            inode: found.ino(),
            modified: (found.mtime(), found.mtime_nsec()),
            changed: (found.ctime(), found.ctime_nsec()),
        })
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Digests {
    pub content: String,
    /// While this stays the same, so does the content. `None` if a file was too young for that to hold.
    stats: Option<String>,
}

pub(super) struct Snapshot {
    files: Files,
    pub digests: Digests,
}

impl Snapshot {
    /// The files are read only if their stats are not those of `known`.
    pub(super) fn take(
        search: impl FnOnce() -> Result<Files, Diagnostic>,
        known: Option<&Digests>,
    ) -> Result<Self, Diagnostic> {
        let settled = (SystemTime::now() - CLOCK_TICK).duration_since(UNIX_EPOCH);
        let settled = settled.unwrap_or_default().as_secs().cast_signed();
        let files = search()?;
        let is_settled = files.values().all(|stat| stat.changed.0 < settled);
        let stats = is_settled.then(|| stats_digest(&files));
        let content = match known.filter(|known| stats.is_some() && known.stats == stats) {
            Some(known) => known.content.clone(),
            None => content_digest(&files)?,
        };
        let digests = Digests { content, stats };
        Ok(Self { files, digests })
    }

    /// A file that was added, removed or written since, even if it has its old content again.
    pub(super) fn touched_since<'a>(&'a self, earlier: &'a Self) -> Option<&'a Path> {
        let mut paths = self.files.keys().chain(earlier.files.keys());
        let touched = paths.find(|&path| self.files.get(path) != earlier.files.get(path));
        touched.map(Path::new)
    }
}

fn stats_digest(files: &Files) -> String {
    let mut hasher = Hasher::new();
    for (path, stat) in files {
        let (modified, changed) = (stat.modified, stat.changed);
        let times = [modified.0, modified.1, changed.0, changed.1].map(i64::to_le_bytes);
        let numbers = [stat.size, stat.inode].map(u64::to_le_bytes);
        hasher.update(path.as_bytes()).update(&[0]);
        hasher.update(times.as_flattened());
        hasher.update(numbers.as_flattened());
    }
    hasher.finalize().to_string()
}

fn content_digest(files: &Files) -> Result<String, Diagnostic> {
    let files: Vec<_> = files.iter().collect();
    let threads = std::thread::available_parallelism().map_or(1, NonZero::get);
    let mut hashes = vec![Ok(Hash::from([0; 32])); files.len()];
    let share = files.len().div_ceil(threads).max(1);
    std::thread::scope(|scope| {
        for (files, hashes) in files.chunks(share).zip(hashes.chunks_mut(share)) {
            scope.spawn(move || {
                for ((path, stat), hash) in files.iter().zip(hashes) {
                    *hash = hash_file(path.as_ref(), stat);
                }
            });
        }
    });
    let mut hasher = Hasher::new();
    for ((path, stat), hash) in files.into_iter().zip(hashes) {
        let kind = [0, stat.is_link.into(), stat.is_executable.into()];
        hasher.update(path.as_bytes()).update(&kind);
        hasher.update(hash?.as_bytes());
    }
    Ok(hasher.finalize().to_string())
}

fn hash_file(path: &Path, stat: &Stat) -> Result<Hash, Diagnostic> {
    let read = || match stat.is_link {
        true => Ok(blake3::hash(fs::read_link(path)?.as_os_str().as_bytes())),
        false => io::Result::Ok(Hasher::new().update_reader(File::open(path)?)?.finalize()),
    };
    match read() {
        // It went away after the search, which the next search will show.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok([0; 32].into()),
        read => read.map_err(|error| super::unreadable(&format!("{}: {error}", path.display()))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of a file whose stat never changes, as within one tick of a coarse clock.
    fn content(file: &Path, changed: i64, known: Option<&Digests>) -> Digests {
        let stat = Stat {
            is_link: false,
            is_executable: false,
            size: 1,
            inode: 1,
            modified: (0, 0),
            changed: (changed, 0),
        };
        let files = Files::from([(file.into(), stat)]);
        Snapshot::take(|| Ok(files), known).unwrap().digests
    }

    #[test]
    fn only_a_settled_file_is_known_by_its_stat() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let long_ago = 1;
        for (changed, is_read_again) in [(long_ago, false), (i64::MAX, true)] {
            fs::write(&file, "a").unwrap();
            let before = content(file.path(), changed, None);
            fs::write(&file, "b").unwrap();
            let after = content(file.path(), changed, Some(&before));
            assert_eq!(after.content != before.content, is_read_again);
            let touched = content(file.path(), changed - 1, Some(&before));
            assert_ne!(touched.content, before.content);
        }
    }
}
