//! The queue of exports, between the server and the build worker.

use rusqlite::{Connection, Row};
use serde::Serialize;

use super::found;
use crate::Result;

/// It is queued until it has a file or an error.
#[derive(Serialize)]
pub(crate) struct Export {
    pub(crate) id: String,
    pub(crate) project_id: String,
    file_id: Option<String>,
    error: Option<String>,
}

pub(crate) fn create(db: &Connection, project_id: &str) -> Result<Export> {
    let query = "INSERT INTO exports (project_id) SELECT id FROM projects WHERE id = ? RETURNING *";
    found("project", db.query_row(query, [project_id], read))
}

pub(crate) fn get(db: &Connection, id: &str) -> Result<Export> {
    let query = "SELECT * FROM exports WHERE id = ?";
    found("export", db.query_row(query, [id], read))
}

pub(crate) fn queued(db: &Connection) -> rusqlite::Result<Vec<Export>> {
    db.prepare_cached("SELECT * FROM exports WHERE file_id IS NULL AND error IS NULL")?
        .query_map([], read)?
        .collect()
}

pub(crate) fn finish(db: &Connection, id: &str, file_id: Result<String>) -> Result<()> {
    let error = file_id.as_ref().err().map(ToString::to_string);
    let query = "UPDATE exports SET file_id = ?, error = ? WHERE id = ?";
    db.execute(query, (file_id.ok(), error, id))?;
    Ok(())
}

fn read(row: &Row) -> rusqlite::Result<Export> {
    Ok(Export {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        file_id: row.get("file_id")?,
        error: row.get("error")?,
    })
}
