//! What `review` learns from a project's config, its steps and its history.

use std::process::Command;

use greenroom_testkit::Project;

use crate::reported;

const CONFIG: &str = "base_url = 'http://localhost:3000'\n";
const STEPS: &str = r#"Feature: Steps
  Scenario: a project called <title>
    * I send POST "/api/projects" with '{"title": "{{title}}"}'
    * the response status should be 201
  Scenario: the list is stubbed
    * the API answers GET "/api/projects" with 200
  Scenario: the list has <title>
    * I should see the "{{title}}" link
  Scenario: the list is fine
    * I click the "li.first" selector
  Scenario: it goes round
    * it goes round
"#;
const SKIPPED: &str =
    "// The tax service is down.\nit.skip('adds', () => { expect(total()).toBe(0); });\n";

#[test]
fn a_defined_step_counts_for_what_its_steps_do() {
    let project = Project::new().config(CONFIG).file("steps/a.feature", STEPS);
    let project = project.feature(
        r#"
Scenario: good
  Given a project called "{{unique.project}}"
  Then the list has "{{unique.project}}"
Scenario: bad
  Given a project called "Demo"
  And the list is stubbed
  Then the list is fine
Scenario: unreadable
  Then it goes round"#,
    );
    assert_eq!(
        reported(&project, "findings"),
        [
            "no-assertion features/main.feature:5",
            "literal-name features/main.feature:6",
            "mock-boundary features/main.feature:7",
            "private-selector features/main.feature:8",
        ]
    );
}

#[test]
fn a_feature_has_the_lane_of_its_suite_from_any_folder() {
    let suite = "[suites.ui]\nfeatures = ['./features']\nlane = 'fixture-e2e'";
    let project = Project::new().config(&format!("{CONFIG}{suite}")).feature(
        "Scenario: a\n Then I should see \"a\"\n\n# @lane: service-integration-e2e\nScenario: b\n Then I should see \"b\"",
    );
    let review = project.run(["-C", "features", "review", "--json"]);
    let review = review.says("but its suite's is `fixture-e2e`").json();
    assert_eq!(review["tests"][0]["lane"], "fixture-e2e");
    assert_eq!(review["tests"][0]["path"], "features/main.feature");
}

#[test]
fn a_secret_in_a_reported_line_is_masked() {
    let project = Project::new()
        .config(&format!("{CONFIG}secrets = ['PASSWORD']"))
        .env("PASSWORD", "open-sesame")
        .file("a.test.js", "it('takes open-sesame', () => {});");
    for arguments in [
        &["review"][..],
        &["review", "--json"],
        &["review", "--sarif"],
    ] {
        project.run(arguments).exits(1).does_not_say("open-sesame");
    }
}

fn git(project: &Project, arguments: &[&str]) {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=Test", "-c", "user.email=test@example.com"]);
    let done = git.args(arguments).current_dir(project.path("")).output();
    assert!(done.as_ref().unwrap().status.success(), "{done:?}");
}

fn commit(project: &Project, file: &str, content: &str, days_ago: u32) {
    project.write(file, content);
    git(project, &["add", "."]);
    git(
        project,
        &[
            "commit",
            "-m",
            file,
            "--date",
            &format!("{days_ago} days ago"),
        ],
    );
}

#[test]
fn a_skip_is_as_old_as_its_own_line() {
    let project = Project::new();
    git(&project, &["init"]);
    commit(&project, "old.test.js", SKIPPED, 32);
    commit(&project, "young.test.js", &SKIPPED.replace(".skip", ""), 90);
    commit(&project, "young.test.js", SKIPPED, 29);
    commit(&project, "old.test.js", &format!("\n{SKIPPED}"), 0);
    project.write("untracked.test.js", SKIPPED);
    assert_eq!(reported(&project, "findings"), ["stale-skip old.test.js:3"]);
    assert_eq!(reported(&project, "undecided"), [""; 0]);
}

#[test]
fn a_shallow_clone_does_not_make_a_skip_young() {
    let project = Project::new();
    git(&project, &["init"]);
    commit(&project, "old.test.js", SKIPPED, 90);
    commit(&project, "README", "", 0);
    git(
        &project,
        &["clone", "--no-local", "--depth=1", ".", "clone"],
    );
    let review = project.run(["-C", "clone", "review"]);
    review.says("the age of this skip is unknown in a shallow clone");
}

#[test]
fn a_step_in_code_answers_for_its_stubs_and_selectors() {
    let steps = "import { Before, When } from 'greenroom';
import { press } from './buttons';
type Unused = {
  lines: number;
};
When('it is stubbed', async ({ page }) => {
  await page.route('**/api/items', (route) => route.fulfill({ json: [] }));
});
When('I press it', ({ page }) => press(page));
When('I save', ({ page }) => page.getByRole('button').click());
Before('@offline', ({ page }) => page.route('**/api/me', (route) => route.fulfill({})));
When('nobody does this', ({ page }) => page.locator('.unused').click());";
    let scenario =
        "Scenario: a\n When it is stubbed\n And I press it\n And I save\n Then I should see \"a\"";
    let project = Project::new()
        .config(CONFIG)
        .file("steps/a.ts", steps)
        .file(
            "steps/buttons.ts",
            "export const press = (page) => page.locator('.primary').click();",
        )
        .file(
            "features/a.feature",
            format!("Feature: A\n{scenario}\n@offline\nScenario: hooked\n When I save"),
        )
        .file(
            "features/b.fixture-e2e.feature",
            "Feature: B\nScenario: b\n When it is stubbed",
        );
    let mut findings = reported(&project, "findings");
    findings.retain(|it| it.starts_with("mock-") || it.starts_with("private-"));
    assert_eq!(
        findings,
        [
            "mock-boundary features/a.feature:3",
            "private-selector features/a.feature:4",
            "mock-boundary features/a.feature:8"
        ]
    );
}
