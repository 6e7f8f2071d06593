//! Listing, creating, renaming and archiving projects.

use axum::{
    Json,
    extract::{Path, Query, State, rejection::QueryRejection},
    http::StatusCode,
};
use serde::Deserialize;

use super::{
    App,
    error::{Body, Result},
    valid_title,
};
use crate::database::{self, Project};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Filter {
    search: String,
    include_archived: bool,
    sort: Sort,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Sort {
    #[default]
    Newest,
    Oldest,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewProject {
    title: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Changes {
    title: Option<String>,
    archived: Option<bool>,
}

pub(super) async fn list(
    State(app): State<App>,
    query: std::result::Result<Query<Filter>, QueryRejection>,
) -> Result<Json<Vec<Project>>> {
    let Query(filter) = query?;
    let search = filter.search.trim().to_lowercase();
    let mut projects = database::projects(&app.db())?;
    // Not in SQL, where only ASCII letters match in either case.
    projects.retain(|project| project.title.to_lowercase().contains(&search));
    projects.retain(|project| filter.include_archived || !project.archived);
    if filter.sort == Sort::Oldest {
        projects.reverse();
    }
    Ok(Json(projects))
}

pub(super) async fn create(
    State(app): State<App>,
    body: Body<NewProject>,
) -> Result<(StatusCode, Json<Project>)> {
    let db = app.db();
    let id: String = db.query_row(
        "INSERT INTO projects (title) VALUES (?) RETURNING id",
        [valid_title(&body?.title)?],
        |row| row.get(0),
    )?;
    Ok((StatusCode::CREATED, Json(database::project(&db, &id)?)))
}

pub(super) async fn show(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Project>> {
    Ok(Json(database::project(&app.db(), &id)?))
}

pub(super) async fn update(
    State(app): State<App>,
    Path(id): Path<String>,
    body: Body<Changes>,
) -> Result<Json<Project>> {
    let Json(changes) = body?;
    let title = changes.title.as_deref().map(valid_title).transpose()?;
    let db = app.db();
    db.execute(
        "UPDATE projects SET title = coalesce(?, title), archived = coalesce(?, archived)
         WHERE id = ?",
        (title, changes.archived, &id),
    )?;
    Ok(Json(database::project(&db, &id)?))
}

/// Deleting only archives: `update` can bring the project back.
pub(super) async fn archive(
    State(app): State<App>,
    Path(id): Path<String>,
) -> Result<Json<Project>> {
    let db = app.db();
    db.execute("UPDATE projects SET archived = TRUE WHERE id = ?", [&id])?;
    Ok(Json(database::project(&db, &id)?))
}
