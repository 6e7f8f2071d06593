//! An open port proves nothing.

use crate::{HOLD, project, stub, wait_for};

fn ours() -> String {
    format!("(pid {})", std::process::id())
}

#[test]
fn a_taken_port_names_its_owner_before_any_job_runs() {
    let config = format!(
        "jobs.first = {{ command = 'touch ran' }}
         services.web = {{ command = 'sleep 999', port = {}, needs = ['first'] }}",
        stub(0, 200, "")
    );
    let project = project(&config, "true");
    project
        .run(["test"])
        .exits(3)
        .says("is taken by")
        .says(&ours());
    assert!(!project.has("ran"));
}

#[test]
fn a_stranger_that_takes_the_port_during_start_up_is_not_the_service() {
    let config = "services.web = { command = 'echo {{web.port}} > next; mv next port; sleep 999' }";
    let project = project(config, "true");
    let running = project.start(["test"]);
    wait_for(&project, "port");
    stub(project.read("port").trim().parse().unwrap(), 200, "");
    running
        .wait()
        .exits(3)
        .says("did not start that process")
        .says(&ours());
}

#[test]
fn a_running_server_is_reused_only_if_its_fingerprint_matches() {
    let config = "[services.web]
        command = 'touch started'
        stop = 'touch started'
        port = '{{env.WEB_PORT}}'
        reuse = true
        fingerprint = { http = '/', json = { mode = 'mock' } }";
    let port = stub(0, 200, r#"{"mode": "mock"}"#).to_string();
    let project = project(config, "true").env("WEB_PORT", &port);
    project.run(["test"]).exits(0);
    project.edit("greenroom.toml", "'mock'", "'e2e'");
    project
        .run(["test"])
        .exits(3)
        .says(&ours())
        .says(r#"mode: expected "e2e", found "mock""#);
    assert!(!project.has("started"));
}

#[test]
fn an_outside_service_is_verified_and_gives_its_address() {
    let config =
        "services.api = { url = '{{env.API}}', fingerprint = { http = '/', json = { ok = true } } }
        jobs.a = { command = 'echo {{api.url}}/x {{api.port}} > seen', needs = ['api'] }";
    let port = stub(0, 200, r#"{"ok": true}"#);
    let project = project(config, "true").env("API", &format!("http://localhost:{port}/"));
    project.run(["test"]).exits(0);
    assert_eq!(
        project.read("seen"),
        format!("http://localhost:{port}/x {port}\n")
    );
}

#[test]
fn a_job_can_bring_up_a_daemon_on_a_named_port() {
    let config = "[jobs.db]
        command = 'python3 server.py {{db.ports.sql}} &'
        ports = ['sql']
        ready = { http = 'http://127.0.0.1:{{db.ports.sql}}/' }";
    project(config, "test -e requests").run(["test"]).exits(0);
}

#[test]
fn a_probe_of_a_port_that_the_service_is_never_told_is_refused() {
    let config = "services.web = { command = 'sleep 999', ready = { http = '/' } }";
    project(config, "true")
        .run(["test"])
        .exits(3)
        .says("pass it `{{web.port}}`");
}

#[test]
fn a_variable_switches_a_service_to_someone_elses() {
    let config = "jobs.db = { command = 'echo postgres | tee started' }
        [services.api]
        command = 'python3 server.py {{api.port}}'
        env = { DB = '{{jobs.db.output}}' }
        needs = ['db']
        stop = 'touch stopped'
        url_env = 'API_URL'
        ready = { command = 'test -e started' }
        fingerprint = { command = 'echo {{api.url}} > asked' }
        [suites.api]
        features = ['features']
        needs = ['api']";
    let theirs = format!("http://127.0.0.1:{}", stub(0, 200, ""));
    let project = project(config, "true").env("API_URL", &theirs);
    project.run(["test"]).exits(0).says("since API_URL is set");
    assert_eq!(project.read("asked").trim(), theirs);
    assert!(!project.has("started") && !project.has("stopped"));

    let project = project.env("API_URL", "");
    project.run(["test"]).exits(0);
    assert_ne!(project.read("asked").trim(), theirs);
    assert!(project.has("started") && project.has("stopped"));
}

#[test]
fn nothing_that_changes_data_may_need_an_unproven_outside_service() {
    let api = "services.api = { command = 'sleep 999', url_env = 'API_URL' }";
    let theirs = format!("http://127.0.0.1:{}", stub(0, 200, ""));
    for table in ["jobs.migrate", "seeds.smoke", "reset"] {
        let config = format!("{api}\n{table} = {{ command = 'touch ran', needs = ['api'] }}");
        let project = project(&config, "true").env("API_URL", &theirs);
        project
            .run(["test"])
            .exits(2)
            .says("give `api` a `fingerprint`");
        assert!(!project.has("ran"));
    }
}

#[test]
fn another_checkouts_server_on_the_port_is_named() {
    let server = "services.cache.command = 'echo $$ > pid; exec redis-server --bind 127.0.0.1 --port {{cache.port}} --save \"\"'";
    let first = project(server, &format!("echo {{{{cache.port}}}} > port; {HOLD}"));
    let _running = first.start(["test"]);
    wait_for(&first, "running");
    let config = format!("{server}\nservices.cache.port = {}", first.read("port"));
    let holder = format!("(pid {})", first.read("pid").trim());
    project(&config, "true")
        .run(["test"])
        .exits(3)
        .says("taken by redis")
        .says(&holder);
}
