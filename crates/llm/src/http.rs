//! The little of HTTP that the server, the proxy and the control client share.

use bytes::Bytes;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::StatusCode;
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper_util::rt::TokioIo;
use serde::Serialize;
use tokio::io::{AsyncRead, AsyncWrite};

pub(crate) type Error = Box<dyn std::error::Error + Send + Sync>;
pub(crate) type Body = UnsyncBoxBody<Bytes, Error>;
pub(crate) type Response = hyper::Response<Body>;

/// A reply whose bytes are all known, though they may be sent bit by bit.
pub(crate) struct Page {
    pub status: StatusCode,
    pub content_type: &'static str,
    pub headers: Vec<(&'static str, u64)>,
    pub body: Vec<u8>,
    pub is_stream: bool,
    /// Where each piece of a stream's text ends.
    pub beats: Vec<usize>,
    /// Where a stream is held or cut.
    pub stop_at: Option<usize>,
    /// How many pieces a reply that is not streamed would have had.
    pub pieces: usize,
}

impl Page {
    pub(crate) fn new(content_type: &'static str, body: Vec<u8>) -> Self {
        Self {
            status: StatusCode::OK,
            content_type,
            headers: Vec::new(),
            body,
            is_stream: false,
            beats: Vec::new(),
            stop_at: None,
            pieces: 1,
        }
    }

    pub(crate) fn json(value: &impl Serialize) -> Self {
        Self::new(
            "application/json",
            serde_json::to_vec(value).unwrap_or_default(),
        )
    }

    pub(crate) fn text(text: impl Into<String>) -> Self {
        Self::new("text/plain; charset=utf-8", text.into().into_bytes())
    }

    pub(crate) fn respond(mut self) -> Response {
        let body = full(std::mem::take(&mut self.body));
        self.respond_with(body)
    }

    pub(crate) fn respond_with(self, body: Body) -> Response {
        let mut response = Response::new(body);
        *response.status_mut() = self.status;
        let headers = response.headers_mut();
        headers.insert(CONTENT_TYPE, HeaderValue::from_static(self.content_type));
        for (name, number) in self.headers {
            headers.insert(name, number.into());
        }
        response
    }
}

pub(crate) fn plain(status: StatusCode, text: impl Into<String>) -> Response {
    Page {
        status,
        ..Page::text(text)
    }
    .respond()
}

pub(crate) fn full(bytes: Vec<u8>) -> Body {
    Full::new(bytes.into()).map_err(Error::from).boxed_unsync()
}

/// One request over a connection of its own.
pub(crate) async fn exchange(
    connection: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    request: hyper::Request<Body>,
) -> hyper::Result<hyper::Response<Incoming>> {
    let mut client = hyper::client::conn::http1::Builder::new();
    let handshake = client
        .preserve_header_case(true)
        .handshake(TokioIo::new(connection));
    let (mut sender, connection) = handshake.await?;
    tokio::spawn(connection.with_upgrades());
    sender.send_request(request).await
}
