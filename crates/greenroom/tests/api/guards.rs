//! What fails a scenario whose steps all pass.

use crate::{configured, notes, test, writes};

#[test]
fn a_page_error_or_a_5xx_fails_unless_a_step_or_the_config_expects_it() {
    for (button, error, step, allowance) in [
        (
            "Break the server",
            "GET /api/boom answered 500",
            r#"I expect a server error from GET "/api/*""#,
            r#"server_errors = ["GET /api/boom"]"#,
        ),
        (
            "Break the page",
            "missing is not defined",
            r#"I expect a page error containing "missing""#,
            r#"page_errors = ["ReferenceError: missing is not defined"]"#,
        ),
    ] {
        let steps = format!("Given I open \"/\"\nWhen I click the \"{button}\" button\n");
        test(&notes(&steps)).exits(1).says(error).says(allowance);
        test(&notes(&format!("Given {step}\n{steps}"))).exits(0);
        test(&configured(
            notes(&steps),
            "[api]",
            &format!("[allow]\n{allowance}\n[api]"),
        ))
        .exits(0);
    }
}

#[test]
fn a_services_other_ports_are_the_apps_too() {
    let server = r#"
        import { createServer } from 'node:http';
        const [page, api] = process.argv.slice(2);
        const html = `<script>fetch('http://127.0.0.1:${api}/boom', { mode: 'no-cors' })</script>Hi`;
        createServer((_, reply) => reply.writeHead(500).end()).listen(api, '127.0.0.1');
        createServer((_, reply) => reply.writeHead(200, { 'content-type': 'text/html' }).end(html)).listen(page, '127.0.0.1');"#;
    let config = "base_url = '{{app.url}}'\nservices.app = { command = 'node app.mjs {{app.port}} {{app.ports.api}}', ports = ['api'] }";
    greenroom_testkit::Project::new()
        .config(config)
        .file("app.mjs", server)
        .feature("Scenario: Opens\nWhen I open \"/\"\nThen I should see \"Hi\"")
        .run(["test"])
        .exits(1)
        .says("/boom answered 500");
}

#[test]
fn read_only_counts_the_pages_writes_and_api_steps_but_not_signing_in() {
    let read_only = |steps| {
        configured(
            notes(steps),
            "actor = \"ann\"",
            "actor = 'ann'\nread_only = true",
        )
    };
    test(&read_only(
        "When I open \"/\"\nThen I send GET \"/api/notes\"",
    ))
    .exits(0);

    let project = read_only("Given a note called \"A\"");
    test(&project).exits(1).says("POST /api/notes is a write");
    assert!(writes(&project).is_empty());

    let project = read_only("Given I open \"/\"\nWhen I add the note \"A\"");
    test(&project)
        .exits(1)
        .says(r#"writes = ["POST /api/notes"]"#);
    test(&configured(
        project,
        "[api]",
        "[allow]\nwrites = ['POST /api/notes']\n[api]",
    ))
    .exits(0);
}
