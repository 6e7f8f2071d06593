//! Creating, reading and saving pages.

use axum::{
    Extension, Json,
    extract::{Path, State},
    http::StatusCode,
};

use super::{Body, auth::User};
use crate::{
    App, Result,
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
