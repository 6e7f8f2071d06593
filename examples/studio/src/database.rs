//! The SQLite database, and the projects and pages that are read from it.

use std::path::Path;

use rusqlite::{Connection, Row, types::Type};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct Project {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) archived: bool,
    pub(crate) pages: Vec<Page>,
}

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct Page {
    pub(crate) id: String,
    pub(crate) project_id: String,
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
pub(crate) enum Block {
    Heading { text: String },
    Text { text: String },
    Quote { text: String },
}

pub(crate) fn open(path: &Path) -> crate::Result<Connection> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let db = Connection::open(path)?;
    db.execute_batch(include_str!("schema.sql"))?;
    Ok(db)
}

/// The name of the database's folder: `e2e` for `data/e2e/studio.db`.
///
/// It comes from the open connection, not from a setting, so it cannot vouch for the wrong file.
pub(crate) fn profile(db: &Connection) -> Option<&str> {
    Path::new(db.path()?).parent()?.file_name()?.to_str()
}

/// Every project, newest first.
pub(crate) fn projects(db: &Connection) -> rusqlite::Result<Vec<Project>> {
    db.prepare("SELECT * FROM projects ORDER BY rowid DESC")?
        .query_map([], |row| read_project(db, row))?
        .collect()
}

pub(crate) fn project(db: &Connection, id: &str) -> rusqlite::Result<Project> {
    db.query_row("SELECT * FROM projects WHERE id = ?", [id], |row| {
        read_project(db, row)
    })
}

pub(crate) fn page(db: &Connection, id: &str) -> rusqlite::Result<Page> {
    db.query_row("SELECT * FROM pages WHERE id = ?", [id], read_page)
}

fn read_project(db: &Connection, row: &Row) -> rusqlite::Result<Project> {
    let id = row.get("id")?;
    let pages = db
        .prepare_cached("SELECT * FROM pages WHERE project_id = ? ORDER BY rowid")?
        .query_map([&id], read_page)?
        .collect::<Result<_, _>>()?;
    Ok(Project {
        id,
        title: row.get("title")?,
        archived: row.get("archived")?,
        pages,
    })
}

fn read_page(row: &Row) -> rusqlite::Result<Page> {
    let column = row.as_ref().column_index("blocks")?;
    let blocks = serde_json::from_str(row.get_ref(column)?.as_str()?).map_err(|error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
    })?;
    Ok(Page {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        title: row.get("title")?,
        blocks,
    })
}
