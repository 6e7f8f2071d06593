//! The routes of the JSON API, which `openapi.yaml` describes.

mod assistant;
mod auth;
mod exports;
mod files;
mod pages;
mod projects;
mod readiness;

use axum::{
    Json, Router,
    extract::{DefaultBodyLimit, rejection::JsonRejection},
    http::header::CONTENT_TYPE,
    middleware,
    routing::{get, post},
};

use crate::{App, Error};

const OPENAPI: &str = include_str!("../../openapi.yaml");
const LARGEST_BODY: usize = 10 << 20;

/// A JSON body. Handlers open it with `?`, so that a bad one is answered like any other error.
type Body<T> = Result<Json<T>, JsonRejection>;

pub(crate) fn router(app: App) -> Router {
    let signed_in = Router::new()
        .route("/auth/me", get(auth::me))
        .route("/auth/logout", post(auth::logout))
        .route("/projects", get(projects::list).post(projects::create))
        .route(
            "/projects/{id}",
            get(projects::show)
                .patch(projects::update)
                .delete(projects::archive),
        )
        .route("/projects/{id}/pages", post(pages::create))
        .route("/projects/{id}/imports", post(pages::import))
        .route("/pages/{id}", get(pages::show).put(pages::save))
        .route("/projects/{id}/files", post(files::upload))
        .route("/files/{id}", get(files::download))
        .route("/projects/{id}/exports", post(exports::create))
        .route("/exports/{id}", get(exports::show))
        .route(
            "/projects/{id}/runs",
            get(assistant::list).post(assistant::start),
        )
        .route("/ai/runs/{id}", get(assistant::show))
        .route("/ai/runs/{id}/events", get(assistant::events))
        .route("/ai/runs/{id}/resume", post(assistant::resume))
        .route("/ai/runs/{id}/stop", post(assistant::stop))
        .route("/ai/transcriptions", post(assistant::transcribe))
        .route_layer(middleware::from_fn_with_state(
            app.clone(),
            auth::require_session,
        ));
    Router::new()
        .route("/auth/login", post(auth::login))
        .route("/testing/e2e-readiness", get(readiness::show))
        .route(
            "/openapi.yaml",
            get(([(CONTENT_TYPE, "application/yaml")], OPENAPI)),
        )
        .merge(signed_in)
        .method_not_allowed_fallback(async || Error::MethodNotAllowed)
        .fallback(async || Error::NotFound("address"))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .with_state(app)
}
