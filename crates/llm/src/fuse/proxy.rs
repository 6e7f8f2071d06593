//! An HTTP proxy that refuses real providers and passes all else on, through the user's own proxy if there is one.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;

use greenroom_core::Diagnostic;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper::header::{CONNECTION, PROXY_AUTHORIZATION, UPGRADE};
use hyper::upgrade::{self, OnUpgrade};
use hyper::{Method, Request, StatusCode, Uri};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::SocksV5;
use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use hyper_util::rt::TokioIo;
use rustls::ClientConfig;
use rustls_platform_verifier::BuilderVerifierExt;
use tokio::io::{AsyncRead, AsyncWrite, copy_bidirectional};
use tokio::net::TcpStream;
use tokio::sync::OnceCell;
use tokio_rustls::TlsConnector;
use tower_service::Service;

use super::{Blocked, canonical};
use crate::http::{Error, Response, exchange, plain};
use crate::log::Log;
use crate::play::Answered;
use crate::{Call, Protocol};

pub(crate) struct Proxy {
    blocked: Blocked,
    users_own: Matcher,
    tls: OnceCell<TlsConnector>,
}

trait Connection: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Connection for T {}

/// Where a request or a tunnel leads.
struct Target {
    host: String,
    port: u16,
    /// Whether TLS is for the proxy to speak, as when a client sends it an `https` URL outside a tunnel.
    is_secure: bool,
}

impl Target {
    fn of(uri: &Uri) -> Self {
        let is_secure = uri.scheme_str() == Some("https");
        Self {
            host: canonical(uri.host().unwrap_or_default()),
            port: uri.port_u16().unwrap_or(if is_secure { 443 } else { 80 }),
            is_secure,
        }
    }

    fn is_named_localhost(&self) -> bool {
        self.host.rsplit('.').next() == Some("localhost")
    }

    fn is_loopback(&self) -> bool {
        let is_here = |ip: IpAddr| ip.to_canonical().is_loopback() || ip.is_unspecified();
        self.is_named_localhost() || self.host.parse().is_ok_and(is_here)
    }

    async fn connect(&self) -> std::io::Result<TcpStream> {
        let host = if self.is_named_localhost() {
            "localhost"
        } else {
            &self.host
        };
        let socket = TcpStream::connect((host, self.port)).await?;
        socket.set_nodelay(true)?;
        Ok(socket)
    }
}

impl Proxy {
    pub(crate) fn new(blocked: Blocked, env: &BTreeMap<String, String>) -> Self {
        let own = |name: &str| {
            let spellings = [env.get(name), env.get(&name.to_uppercase())];
            let mut values = spellings.into_iter().flatten();
            values
                .find(|value| !value.is_empty())
                .cloned()
                .unwrap_or_default()
        };
        let users_own = Matcher::builder()
            .all(own("all_proxy"))
            .http(own("http_proxy"))
            .https(own("https_proxy"))
            .no(own("no_proxy"));
        Self {
            blocked,
            users_own: users_own.build_lossy(),
            tls: OnceCell::new(),
        }
    }

    pub(crate) async fn respond(
        &self,
        request: Request<Incoming>,
        is_local: bool,
        log: &Log,
    ) -> Response {
        let target = Target::of(request.uri());
        let Target { host, port, .. } = &target;
        if self.blocked.has(host, *port) {
            let message = format!("the fuse stopped a call to the real provider {host}");
            let error = Diagnostic::new(&message)
                .note("the app ignores the base-URL variables; give its SDK {{llm.url}} as the base URL")
                .note("to call real models on purpose, use a profile with `real_models = true`");
            log.refuse(Call::new(Protocol::Fuse), Answered::default(), error);
            return plain(StatusCode::FORBIDDEN, format!("Greenroom: {message}\n"));
        }
        if !is_local {
            return plain(
                StatusCode::FORBIDDEN,
                "Greenroom is a proxy for this machine only\n",
            );
        }
        self.pass(request, &target).await.unwrap_or_else(|error| {
            plain(
                StatusCode::BAD_GATEWAY,
                format!("Greenroom cannot reach {host}:{port}: {error}\n"),
            )
        })
    }

    async fn pass(
        &self,
        mut request: Request<Incoming>,
        target: &Target,
    ) -> Result<Response, Error> {
        let is_tunnel = request.method() == Method::CONNECT;
        let from_client = upgrade::on(&mut request);
        // A tunnel's address has no scheme, and is nearly always for HTTPS.
        let url = match is_tunnel {
            true => format!("https://{}", request.uri()).parse()?,
            false => request.uri().clone(),
        };
        let headers = request.headers_mut();
        headers.remove(PROXY_AUTHORIZATION);
        headers.remove("proxy-connection");
        if !headers.contains_key(UPGRADE) {
            headers.remove(CONNECTION);
        }
        let next = self
            .users_own
            .intercept(&url)
            .filter(|_| !target.is_loopback());
        let connection = match next {
            Some(next)
                if !next
                    .uri()
                    .scheme_str()
                    .is_some_and(|it| it.starts_with("socks")) =>
            {
                headers.extend(
                    next.basic_auth()
                        .map(|it| (PROXY_AUTHORIZATION, it.clone())),
                );
                let proxy = Target::of(next.uri());
                self.secured(proxy.connect().await?, &proxy).await?
            }
            socks => {
                let socket = match socks {
                    Some(socks) => through_socks(&socks, target).await?,
                    None => target.connect().await?,
                };
                if is_tunnel {
                    tokio::spawn(splice(from_client, socket));
                    return Ok(Response::default());
                }
                *request.uri_mut() = url.path_and_query().map_or("/", |it| it.as_str()).parse()?;
                self.secured(socket, target).await?
            }
        };
        let request = request.map(|body| body.map_err(Error::from).boxed_unsync());
        let mut response = exchange(connection, request).await?;
        let status = response.status();
        if is_tunnel && status.is_success() || status == StatusCode::SWITCHING_PROTOCOLS {
            tokio::spawn(splice(
                from_client,
                TokioIo::new(upgrade::on(&mut response).await?),
            ));
        }
        Ok(response.map(|body| body.map_err(Error::from).boxed_unsync()))
    }

    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the alternative is a large C build"
    )]
    async fn secured(
        &self,
        socket: TcpStream,
        target: &Target,
    ) -> Result<Box<dyn Connection>, Error> {
        if !target.is_secure {
            return Ok(Box::new(socket));
        }
        let tls = self.tls.get_or_try_init(|| async {
            let config = ClientConfig::builder_with_provider(
                rustls::crypto::ring::default_provider().into(),
            );
            let config = config
                .with_safe_default_protocol_versions()?
                .with_platform_verifier()?;
            Ok::<_, Error>(Arc::new(config.with_no_client_auth()).into())
        });
        Ok(Box::new(
            tls.await?
                .connect(target.host.clone().try_into()?, socket)
                .await?,
        ))
    }
}

async fn through_socks(proxy: &Intercept, target: &Target) -> Result<TcpStream, Error> {
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    let mut socks = SocksV5::new(proxy.uri().clone(), connector);
    if let Some((user, password)) = proxy.raw_auth() {
        socks = socks.with_auth(user.to_owned(), password.to_owned());
    }
    let address = match target.host.contains(':') {
        true => format!("[{}]:{}", target.host, target.port),
        false => format!("{}:{}", target.host, target.port),
    };
    Ok(socks.call(address.parse()?).await?.into_inner())
}

async fn splice(client: OnUpgrade, mut server: impl Connection) -> Result<(), Error> {
    copy_bidirectional(&mut TokioIo::new(client.await?), &mut server).await?;
    Ok(())
}
