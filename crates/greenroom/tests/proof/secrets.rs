//! No part of a secret is in what `prove` and `parity` print or write.

use greenroom_testkit::{Finished, Project};

use crate::{notes, proof_of};

/// Each is known by its first and last word, which no quoting changes.
const KEY: &str = r#"Zqfirst "it's" \ Kwlast"#;
/// In a path, its middle looks like an id.
const OTHER: &str = "Zqother/1234/Kwend";
const TELLTALES: [&str; 4] = ["zqfirst", "kwlast", "zqother", "kwend"];

fn with_secrets(project: Project) -> Project {
    let config = project.read("greenroom.toml");
    let project = project.config(&format!("secrets = ['KEY', 'OTHER']\n{config}"));
    project.env("KEY", KEY).env("OTHER", OTHER)
}

#[track_caller]
fn keeps_the_secrets(project: &Project, run: &Finished) {
    let files = project.files("greenroom-results").into_iter();
    let files = files.map(|file| (project.read(&file), file));
    for (text, place) in files.chain([(run.output(), "the terminal".into())]) {
        for telltale in TELLTALES {
            let mut lines = text.lines();
            let line = lines.find(|line| line.to_lowercase().contains(telltale));
            assert_eq!(line, None, "{place} has {telltale}");
        }
    }
}

#[test]
fn prove_masks_names_steps_requests_errors_and_comments() {
    let project = with_secrets(notes()).feature(&format!(
        r#"
  # Fault: fail GET /api/{OTHER}
  # greenroom: allow writes-ignored because {KEY} is enough
  Scenario: Saves {KEY}
    When I send POST "/api/{OTHER}" with '{{"title": "{OTHER}", "operationName": "{OTHER}"}}'
    Then the response should contain "{OTHER}"
"#
    ));
    let run = project.run(["prove"]).exits(1).says("because [redacted]");
    keeps_the_secrets(&project, &run);
    let run = project.run(["prove", "--json"]).exits(1);
    keeps_the_secrets(&project, &run);
    assert_eq!(
        proof_of(&run.json(), "Saves [redacted]")[2],
        "slept | POST /api/[redacted] ([redacted]) dropped"
    );
}

#[test]
fn parity_compares_raw_values_and_masks_what_it_shows() {
    let route = |secret: &str| {
        format!(
            "grep good {{{{input_file}}}} > state || {{ printenv {secret} | tee state; exit 1; }}"
        )
    };
    // A class that is the whole of a secret, and one that is a piece of it.
    for (class, format) in [(".+", &[][..]), (r"\w+", &["--json"])] {
        let file = format!(
            r#"
mutation = '''Saving {KEY}'''
setup = ['I run ": > state"']
probe = {{ command = "cat state", settle = "10ms" }}
routes.one = {{ command = '{}', class = '{class}' }}
routes.two = {{ command = '{}', class = '{class}' }}

[[case]]
name = "good"
axis = "validation"
input = "good"

[[case]]
name = '''bad {KEY}'''
axis = "classification"
input = "bad"
values = {{ key = '''{KEY}''' }}
"#,
            route("KEY"),
            route("OTHER")
        );
        let project = with_secrets(Project::new().config("")).file("parity.toml", file);
        let run = project.run([&["parity", "parity.toml"], format].concat());
        let run = run
            .exits(1)
            .says("classification: `two` refuses with")
            .says("`two` leaves another state");
        keeps_the_secrets(&project, &run);
    }
}

#[test]
fn the_advice_to_allow_a_request_is_masked_before_its_ids_are_replaced() {
    let config = "secrets = ['OTHER']\nbase_url = 'http://localhost:3000'\nsuites.a = { features = ['features'], read_only = true }";
    let project = Project::new().config(config).env("OTHER", OTHER);
    let project = project.feature(&format!(
        "Scenario: a\n When I send POST \"/api/{OTHER}/7\""
    ));
    let run = project.run(["test"]).exits(1);
    keeps_the_secrets(&project, &run);
    run.says("POST /api/[redacted]/*");
}
