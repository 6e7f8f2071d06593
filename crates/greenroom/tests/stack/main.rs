//! Services and jobs, run by the real binary.

mod builds;
mod compose;
mod databases;
mod held;
mod jobs;
mod kills;
mod ports;
mod readiness;
mod reset;
mod teardown;

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use greenroom_testkit::{Project, built, eventually, is_alive};

/// A step that lasts until the test writes the file `go`.
const HOLD: &str = "touch running; until [ -e go ]; do sleep 0.02; done";

/// A project whose one scenario runs `step`, and that has `server.py` to stand in for a service.
fn project(config: &str, step: &str) -> Project {
    Project::new()
        .config(config)
        .file("server.py", include_str!("server.py"))
        .feature(&format!("Scenario: it works\n  When I run \"{step}\""))
}

/// Runs a shell command in the project, with the binary as `$0`, and gives its output when that has ended.
#[track_caller]
fn sh(project: &Project, script: &str) -> String {
    let mut sh = std::process::Command::new("sh");
    sh.args(["-ec", script]).arg(built("greenroom"));
    // A hook that runs the tests would lend them its own repository.
    sh.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    let output = sh.current_dir(project.path("")).output().unwrap();
    assert!(output.status.success(), "{script}: {output:?}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn wait_for(project: &Project, file: &str) {
    eventually(&format!("{file} is there"), || project.has(file));
}

/// Of the processes that wrote their pids into the file `pids`, of which there must be `count`.
#[track_caller]
fn survivors(project: &Project, count: usize) -> Vec<u32> {
    let pids: Vec<u32> = project
        .read("pids")
        .lines()
        .map(|pid| pid.parse().unwrap())
        .collect();
    assert_eq!(pids.len(), count);
    pids.into_iter().filter(|&pid| is_alive(pid)).collect()
}

/// Serves one fixed answer from the test's own process, and gives the port.
fn stub(port: u16, status: u16, body: &'static str) -> u16 {
    let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut request = BufReader::new(&stream).lines().map_while(Result::ok);
            request.find(String::is_empty);
            _ = write!(stream, "HTTP/1.0 {status} Stub\r\n\r\n{body}");
        }
    });
    port
}
