//! What the server's requests and background tasks share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;

use crate::{
    TestMode,
    assistant::{Assistant, ModelNames, Models},
    store,
};

#[derive(Clone)]
pub(crate) struct App {
    db: Arc<Mutex<Connection>>,
    pub(crate) test_mode: TestMode,
    pub(crate) assistant: Arc<Assistant>,
}

impl App {
    pub(crate) fn new(db: Connection, test_mode: TestMode, models: ModelNames) -> Self {
        let is_under_test = test_mode == TestMode::Mock && store::profile(&db) == Some("e2e");
        Self {
            db: Arc::new(Mutex::new(db)),
            test_mode,
            assistant: Arc::new(Assistant::new(Models::new(models, is_under_test))),
        }
    }

    pub(crate) fn db(&self) -> MutexGuard<'_, Connection> {
        self.db.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
