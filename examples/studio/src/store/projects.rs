//! Projects, each with its pages and files.

use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use super::{
    files::{self, File},
    found,
    pages::{self, Page},
    valid_title,
};
use crate::Result;

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct Project {
    pub(crate) id: String,
    pub(crate) title: String,
    pub(crate) archived: bool,
    pub(crate) pages: Vec<Page>,
    #[serde(default)]
    pub(crate) files: Vec<File>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Changes {
    pub(crate) title: Option<String>,
    pub(crate) archived: Option<bool>,
}

/// Newest first.
pub(crate) fn all(db: &Connection) -> rusqlite::Result<Vec<Project>> {
    db.prepare("SELECT * FROM projects ORDER BY rowid DESC")?
        .query_map([], |row| read(db, row))?
        .collect()
}

pub(crate) fn get(db: &Connection, id: &str) -> Result<Project> {
    let query = "SELECT * FROM projects WHERE id = ?";
    found("project", db.query_row(query, [id], |row| read(db, row)))
}

pub(crate) fn create(db: &Connection, title: &str) -> Result<Project> {
    let query = "INSERT INTO projects (title) VALUES (?) RETURNING *";
    Ok(db.query_row(query, [valid_title(title)?], |row| read(db, row))?)
}

pub(crate) fn update(db: &Connection, id: &str, changes: Changes) -> Result<Project> {
    let title = changes.title.as_deref().map(valid_title).transpose()?;
    db.execute(
        "UPDATE projects SET title = coalesce(?, title), archived = coalesce(?, archived)
         WHERE id = ?",
        (title, changes.archived, id),
    )?;
    get(db, id)
}

fn read(db: &Connection, row: &Row) -> rusqlite::Result<Project> {
    let id: String = row.get("id")?;
    Ok(Project {
        title: row.get("title")?,
        archived: row.get("archived")?,
        pages: pages::of_project(db, &id)?,
        files: files::of_project(db, &id)?,
        id,
    })
}
