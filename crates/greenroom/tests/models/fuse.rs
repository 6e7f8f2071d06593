//! The fuse and the dummy keys. The provider is a stand-in on loopback.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

use greenroom_testkit::Project;

use crate::app;

const KEY: &str = "sk-proj-not-really-a-key-0123456789";

/// An app that calls the provider, which reports each connection.
fn calling_a_provider() -> (Project, Receiver<()>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let (connected, connections) = channel();
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            _ = connected.send(());
            _ = socket.read(&mut [0; 4096]);
            _ = socket.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n");
        }
    });
    let project = app(&format!(
        "Scenario: a\nWhen I send POST \"/fetch\" with '{{\"url\": \"http://{address}/\"}}'"
    ));
    project.edit(
        "greenroom.toml",
        "[llm]",
        &format!("[llm]\nblock = ['{address}']"),
    );
    project.append(
        "greenroom.toml",
        "[profiles.default]\n[profiles.live]\nreal_models = true",
    );
    (project, connections)
}

fn variable_is(name: &str, value: &str) -> String {
    format!(
        "When I send POST \"/env\" with '{{\"name\": \"{name}\"}}'\nThen \"$.answer\" in the response should be \"{value}\"\n"
    )
}

#[test]
fn a_call_to_a_provider_is_stopped_and_fails_the_scenario_unless_the_profile_asks_for_real_models()
{
    let (project, connections) = calling_a_provider();
    project.run(["test"]).exits(1);
    assert!(project.failures()["a"].contains("the fuse stopped a call"));
    assert!(connections.try_recv().is_err());

    project.run(["test", "--profile", "live"]).exits(0);
    assert!(connections.try_recv().is_ok());
}

#[test]
fn a_services_own_node_options_do_not_lift_it() {
    let (project, connections) = calling_a_provider();
    project.edit(
        "greenroom.toml",
        "PORT =",
        "NODE_OPTIONS = '--no-warnings', PORT =",
    );
    project
        .run(["test"])
        .exits(1)
        .says("the fuse stopped a call");
    assert!(connections.try_recv().is_err());
}

#[test]
fn a_stack_that_is_up_with_real_models_serves_no_run_that_counts_on_the_fuse() {
    let (project, connections) = calling_a_provider();
    project.run(["up", "--profile", "live"]).exits(0);
    project.run(["run"]).exits(3).says("greenroom up");
    assert!(connections.try_recv().is_err());
    project.run(["down"]).exits(0);
}

#[test]
fn services_get_a_dummy_for_a_key_under_any_name_and_keep_what_only_resembles_one() {
    let dummies =
        ["OPENAI_API_KEY", "SHARED", "OWN"].map(|name| variable_is(name, "sk-greenroom-dummy-key"));
    let project = app(&format!(
        "Scenario: a\n{}{}",
        dummies.concat(),
        variable_is("MODE", "mock")
    ));
    let env =
        "env = { SHARED = '{{env.OPENAI_API_KEY}}', ANTHROPIC_API_KEY = 'mock', MODE = 'mock' }";
    project.edit("greenroom.toml", "timeouts", &format!("{env}\ntimeouts"));
    project.edit(
        "greenroom.toml",
        "PORT =",
        "OWN = '{{env.OPENAI_API_KEY}}', PORT =",
    );
    project.env("OPENAI_API_KEY", KEY).run(["test"]).exits(0);
}

#[test]
fn with_real_models_the_key_reaches_the_app_and_no_output() {
    let project = app(&format!(
        "Scenario: a\n{}",
        variable_is("OPENAI_API_KEY", "{{env.OPENAI_API_KEY}}")
    ));
    project.append("greenroom.toml", "[profiles.default]\nreal_models = true");
    project.edit(
        "greenroom.toml",
        "node server",
        "echo key $OPENAI_API_KEY; node server",
    );
    let project = project.env("OPENAI_API_KEY", KEY);
    project.run(["test"]).exits(0);
    let log = project.read("greenroom-results/services/app.log");
    assert!(
        log.contains("key ") && !log.contains(KEY) && !log.contains("dummy"),
        "{log}"
    );
}
