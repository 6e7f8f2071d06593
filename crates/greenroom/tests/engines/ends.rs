//! Remote ends on loopback.

use std::net::{TcpListener, TcpStream};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use greenroom_testkit::{Project, eventually};

/// Killed when dropped, with the browsers that it started.
pub(crate) struct End {
    child: Child,
    pub port: u16,
    /// Holds what they would leave in the system's temporary folder.
    pub home: Project,
}

impl End {
    /// `PORT` in the command stands for a free one.
    pub(crate) fn start(command: &[&str]) -> Self {
        let port = TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
            .port();
        let home = Project::new();
        let child = Command::new(command[0])
            .args(
                command[1..]
                    .iter()
                    .map(|word| word.replace("PORT", &port.to_string())),
            )
            .current_dir(home.path(""))
            .env("TMPDIR", home.path(""))
            .stdout(Stdio::null())
            .stderr(std::fs::File::create(home.path("log")).unwrap())
            .process_group(0)
            .spawn()
            .unwrap();
        Self { child, port, home }
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(crate) fn listening(self) -> Self {
        eventually("the remote end listens", || {
            TcpStream::connect(("127.0.0.1", self.port)).is_ok()
        });
        self
    }
}

impl Drop for End {
    fn drop(&mut self) {
        let group = format!("-{}", self.child.id());
        Command::new("kill")
            .args(["-9", "--", &group])
            .status()
            .unwrap();
        self.child.wait().unwrap();
    }
}
