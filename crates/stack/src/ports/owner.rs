//! Who listens on a port.

use std::collections::BTreeSet;
use std::time::Duration;

use listeners::{Listener, Protocol, SocketState};

use crate::probe::connect;
use crate::watchdog::Tree;

/// Programs that listen on behalf of a container or virtual machine, so never descend from the command that started it.
const FORWARDERS: [&str; 14] = [
    "docker",
    "com.docker",
    "vpnkit",
    "rootless",
    "slirp4netns",
    "pasta",
    "passt",
    "conmon",
    "podman",
    "gvproxy",
    "orbstack",
    "lima",
    "qemu",
    "ssh",
];

/// Whether something answers there, at 127.0.0.1 or ::1.
pub(crate) async fn is_taken(port: u16) -> bool {
    answers("localhost", port).await
}

pub(crate) async fn is_ipv6_only(port: u16) -> bool {
    answers("::1", port).await && !answers("127.0.0.1", port).await
}

async fn answers(host: &str, port: u16) -> bool {
    connect(host, port, Duration::from_secs(1)).await.is_ok()
}

/// Such as `node (pid 4127)`.
pub(crate) async fn holder(port: u16) -> String {
    let holder = blocking(move || {
        on_port(port)
            .into_iter()
            .min_by_key(|found| found.process.pid)
    });
    let holder = holder.await.map(|found| describe(&found));
    holder.unwrap_or_else(|| "another user's process, or a container".into())
}

/// A process that listens on the port and is not of this tree. One that the system hides from us is not found.
pub(crate) async fn stranger(port: u16, tree: Tree) -> Option<String> {
    blocking(move || {
        #[cfg(target_os = "linux")]
        if super::linux::are_all_held_by(port, &tree.pids()) {
            return None;
        }
        let listeners = on_port(port);
        let ours = tree.pids();
        let is_stranger = |found: &&Listener| {
            let name = found.process.name.to_lowercase();
            !ours.contains(&found.process.pid)
                && !FORWARDERS.iter().any(|known| name.starts_with(known))
                && tree.excludes(found.process.pid)
        };
        listeners.iter().find(is_stranger).map(describe)
    })
    .await
}

/// The ports on which the processes of this tree listen.
pub(crate) async fn listened_on(tree: Tree) -> BTreeSet<u16> {
    blocking(move || {
        let ours = tree.pids();
        let held = all().filter(|found| ours.contains(&found.process.pid));
        held.map(|found| found.socket.port()).collect()
    })
    .await
}

async fn blocking<T: Default + Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work).await.unwrap_or_default()
}

fn all() -> impl Iterator<Item = Listener> {
    let sockets = listeners::get_all().unwrap_or_default().into_iter();
    sockets.filter(|found| found.protocol == Protocol::TCP && found.state == SocketState::Listen)
}

/// Those that a connection to loopback could reach.
fn on_port(port: u16) -> Vec<Listener> {
    let is_reached = |found: &Listener| {
        let ip = found.socket.ip().to_canonical();
        found.socket.port() == port && (ip.is_loopback() || ip.is_unspecified())
    };
    all().filter(is_reached).collect()
}

fn describe(found: &Listener) -> String {
    format!("{} (pid {})", found.process.name, found.process.pid)
}
