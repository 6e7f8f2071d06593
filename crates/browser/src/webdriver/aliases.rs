//! For Safari, which takes no proxy. It knows each server by an alias: a port of Greenroom's, which leads there.
//!
//! An address is changed in all text on its way to the page, and changed back on the way out. So the app's scripts
//! see one world, in which everything is at its alias, and its servers and the steps see the real one.

use std::borrow::Cow;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::ops::Range;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use regex::bytes::{Captures, Regex};
use tokio::net::{TcpListener, TcpSocket};
use url::{Position, Url};

use super::state::Watcher;
use crate::PageError;

const HOSTS: [&str; 2] = ["localhost", "127.0.0.1"];
const COLONS: [&str; 3] = [":", "%3A", "%3a"];

/// An alias has as many digits as its port where it can, since some formats count their bytes.
const SHORT: (usize, Range<u16>) = (8, 7001..8000);
const LONG: usize = 24;
/// A text may name any number of servers that the page never calls.
const KEPT_FOR_CALLS: usize = 12;

static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    let (hosts, colons) = (HOSTS.map(regex::escape).join("|"), COLONS.join("|"));
    Regex::new(&format!("((?:{hosts})({colons}))([0-9]+)")).expect("the pattern is valid")
});

#[derive(Debug, Clone, PartialEq)]
enum Server {
    /// A port of this machine. The host's name stays, so cookies are shared as they would be.
    Here(u16),
    /// A host, with its port if it has one.
    Elsewhere(String),
}

/// Each alias, with its server once it has one. They are all there from the start, for a page's policy to name.
pub(super) struct Aliases(Mutex<Vec<(u16, Option<Server>)>>);

pub(crate) fn is_local(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    HOSTS.contains(&host) || host.ends_with(".localhost")
}

impl Aliases {
    pub(super) fn listen() -> io::Result<(Self, Vec<TcpListener>)> {
        let first = SHORT.1.start + (getrandom::u32().unwrap_or_default() as u16) % 900;
        let short = (first..SHORT.1.end).flat_map(hold).take(SHORT.0);
        let long = (0..2 * LONG).flat_map(|_| hold(0)).take(LONG);
        let (ports, listeners): (Vec<_>, Vec<_>) = short.chain(long).unzip();
        if ports.is_empty() {
            return Err(io::ErrorKind::AddrInUse.into());
        }
        Ok((Self::at(ports), listeners.into_iter().flatten().collect()))
    }

    fn at(ports: impl IntoIterator<Item = u16>) -> Self {
        Self(Mutex::new(
            ports.into_iter().map(|port| (port, None)).collect(),
        ))
    }

    pub(super) fn ports(&self) -> Vec<u16> {
        self.table().iter().map(|(port, _)| *port).collect()
    }

    /// Changes the addresses of this machine. One for which no alias is left stays as it is.
    pub(super) fn apply(&self, text: &[u8]) -> Vec<u8> {
        replace(text, |port, found| {
            let alias = self.assign(Server::Here(port), KEPT_FOR_CALLS)?;
            Some([&found[1], alias.to_string().as_bytes()].concat())
        })
    }

    pub(super) fn undo(&self, text: &[u8]) -> Vec<u8> {
        replace(text, |alias, found| match self.server_at(alias)? {
            Server::Here(port) => Some([&found[1], port.to_string().as_bytes()].concat()),
            Server::Elsewhere(host) => {
                Some(host.replace(':', str::from_utf8(&found[2]).ok()?).into())
            }
        })
    }

    /// As [`Self::apply`], for a server anywhere.
    pub(super) fn apply_to(&self, url: &Url) -> String {
        let aliased = || {
            let (host, server) = match url.host_str().filter(|_| is_local(url)) {
                Some(host) => (host, Server::Here(url.port_or_known_default()?)),
                None => {
                    let host = url
                        .has_host()
                        .then(|| &url[Position::BeforeHost..Position::AfterPort]);
                    (HOSTS[1], Server::Elsewhere(host?.into()))
                }
            };
            let alias = self.assign(server, 0)?;
            let (start, path) = (&url[..Position::BeforeHost], &url[Position::BeforePath..]);
            Some(format!("{start}{host}:{alias}{path}"))
        };
        let aliased = aliased().unwrap_or_else(|| url.to_string());
        String::from_utf8_lossy(&self.apply(aliased.as_bytes())).into()
    }

    /// Whether this is an alias that has a server.
    pub(super) fn has(&self, url: &Url) -> bool {
        is_local(url) && url.port().and_then(|port| self.server_at(port)).is_some()
    }

    fn assign(&self, server: Server, to_keep: usize) -> Option<u16> {
        let mut table = self.table();
        let known = table.iter().find(|(alias, known)| {
            server == Server::Here(*alias) || known.as_ref() == Some(&server)
        });
        if let Some((alias, _)) = known {
            return Some(*alias);
        }
        table
            .iter()
            .filter(|(_, server)| server.is_none())
            .nth(to_keep)?;
        let is_short = matches!(server, Server::Here(..10_000));
        let free = table.iter_mut().filter(|(_, server)| server.is_none());
        let (alias, place) = free.min_by_key(|(alias, _)| (*alias < 10_000) != is_short)?;
        *place = Some(server);
        Some(*alias)
    }

    fn server_at(&self, alias: u16) -> Option<Server> {
        let table = self.table();
        table.iter().find(|(port, _)| *port == alias)?.1.clone()
    }

