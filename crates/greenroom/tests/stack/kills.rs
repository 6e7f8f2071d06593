//! Runs killed at any moment leave nothing behind.

use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::time::Instant;

use greenroom_testkit::{Signal, eventually};

use crate::project;

const STACK: &str = r#"
reset.paths = ["data"]
[jobs.bundle]
command = "mkdir data && cp source data/app"
inputs = ["source"]
outputs = ["data/app"]
[jobs.daemon]
command = "mkdir container && { setsid sleep 999 & }"
stop = "rm -rf container"
[services.cache]
command = "redis-server --bind 127.0.0.1 --port {{cache.port}} --save '' --hz 500"
port = "{{env.CACHE_PORT}}"
needs = ["daemon"]
[services.stubborn]
command = "trap '' TERM; setsid sleep 999 & echo up; wait"
ready = { log = "up" }
grace = "20ms"
needs = ["cache", "bundle"]
[seeds.key]
command = "redis-cli -p {{cache.port}} set key value"
"#;

/// Between the ports that Greenroom chooses and those of outgoing connections, so no other test takes it.
fn free_port() -> u16 {
    let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
    (fastrand::u16(30_000..32_000)..32_768)
        .find(is_free)
        .unwrap()
}

/// Those that inherited this variable.
fn processes_with(variable: &str) -> usize {
    let table = Command::new("ps").arg("axeww").output().unwrap().stdout;
    let table = String::from_utf8_lossy(&table);
    table.lines().filter(|row| row.contains(variable)).count()
}

#[test]
fn fifty_runs_killed_at_random_moments_leave_no_process_lock_or_port() {
    let (port, mark) = (free_port(), format!("{:x}", fastrand::u64(..)));
    let project = project(STACK, "sleep 999 & cmp source data/app")
        .file("source", "app")
        .env("CACHE_PORT", &port.to_string())
        .env("KILL_TEST", &mark);
    let began = Instant::now();
    project.run(["test"]).exits(0);
    let mut whole_run = began.elapsed();

    let mut moments = fastrand::Rng::with_seed(50);
    let mut killed = 0;
    while killed < 50 {
        // At once, so that whatever the last one left would be in its way.
        let running = project.start(["test"]);
        std::thread::sleep(whole_run.mul_f64(moments.f64()));
        running.signal(Signal::KILL);
        match running.wait() {
            finished if finished.code.is_some() => {
                finished.exits(0);
                // The first run may have been slowed by other tests.
                whole_run = whole_run.mul_f64(0.9);
            }
            finished => {
                finished.does_not_say("error");
                killed += 1;
            }
        }
    }
    eventually("no process is left", || {
        processes_with(&format!("KILL_TEST={mark}")) == 0
    });
    assert!(!project.has("container"));
    assert!(TcpStream::connect(("127.0.0.1", port)).is_err());
    project.run(["test"]).exits(0).does_not_say("waiting for");
}
