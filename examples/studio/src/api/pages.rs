//! Creating, reading and saving pages.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use serde::Deserialize;

use super::{
    App,
    error::{Body, Error, Result},
    valid_title,
};
use crate::database::{self, Block, Page};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewPage {
    title: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Content {
    title: String,
    blocks: Vec<Block>,
}

pub(super) async fn create(
    State(app): State<App>,
    Path(project_id): Path<String>,
    body: Body<NewPage>,
) -> Result<(StatusCode, Json<Page>)> {
    let db = app.db();
    let id: String = db.query_row(
        "INSERT INTO pages (project_id, title) SELECT id, ? FROM projects WHERE id = ? RETURNING id",
        (valid_title(&body?.title)?, project_id),
        |row| row.get(0),
    )?;
    Ok((StatusCode::CREATED, Json(database::page(&db, &id)?)))
}

pub(super) async fn show(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Page>> {
    Ok(Json(database::page(&app.db(), &id)?))
}

pub(super) async fn save(
    State(app): State<App>,
    Path(id): Path<String>,
    body: Body<Content>,
) -> Result<Json<Page>> {
    let Json(content) = body?;
    let blocks = serde_json::to_string(&content.blocks).map_err(Error::internal)?;
    let db = app.db();
    db.execute(
        "UPDATE pages SET title = ?, blocks = ? WHERE id = ?",
        (valid_title(&content.title)?, blocks, &id),
    )?;
    Ok(Json(database::page(&db, &id)?))
}
