//! Pages, and the blocks that they are made of.

use rusqlite::{Connection, Row};
use serde::{Deserialize, Serialize};

use super::{files, found, json_column, valid_title};
use crate::{Error, Result};

const MOST_BLOCKS: usize = 200;

#[derive(Serialize, Deserialize, PartialEq)]
pub(crate) struct Page {
    pub(crate) id: String,
    pub(crate) project_id: String,
    pub(crate) title: String,
    pub(crate) blocks: Vec<Block>,
    /// How often it has been saved.
    #[serde(default)]
    revision: u32,
    saved_by: Option<String>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(crate) struct Block {
    pub(crate) r#type: Kind,
    /// For an image, its description.
    pub(crate) text: String,
    #[serde(default)]
    pub(crate) style: Style,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) file_id: Option<String>,
}

#[derive(Serialize, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Heading,
    Text,
    Quote,
    Image,
}

#[derive(Default, Serialize, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Style {
    #[default]
    Plain,
    Bold,
    Highlighted,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Draft {
    title: String,
    #[serde(default)]
    blocks: Vec<Block>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edit {
    title: String,
    blocks: Vec<Block>,
    /// The one that the edit started from.
    revision: u32,
}

pub(crate) fn get(db: &Connection, id: &str) -> Result<Page> {
    let query = "SELECT * FROM pages WHERE id = ?";
    found("page", db.query_row(query, [id], read))
}

pub(super) fn of_project(db: &Connection, project_id: &str) -> rusqlite::Result<Vec<Page>> {
    db.prepare_cached("SELECT * FROM pages WHERE project_id = ? ORDER BY rowid")?
        .query_map([project_id], read)?
        .collect()
}

pub(crate) fn create(db: &Connection, project_id: &str, draft: &Draft) -> Result<Page> {
    let title = valid_title(&draft.title)?;
    let blocks = valid_blocks(db, project_id, &draft.blocks)?;
    let query = "INSERT INTO pages (project_id, title, blocks)
                 SELECT id, ?, ? FROM projects WHERE id = ? RETURNING *";
    let created = db.query_row(query, (title, blocks, project_id), read);
    found("project", created)
}

/// Refuses an edit that would silently replace someone else's.
pub(crate) fn save(db: &Connection, id: &str, edit: &Edit, user: &str) -> Result<Page> {
    let page = get(db, id)?;
    let title = valid_title(&edit.title)?;
    let blocks = valid_blocks(db, &page.project_id, &edit.blocks)?;
    if edit.revision != page.revision {
        let other = page.saved_by.as_deref().unwrap_or("Someone");
        let why = format!("{other} saved this page after you opened it.");
        return Err(Error::Conflict(why));
    }
    let query = "UPDATE pages SET title = ?, blocks = ?, saved_by = ?, revision = revision + 1
                 WHERE id = ? RETURNING *";
    Ok(db.query_row(query, (title, blocks, user, id), read)?)
}

/// The blocks as JSON.
fn valid_blocks(db: &Connection, project_id: &str, blocks: &[Block]) -> Result<String> {
    if blocks.len() > MOST_BLOCKS {
        let why = format!("A page holds at most {MOST_BLOCKS} blocks.");
        return Err(Error::TooLarge(why));
    }
    let files = files::of_project(db, project_id)?;
    let is_picture = |id: &String| files.iter().any(|it| it.id == *id && it.is_picture());
    for (number, block) in (1..).zip(blocks) {
        let why = match (&block.r#type, &block.file_id) {
            (Kind::Image, Some(id)) if is_picture(id) => continue,
            (Kind::Image, _) => "needs one of this project's pictures",
            (_, Some(_)) => "has a picture, but is not an image",
            (_, None) => continue,
        };
        return Err(Error::Invalid(format!("Block {number} {why}.")));
    }
    Ok(serde_json::to_string(blocks)?)
}

fn read(row: &Row) -> rusqlite::Result<Page> {
    Ok(Page {
        id: row.get("id")?,
        project_id: row.get("project_id")?,
        title: row.get("title")?,
        blocks: json_column(row, "blocks")?,
        revision: row.get("revision")?,
        saved_by: row.get("saved_by")?,
    })
}
