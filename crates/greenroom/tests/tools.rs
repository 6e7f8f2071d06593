//! `inspect`, `timing` and `--watch`.

use greenroom_testkit::{Project, Running, Signal, eventually, is_alive, studio};

#[test]
fn every_phrase_that_inspect_prints_works_in_a_step() {
    let project = studio();
    project
        .run(["inspect", "/projects", "--actor", "edtor"])
        .exits(2)
        .says("editor");
    let phrases = project
        .run(["inspect", "/pages/welcome", "--actor", "editor"])
        .exits(0)
        .stdout;
    assert!(
        phrases.contains("the \"Save\" button\n") && phrases.contains("in the \"Preview\" frame"),
        "{phrases}"
    );
    let steps: String = phrases
        .lines()
        .map(|phrase| format!("Then I should see {phrase}\n"))
        .collect();
    project.write(
        "pasted.feature",
        format!("Feature: F\nScenario: S\nGiven I open \"/pages/welcome\"\n{steps}"),
    );
    project.append(
        "greenroom.toml",
        "[suites.pasted]\nfeatures = ['pasted.feature']\nactor = 'editor'",
    );
    project.run(["test", "pasted.feature"]).exits(0);
}

#[test]
fn a_whole_url_needs_no_project_and_leaves_no_file() {
    let folder = Project::new().file(
        "page.html",
        "<h1>Shop</h1><p><button>Go</button><p><button>Go</button>",
    );
    let url = format!("file://{}", folder.path("page.html").display());
    let phrases = folder.run(["inspect", &url]).exits(0).stdout;
    assert_eq!(
        phrases,
        "the \"Shop\" heading\nthe first \"Go\" button\nthe second \"Go\" button\n"
    );
    assert_eq!(folder.files(""), ["page.html"]);
}

fn with_a_service() -> Project {
    Project::new().config("[services.app]\ncommand = 'echo $$ >> pids; echo up; exec sleep 600'\nready = { log = 'up' }\n")
}

fn pids(project: &Project, file: &str) -> Vec<u32> {
    project
        .read(file)
        .lines()
        .map(|pid| pid.parse().unwrap())
        .collect()
}

#[test]
fn timing_saves_a_baseline_and_fails_a_run_that_exceeds_it() {
    let project =
        with_a_service().feature("Scenario: a\n When I run \"echo 1 >> runs; test ! -e slow || sleep 0.11; test ! -e broken\"");
    project
        .run(["timing"])
        .exits(0)
        .says("Start app")
        .says("Scenarios")
        .says("Saved as the baseline");
    assert_eq!(
        (pids(&project, "runs").len(), pids(&project, "pids").len()),
        (6, 4)
    );
    assert!(!pids(&project, "pids").into_iter().any(is_alive));

    let baseline = |warm: u64| {
        format!(
            r#"{{ "scenarios": 1, "cold": {{ "Total": 900000 }}, "warm": {{ "Total": {warm} }} }}"#
        )
    };
    project.write("greenroom-timing.json", baseline(900_000));
    project.run(["timing"]).exits(0).says("No slower");
    project.write("greenroom-timing.json", baseline(1));
    project.write("slow", "");
    project
        .run(["timing"])
        .exits(1)
        .says("a warm run takes")
        .does_not_say("a cold run takes");
    project
        .run(["timing", "--baseline", "missing.json"])
        .exits(2);
    project.write("broken", "");
    project.run(["timing", "--save"]).exits(1).says("1 failed");
    assert_eq!(project.read("greenroom-timing.json"), baseline(1));
}

/// Does something, and gives what is printed until it waits again.
fn after(watching: &Running, action: impl FnOnce()) -> String {
    let before = watching.printed().len();
    action();
    eventually("it waits again", || {
        watching.printed()[before..].contains("Watching for")
    });
    watching.printed()[before..].to_owned()
}

#[test]
fn watch_keeps_the_stack_and_the_browser_and_reruns_what_a_save_affects() {
    let dialogue = "[[dialogue]]\nid = 'greeting'\nrole = 'agent'\ninput = 'Hello'\n[[dialogue.turn]]\nsay = 'Hi'\n";
    let project = with_a_service()
        .file("page.html", "<p>Hello</p>")
        .file(
            "steps/own.feature",
            "Feature: Own\nScenario: I do my own\n* I run \"true\"\n",
        )
        .file("dialogues/greeting.toml", dialogue)
        .file(
            "features/a.feature",
            "Feature: A\nScenario: first\nWhen I do my own\n",
        );
    let page = format!(
        "When I open \"file://{}\"",
        project.path("page.html").display()
    );
    project.write(
        "features/b.feature",
        format!("Feature: B\nScenario: second\n{page}\nThen I should see \"Hello\"\n"),
    );
    project.append("greenroom.toml", "[llm]\nroles = { agent = 'mock-*' }");
    let watching = project.start(["test", "--watch"]);
    eventually("it waits", || watching.printed().contains("Watching for"));
    assert!(
        watching.printed().contains("2 passed"),
        "{}",
        watching.printed()
    );
    let children = || {
        std::process::Command::new("pgrep")
            .args(["-P", &watching.pid().to_string(), "chrom|headless"])
            .output()
            .unwrap()
            .stdout
    };
    let browser = children();

    for (file, expected, other) in [
        ("features/b.feature", "second", "first"),
        ("steps/own.feature", "first", "second"),
        ("dialogues/greeting.toml", "second", "first"),
    ] {
        let printed = after(&watching, || project.append(file, "# saved"));
        assert!(
            printed.contains(expected) && !printed.contains(other) && printed.contains("1 passed"),
            "{file}: {printed}"
        );
    }
    assert!(
        !after(&watching, || project.edit(
            "features/a.feature",
            "my own",
            "my onw"
        ))
        .contains("passed")
    );
    assert!(
        after(&watching, || project.edit(
            "features/a.feature",
            "my onw",
            "my own"
        ))
        .contains("1 passed")
    );
    assert!(!browser.is_empty() && children() == browser);
    assert_eq!(pids(&project, "pids").len(), 1);

    assert!(after(&watching, || project.append("greenroom.toml", "# saved")).contains("2 passed"));
    assert_eq!(pids(&project, "pids").len(), 2);
    watching.press_ctrl_c();
    watching
        .wait()
        .exits(130)
        .says("undefined step: I do my onw");
    assert!(!pids(&project, "pids").into_iter().any(is_alive));
}

#[test]
fn a_watch_that_is_killed_leaves_no_stack() {
    let project = with_a_service().feature("Scenario: a\n When I run \"true\"");
    let watching = project.start(["test", "--watch"]);
    eventually("it waits", || watching.printed().contains("Watching for"));
    watching.signal(Signal::KILL);
    eventually("the service has ended", || {
        !is_alive(pids(&project, "pids")[0])
    });
}
