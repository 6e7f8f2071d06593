//! What a browser cannot do is refused before anything starts.

use greenroom_testkit::Project;

const SCENARIOS: &str = r#"
@dark
Scenario: Darkens
  Given I open "/"
  And the colour scheme is dark
@microphone
Scenario: Dictates
  Given I open "/"
Scenario: Looks
  Given I open "/"
"#;

fn project() -> Project {
    Project::new()
        .config("base_url = 'http://127.0.0.1:1'")
        .feature(SCENARIOS)
}

#[test]
fn a_step_or_a_tag_is_refused_with_its_place_and_reason_unless_it_is_left_out() {
    let project = project();
    project.run(["check"]).exits(0);
    project
        .run(["check", "--browser", "webkit"])
        .exits(2)
        .says("this step cannot run in WebKit")
        .says("main.feature:5")
        .says("WebDriver cannot set the colour scheme")
        .says("a scenario tagged @microphone cannot run in WebKit");
    let looks = [
        "check",
        "--browser",
        "firefox",
        "--tags",
        "not @dark and not @microphone",
    ];
    project.run(looks).exits(0);
    project
        .run([&looks[..], &["--video"]].concat())
        .exits(2)
        .says("--video does not work in Firefox");
}

#[test]
fn only_a_browser_with_an_input_method_composes() {
    let project = project().feature("Scenario: Composes\nWhen I compose \"你\" into the field");
    project.run(["check", "--browser", "firefox"]).exits(0);
    project
        .run([
            "check",
            "--browser",
            "firefox",
            "--remote",
            "http://127.0.0.1:1",
        ])
        .exits(2)
        .says("no way to reach an input method");
}

#[test]
fn a_tag_may_name_its_engines() {
    let project = project();
    project.append("greenroom.toml", "tags.dark.browsers = ['firefox']");
    project
        .run(["check"])
        .exits(2)
        .says("a scenario tagged @dark cannot run in Chromium");
}

#[test]
fn a_remote_that_cannot_be_used_is_refused_without_being_quoted() {
    let project = project();
    let check = |arguments: &[&str]| {
        project
            .run([&["check", "--name", "Looks"], arguments].concat())
            .exits(2)
    };
    check(&["--remote", "ann:sesame@grid:4444"])
        .says("--remote is not the URL")
        .does_not_say("sesame");
    check(&["--remote", "ws://127.0.0.1:1", "--browser", "firefox"])
        .says("a CDP service has only Chromium");
}

#[test]
fn a_remote_safari_is_refused_since_no_guard_could_see_its_traffic() {
    let project = project();
    project.append(
        "greenroom.toml",
        "browser.capabilities.browserName = 'Safari'",
    );
    let check = ["check", "--name", "Looks", "--remote", "http://127.0.0.1:1"];
    project
        .run(check)
        .exits(2)
        .says("safaridriver takes no proxy");
}

#[test]
fn a_browser_that_is_not_there_is_the_environments_fault() {
    let project = project().env("GREENROOM_FIREFOX", "no-such-firefox");
    let run = project.run(["test", "--browser", "firefox", "--name", "Looks"]);
    run.exits(3)
        .says("`no-such-firefox` is not a program")
        .says("GREENROOM_FIREFOX");
}
