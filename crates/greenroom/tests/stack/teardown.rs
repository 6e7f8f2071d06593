//! Nothing is left behind, however a run ends.

use greenroom_testkit::{Signal, eventually, is_alive};

use crate::{HOLD, project, survivors, wait_for};

/// Leaves two processes: one that is its child in another session, and an orphan with no environment.
const ESCAPE: &str = r#"
import os
for is_orphan in (False, True):
    read, write = os.pipe()
    if os.fork() == 0:
        os.setsid()
        if is_orphan and os.fork():
            os._exit(0)
        with open("pids", "a") as pids:
            print(os.getpid(), file=pids)
        is_adopted = os.uname().sysname == "Linux"
        os.execve("/bin/sleep", ["sleep", "999"], {} if is_adopted else os.environ)
    os.close(write)
    os.read(read, 1)
print("escaped", flush=True)
"#;

/// `b` needs `a` through a job, and each notes its end in `order`.
const CHAIN: &str = r#"
[services.a]
command = "trap 'echo a >> order; exit' TERM; echo $$ >> pids; echo up; while :; do sleep 0.05; done"
ready = { log = "up" }
[jobs.between]
command = "true"
needs = ["a"]
[services.b]
command = "trap 'sleep 0.3; echo b >> order; exit' TERM; echo $$ >> pids; echo up; while :; do sleep 0.05; done"
ready = { log = "up" }
needs = ["between"]
stop = "echo stop >> order"
"#;

#[test]
fn descendants_that_left_the_group_are_stopped() {
    let config =
        "[services.a]\ncommand = 'python3 escape.py; sleep 999'\nready = { log = 'escaped' }";
    let project = project(config, "true").file("escape.py", ESCAPE);
    project.run(["test"]).exits(0).does_not_say("killed after");
    assert_eq!(survivors(&project, 2), [0; 0]);
}

#[test]
fn the_daemons_of_a_job_or_a_step_live_until_teardown() {
    let config = "[jobs.a]\ncommand = 'python3 escape.py'\nstop = 'kill -0 $(head -n 2 pids) && touch stopped'";
    let project =
        project(config, "python3 escape.py && kill -0 $(cat pids)").file("escape.py", ESCAPE);
    project.run(["test"]).exits(0);
    assert!(project.has("stopped"));
    assert_eq!(survivors(&project, 4), [0; 0]);
}

#[test]
fn a_dependant_finishes_its_cleanup_before_what_it_needs_is_stopped() {
    let project = project(CHAIN, "true");
    project.run(["test"]).exits(0);
    assert_eq!(project.read("order"), "stop\nb\na\n");
}

#[test]
fn a_service_that_ignores_term_is_killed_after_its_grace() {
    let config = r#"[services.a]
        command = "trap '' TERM; echo $$ >> pids; echo up; sleep 999"
        ready = { log = "up" }
        grace = "100ms""#;
    let project = project(config, "true");
    project.run(["test"]).exits(0);
    assert_eq!(survivors(&project, 1), [0; 0]);
}

#[test]
fn after_kill_9_all_is_stopped_in_order_before_the_next_run_starts() {
    let project = project(CHAIN, HOLD);
    let running = project.start(["test"]);
    wait_for(&project, "running");
    running.signal(Signal::KILL);
    running.wait();
    eventually("teardown has begun", || project.has("order"));

    project.write("greenroom.toml", "[jobs.look]\ncommand = 'cp order seen'");
    project.write("go", "");
    project.run(["test"]).exits(0);
    assert_eq!(project.read("seen"), "stop\nb\na\n");
    assert_eq!(survivors(&project, 2), [0; 0]);
}

#[test]
fn after_kill_9_no_daemon_or_step_is_left() {
    let step = format!("echo $$ >> pids; {HOLD}");
    let project =
        project("[jobs.a]\ncommand = 'python3 escape.py'", &step).file("escape.py", ESCAPE);
    let running = project.start(["test"]);
    wait_for(&project, "running");
    assert_eq!(survivors(&project, 3).len(), 3);
    running.signal(Signal::KILL);
    eventually("all are gone", || survivors(&project, 3).is_empty());
}

#[test]
fn ctrl_c_during_start_up_stops_what_was_started() {
    let slow = "[jobs.slow]
        command = 'echo $$ >> pids; touch running; sleep 999'
        needs = ['b']
        stop = 'echo slow >> order'";
    let project = project(&format!("{CHAIN}{slow}"), "true");
    let running = project.start(["test"]);
    wait_for(&project, "running");
    running.press_ctrl_c();
    running.wait().exits(130);
    assert_eq!(project.read("order"), "slow\nstop\nb\na\n");
    assert_eq!(survivors(&project, 3), [0; 0]);
}

#[test]
fn sigterm_in_a_scenario_stops_its_command_and_the_stack() {
    let project = project(CHAIN, &format!("echo $$ >> pids; {HOLD}"));
    let running = project.start(["test"]);
    wait_for(&project, "running");
    running.signal(Signal::TERM);
    running.wait().exits(143);
    assert_eq!(survivors(&project, 3), [0; 0]);
}

#[test]
fn a_stop_command_that_fails_fails_the_run() {
    let config = "[services.a]
        command = 'echo $$ >> pids; echo up; sleep 999'
        ready = { log = 'up' }
        stop = 'echo no-such-$((6 * 7)); exit 9'";
    let project = project(config, "true");
    let finished = project.run(["test"]).exits(3);
    finished
        .says("the stop command of the service `a` exited with status 9")
        .says("no-such-42");
    assert_eq!(survivors(&project, 1), [0; 0]);
}

#[test]
fn a_service_does_not_outlive_its_watchdog() {
    let config = "[services.a]\ncommand = 'echo $$ > pid; echo $PPID > watchdog; echo up; sleep 999'\nready = { log = 'up' }";
    let project = project(config, "kill -9 $(cat watchdog); sleep 999");
    project.run(["test"]).exits(3).says("lost its watchdog");
    let pid = project.read("pid").trim().parse().unwrap();
    eventually("the service is gone", || !is_alive(pid));
}
