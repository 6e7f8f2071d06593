//! Accepts connections, and sends each request to the model, the proxy or the control.

use std::convert::Infallible;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use bytes::Bytes;
use greenroom_core::Diagnostic;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::StatusCode;
use hyper::body::{Body, Incoming};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::answer::{converse, produce};
use crate::delivery::deliver;
use crate::fuse::Proxy;
use crate::http::{Page, Response};
use crate::log::Log;
use crate::play::{Answered, Stage};
use crate::wire::{self, Endpoint, Exchange, Route};
use crate::{Call, control, media};

const LARGEST_REQUEST: usize = 64 << 20;

pub(crate) struct Server {
    pub stage: RwLock<Arc<Stage>>,
    pub log: Arc<Log>,
    pub proxy: Option<Proxy>,
    pub token: String,
}

impl Server {
    /// Dropping the future closes every connection.
    pub(crate) async fn serve(self: Arc<Self>, listener: TcpListener) {
        let mut connections = JoinSet::new();
        loop {
            let Ok((socket, peer)) = listener.accept().await else {
                // Out of file descriptors, most likely, until some connection ends.
                tokio::time::sleep(Duration::from_millis(10)).await;
                continue;
            };
            while connections.try_join_next().is_some() {}
            _ = socket.set_nodelay(true);
            let (server, is_local) = (self.clone(), peer.ip().is_loopback());
            let service = service_fn(move |request| {
                let server = server.clone();
                async move { Ok::<_, Infallible>(server.respond(request, is_local).await) }
            });
            let mut http = http1::Builder::new();
            let http = http
                .auto_date_header(false)
                .preserve_header_case(self.proxy.is_some());
            connections.spawn(
                http.serve_connection(TokioIo::new(socket), service)
                    .with_upgrades(),
            );
        }
    }

    pub(crate) fn change_stage(&self, change: impl FnOnce(&mut Arc<Stage>)) {
        change(&mut self.stage.write().unwrap_or_else(PoisonError::into_inner));
    }

    async fn respond(&self, request: hyper::Request<Incoming>, is_local: bool) -> Response {
        if let Some(proxy) = &self.proxy
            && request.uri().host().is_some()
        {
            return Box::pin(proxy.respond(request, is_local, &self.log)).await;
        }
        if request.uri().path() == control::PATH {
            return Box::pin(control::respond(self, request)).await;
        }
        let (head, body) = request.into_parts();
        let route = Route::of(&head);
        let stage = self
            .stage
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        let (mut call, mut answered) = (Call::new(route.protocol()), Answered::default());
        let answer = match read(body).await {
            Ok(Some(body)) => match route.endpoint {
                Endpoint::Home => return Page::text("Greenroom's model mock\n").respond(),
                Endpoint::Picture => {
                    return Page::new("image/png", media::PICTURE.into()).respond();
                }
                Endpoint::Tokens => return media::token_count(route.provider, &body).respond(),
                Endpoint::Models => {
                    return wire::models_page(route.provider, &route.model, &stage.roles).respond();
                }
                Endpoint::Unknown => Err(unknown(&head)),
                Endpoint::Talk(talk) => Exchange::read(talk, &route, &body).and_then(|exchange| {
                    converse(&stage, &route, &exchange, &mut call, &mut answered)
                        .inspect_err(|_| call.said = exchange.request.said())
                }),
                _ => produce(&stage, &route, &head, body, &mut call).await,
            },
            Ok(None) => return Page::text("").respond(),
            Err(error) => Err(error),
        };
        match answer {
            Ok((page, pacing, sequel)) => {
                deliver(page, pacing, self.log.begin(call, answered, sequel)).await
            }
            Err(error) => {
                let notes = error.notes.iter().map(|note| format!("; {note}"));
                let message = format!("Greenroom: {}{}", error.message, String::from_iter(notes));
                self.log.refuse(call, answered, error);
                // SDKs retry most other statuses.
                wire::error_page(route.provider, StatusCode::BAD_REQUEST, &message).respond()
            }
        }
    }
}

/// `None` if the app hung up before it had asked.
async fn read(body: Incoming) -> Result<Option<Bytes>, Diagnostic> {
    let too_large = || {
        let limit = LARGEST_REQUEST >> 20;
        Diagnostic::new(format!(
            "a request to the model mock is larger than {limit} MiB"
        ))
    };
    if body.size_hint().lower() > LARGEST_REQUEST as u64 {
        return Err(too_large());
    }
    match Limited::new(body, LARGEST_REQUEST).collect().await {
        Ok(body) => Ok(Some(body.to_bytes())),
        Err(error) if error.is::<LengthLimitError>() => Err(too_large()),
        Err(_) => Ok(None),
    }
}

fn unknown(head: &Parts) -> Diagnostic {
    let (method, path) = (&head.method, head.uri.path());
    Diagnostic::new(format!("the model mock does not serve {method} {path}")).note(
        "it serves Chat Completions, Responses, Anthropic Messages, Gemini, models, images, embeddings and audio",
    )
}
