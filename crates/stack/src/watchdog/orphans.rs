//! The watchdogs of a killed run. Each holds a shared lock on the project's folder until its command is gone.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

/// Past this, the lock is taken to be some other program's.
const PATIENCE: Duration = Duration::from_secs(120);
const GLANCE: Duration = Duration::from_millis(10);

pub(crate) struct Orphans {
    folder: File,
    found: Instant,
}

impl Orphans {
    pub(crate) fn find(root: &Path) -> Option<Self> {
        let orphans = Self {
            folder: File::open(root).ok()?,
            found: Instant::now(),
        };
        orphans.remain().then_some(orphans)
    }

    pub(crate) async fn wait(self) {
        while self.remain() {
            tokio::time::sleep(GLANCE).await;
        }
    }

    pub(crate) fn wait_blocking(self) {
        while self.remain() {
            std::thread::sleep(GLANCE);
        }
    }

    fn remain(&self) -> bool {
        let is_held = matches!(self.folder.try_lock(), Err(TryLockError::WouldBlock));
        _ = self.folder.unlock();
        is_held && self.found.elapsed() < PATIENCE
    }
}
