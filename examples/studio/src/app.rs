//! What the server's requests and background tasks share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;

use crate::{TestMode, assistant::Models};

#[derive(Clone)]
pub(crate) struct App {
    db: Arc<Mutex<Connection>>,
    pub(crate) test_mode: TestMode,
    pub(crate) models: Arc<Models>,
}

impl App {
    pub(crate) fn new(db: Connection, test_mode: TestMode, models: Models) -> Self {
        Self {
            db: Arc::new(Mutex::new(db)),
            test_mode,
            models: Arc::new(models),
        }
    }

    pub(crate) fn db(&self) -> MutexGuard<'_, Connection> {
        self.db.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
