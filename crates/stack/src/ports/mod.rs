//! Ports: reading them, choosing free ones, and finding who holds one.

#[cfg(target_os = "linux")]
mod linux;
mod owner;

use std::collections::HashSet;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::ops::{Range, RangeInclusive};

use greenroom_core::Diagnostic;
use url::Url;

pub(crate) use owner::{holder, is_ipv6_only, is_taken, listened_on, stranger};

/// Below the ports that Linux and macOS give to outgoing connections, and above those that browsers refuse.
const CHOICES: Range<u16> = 20_000..30_000;
/// A run claims a port by binding the UDP port that lies this far below it.
const CLAIM_OFFSET: u16 = 10_000;

pub(crate) fn parse(text: &str) -> Result<u16, Diagnostic> {
    let port = text.trim().parse().ok().filter(|&port| port != 0);
    port.ok_or_else(|| {
        Diagnostic::new(format!("`{text}` is not a port"))
            .note("give a number from 1 to 65535, or leave `port` out to get a free one")
    })
}

/// Where a service is.
#[derive(Debug, Clone)]
pub(crate) struct Address {
    pub url: String,
    pub host: String,
    pub port: u16,
}

impl Address {
    pub(crate) fn local(port: u16) -> Self {
        Self {
            url: format!("http://127.0.0.1:{port}"),
            host: "localhost".into(),
            port,
        }
    }

    pub(crate) fn outside(written: &str) -> Result<Self, Diagnostic> {
        let written = written.trim();
        let url = Url::parse(written).ok();
        let Some((url, host)) = url.as_ref().and_then(|url| Some((url, url.host_str()?))) else {
            return Err(Diagnostic::new(format!("`{written}` is not a URL"))
                .note("write it with its scheme, as in http://localhost:3000"));
        };
        let port = url.port_or_known_default().or(match url.scheme() {
            "postgres" | "postgresql" => Some(5432),
            "mysql" | "mariadb" => Some(3306),
            "redis" | "rediss" => Some(6379),
            "mongodb" => Some(27017),
            "amqp" => Some(5672),
            _ => None,
        });
        let port = port.ok_or_else(|| {
            Diagnostic::new(format!("the URL of {host} has no port"))
                .note(format!("add it, as in {}://{host}:1234", url.scheme()))
        })?;
        Ok(Self {
            // So that `{{api.url}}/path` has one slash, however the URL was written.
            url: written.trim_end_matches('/').to_owned(),
            host: host.to_owned(),
            port,
        })
    }
}

/// Chooses free ports, and keeps other runs off them for as long as it lives.
///
/// The port itself must stay unbound for its service. So the claim is a socket elsewhere, which every user's runs
/// can see and which the system releases however this process ends.
pub(crate) struct Claims {
    candidates: Vec<u16>,
    held: Vec<UdpSocket>,
}

impl Claims {
    pub(crate) fn new(fixed: &HashSet<u16>) -> Self {
        let mut candidates: Vec<_> = CHOICES.filter(|port| !fixed.contains(port)).collect();
        fastrand::shuffle(&mut candidates);
        if let Some(outgoing) = outgoing_ports() {
            // The last is tried first.
            candidates.sort_by_key(|port| !outgoing.contains(port));
        }
        Self {
            candidates,
            held: Vec::new(),
        }
    }

    pub(crate) fn choose(&mut self) -> Result<u16, Diagnostic> {
        let mut last_error = None;
        while let Some(port) = self.candidates.pop() {
            match UdpSocket::bind((Ipv4Addr::LOCALHOST, port - CLAIM_OFFSET)) {
                Ok(claim) if can_bind(port) => {
                    self.held.push(claim);
                    return Ok(port);
                }
                Ok(_) => {}
                Err(error) => last_error = Some(error.to_string()),
            }
        }
        let message = format!(
            "no port from {} to {} is free",
            CHOICES.start,
            CHOICES.end - 1
        );
        Err(Diagnostic::new(message).notes(last_error))
    }
}

/// Linux lets an administrator move them.
fn outgoing_ports() -> Option<RangeInclusive<u16>> {
    let range = std::fs::read_to_string("/proc/sys/net/ipv4/ip_local_port_range").ok()?;
    let mut ends = range.split_whitespace().map(str::parse);
    Some(ends.next()?.ok()?..=ends.next()?.ok()?)
}

/// Binds without listening: a child that another thread is just spawning shares our sockets for a moment, and must not
/// seem to hold the port. Without `SO_REUSEADDR`, a closed connection that still blocks the port counts too.
fn can_bind(port: u16) -> bool {
    let is_in_use = |address: SocketAddr| {
        let socket = match address {
            SocketAddr::V4(_) => tokio::net::TcpSocket::new_v4(),
            SocketAddr::V6(_) => tokio::net::TcpSocket::new_v6(),
        };
        let bound = socket.and_then(|socket| socket.bind(address));
        bound.is_err_and(|error| error.kind() == ErrorKind::AddrInUse)
    };
    !is_in_use((Ipv4Addr::UNSPECIFIED, port).into())
        && !is_in_use((Ipv6Addr::UNSPECIFIED, port).into())
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_port_that_one_run_claimed_is_not_chosen_by_another() {
        let mut first = Claims::new(&HashSet::new());
        let port = first.choose().unwrap();
        let mut second = Claims::new(&HashSet::new());
        second.candidates.push(port);
        assert_ne!(second.choose().unwrap(), port);
    }

    #[test]
    fn a_port_in_use_is_not_chosen() {
        for host in ["127.0.0.1", "::1"] {
            let port = Claims::new(&HashSet::new()).choose().unwrap();
            let _server = TcpListener::bind((host, port)).unwrap();
            let mut claims = Claims::new(&HashSet::new());
            claims.candidates.push(port);
            assert_ne!(claims.choose().unwrap(), port);
        }
    }

    #[test]
    fn a_url_gives_its_port_and_loses_its_last_slash() {
        let address = Address::outside("https://example.com/").unwrap();
        assert_eq!(
            (address.url.as_str(), address.port),
            ("https://example.com", 443)
        );
        assert_eq!(Address::outside("postgres://db/app").unwrap().port, 5432);
        assert!(Address::outside("localhost:3000").is_err());
    }
}
