//! The one HTTP client builder of the product.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::{ClientBuilder, NoProxy, Proxy, Response, redirect};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, ring, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, Error, SignatureScheme};
use rustls_platform_verifier::Verifier;
use url::Url;

/// Follows no redirects, never proxies loopback, and finds `localhost` on 127.0.0.1 or ::1.
///
/// A client is cheap to build: the system's certificates are loaded once, by the first HTTPS request.
#[allow(
    deprecated,
    reason = "ring has no post-quantum key exchange, but the alternative is a large C build"
)]
pub fn client_builder() -> ClientBuilder {
    // An error only says that it is installed already.
    _ = ring::default_provider().install_default();
    let tls = ClientConfig::builder()
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(LazyVerifier(ring::default_provider())))
        .with_no_client_auth();
    ClientBuilder::new()
        .tls_backend_preconfigured(tls)
        .redirect(redirect::Policy::none())
        .dns_resolver(Arc::new(Resolver))
        .proxy(Proxy::custom(proxy_for).no_proxy(NoProxy::from_env()))
}

/// The innermost reason of an error, such as `Connection refused`. The outer ones only repeat the request.
pub fn cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), cause)
}

/// `None` if it is longer than so many bytes, once unpacked.
pub async fn body_within(limit: usize, mut response: Response) -> reqwest::Result<Option<Vec<u8>>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        body.extend_from_slice(&chunk);
        if body.len() > limit {
            return Ok(None);
        }
    }
    Ok(Some(body))
}

fn proxy_for(url: &Url) -> Option<String> {
    let host = url.host_str()?;
    let is_here = |ip: IpAddr| ip.to_canonical().is_loopback() || ip.is_unspecified();
    if is_localhost(host) || unbracketed(host).parse().is_ok_and(is_here) {
        return None;
    }
    [format!("{}_proxy", url.scheme()), "all_proxy".into()]
        .into_iter()
        .flat_map(|name| [name.to_uppercase(), name])
        .find_map(|name| std::env::var(name).ok().filter(|proxy| !proxy.is_empty()))
}

fn is_localhost(host: &str) -> bool {
    host.trim_end_matches('.').rsplit('.').next() == Some("localhost")
}

fn unbracketed(host: &str) -> &str {
    host.trim_matches(['[', ']'])
}

/// At least one address. As in a browser, `localhost` and its subdomains are loopback whatever the system says.
pub(crate) async fn resolve(host: &str, port: u16) -> io::Result<Vec<SocketAddr>> {
    if is_localhost(host) {
        return Ok(vec![
            (Ipv4Addr::LOCALHOST, port).into(),
            (Ipv6Addr::LOCALHOST, port).into(),
        ]);
    }
    let found: Vec<_> = tokio::net::lookup_host((unbracketed(host), port))
        .await?
        .collect();
    if found.is_empty() {
        return Err(io::Error::other("the host has no address"));
    }
    Ok(found)
}

struct Resolver;

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move { Ok(Box::new(resolve(name.as_str(), 0).await?.into_iter()) as Addrs) })
    }
}

/// The system's own verifier, made when the first certificate arrives.
#[derive(Debug)]
struct LazyVerifier(CryptoProvider);

impl ServerCertVerifier for LazyVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        static SYSTEM: OnceLock<Result<Verifier, Error>> = OnceLock::new();
        let system = SYSTEM.get_or_init(|| Verifier::new(Arc::new(self.0.clone())));
        let system = system.as_ref().map_err(Error::clone)?;
        system.verify_server_cert(certificate, intermediates, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.0.signature_verification_algorithms;
        verify_tls12_signature(message, certificate, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &self.0.signature_verification_algorithms;
        verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}
