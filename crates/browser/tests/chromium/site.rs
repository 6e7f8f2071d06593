//! Serves the pages on loopback. `?delay=MS` holds back any reply.

use std::convert::Infallible;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::{Path, Request};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn};
use axum::response::Response;
use axum::routing::{any, get};
use futures_util::{StreamExt, stream};
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio::time::sleep;
use tower_http::services::ServeDir;

/// Gives the port.
pub(crate) async fn serve() -> u16 {
    let folder = |path| ServeDir::new(format!("{}/{path}", env!("CARGO_MANIFEST_DIR")));
    let events = async || {
        let endless =
            stream::iter([Ok::<_, Infallible>("data: hello\n\n")]).chain(stream::pending());
        (
            [("content-type", "text/event-stream")],
            Body::from_stream(endless),
        )
    };
    let trickle = async || {
        Body::from_stream(stream::iter([0, 200, 200]).then(async |pause| {
            sleep(Duration::from_millis(pause)).await;
            Ok::<_, Infallible>("part")
        }))
    };
    let echo = async |Path(status): Path<u16>, body: axum::body::Bytes| {
        let reply = serde_json::json!({ "got": String::from_utf8_lossy(&body) });
        (StatusCode::from_u16(status).unwrap(), axum::Json(reply))
    };
    let site = Router::new()
        .route("/echo/{status}", any(echo))
        .route(
            "/moved",
            any(async || axum::response::Redirect::temporary("/echo/200")),
        )
        .route("/events", get(events))
        .route("/trickle", get(trickle))
        .route(
            "/cookie",
            get(async || [("set-cookie", "id=from-the-server; HttpOnly")]),
        )
        .route(
            "/report",
            get(async || {
                (
                    [(
                        "content-disposition",
                        "attachment; filename*=UTF-8''%E6%8A%A5%E5%91%8A.csv",
                    )],
                    "a,b",
                )
            }),
        )
        .nest_service(
            "/bundles",
            ServeDir::new(concat!(env!("CARGO_TARGET_TMPDIR"), "/bundles")),
        )
        .route("/react.js", get(react))
        .fallback_service(folder("tests/pages"))
        .layer(from_fn(delay));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let port = listener.local_addr().unwrap().port();
    tokio::spawn(axum::serve(listener, site).into_future());
    port
}

/// React has no build that a page can load as it is.
async fn react() -> Vec<u8> {
    let bundled = esbuild("react").output();
    bundled.await.unwrap().stdout
}

/// Bundles one of `tests/editors/`.
pub(crate) fn esbuild(name: &str) -> Command {
    let package = env!("CARGO_MANIFEST_DIR");
    let mut command = Command::new(format!("{package}/../../node_modules/.bin/esbuild"));
    command.arg(format!("{package}/tests/editors/{name}.js"));
    command.args(["--bundle", "--loader:.ttf=dataurl", "--log-level=error"]);
    command
}

async fn delay(request: Request, next: Next) -> Response {
    let query = request.uri().query().unwrap_or_default();
    if let Some(millis) = query.strip_prefix("delay=") {
        sleep(Duration::from_millis(millis.parse().unwrap())).await;
    }
    let mut response = next.run(request).await;
    // Chromium makes requests for one cacheable URL wait for each other.
    response
        .headers_mut()
        .insert("cache-control", "no-store".parse().unwrap());
    response
}
