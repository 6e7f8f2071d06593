//! No secret reaches a result file or the terminal, whatever the app does with it.

use fastrand::Rng;
use serde_json::json;

use crate::{echo, left_by};

fn word(random: &mut Rng) -> String {
    let letters: String = (0..10).map(|_| random.alphanumeric()).collect();
    format!("{letters}{}", random.u8(10..100))
}

/// Two words, which survive most encodings, around characters that none leaves alone.
fn awkward(random: &mut Rng) -> String {
    let between: String = (0..4)
        .flat_map(|_| random.choice(['@', ' ', '"', '/', '&', '<', '%', '+', 'é', '密', '$']))
        .collect();
    format!("{}{between}{}", word(random), word(random))
}

/// What would give a secret away, even if most of it were cut off.
fn telltales(secret: &str) -> Vec<String> {
    let mut base64 = std::process::Command::new("node");
    base64.args([
        "-p",
        "Buffer.from('me:' + process.argv[1]).toString('base64')",
        secret,
    ]);
    let base64 = String::from_utf8(base64.output().unwrap().stdout).unwrap();
    let secret = secret.trim_start_matches("sk-");
    [&secret[..6], &secret[secret.len() - 6..], &base64[12..20]]
        .map(String::from)
        .into()
}

#[test]
fn secrets_planted_in_every_channel_are_in_no_result() {
    for seed in 0..4 {
        let random = &mut Rng::with_seed(seed);
        let (declared, typed) = (awkward(random), awkward(random));
        let [cookie, bearer, csrf, key, in_shell] = ["", "", "", "sk-", "sk-"]
            .map(|start| format!("{start}{}{}", word(random), word(random)));
        // Both the log's lines and the reply's body are then cut inside a secret.
        let padding = random.usize(974..986);
        let project = echo("secrets = ['DECLARED']\n[llm]\nroles = { agent = 'mock-*' }\n[diagnose.all]\ncommand = 'cat unknown.json; printenv DECLARED; exit 1'")
            .env("DECLARED", &declared)
            .env("UNDECLARED_KEY", &in_shell)
            .env("ECHO_FILE", "unknown.json")
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_STEP_SUMMARY", "summary.md")
            .file("unknown.json", json!({ "cookie": cookie, "bearer": bearer, "csrf": csrf, "key": key, "padding": padding }).to_string())
            .feature(&format!(
                r#"
  Scenario: In the browser
    Given I open "/?say={{{{env.DECLARED}}}}"
    When I fill the "Password" field with '{typed}'
    And I click the "Send" button
    Then the first "pre" selector should contain "nothing" within 1 second
  Scenario: By the API
    When I send GET "/api/fail?say={{{{env.DECLARED}}}}"
  Scenario: To the model
    When I send POST "{{{{llm.url}}}}/v1/chat/completions"
      """
      {{ "model": "mock-{{{{env.DECLARED}}}}", "messages": [{{ "role": "user", "content": "{{{{env.DECLARED}}}}" }}] }}
      """
"#
            ));
        let run = project
            .run(["test", "--workers", "1", "--trace", "--shard", "1/1"])
            .exits(1)
            .says("3 failed");
        let of_model = project.read(&left_by(&project, "to-the-model", "evidence.md"));
        assert!(
            of_model
                .split_once("## Model calls")
                .is_some_and(|(_, rest)| rest.contains("mock-[redacted]")),
            "{of_model}"
        );
        let evidence = project.read(&left_by(&project, "in-the-browser", "evidence.md"));
        for part in [
            "## Console",
            "## Log of `web`",
            "## Diagnose `all`",
            "answered 500",
        ] {
            assert!(
                evidence
                    .split_once(part)
                    .is_some_and(|(_, rest)| rest.contains("[redacted]")),
                "{part} in {evidence}"
            );
        }

        let files = project
            .files("greenroom-results")
            .into_iter()
            .chain(["summary.md".into()]);
        let outputs: Vec<_> = files
            .map(|file| (project.read(&file), file))
            .chain([(run.output(), "the terminal".into())])
            .collect();
        for secret in [&declared, &typed, &cookie, &bearer, &csrf, &key, &in_shell] {
            for telltale in telltales(secret) {
                for (text, place) in &outputs {
                    assert!(
                        !text.contains(&telltale),
                        "{place} has {telltale} of {secret}, with seed {seed}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_key_that_only_the_page_shows_is_covered_in_every_picture() {
    let project = echo("").feature(
        r#"
  Scenario Outline: <name>
    When I open "/?say=<text>"
    Then I should see "nothing" within 1 second
    Examples:
      | name  | text                    |
      | one   | sk-Zx81kQ0pLm27Vb93Rt46 |
      | two   | sk-Ab12cD34eF56gH78iJ90 |
      | plain | no-Ab12cD34eF56gH78iJ91 |
"#,
    );
    project.run(["test", "--trace"]).exits(1);
    // The two keys give one picture, since a picture is named by its content.
    assert_eq!(project.files("greenroom-results/pictures").len(), 2);
    let [one, two, plain] = ["one", "two", "plain"].map(|name| {
        std::fs::read(project.path(&left_by(&project, name, "screenshot.png"))).unwrap()
    });
    assert!(one == two && one != plain);
}
