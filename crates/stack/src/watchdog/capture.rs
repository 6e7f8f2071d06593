//! A command's output on its way to the log. Memory stays flat, however much is printed.

use std::fs::File;
use std::io::{self, PipeWriter, Write};
use std::os::fd::OwnedFd;

use regex::Regex;
use tokio::net::unix::pipe::Receiver;

use super::{Ended, Exit};
use crate::log;

/// How much of a job's output is kept, at least.
const KEPT: usize = 1 << 20;
/// The size of one read, and of the part of a line in which an awaited pattern is found.
const CHUNK: usize = 64 << 10;
/// Enough to empty the largest pipe, yet an end when something keeps filling it.
const READS_PER_DRAIN: usize = 17;

pub(super) struct Capture {
    log: Option<File>,
    streams: Vec<Stream>,
    awaited: Option<Regex>,
    printed: bool,
    /// The standard output, and both streams. Kept only while a job runs.
    kept: Option<(Kept, Kept)>,
    buffer: Vec<u8>,
}

struct Stream {
    pipe: Receiver,
    /// The line that is being printed.
    line: Vec<u8>,
    is_open: bool,
}

impl Capture {
    pub(super) fn new(log: Option<File>, awaited: Option<Regex>, keep: bool) -> Self {
        Self {
            log,
            streams: Vec::new(),
            awaited,
            printed: false,
            kept: keep.then(Default::default),
            buffer: vec![0; CHUNK],
        }
    }

    /// The first pipe is taken for the standard output.
    ///
    /// The log's file would not do in its place: a command that opens `/dev/stderr` would truncate it.
    pub(super) fn pipe(&mut self) -> io::Result<PipeWriter> {
        let (reader, writer) = io::pipe()?;
        self.streams.push(Stream {
            pipe: Receiver::from_owned_fd(OwnedFd::from(reader))?,
            line: Vec::new(),
            is_open: true,
        });
        Ok(writer)
    }

    /// Waits for output, and copies some. It can be cancelled without loss.
    pub(super) async fn pump(&mut self) {
        std::future::poll_fn(|context| {
            let mut open = self.streams.iter().filter(|stream| stream.is_open);
            match open.any(|stream| stream.pipe.poll_read_ready(context).is_ready()) {
                true => std::task::Poll::Ready(()),
                false => std::task::Poll::Pending,
            }
        })
        .await;
        for at in 0..self.streams.len() {
            let read = self.streams[at].pipe.try_read(&mut self.buffer);
            self.take(at, read);
        }
    }

    /// Copies what is in the pipes now. It does not wait for their end, which a daemon may hold off for ever.
    fn drain(&mut self) {
        for at in 0..self.streams.len() {
            for _ in 0..READS_PER_DRAIN {
                let read = rustix::io::read(&self.streams[at].pipe, &mut self.buffer[..]);
                if !self.take(at, read.map_err(io::Error::from)) {
                    break;
                }
            }
        }
    }

    /// Whether there was anything.
    fn take(&mut self, at: usize, read: io::Result<usize>) -> bool {
        let bytes = match read {
            Ok(length @ 1..) => &self.buffer[..length],
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => return false,
            _ => {
                self.streams[at].is_open = false;
                return false;
            }
        };
        if let Some(log) = &mut self.log {
            // A full disk must not block the command.
            _ = log.write_all(bytes);
        }
        if let Some((stdout, both)) = &mut self.kept {
            both.push(bytes);
            if at == 0 {
                stdout.push(bytes);
            }
        }
        let line = &mut self.streams[at].line;
        let found = self
            .awaited
            .take_if(|awaited| is_found(awaited, line, bytes));
        self.printed |= found.is_some();
        true
    }

    /// True once, after the awaited line.
    pub(super) fn take_printed(&mut self) -> bool {
        std::mem::take(&mut self.printed)
    }

    pub(super) fn ended(&mut self, exit: Exit, is_alone: bool) -> Ended {
        self.drain();
        let (stdout, both) = self.kept.take().unwrap_or_default();
        Ended {
            exit,
            stdout: stdout.text(),
            text: both.text(),
            is_alone,
        }
    }
}

/// An unfinished line counts, since not every program ends its last one.
fn is_found(awaited: &Regex, line: &mut Vec<u8>, bytes: &[u8]) -> bool {
    line.extend_from_slice(bytes);
    let text = String::from_utf8_lossy(line);
    let found = log::lines(&text).any(|line| awaited.is_match(&line));
    let finished = line.iter().rposition(log::is_break).map_or(0, |at| at + 1);
    line.drain(..finished.max(line.len().saturating_sub(CHUNK)));
    found
}

#[derive(Default)]
struct Kept {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Kept {
    fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() > 2 * KEPT {
            self.bytes.drain(..self.bytes.len() - KEPT);
            self.is_cut = true;
        }
    }

    fn text(&self) -> String {
        log::whole_lines(&self.bytes, self.is_cut)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_found_across_writes_and_through_colours() {
        let awaited = Regex::new("^Local: 端口 80$").unwrap();
        let printed = "noise\r\n\x1b[1mLocal\x1b[22m: 端口 80".as_bytes();
        for split in 0..printed.len() {
            let mut line = Vec::new();
            assert!(!is_found(&awaited, &mut line, &printed[..split]));
            assert!(is_found(&awaited, &mut line, &printed[split..]));
        }
    }

    #[test]
    fn an_endless_line_does_not_grow_the_memory() {
        let awaited = Regex::new("ready").unwrap();
        let (mut line, mut kept) = (Vec::new(), Kept::default());
        for _ in 0..40 {
            is_found(&awaited, &mut line, &[b'x'; CHUNK]);
            kept.push(&[b'x'; CHUNK]);
        }
        kept.push(b"\nlast");
        assert!(line.len() <= CHUNK);
        assert_eq!(kept.text(), "last");
    }
}