    fn table(&self) -> MutexGuard<'_, Vec<(u16, Option<Server>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Watcher {
    /// With the addresses by which the page knows its servers.
    pub(super) fn for_the_page<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.translated(text, Aliases::apply)
    }

    pub(super) fn as_it_really_is<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.translated(text, Aliases::undo)
    }

    fn translated<'a>(
        &self,
        text: &'a str,
        change: fn(&Aliases, &[u8]) -> Vec<u8>,
    ) -> Cow<'a, str> {
        let changed = self
            .aliases
            .as_ref()
            .map(|aliases| change(aliases, text.as_bytes()));
        let changed = changed.and_then(|changed| String::from_utf8(changed).ok());
        changed.map_or(text.into(), Cow::Owned)
    }

    /// What to ask the browser for, to have it open this.
    pub(super) fn address_of(&self, url: &Url) -> String {
        (self.aliases.as_ref()).map_or_else(|| url.to_string(), |aliases| aliases.apply_to(url))
    }

    /// The browser has gone to this URL, or tried to. Unless that is an alias, no guard has seen what came of it.
    pub(super) fn note_if_astray(&self, url: &str) {
        let (Some(aliases), Ok(url)) = (&self.aliases, Url::parse(url)) else {
            return;
        };
        if url.has_host() && !aliases.has(&url) {
            let place = url.origin().ascii_serialization();
            let error = PageError {
                at: SystemTime::now(),
                message: format!("unknown, since Safari cannot be watched at {place}"),
                stack: String::new(),
            };
            self.complaints().throw(place, error, &self.secrets);
        }
    }
}

/// Where the end of a piece of text begins that the next piece could make an address of, or a longer one.
pub(super) fn unfinished(text: &[u8]) -> usize {
    const LONGEST: usize = "localhost%3A65535".len();
    let starts = HOSTS.map(|host| COLONS.map(|colon| format!("{host}{colon}")));
    let could_go_on = |end: &[u8]| {
        starts
            .as_flattened()
            .iter()
            .map(String::as_bytes)
            .any(|start| {
                let digits = end.strip_prefix(start);
                start.starts_with(end)
                    || digits.is_some_and(|digits| digits.iter().all(u8::is_ascii_digit))
            })
    };
    let mut places = text.len().saturating_sub(LONGEST)..text.len();
    places
        .find(|&at| could_go_on(&text[at..]))
        .unwrap_or(text.len())
}

fn replace(text: &[u8], change: impl Fn(u16, &Captures) -> Option<Vec<u8>>) -> Vec<u8> {
    let changed = ADDRESS.replace_all(text, |found: &Captures| {
        let port = str::from_utf8(&found[3])
            .ok()
            .and_then(|port| port.parse().ok());
        (port.and_then(|port| change(port, found))).unwrap_or_else(|| found[0].into())
    });
    changed.into()
}

/// At both loopback addresses, since `localhost` may be either. Without `SO_REUSEADDR`, with which macOS would let it
/// take a port from a server that listens on every address.
fn hold(port: u16) -> io::Result<(u16, Vec<TcpListener>)> {
    let listen = |socket: io::Result<TcpSocket>, address: IpAddr, port| {
        let socket = socket?;
        socket.bind(SocketAddr::new(address, port))?;
        socket.listen(128)
    };
    let first = listen(TcpSocket::new_v4(), Ipv4Addr::LOCALHOST.into(), port)?;
    let port = first.local_addr()?.port();
    match listen(TcpSocket::new_v6(), Ipv6Addr::LOCALHOST.into(), port) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => Err(error),
        second => Ok((port, [first].into_iter().chain(second).collect())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REAL: &str = "http://localhost:3000/?to=http%3A%2F%2F127.0.0.1%3A28000 a.localhost:3000 localhost:123456";
    const ALIASED: &str = "http://localhost:7001/?to=http%3A%2F%2F127.0.0.1%3A50001 a.localhost:7001 localhost:123456";

    #[test]
    fn addresses_keep_their_length_and_come_back_however_the_text_is_cut() {
        for cut in 0..=REAL.len() {
            let aliases = Aliases::at((50001..50020).chain([7001]));
            let (ready, rest) = REAL
                .as_bytes()
                .split_at(unfinished(&REAL.as_bytes()[..cut]));
            let aliased = [aliases.apply(ready), aliases.apply(rest)].concat();
            assert_eq!(aliased, ALIASED.as_bytes(), "{cut}");
            assert_eq!(aliases.apply(&aliased), aliased);
            assert_eq!(aliases.undo(&aliased), REAL.as_bytes());
        }
        assert_eq!(unfinished(b"data: all\n\n"), 11);
    }

    #[test]
    fn a_server_elsewhere_has_an_alias_while_one_is_left() {
        let aliases = Aliases::at([50001]);
        let apply = |url: &str| aliases.apply_to(&url.parse().unwrap());
        assert_eq!(aliases.apply(b"localhost:1"), b"localhost:1");
        assert_eq!(apply("data:,a"), "data:,a");
        assert_eq!(apply("wss://api.test/a?b"), "wss://127.0.0.1:50001/a?b");
        assert_eq!(
            aliases.undo(b"wss://127.0.0.1:50001/a"),
            b"wss://api.test/a"
        );
        assert_eq!(apply("https://other.test/"), "https://other.test/");
    }
}
