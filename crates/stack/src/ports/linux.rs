//! The usual case, that a service holds its own port, proven quickly.
//!
//! Naming a port's owner reads `/proc/net/tcp` and the open files of every process, which would add tens of
//! milliseconds to each service's start. This asks the kernel for one port's listeners: see `sock_diag(7)`.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use rustix::net::{self, AddressFamily, RecvFlags, SendFlags, SocketFlags, SocketType, netlink};

const SOCK_DIAG_BY_FAMILY: u16 = 20;
const NLMSG_DONE: u16 = 3;
const NLM_F_REQUEST_AND_DUMP: u16 = 0x301;
const IPPROTO_TCP: u8 = 6;
const TCP_LISTEN: u32 = 10;
/// Of an `nlmsghdr` and an `inet_diag_req_v2`.
const REQUEST_LENGTH: u32 = 72;
/// Offsets in a reply, which is an `nlmsghdr` and an `inet_diag_msg` or an error number.
const TYPE_AT: usize = 4;
const ERROR_AT: usize = 16;
const INODE_AT: usize = 84;

/// False also where the kernel does not say.
pub(super) fn are_all_held_by(port: u16, pids: &[u32]) -> bool {
    let folders = pids
        .iter()
        .flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd")));
    let files = folders.flatten().flatten();
    let held: HashSet<_> = files.flat_map(|file| fs::read_link(file.path())).collect();
    let is_held = |inode: &u32| held.contains(&PathBuf::from(format!("socket:[{inode}]")));
    [AddressFamily::INET, AddressFamily::INET6]
        .into_iter()
        .all(|family| listeners(family, port).is_some_and(|inodes| inodes.iter().all(is_held)))
}

/// The inodes of the sockets that listen on the port.
fn listeners(family: AddressFamily, port: u16) -> Option<Vec<u32>> {
    let protocol = Some(netlink::SOCK_DIAG);
    let socket = net::socket_with(
        AddressFamily::NETLINK,
        SocketType::DGRAM,
        SocketFlags::CLOEXEC,
        protocol,
    )
    .ok()?;
    net::send(&socket, &request(family, port), SendFlags::empty()).ok()?;
    let mut inodes = Vec::new();
    let mut buffer = vec![0; 32 << 10];
    loop {
        let (length, _) = net::recv(&socket, &mut buffer[..], RecvFlags::empty()).ok()?;
        let mut replies = &buffer[..length];
        while !replies.is_empty() {
            match u16::from_ne_bytes(field(replies, TYPE_AT)?) {
                SOCK_DIAG_BY_FAMILY => inodes.push(u32::from_ne_bytes(field(replies, INODE_AT)?)),
                NLMSG_DONE if field(replies, ERROR_AT)? == [0; 4] => return Some(inodes),
                _ => return None,
            }
            let length = u32::from_ne_bytes(field(replies, 0)?);
            replies = replies.get(length.next_multiple_of(4) as usize..)?;
        }
    }
}

fn request(family: AddressFamily, port: u16) -> Vec<u8> {
    let sequence_and_sender = [0; 8];
    let mut request = [
        &REQUEST_LENGTH.to_ne_bytes()[..],
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &NLM_F_REQUEST_AND_DUMP.to_ne_bytes(),
        &sequence_and_sender,
        &[family.as_raw() as u8, IPPROTO_TCP, 0, 0],
        &(1_u32 << TCP_LISTEN).to_ne_bytes(),
        &port.to_be_bytes(),
    ]
    .concat();
    request.resize(REQUEST_LENGTH as usize, 0);
    request
}

fn field<const N: usize>(reply: &[u8], at: usize) -> Option<[u8; N]> {
    reply.get(at..)?.first_chunk().copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listener_is_held_by_its_own_process_and_no_other() {
        for host in ["127.0.0.1", "::1"] {
            let listener = std::net::TcpListener::bind((host, 0)).unwrap();
            let port = listener.local_addr().unwrap().port();
            assert!(are_all_held_by(port, &[std::process::id()]));
            assert!(!are_all_held_by(
                port,
                &[std::os::unix::process::parent_id()]
            ));
        }
    }
}
