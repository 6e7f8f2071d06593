//! The SQLite database: one module for each kind of thing in it.

pub(crate) mod exports;
pub(crate) mod files;
pub(crate) mod pages;
pub(crate) mod projects;
pub(crate) mod runs;

use std::path::Path;

use rusqlite::{Connection, OptionalExtension, Row, TransactionBehavior, types::Type};
use serde::de::DeserializeOwned;

use crate::{Error, Result};

pub(crate) fn open(path: &Path) -> Result<Connection> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let mut db = Connection::open(path)?;
    // Other processes write too. A transaction that takes the lock as it begins waits for them; a later one would fail.
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    db.execute_batch(include_str!("schema.sql"))?;
    Ok(db)
}

/// The name of the database's folder: `e2e` for `data/e2e/studio.db`.
///
/// It comes from the open connection, not from a setting, so it cannot vouch for the wrong file.
pub(crate) fn profile(db: &Connection) -> Option<&str> {
    Path::new(db.path()?).parent()?.file_name()?.to_str()
}

/// A project's or a page's title, trimmed.
fn valid_title(title: &str) -> Result<&str> {
    let title = title.trim();
    match title.chars().count() {
        1..=80 => Ok(title),
        _ => Err(Error::Invalid("A title needs 1 to 80 characters.".into())),
    }
}

fn found<T>(what: &'static str, row: rusqlite::Result<T>) -> Result<T> {
    row.optional()?.ok_or(Error::NotFound(what))
}

fn json_column<T: DeserializeOwned>(row: &Row, name: &str) -> rusqlite::Result<T> {
    let column = row.as_ref().column_index(name)?;
    serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
    })
}
