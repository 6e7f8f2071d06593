//! The HTTP proxy that one context's traffic passes, HTTPS and WebSockets included.
//!
//! It fetches from this machine, so a browser anywhere reaches the stack at the addresses that the config gives.

mod download;
mod forward;
mod inject;
mod own;
mod purpose;
mod tap;

use std::convert::Infallible;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::sync::{Arc, LazyLock};

use bytes::Bytes;
use greenroom_core::Diagnostic;
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, StatusCode};
use hyper_util::rt::TokioIo;
use reqwest::Client;
use rustls::ServerConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::{CancellationToken, DropGuard};
use url::Url;

use super::state::Watcher;

/// Answered here at every origin, and never by the app.
pub(super) const OWN_PATHS: &str = "/.greenroom/";

/// The first byte of a TLS connection.
const HANDSHAKE: u8 = 22;

type Body = UnsyncBoxBody<Bytes, reqwest::Error>;
type Reply = hyper::Response<Body>;

/// Stops when dropped.
pub(super) struct Proxy {
    pub address: SocketAddr,
    /// Whoever opens this page is the browser. Nobody else can guess it.
    pub greeting: String,
    _running: DropGuard,
}

/// One connection's view of the proxy.
#[derive(Clone)]
struct Server {
    watcher: Watcher,
    client: Client,
    greeting: Arc<str>,
    stopped: CancellationToken,
    peer: IpAddr,
    /// The origin that a tunnel leads to.
    tunnel: Option<String>,
}

/// Made once for a run, and trusted by no browser but those that are told to take any certificate.
static TLS: LazyLock<Option<TlsAcceptor>> = LazyLock::new(|| {
    let made = rcgen::generate_simple_self_signed(["greenroom.invalid".into()]).ok()?;
    let key = PrivatePkcs8KeyDer::from(made.signing_key.serialize_der());
    let config = ServerConfig::builder_with_provider(CryptoProvider::get_default()?.clone());
    let config = config
        .with_safe_default_protocol_versions()
        .ok()?
        .with_no_client_auth();
    let config = config
        .with_single_cert(vec![made.cert.into()], key.into())
        .ok()?;
    Some(Arc::new(config).into())
});

impl Proxy {
    pub(super) async fn start(
        address: IpAddr,
        watcher: Watcher,
        client: Client,
    ) -> Result<Self, Diagnostic> {
        let failed = |error: std::io::Error| {
            Diagnostic::new(format!("cannot start a proxy on {address}: {error}"))
        };
        let listener = TcpListener::bind((address, 0)).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let token = getrandom::u64().map_err(|error| failed(std::io::Error::other(error)))?;
        let greeting = format!(
            "http://127.0.0.1:{}{OWN_PATHS}blank?{token:x}",
            address.port()
        );
        let stopped = CancellationToken::new();
        let server = Server {
            watcher,
            client,
            greeting: greeting.as_str().into(),
            stopped: stopped.clone(),
            peer: address.ip(),
            tunnel: None,
        };
        server.clone().spawn(async move {
            while let Ok((socket, peer)) = listener.accept().await {
                let _ = socket.set_nodelay(true);
                server.spawn(
                    Server {
                        peer: peer.ip(),
                        ..server.clone()
                    }
                    .serve(socket),
                );
            }
        });
        Ok(Self {
            address,
            greeting,
            _running: stopped.drop_guard(),
        })
    }
}

impl Server {
    fn spawn(&self, work: impl Future<Output: Send> + Send + 'static) {
        tokio::spawn(self.stopped.clone().run_until_cancelled_owned(work));
    }

    /// Boxed, since a connection may hold a tunnel, which is served in turn.
    fn serve(
        self,
        socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    ) -> Pin<Box<dyn Future<Output = ()> + Send>> {
        Box::pin(async move {
            let service =
                service_fn(|request| async { Ok::<_, Infallible>(self.answer(request).await) });
            let connection = http1::Builder::new().serve_connection(TokioIo::new(socket), service);
            // A browser hangs up whenever it likes.
            let _ = connection.with_upgrades().await;
        })
    }

    async fn answer(&self, request: hyper::Request<Incoming>) -> Reply {
        let target = request.uri().to_string();
        if target == *self.greeting {
            self.watcher
                .change(|state| _ = state.browser.get_or_insert(self.peer));
        }
        if self.watcher.state.borrow().browser != Some(self.peer) {
            return empty(StatusCode::FORBIDDEN);
        }
        if request.method() == Method::CONNECT {
            self.spawn(self.clone().tunnel(target, request));
            return empty(StatusCode::OK);
        }
        // WebKit asks for a WebSocket by its own scheme, and not through a tunnel.
        let target = target
            .strip_prefix("ws")
            .map_or(target.clone(), |rest| format!("http{rest}"));
        let origin = self.tunnel.as_deref().filter(|_| target.starts_with('/'));
        match Url::parse(&format!("{}{target}", origin.unwrap_or_default())) {
            Ok(url) if url.path().starts_with(OWN_PATHS) => self.answer_own(&url, request).await,
            Ok(url) => self.forward(url, request).await,
            Err(_) => empty(StatusCode::BAD_REQUEST),
        }
    }

    /// It holds HTTPS, or else the plain request for a WebSocket.
    async fn tunnel(mut self, authority: String, request: hyper::Request<Incoming>) -> Option<()> {
        let mut socket = BufReader::new(TokioIo::new(hyper::upgrade::on(request).await.ok()?));
        if *socket.fill_buf().await.ok()?.first()? == HANDSHAKE {
            self.tunnel = Some(format!("https://{authority}"));
            self.serve(TLS.as_ref()?.accept(socket).await.ok()?).await;
        } else {
            self.tunnel = Some(format!("http://{authority}"));
            self.serve(socket).await;
        }
        Some(())
    }
}

fn whole(bytes: impl Into<Bytes>) -> Body {
    Full::new(bytes.into())
        .map_err(|never| match never {})
        .boxed_unsync()
}

fn empty(status: StatusCode) -> Reply {
    reply(status, [], "")
}

/// Leaves out a header that HTTP cannot carry.
fn reply<'a>(
    status: StatusCode,
    headers: impl IntoIterator<Item = (&'a str, &'a str)>,
    body: impl Into<Bytes>,
) -> Reply {
    let mut reply = Reply::new(whole(body));
    *reply.status_mut() = status;
    for (name, value) in headers {
        if let (Ok(name), Ok(value)) = (name.parse::<hyper::header::HeaderName>(), value.parse()) {
            reply.headers_mut().append(name, value);
        }
    }
    reply
}
