//! Resets, seeds, the warm-up, a held stack, tags and scheduling, on the real binary.

mod held;
mod scheduling;
mod seeds;
mod tags;
mod warm_up;

use greenroom_testkit::Project;

/// A service that answers with the file that the path names. It writes its pid to `pids`.
const APP: &str = r#"
    [services.app]
    command = "echo $$ >> pids; exec python3 server.py {{app.port}}"
    fingerprint = { http = "/mode", json = { mode = "test" } }
"#;

fn with_app(config: &str, scenarios: &str) -> Project {
    Project::new()
        .config(&format!("base_url = '{{{{app.url}}}}'\n{config}\n{APP}"))
        .file("server.py", include_str!("../stack/server.py"))
        .file("mode", r#"{"mode": "test"}"#)
        .feature(scenarios)
}

/// The words that commands have appended to the file `trail`, which is then emptied.
fn trail(project: &Project) -> String {
    let words = if project.has("trail") {
        project.read("trail")
    } else {
        String::new()
    };
    project.write("trail", "");
    words.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A scenario that appends its name to `trail`.
fn leaves(tags: &str, name: &str) -> String {
    format!("{tags}\nScenario: {name}\n When I run \"echo {name} >> trail\"\n")
}
