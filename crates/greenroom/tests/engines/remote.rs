//! chromedriver as a WebDriver endpoint, and Chromium's own port as a CDP service.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use greenroom_testkit::eventually;

use crate::ends::End;
use crate::site;

#[test]
fn a_webdriver_endpoint_runs_everything_with_the_configs_capabilities() {
    let end = End::start(&["chromedriver", "--port=PORT"]).listening();
    let project = site::project().env("AGENT", "Remote-agent");
    project.append(
        "greenroom.toml",
        "[browser.capabilities]\n'goog:chromeOptions'.args = ['--user-agent={{env.AGENT}}']",
    );
    project.edit(
        "features/browsing.feature",
        "\"Agent: \"",
        "\"Agent: Remote-agent\"",
    );
    site::holds(
        &project,
        &["--remote", &format!("http://127.0.0.1:{}", end.port)],
        0,
    );
}

#[test]
fn chromedriver_passes_on_an_input_method_and_real_drags() {
    let end = End::start(&["chromedriver", "--port=PORT"]).listening();
    let url = format!("http://127.0.0.1:{}", end.port);
    greenroom_testkit::Project::new()
        .copy("crates/greenroom/tests/phrases/project", "")
        .env("GREENROOM_SANDBOX", "false")
        .run([
            "test",
            "--remote",
            &url,
            "--name",
            "chat box|drags into|not welcome",
        ])
        .exits(1)
        .says("3 passed, 1 failed")
        .says(r#"the text "sent" is not gone"#);
}

#[test]
fn a_browser_that_is_lost_during_a_sign_in_costs_only_that() {
    let end = End::start(&["chromedriver", "--port=PORT"]).listening();
    let project = site::project();
    let crash = format!(
        "'I run \"[ -e lost ] || {{ touch lost; pkill -9 -P {}; }}\"', 'I fill",
        end.id()
    );
    project.edit("greenroom.toml", "'I fill", &crash);
    let url = format!("http://127.0.0.1:{}", end.port);
    project
        .run(["test", "--remote", &url, "--name", "Each actor"])
        .exits(0)
        .says("has gone")
        .says("Trying once more");
}

#[test]
fn a_browser_that_is_lost_under_a_fault_proves_nothing() {
    let end = End::start(&["chromedriver", "--port=PORT"]).listening();
    // The third run is the first with a fault.
    let feature = format!(
        r#"Feature: Weak
  Scenario: Looks at nothing that it did
    Given I open "/"
    And I run "echo >> runs; [ $(wc -l < runs) != 3 ] || pkill -9 -P {}"
    When I click the "Greet" button
    Then I should see the "Greet" button"#,
        end.id()
    );
    let url = format!("http://127.0.0.1:{}", end.port);
    site::project()
        .file("features/weak.feature", feature)
        .run(["prove", "--remote", &url, "features/weak.feature"])
        .exits(3)
        .says("has gone");
}

#[test]
fn a_cdp_service_runs_everything_but_downloads() {
    let flags = [
        "--no-sandbox",
        "--remote-debugging-port=PORT",
        "--user-data-dir=profile",
        "--ignore-certificate-errors",
    ];
    let end = End::start(&[&["chromium-headless-shell"][..], &flags].concat());
    eventually("it gives its URL", || {
        end.home.read("log").contains("ws://")
    });
    let log = end.home.read("log");
    let url = log
        .split_whitespace()
        .find(|word| word.starts_with("ws://"))
        .unwrap();
    let project = site::project();
    project
        .run(["check", "--remote", url])
        .exits(2)
        .says("keeps downloads on its own disk");
    project.edit("features/browsing.feature", "by a person", "by a script");
    site::holds(&project, &["--remote", url, "--tags", "not @downloads"], 1);
}

#[test]
fn credentials_are_sent_and_never_shown_and_a_busy_end_is_asked_again() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!(
        "http://ann:{{{{env.KEY}}}}@{}/wd/hub",
        listener.local_addr().unwrap()
    );
    let end = std::thread::spawn(move || {
        let refusal = r#"{"value":{"error":"session not created","message":"p@ss/word and capability-key are wrong"}}"#;
        ["429 Busy", "401 No"].map(|status| {
            let (mut socket, _) = listener.accept().unwrap();
            let mut request = BufReader::new(socket.try_clone().unwrap());
            let head: Vec<_> = (&mut request).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let length = refusal.len();
            write!(socket, "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n{refusal}").unwrap();
            std::io::copy(&mut request, &mut std::io::sink()).unwrap();
            head.join("\n")
        })
    });
    let project = site::project().env("KEY", "p@ss/word");
    project.append("greenroom.toml", "[browser]\nheaders.X-Team = 'blue'\ncapabilities.'cloud:options'.accessKey = 'capability-key'");
    let run = project
        .run(["test", "--workers", "1", "--remote", &url])
        .exits(3)
        .says("gave no browser")
        .says("are wrong");
    run.does_not_say("p@ss")
        .does_not_say("p%40ss")
        .does_not_say("capability-key");
    for head in end.join().unwrap() {
        for line in [
            "POST /wd/hub/session ",
            "authorization: Basic YW5uOnBAc3Mvd29yZA==",
            "x-team: blue",
        ] {
            assert!(head.contains(line), "{head}");
        }
    }
}
