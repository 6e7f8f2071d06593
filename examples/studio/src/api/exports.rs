//! Asking the build worker for an export, and seeing how far it is.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};

use crate::{
    App, Error, Result,
    store::exports::{self, Export},
    worker,
};

pub(super) async fn create(
    State(app): State<App>,
    Path(project_id): Path<String>,
) -> Result<(StatusCode, Json<Export>)> {
    let db = app.db();
    if !worker::is_running(&db)? {
        let why = "Exports need the build worker: start `studio worker`.";
        return Err(Error::Unavailable(why.into()));
    }
    let export = exports::create(&db, &project_id)?;
    Ok((StatusCode::ACCEPTED, Json(export)))
}

pub(super) async fn show(State(app): State<App>, Path(id): Path<String>) -> Result<Json<Export>> {
    exports::get(&app.db(), &id).map(Json)
}
