//! Serves a built front end, for a suite with `serve`.

use std::path::Path;

use axum::Router;
use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use greenroom_core::Diagnostic;
use tokio::net::TcpListener;
use tower_http::services::{ServeDir, ServeFile};
use url::Url;

/// Until the process ends. A page that is no file is `index.html`, as an app with its own router needs.
pub(super) async fn folder(folder: &Path) -> Result<Url, Diagnostic> {
    let cannot = |why: &dyn std::fmt::Display| {
        Diagnostic::new(format!("cannot serve {}: {why}", folder.display()))
    };
    if !folder.is_dir() {
        return Err(cannot(&"there is no such folder")
            .note("if a job makes it, name that job in the suite's `needs`"));
    }
    let mut index = ServeFile::new(folder.join("index.html"));
    let page = async move |request: Request| {
        let accepted = request
            .headers()
            .get(header::ACCEPT)
            .map(|accepted| accepted.as_bytes());
        match accepted.is_some_and(|accepted| accepted.starts_with(b"text/html")) {
            true => index
                .try_call(request)
                .await
                .map_err(|_| StatusCode::NOT_FOUND)
                .into_response(),
            false => StatusCode::NOT_FOUND.into_response(),
        }
    };
    let site =
        Router::new().fallback_service(ServeDir::new(folder).fallback(axum::routing::get(page)));
    let listener = TcpListener::bind("127.0.0.1:0")
        .await
        .map_err(|error| cannot(&error))?;
    let address = listener.local_addr().map_err(|error| cannot(&error))?;
    tokio::spawn(axum::serve(listener, site).into_future());
    Url::parse(&format!("http://{address}")).map_err(|error| cannot(&error))
}
