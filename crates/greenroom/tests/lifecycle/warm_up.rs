//! For whom the `warm_up` pages are opened, and what they must answer.

use greenroom_testkit::Project;

const SUITE: &str = r#"
    command = """echo '<testsuite><testcase name="a"/></testsuite>' > out.xml"""
    results = "out.xml"
"#;

/// Answers with the status that the path ends in, and sends `/to/PATH` on to PATH.
const STATUSES: &str = r#"
    require('node:http').createServer(({ url }, response) => {
      if (url.startsWith('/to/')) return response.writeHead(302, { location: url.slice(3) }).end();
      response.writeHead(Number(url.slice(1)) || 200, { 'content-type': 'text/html' });
      response.end(url === '/200' ? '<iframe src="/404"></iframe>' : url === '/404' ? '' : 'Hello');
    }).listen(process.argv[2], '127.0.0.1');
"#;

fn warming(pages: &str, rest: &str) -> Project {
    Project::new().file("app.cjs", STATUSES).config(&format!(
        "base_url = '{{{{app.url}}}}'\nwarm_up = {pages}\nservices.app.command = 'node app.cjs {{{{app.port}}}}'\n[suites.old]{SUITE}{rest}"
    ))
}

#[test]
fn a_command_suite_is_warmed_up_for_as_its_actor() {
    let project = Project::new().copy("crates/greenroom/tests/fixtures/accounts", "");
    project.edit("greenroom.toml", "secrets", "warm_up = ['/warm']\nsecrets");
    project.edit(
        "greenroom.toml",
        "features = [\"features\"]\nactor = \"admin\"",
        &format!("{SUITE}env.STATE = '{{{{actors.admin.storage_state}}}}'"),
    );
    project.run(["test"]).exits(0);
    let log = project.read("greenroom-results/services/app.log");
    assert!(log.contains("opened: /warm by admin"), "{log}");
}

#[test]
fn a_suite_with_no_services_is_not_warmed_up_for() {
    let project = warming("['/500']", "lane = 'integration'");
    project.run(["test"]).exits(0).does_not_say("warm-up");
}

#[test]
fn a_page_that_is_missing_or_broken_stops_the_run() {
    let project = warming("['/200', '/401', '/to/503']", "");
    project
        .run(["test"])
        .exits(3)
        .says("warm-up failed: /to/503 answered 503")
        .says("greenroom.toml:2");
    assert!(!project.has("out.xml"));
    warming("['/404']", "")
        .run(["up"])
        .exits(3)
        .says("warm-up failed: /404 answered 404");
}

#[test]
fn a_page_may_be_missing_while_a_seed_is_blocked() {
    let seed = "[seeds.page]\ncommand = 'true'\nrequires_env = ['NOT_SET_ANYWHERE']";
    warming("['/404']", seed)
        .run(["test", "--allow-blocked"])
        .exits(0)
        .says("warm-up");
}

#[test]
fn its_placeholders_are_planned_for_a_command_suite() {
    warming("['/{{app.prot}}']", "")
        .run(["test"])
        .exits(2)
        .says("app.port");
    let seed = r#"
        [seeds.page]
        command = """echo '{"status": 503}'"""
        [profiles.default]
        seeds = []
    "#;
    warming("['/{{seeds.page.status}}']", seed)
        .run(["test"])
        .says("/503 answered 503");
}
