//! Greenroom's side of Safari. `safari/safaridriver` stands in for Apple's.

use std::collections::BTreeMap;

use greenroom_testkit::{Project, repository, studio};

use crate::site;

const FOLDER: &str = "crates/greenroom/tests/engines/safari";

fn in_safari(project: Project) -> Project {
    let driver = repository().join(FOLDER).join("safaridriver");
    project
        .env("GREENROOM_BROWSER", "webkit")
        .env("GREENROOM_WEBKIT", driver.to_str().unwrap())
}

fn project() -> Project {
    in_safari(Project::new().copy(FOLDER, ""))
}

#[test]
fn guards_isolation_and_secrets_hold_in_webkit_with_no_proxy() {
    let project = in_safari(site::project());
    project
        .run(["check"])
        .exits(2)
        .says("a scenario with more than one browser cannot run in Safari");
    project.edit("features/browsing.feature", "by a person", "by a script");
    let steps = r#"
        Given I open "/"
        When I click the "Greet" button
        Then I should see "Hello, Ann""#;
    project.write(
        "ann.feature",
        format!("Feature: Ann\nScenario: Is signed in{steps}"),
    );
    project.append(
        "greenroom.toml",
        "[suites.ann]\nfeatures = ['ann.feature']\nactor = 'ann'",
    );
    site::holds(&project, &["--tags", "not @actors"], 0);
}

#[test]
fn webkit_with_no_proxy_goes_by_aliases_or_fails() {
    let project = project();
    let run = project
        .run(["test", "--workers", "4"])
        .exits(1)
        .says("4 passed");
    let unseen = "unknown, since Safari cannot be watched at http://127.0.0.2";
    let unseen_here = "cannot be watched at http://localhost";
    let expected = BTreeMap::from([
        ("A frame loads around the aliases", unseen),
        (
            "A page of another host is opened",
            "Safari cannot open http://127.0.0.2",
        ),
        (
            "A server error at an assembled address",
            "/broken answered 500",
        ),
        ("The page leaves the aliases for a moment", unseen_here),
        ("A picture loads around the aliases", unseen_here),
        (
            "A tab that no step looks at leaves the aliases",
            unseen_here,
        ),
        ("The page tours another host", unseen),
        (
            "A worker meets a server error at an assembled address",
            "/broken answered 500",
        ),
        ("An address is on the page", "is not gone"),
        ("The page leaves the aliases", "the guards cannot see it"),
    ]);
    let failures = project.failures();
    assert!(failures.keys().eq(expected.keys()), "{}", run.output());
    for (name, part) in expected {
        assert!(failures[name].contains(part), "{name}: {}", failures[name]);
    }
}

#[test]
fn studio_passes_in_webkit_with_no_proxy() {
    let suites = "test --profile all --suite auth --suite smoke --suite visual-edit".split(' ');
    let project = in_safari(studio());
    project
        .run(suites.clone())
        .exits(2)
        .says("no way to reach an input method");
    project.edit("features/smoke/chinese.feature", "I compose", "I type");
    project.run(suites).exits(0).says("keyboard.feature");
}

#[test]
fn an_app_on_another_machine_is_refused() {
    let project = project();
    project.edit(
        "greenroom.toml",
        "http://localhost:{{site.port}}",
        "https://staging.test",
    );
    project
        .run(["check"])
        .exits(2)
        .says("Safari cannot open https://staging.test");
}

#[test]
fn a_safari_that_may_not_be_driven_is_the_environments_fault() {
    project()
        .env("REMOTE_AUTOMATION", "off")
        .run(["test"])
        .exits(3)
        .says("safaridriver gave no browser: You must enable")
        .says("safaridriver --enable");
}
