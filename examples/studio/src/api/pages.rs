//! Creating, importing, reading and saving pages.

use axum::{
    Extension, Json,
    body::Bytes,
    extract::{Path, State, rejection::BytesRejection},
    http::StatusCode,
};

use super::{Body, auth::User};
use crate::{
    App, Result, import,
    store::pages::{self, Draft, Edit, Page},
};

pub(super) async fn create(
    State(app): State<App>,
    Path(project_id): Path<String>,
    body: Body<Draft>,
) -> Result<(StatusCode, Json<Page>)> {
    let page = pages::create(&app.db(), &project_id, &body?.0)?;
    Ok((StatusCode::CREATED, Json(page)))
}

pub(super) async fn import(
    State(app): State<App>,
    Path(project_id): Path<String>,
    body: std::result::Result<Bytes, BytesRejection>,
) -> Result<(StatusCode, Json<Vec<Page>>)> {
    let pages = import::pages(&mut app.db(), &project_id, &*body?)?;
    Ok((StatusCode::CREATED, Json(pages)))
}

pub(super) async fn show(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Page>> {
    pages::get(&app.db(), &id).map(Json)
}

pub(super) async fn save(
    State(app): State<App>,
    Extension(user): Extension<User>,
    Path(id): Path<String>,
    body: Body<Edit>,
) -> Result<Json<Page>> {
    pages::save(&app.db(), &id, &body?.0, &user.name).map(Json)
}
