//! One Node process with the step files loaded. It ends when it is dropped, or when Greenroom does.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream as StdStream;
use std::path::Path;
use std::time::Duration;

use greenroom_core::{Diagnostic, Suspect, duration};
use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::UnixStream;
use tokio::net::unix::OwnedReadHalf;
use tokio::process::{Child, Command};
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::modules::Modules;
use crate::protocol::{ApiResponse, Done, Order, Said};

/// The shell moves the two sockets out of the way of the steps' own input and output.
const COMMAND: &str =
    r#"exec node --enable-source-maps --no-deprecation "$0" 3<&0 4<&2 </dev/null 2>&1"#;
const NOT_FOUND: i32 = 127;
const LOAD_LIMIT: Duration = Duration::from_secs(60);
/// How long a process may take to answer, before it is taken to be in an endless loop.
const PATIENCE: Duration = Duration::from_secs(2);
/// In bytes.
const TAIL: u64 = 256 << 10;

pub struct Node {
    child: Child,
    /// Queued, so that a future that is dropped cannot leave half a message.
    orders: mpsc::UnboundedSender<Value>,
    said: Lines<BufReader<OwnedReadHalf>>,
    /// To `node/minder.mjs`.
    minder: StdStream,
    /// A file never blocks the writer, and holds all that was printed before a message.
    output: File,
    read_to: u64,
    turn: u64,
    is_busy: bool,
}

impl Node {
    /// Also gives the outcome of loading the step files.
    pub(crate) async fn start(
        host: &Path,
        modules: &Modules,
        env: &[(String, String)],
    ) -> Result<(Self, Done), Diagnostic> {
        let mut node = Self::spawn(host, &modules.root, env)
            .map_err(|error| Diagnostic::new(format!("cannot start Node: {error}")))?;
        let mut order = serde_json::to_value(modules)
            .map_err(|error| Diagnostic::new(format!("cannot load the step files: {error}")))?;
        order["do"] = "load".into();
        node.begin_turn(order);
        let error = match timeout(LOAD_LIMIT, node.next()).await {
            Ok(Ok(Said::Done(done))) => return Ok((node, done)),
            Ok(Err(error)) => error,
            _ => Diagnostic::new(format!(
                "the step files have not loaded after {}",
                duration::show(LOAD_LIMIT)
            )),
        };
        let printed = Some(node.printed(&mut io::sink())).filter(|text| !text.is_empty());
        Err(error.notes(printed))
    }

    fn spawn(host: &Path, root: &Path, env: &[(String, String)]) -> io::Result<Self> {
        let ((ours, theirs), (minder, minded)) = (StdStream::pair()?, StdStream::pair()?);
        ours.set_nonblocking(true)?;
        let (reader, mut writer) = UnixStream::from_std(ours)?.into_split();
        let output = tempfile::tempfile()?;
        let child = Command::new("/bin/sh")
            .args(["-c", COMMAND])
            .arg(host)
            .current_dir(root)
            .envs(env.iter().cloned())
            .stdin(OwnedFd::from(theirs))
            .stdout(output.try_clone()?)
            .stderr(OwnedFd::from(minded))
            // Ctrl-C must not end it before its cleanups have run.
            .process_group(0)
            .spawn()?;
        let (orders, mut queue) = mpsc::unbounded_channel::<Value>();
        tokio::spawn(async move {
            while let Some(order) = queue.recv().await {
                // Node's reader takes these two for the end of a line.
                let line = (order.to_string().replace('\u{2028}', r"\u2028"))
                    .replace('\u{2029}', r"\u2029");
                writer.write_all((line + "\n").as_bytes()).await?;
            }
            io::Result::Ok(())
        });
        Ok(Self {
            child,
            orders,
            said: BufReader::new(reader).lines(),
            minder,
            output,
            read_to: 0,
            turn: 0,
            is_busy: false,
        })
    }

    pub fn order(&mut self, order: &Order) {
        self.begin_turn(json!(order));
    }

    fn begin_turn(&mut self, mut order: Value) {
        self.turn += 1;
        self.is_busy = true;
        order["turn"] = self.turn.into();
        // If the process has gone, `next` says so.
        _ = self.orders.send(order);
    }

    pub fn answer(&self, id: usize, reply: &Result<ApiResponse, Diagnostic>) {
        _ = (self.orders).send(json!({ "do": "answer", "id": id, "reply": reply }));
    }

    /// An error means that the process is gone. The future may be dropped without losing a message.
    pub async fn next(&mut self) -> Result<Said, Diagnostic> {
        while let Ok(Some(line)) = self.said.next_line().await {
            match serde_json::from_str(&line) {
                Ok(Said::Done(done)) if done.turn != self.turn => {}
                Ok(said) => {
                    self.is_busy &= !matches!(said, Said::Done(_));
                    return Ok(said);
                }
                Err(error) => {
                    let message = format!("cannot read what the step gave: {error}");
                    return Err(Diagnostic::new(message));
                }
            }
        }
        self.kill();
        let status = self.child.wait().await.ok();
        Err(match status {
            Some(status) if status.code() == Some(NOT_FOUND) => {
                Diagnostic::new("steps in code need Node 26 or later, and `node` is not on PATH")
                    .suspect(Suspect::Environment)
            }
            _ => Diagnostic::new("the Node process that performs steps has crashed")
                .notes(status.map(|status| status.to_string()))
                .suspect(Suspect::Test),
        })
    }

    /// Whether a turn has begun that [`Self::next`] has not seen the end of.
    pub fn is_busy(&self) -> bool {
        self.is_busy
    }

    /// Gives up the turn that is under way, breaking an endless loop if need be, and gives what had been said until then.
    ///
    /// If it is still busy after this, it is of no more use.
    pub async fn abandon(&mut self) -> Vec<Said> {
        self.begin_turn(json!({ "do": "abandon" }));
        let mut all = Vec::new();
        for patience in [PATIENCE, PATIENCE * 2] {
            let listen = async {
                while self.is_busy
                    && let Ok(said) = self.next().await
                {
                    all.push(said);
                }
            };
            if timeout(patience, listen).await.is_ok() {
                break;
            }
            _ = self.minder.write_all(b"!");
        }
        all
    }

    pub fn has_printed(&self) -> bool {
        self.length() > self.read_to
    }

    /// Copies what has been printed since the last call, and gives the whole lines at the end of it.
    pub fn printed(&mut self, log: &mut impl Write) -> String {
        let (start, end) = (self.read_to, self.length());
        let mut chunk = Vec::new();
        while self.read_to < end {
            // The odd-sized chunk is the first, so that the last is the whole tail.
            let length = (end - self.read_to - 1) % TAIL + 1;
            chunk.resize(length as usize, 0);
            _ = self.output.read_exact_at(&mut chunk, self.read_to);
            _ = log.write_all(&chunk);
            self.read_to += length;
        }
        let text = String::from_utf8_lossy(&chunk);
        let whole_lines = match end - start > TAIL {
            true => text.split_once('\n').unwrap_or_default().1,
            false => &text,
        };
        whole_lines.trim_end().into()
    }

    fn length(&self) -> u64 {
        self.output.metadata().map_or(self.read_to, |it| it.len())
    }

    /// With all that its steps have started.
    fn kill(&self) {
        if let Some(group) = (self.child.id()).and_then(|id| Pid::from_raw(id.cast_signed())) {
            _ = kill_process_group(group, Signal::KILL);
        }
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        self.kill();
    }
}
