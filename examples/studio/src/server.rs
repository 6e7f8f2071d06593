//! The HTTP server: the API under `/api`, and the front end's files everywhere else.

use std::{net::Ipv4Addr, path::Path, time::Instant};

use axum::{
    Router,
    extract::Request,
    http::{HeaderValue, header::CACHE_CONTROL},
    middleware::{self, Next},
    response::Response,
};
use tokio::net::TcpListener;
use tower_http::services::{ServeDir, ServeFile};

use crate::{App, Error, Result, api, assistant, store::runs};

pub(crate) async fn serve(app: App, port: u16, web: &Path) -> Result<()> {
    let index = web.join("index.html");
    if !index.is_file() {
        let why = format!(
            "no {}: name the front end's folder with --web",
            index.display()
        );
        return Err(Error::Internal(why));
    }
    let router = Router::new()
        .nest("/api", api::router(app.clone()))
        // A path that is no file is one of the front end's own routes.
        .fallback_service(ServeDir::new(web).fallback(ServeFile::new(index)))
        .layer(middleware::map_response(revalidate))
        .layer(middleware::from_fn(log));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .map_err(|error| Error::Internal(format!("cannot listen on port {port}: {error}")))?;
    println!("Studio is at http://{}", listener.local_addr()?);
    if let Err(why) = app.assistant.models.client() {
        println!("{why}");
    }
    for id in runs::unfinished(&app.db())? {
        assistant::resume(&app, &id);
    }
    Ok(axum::serve(listener, router).await?)
}

/// Makes an edited file show at the next reload.
async fn revalidate(mut response: Response) -> Response {
    response
        .headers_mut()
        .insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    response
}

async fn log(request: Request, next: Next) -> Response {
    let line = format!("{} {}", request.method(), request.uri().path());
    let start = Instant::now();
    let response = next.run(request).await;
    println!(
        "{line} {} {:.1?}",
        response.status().as_u16(),
        start.elapsed()
    );
    response
}
