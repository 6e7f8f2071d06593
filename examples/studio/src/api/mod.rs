//! The JSON API: its routes, and the state that they share.

mod auth;
mod error;
mod pages;
mod projects;
mod readiness;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::{
    Router,
    http::header::CONTENT_TYPE,
    middleware,
    routing::{get, post},
};
use rusqlite::Connection;

use self::error::{Error, Result};
use crate::TestMode;

const OPENAPI: &str = include_str!("../../openapi.yaml");

#[derive(Clone)]
pub(crate) struct App {
    db: Arc<Mutex<Connection>>,
    test_mode: TestMode,
}

impl App {
    pub(crate) fn new(db: Connection, test_mode: TestMode) -> Self {
        let db = Arc::new(Mutex::new(db));
        Self { db, test_mode }
    }

    fn db(&self) -> MutexGuard<'_, Connection> {
        self.db.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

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
        .route("/pages/{id}", get(pages::show).put(pages::save))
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
        .fallback(async || Error::NotFound)
        .with_state(app)
}

/// A project's or a page's title, trimmed.
fn valid_title(title: &str) -> Result<&str> {
    let title = title.trim();
    match title.chars().count() {
        1..=80 => Ok(title),
        _ => Err(Error::Invalid("A title needs 1 to 80 characters.".into())),
    }
}
