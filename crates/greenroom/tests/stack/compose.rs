//! `docker compose up -d` as a job. A stand-in plays its part, so no container engine is needed.

use greenroom_testkit::{Project, Signal, eventually, is_alive};

use crate::{HOLD, project, wait_for};

const COMPOSE: &str = r#"
[jobs.compose]
command = "sh compose.sh up"
stop = "sh compose.sh down"
ports = ["cache"]
env = { CACHE_PORT = "{{compose.ports.cache}}" }
ready = { command = "redis-cli -p $CACHE_PORT ping" }
"#;

pub(crate) fn composed(more: &str, step: &str) -> Project {
    project(&format!("{more}{COMPOSE}"), step).file("compose.sh", include_str!("compose.sh"))
}

#[test]
fn stop_runs_after_kill_9_too() {
    let project = composed("", HOLD);
    let running = project.start(["test"]);
    wait_for(&project, "running");
    let container = project.read("pids").trim().parse().unwrap();
    assert!(is_alive(container));
    running.signal(Signal::KILL);
    wait_for(&project, "down");
    eventually("the container is gone", || !is_alive(container));
}

#[test]
fn two_checkouts_run_side_by_side() {
    let web = "services.web.command = 'python3 server.py {{web.port}}'";
    let step = format!("echo $COMPOSE_PROJECT_NAME > seen; {HOLD}");
    let checkouts = [composed(web, &step), composed(web, &step)];
    let runs = checkouts
        .each_ref()
        .map(|checkout| checkout.start(["test"]));
    for checkout in &checkouts {
        wait_for(checkout, "running");
    }
    for (checkout, running) in checkouts.iter().zip(runs) {
        checkout.write("go", "");
        running.wait().exits(0);
        assert!(checkout.has("down"));
        assert_eq!(checkout.read("seen"), checkout.read("name"));
    }
    for file in ["name", "port"] {
        assert_ne!(checkouts[0].read(file), checkouts[1].read(file));
    }
}

#[test]
fn the_project_name_is_the_checkouts_unless_the_project_sets_one() {
    let project =
        project("", "printf %s $COMPOSE_PROJECT_NAME > name").env("COMPOSE_PROJECT_NAME", "dev");
    let name = || {
        project.run(["test"]).exits(0);
        project.read("name")
    };
    let first = name();
    let digest = first.strip_prefix("green-room-e2e-").expect(&first);
    assert!(digest.chars().all(|c| matches!(c, '0'..='9' | 'a'..='f')));
    assert_eq!(name(), first);
    project.write("greenroom.toml", "env.COMPOSE_PROJECT_NAME = 'ours'");
    assert_eq!(name(), "ours");
}
