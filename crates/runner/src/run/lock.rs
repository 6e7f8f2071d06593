//! One command at a time in a project. The lock names its holder, and ends with that process.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;

use greenroom_core::Diagnostic;

pub(super) struct Lock(File);

impl Lock {
    pub(super) fn take(path: &Path, command: &str) -> Result<Self, Diagnostic> {
        let cannot =
            |error: io::Error| Diagnostic::new(format!("cannot lock {}: {error}", path.display()));
        let mut file = File::options()
            .create(true)
            .append(true)
            .open(path)
            .map_err(cannot)?;
        match file.try_lock() {
            Ok(()) => {
                file.set_len(0)
                    .and_then(|()| write!(file, "greenroom {command} (pid {})", std::process::id()))
                    .map_err(cannot)?;
                Ok(Self(file))
            }
            Err(TryLockError::WouldBlock) => {
                let holder = fs::read_to_string(path).unwrap_or_default();
                Err(
                    Diagnostic::new(format!("this project is locked by {holder}"))
                        .note("wait for it to end, or stop it; another checkout can run beside it"),
                )
            }
            Err(TryLockError::Error(error)) => Err(cannot(error)),
        }
    }

    pub(super) fn release(&self) {
        _ = self.0.unlock();
    }
}
