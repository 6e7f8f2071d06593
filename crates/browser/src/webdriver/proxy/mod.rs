//! The HTTP proxy that one context's traffic passes, HTTPS and WebSockets included.
//!
//! It fetches from this machine, so a browser anywhere reaches the stack at the addresses that the config gives.

mod alias;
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
type Request = hyper::Request<Bytes>;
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
    /// Its path and query.
    greeting: Arc<str>,
    stopped: CancellationToken,
    peer: IpAddr,
    scheme: &'static str,
    /// The host and port that a tunnel leads to.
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
    /// `aliases` are the listeners of the watcher's, if it has any.
    pub(super) async fn start(
        address: IpAddr,
        aliases: Vec<TcpListener>,
        watcher: Watcher,
        client: Client,
    ) -> Result<Self, Diagnostic> {
        let failed = |error: std::io::Error| {
            Diagnostic::new(format!("cannot start a proxy on {address}: {error}"))
        };
        let listener = TcpListener::bind((address, 0)).await.map_err(failed)?;
        let address = listener.local_addr().map_err(failed)?;
        let token = getrandom::u64().map_err(|error| failed(std::io::Error::other(error)))?;
        let greeting = format!("{OWN_PATHS}blank?{token:x}");
        let stopped = CancellationToken::new();
        let server = Server {
            watcher,
            client,
            greeting: greeting.as_str().into(),
            stopped: stopped.clone(),
            peer: address.ip(),
            scheme: "http",
            tunnel: None,
        };
        for listener in aliases.into_iter().chain([listener]) {
            server.spawn(server.clone().accept(listener));
        }
        Ok(Self {
            address,
            greeting: format!("http://127.0.0.1:{}{greeting}", address.port()),
            _running: stopped.drop_guard(),
        })
    }
}

impl Server {
    fn spawn(&self, work: impl Future<Output: Send> + Send + 'static) {
        tokio::spawn(self.stopped.clone().run_until_cancelled_owned(work));
    }

    async fn accept(self, listener: TcpListener) {
        while let Ok((socket, peer)) = listener.accept().await {
            let _ = socket.set_nodelay(true);
            let mut server = self.clone();
            // Aliases are on loopback alone, by either of its addresses.
            if self.watcher.aliases.is_none() {
                server.peer = peer.ip();
            }
            self.spawn(server.serve_either(socket));
        }
    }

    /// HTTPS or HTTP, whichever the browser begins.
    async fn serve_either(
        mut self,
        socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    ) -> Option<()> {
        let mut socket = BufReader::new(socket);
        if *socket.fill_buf().await.ok()?.first()? == HANDSHAKE {
            self.scheme = "https";
            self.serve(TLS.as_ref()?.accept(socket).await.ok()?).await;
        } else {
            self.serve(socket).await;
        }
        Some(())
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
        if target.ends_with(&*self.greeting) {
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
        let (head, body) = request.into_parts();
        let Ok(body) = body.collect().await else {
            return empty(StatusCode::BAD_REQUEST);
        };
        let request = Request::from_parts(head, body.to_bytes());
        if let Some(aliases) = &self.watcher.aliases {
            return self.answer_at_alias(aliases, request).await;
        }
        let url = match (&self.tunnel, target.strip_prefix("ws")) {
            // WebKit asks for a WebSocket by its own scheme, and not through a tunnel.
            (_, Some(rest)) => format!("http{rest}"),
            (Some(host), _) if target.starts_with('/') => {
                format!("{}://{host}{target}", self.scheme)
            }
            _ => target,
        };
        match Url::parse(&url) {
            Ok(url) => self.route(url, request).await,
            Err(_) => empty(StatusCode::BAD_REQUEST),
        }
    }

    async fn route(&self, url: Url, request: Request) -> Reply {
        match url.path().starts_with(OWN_PATHS) {
            true => self.answer_own(&url, request.into_body()).await,
            false => self.forward(url, request).await,
        }
    }

    /// It holds HTTPS, or else the plain request for a WebSocket.
    async fn tunnel(mut self, host: String, request: hyper::Request<Incoming>) -> Option<()> {
        self.tunnel = Some(host);
        let socket = TokioIo::new(hyper::upgrade::on(request).await.ok()?);
        self.serve_either(socket).await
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
