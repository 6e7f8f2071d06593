//! Probes, fingerprints, and services that exit.

use greenroom_testkit::eventually;

use crate::{project, stub};

const WEB: &str = "[services.web]\ncommand = 'python3 server.py {{web.port}}'\n";
/// Fetches the service's URL as an app would, obeying the proxy variables.
const FETCH: &str =
    "python3 -c 'import sys, urllib.request as u; u.urlopen(sys.argv[1])' {{web.url}}";

#[test]
fn a_server_on_either_loopback_address_is_ready_and_reachable() {
    for host in ["127.0.0.1", "::1"] {
        let config = format!(
            "[services.web]
            command = 'python3 server.py {{{{web.port}}}} {host}'
            fingerprint = {{ http = 'http://localhost:{{{{web.port}}}}/' }}"
        );
        project(&config, FETCH).run(["test"]).exits(0);
    }
}

#[test]
fn loopback_is_never_proxied() {
    let proxy = format!("http://127.0.0.1:{}", stub(0, 403, ""));
    let project = project(&format!("{WEB}ready = {{ http = '/' }}"), FETCH)
        .env("HTTP_PROXY", &proxy)
        .env("http_proxy", &proxy)
        .env("NO_PROXY", "")
        .env("no_proxy", "");
    project.run(["test"]).exits(0);
}

#[test]
fn ready_waits_for_its_json_condition() {
    let config = format!("{WEB}ready = {{ http = '/status', json = {{ state = 'up' }} }}");
    let project = project(&config, "touch ran").file("status", r#"{"state": "starting"}"#);
    let running = project.start(["test"]);
    eventually("it was asked again and again", || {
        project.has("requests") && project.read("requests").lines().count() > 5
    });
    assert!(!project.has("ran"));
    project.write("status", r#"{"state": "up"}"#);
    running.wait().exits(0);
}

#[test]
fn a_log_line_is_found_on_stderr_through_its_colours() {
    let config = r#"[services.a]
        command = '''touch up; printf 'Local\033[1m:\033[0m 80\n' >&2; sleep 999'''
        ready = { log = '^Local: \d+$' }"#;
    let project = project(config, "test -e up");
    project.run(["test"]).exits(0);
    assert!(
        project
            .read("greenroom-results/services/a.log")
            .contains("Local")
    );
}

#[test]
fn a_worker_with_no_port_is_ready_and_its_input_stays_open() {
    project("services.worker = { command = 'cat' }", "sleep 0.2")
        .run(["test"])
        .exits(0);
}

#[test]
fn a_probe_that_never_holds_says_what_it_last_saw() {
    let config = format!(
        "services.web = {{ url = 'http://127.0.0.1:{}', ready = {{ http = '/', timeout = '1s' }} }}",
        stub(0, 503, "migrating")
    );
    let finished = project(&config, "true").run(["test"]).exits(3);
    finished
        .says("`web` was not ready after 1s")
        .says("answered 503, not 2xx")
        .says("migrating");
}

#[test]
fn a_wrong_fingerprint_is_shown_by_field_and_stops_what_needs_it() {
    let config = format!(
        "{WEB}fingerprint = {{ http = '/id', json = {{ mode = 'mock', db = {{ name = 'e2e' }} }} }}
        [jobs.seed]
        command = 'touch seeded'
        needs = ['web']"
    );
    let project = project(&config, "true").file("id", r#"{"mode": "live", "db": {"name": "dev"}}"#);
    let finished = project.run(["test"]).exits(3);
    finished
        .says(r#"mode: expected "mock", found "live""#)
        .says(r#"db.name: expected "e2e", found "dev""#);
    assert!(!project.has("seeded"));
}

#[test]
fn a_command_can_be_a_fingerprint() {
    let config = "services.db = { command = 'sleep 999', fingerprint = { command = 'cat id', json = { name = 'e2e' } } }";
    let project = project(config, "true").file("id", r#"{"name": "e2e"}"#);
    project.run(["test"]).exits(0);
    project.edit("id", "e2e", "dev");
    project
        .run(["test"])
        .exits(3)
        .says(r#"name: expected "e2e", found "dev""#);
}

#[test]
fn a_service_that_exits_while_starting_fails_at_once_with_its_log() {
    let config = "[services.web]
        command = 'echo bad-$((6 * 7)) {{web.port}}; sleep 999 & exit 0'
        ready = { timeout = '1h' }";
    let finished = project(config, "true").run(["test"]).exits(3);
    finished
        .says("`web` exited with status 0 before it was ready")
        .says("bad-42");
}

#[test]
fn a_service_that_exits_during_the_run_ends_it_with_its_log() {
    let config = "timeouts = { action = '1h', scenario = '1h' }
        services.a = { command = 'until [ -e crash ]; do sleep 0.01; done; echo bad-$((6 * 7)); exit 5' }";
    let finished = project(config, "touch crash; sleep 999")
        .run(["test"])
        .exits(3);
    let finished = finished
        .says("`a` exited with status 5")
        .says("services/a.log");
    assert_eq!(
        finished.output().matches("bad-42").count(),
        1,
        "{}",
        finished.output()
    );
}
