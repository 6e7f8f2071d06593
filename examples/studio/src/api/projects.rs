//! Listing, creating, renaming and archiving projects.

use axum::{
    Json,
    extract::{Path, Query, State, rejection::QueryRejection},
    http::StatusCode,
};
use serde::Deserialize;

use super::Body;
use crate::{
    App, Result,
    store::projects::{self, Changes, Project},
};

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

pub(super) async fn list(
    State(app): State<App>,
    query: std::result::Result<Query<Filter>, QueryRejection>,
) -> Result<Json<Vec<Project>>> {
    let Query(filter) = query?;
    let search = filter.search.trim().to_lowercase();
    let mut projects = projects::all(&app.db())?;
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
    let project = projects::create(&app.db(), &body?.title)?;
    Ok((StatusCode::CREATED, Json(project)))
}

pub(super) async fn show(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Project>> {
    projects::get(&app.db(), &id).map(Json)
}

pub(super) async fn update(
    State(app): State<App>,
    Path(id): Path<String>,
    body: Body<Changes>,
) -> Result<Json<Project>> {
    projects::update(&app.db(), &id, body?.0).map(Json)
}

/// Deleting only archives: `update` can bring the project back.
pub(super) async fn archive(
    State(app): State<App>,
    Path(id): Path<String>,
) -> Result<Json<Project>> {
    let changes = Changes {
        title: None,
        archived: Some(true),
    };
    projects::update(&app.db(), &id, changes).map(Json)
}
