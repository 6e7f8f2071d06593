//! A project's files. They are kept in the database, so a name is only ever text, never a path.

use base64::{Engine, prelude::BASE64_STANDARD};
use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use super::found;
use crate::Result;

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct File {
    pub(crate) id: String,
    pub(crate) name: String,
    pub(crate) media_type: String,
}

impl File {
    pub(crate) fn is_picture(&self) -> bool {
        self.media_type.starts_with("image/")
    }
}

pub(crate) fn add(
    db: &Connection,
    project_id: &str,
    name: &str,
    media_type: &str,
    content: &[u8],
) -> Result<File> {
    let query = "INSERT INTO files (project_id, name, media_type, content)
                 SELECT id, ?, ?, ? FROM projects WHERE id = ? RETURNING id, name, media_type";
    let added = db.query_row(query, (name, media_type, content, project_id), read);
    found("project", added)
}

pub(crate) fn with_content(db: &Connection, id: &str) -> Result<(File, Vec<u8>)> {
    let read = |row: &Row| Ok((read(row)?, row.get("content")?));
    let query = "SELECT * FROM files WHERE id = ?";
    found("file", db.query_row(query, [id], read))
}

pub(crate) fn data_url(db: &Connection, id: &str) -> Result<String> {
    let (file, content) = with_content(db, id)?;
    let content = BASE64_STANDARD.encode(content);
    Ok(format!("data:{};base64,{content}", file.media_type))
}

pub(super) fn of_project(db: &Connection, project_id: &str) -> rusqlite::Result<Vec<File>> {
    db.prepare_cached("SELECT id, name, media_type FROM files WHERE project_id = ? ORDER BY rowid")?
        .query_map([project_id], read)?
        .collect()
}

fn read(row: &Row) -> rusqlite::Result<File> {
    Ok(File {
        id: row.get("id")?,
        name: row.get("name")?,
        media_type: row.get("media_type")?,
    })
}
