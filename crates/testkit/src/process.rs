//! The binary while it runs, and what it left behind.

use std::fs::File;
use std::io::{Read, Seek};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// Longer than anything takes on a loaded machine: it only keeps a broken test from hanging.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Running {
    child: Child,
    stdout: File,
    stderr: File,
}

/// The assertions return `self`, so they chain.
pub struct Finished {
    /// `None` if a signal killed it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Running {
    pub(crate) fn spawn(mut command: Command) -> Self {
        let (stdout, stderr) = (tempfile::tempfile().unwrap(), tempfile::tempfile().unwrap());
        command
            .stdin(Stdio::null())
            .stdout(stdout.try_clone().unwrap())
            .stderr(stderr.try_clone().unwrap());
        Self {
            child: command.process_group(0).spawn().unwrap(),
            stdout,
            stderr,
        }
    }

    pub fn pid(&self) -> u32 {
        self.child.id()
    }

    /// Signals the process alone, as `kill` does.
    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Sends SIGINT to its whole group, as a terminal does.
    pub fn press_ctrl_c(&self) {
        kill_process_group(Pid::from_child(&self.child), Signal::INT).unwrap();
    }

    /// What it has written to stdout so far.
    pub fn printed(&self) -> String {
        // Not by seeking, which would move the position that the process writes at.
        let mut bytes = vec![0; self.stdout.metadata().unwrap().len() as usize];
        self.stdout.read_exact_at(&mut bytes, 0).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn wait(mut self) -> Finished {
        eventually("greenroom exits", || {
            self.child.try_wait().unwrap().is_some()
        });
        let text = |file: &mut File| {
            let mut bytes = Vec::new();
            file.rewind()
                .and_then(|()| file.read_to_end(&mut bytes))
                .unwrap();
            String::from_utf8_lossy(&bytes).into_owned()
        };
        Finished {
            code: self.child.wait().unwrap().code(),
            stdout: text(&mut self.stdout),
            stderr: text(&mut self.stderr),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // After a test's panic. The watchdog stops what it had started.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

impl Finished {
    /// Both streams.
    pub fn output(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code,
            Some(code),
            "the wrong exit code; it printed:\n{}",
            self.output()
        );
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.output().contains(text),
            "{text:?} is not in:\n{}",
            self.output()
        );
        self
    }

    #[track_caller]
    pub fn does_not_say(self, text: &str) -> Self {
        assert!(
            !self.output().contains(text),
            "{text:?} is in:\n{}",
            self.output()
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// Waits until `holds` does.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A zombie is not alive: it only waits for a parent, and a container's init may never reap it.
pub fn is_alive(pid: u32) -> bool {
    let state = Command::new("ps")
        .args(["-o", "stat=", "-p", &pid.to_string()])
        .output()
        .unwrap()
        .stdout;
    !matches!(state.trim_ascii().first(), None | Some(b'Z'))
}
