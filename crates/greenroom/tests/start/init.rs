//! `greenroom init`.

use std::net::TcpListener;

use greenroom_testkit::Project;
use serde_json::{Value, json};

use crate::with_packages;

fn server(port: &str) -> String {
    format!(
        "require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end(`<h1>${{process.env.TITLE ?? 'Shop'}}</h1>`)).listen({port}, '127.0.0.1');"
    )
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

fn with_script(name: &str, script: &str) -> Project {
    Project::new().file(
        "package.json",
        json!({ "scripts": { name: script } }).to_string(),
    )
}

/// The `[services.web]` that it writes.
fn web(project: &Project, arguments: &[&str]) -> Value {
    project.run([&["init"], arguments].concat()).exits(0);
    project.run(["check"]).exits(0);
    let config: Value = toml::from_str(&project.read("greenroom.toml")).unwrap();
    config["services"]["web"].clone()
}

#[test]
fn a_vite_app_passes_until_it_shows_nothing() {
    let page = "<!doctype html><div id=app></div><script type=module src=/main.js></script>";
    let project = with_packages(with_script("dev", "vite"))
        .file("vite.config.mjs", "export default { cacheDir: '.vite' };")
        .file("index.html", page)
        .file(
            "main.js",
            "document.querySelector('#app').textContent = 'Shop';",
        );
    project.run(["init"]).exits(0).says("Next: greenroom test");
    project.run(["test"]).exits(0).says("1 passed");
    project.write("main.js", "");
    project.edit(
        "features/home.feature",
        r"/\S/ text",
        r"/\S/ text within 1 second",
    );
    project.run(["test"]).exits(1);
}

#[test]
fn a_node_server_passes_whether_or_not_it_reads_its_port() {
    for port in ["process.env.PORT ?? 3000".into(), free_port().to_string()] {
        let project = with_script("start", "node server.js").file("server.js", server(&port));
        project.run(["init"]).exits(0);
        project.run(["test"]).exits(0).says("1 passed");
    }
}

#[test]
fn each_server_is_given_its_port_in_its_own_way() {
    let by_variable = json!({ "command": "npm run dev", "env": { "PORT": "{{web.port}}" } });
    let cra = json!({ "PORT": "{{web.port}}", "HOST": "127.0.0.1", "BROWSER": "none" });
    for (script, expected) in [
        (
            "next dev --turbopack",
            json!({ "command": "npm run dev -- --hostname 127.0.0.1 --port {{web.port}}" }),
        ),
        (
            "tsc && ng serve",
            json!({ "command": "npm run dev -- --host 127.0.0.1 --port {{web.port}}" }),
        ),
        (
            "react-scripts start",
            json!({ "command": "npm run dev", "env": cra }),
        ),
        (
            "next dev -p 4000",
            json!({ "command": "npm run dev", "port": 4000 }),
        ),
        (
            "PORT=4001 node app.js",
            json!({ "command": "npm run dev", "port": 4001 }),
        ),
        (
            "DB=postgres://localhost:5432 node app.js --db-port 5432",
            by_variable.clone(),
        ),
        ("vite --port $PORT", by_variable.clone()),
        ("vite build && node app.js", by_variable.clone()),
        (
            "concurrently 'tsc -w && vite build' 'node app.js'",
            by_variable,
        ),
    ] {
        assert_eq!(web(&with_script("dev", script), &[]), expected, "{script}");
    }
    for (command, expected) in [
        (
            "python3 -m http.server 8123",
            json!({ "command": "python3 -m http.server 8123", "port": 8123 }),
        ),
        (
            "uvicorn app:app",
            json!({ "command": "uvicorn app:app --host 127.0.0.1 --port {{web.port}}" }),
        ),
        (
            r#"./运行 "a\b" 'c' {{web.port}}"#,
            json!({ "command": r#"./运行 "a\b" 'c' {{web.port}}"# }),
        ),
    ] {
        assert_eq!(web(&Project::new(), &["--command", command]), expected);
    }
}

#[test]
fn a_gradio_app_is_given_its_port_by_its_own_variable() {
    let app = |launch| Project::new().file("app.py", format!("import os, gradio as gr\n{launch}"));
    let env = json!({ "GRADIO_SERVER_PORT": "{{web.port}}" });
    for arguments in [&[][..], &["--command", "python3 app.py"]] {
        assert_eq!(
            web(&app("demo.launch()"), arguments),
            json!({ "command": "python3 app.py", "env": env })
        );
    }
    assert_eq!(
        web(&app("demo.launch(server_port=7000)"), &[])["port"],
        7000
    );
}

#[test]
fn an_app_that_uses_a_model_gets_the_mock() {
    for (file, text, is_mocked) in [
        ("agent.py", "from openai import OpenAI", true),
        ("requirements.txt", "flask\nlangchain-anthropic==1.0", true),
        (
            "package.json",
            r#"{"dependencies":{"@ai-sdk/google":"2"}}"#,
            true,
        ),
        ("notes.py", "import json  # not openai", false),
    ] {
        let project = Project::new().file(file, text);
        web(&project, &["--command", "serve"]);
        let config = project.read("greenroom.toml");
        assert_eq!(config.contains("[llm]"), is_mocked, "{file}");
    }
}

#[test]
fn the_project_keeps_its_own_tools() {
    let command = |project: Project| web(&project, &[])["command"].as_str().unwrap().to_owned();
    let pnpm = with_script("dev", "astro dev")
        .file("pnpm-lock.yaml", "")
        .file("package-lock.json", "");
    assert_eq!(
        command(pnpm),
        "pnpm run dev --host 127.0.0.1 --port {{web.port}}"
    );
    let named = "\u{feff}{\r\n\t\"packageManager\": \"yarn@4.1.0\",\r\n\t\"scripts\": { \"//\": [], \"start\": \"node .\" }\r\n}";
    assert_eq!(
        command(Project::new().file("package.json", named)),
        "yarn run start"
    );
    let django = with_script("dev", "vite")
        .file("manage.py", "")
        .file("uv.lock", "");
    assert_eq!(
        command(django),
        "uv run python manage.py runserver --noreload 127.0.0.1:{{web.port}}"
    );
}

#[test]
fn a_playwright_suite_runs_against_its_own_servers_and_no_secret_is_written() {
    let (port, api) = (free_port(), free_port());
    let config = format!(
        "import {{ defineConfig }} from '@playwright/test';
        const port: number = {port};
        export default defineConfig({{
          use: {{ launchOptions: {{ executablePath: process.env.GREENROOM_CHROMIUM ?? '/usr/bin/chromium-headless-shell' }} }},
          projects: [{{ use: {{ baseURL: `http://127.0.0.1:${{port}}` }} }}],
          webServer: [
            {{ command: `node server.js ${{port}}`, port, env: {{ ...process.env, TITLE: `Key ${{process.env.SHOP_KEY}}` }} }},
            {{ command: 'node ../server.js {api}', cwd: 'api', url: 'http://127.0.0.1:{api}/health', timeout: 90_000 }},
          ],
        }});"
    );
    let test = "import { test, expect } from '@playwright/test';
        test('shows the key', async ({ page }) => { await page.goto('/'); await expect(page.locator('h1')).toHaveText('Key hunter2000'); });";
    let project = with_packages(Project::new())
        .env("SHOP_KEY", "hunter2000")
        .file("package.json", "{}")
        .file("playwright.config.ts", &config)
        .file("tests/shop.spec.ts", test)
        .file("api/empty", "")
        .file("server.js", server("process.argv[2]"));
    project.run(["init"]).exits(0);
    let written = project.read("greenroom.toml");
    assert!(
        !written.contains("hunter2000") && !written.contains("PATH"),
        "{written}"
    );
    assert!(
        !project
            .files("")
            .iter()
            .any(|file| file.contains("greenroom-init"))
    );
    assert_eq!(project.read("playwright.config.ts"), config);
    project
        .run(["test"])
        .exits(0)
        .says("2 scenarios: 2 passed")
        .says("service web2");
}

#[test]
fn it_overwrites_nothing_and_leaves_another_runners_features_alone() {
    let theirs = "Feature: Theirs\n Scenario: a\n  Given a step of Cucumber's\n";
    let project = Project::new().file("features/home.feature", theirs);
    let init = ["init", "--url", "http://localhost:3000"];
    project
        .run(init)
        .exits(0)
        .says("features/ may be another runner's");
    project.run(["check"]).exits(0).says("1 scenario");
    assert_eq!(project.read("features/home.feature"), theirs);

    project.write("greenroom.toml", "# mine");
    project
        .run(init)
        .exits(2)
        .says("greenroom.toml is already there");
    assert_eq!(project.read("greenroom.toml"), "# mine");

    std::fs::remove_file(project.path("greenroom.toml")).unwrap();
    project
        .run(init)
        .exits(2)
        .says("greenroom/home.feature is already there");
    assert!(!project.has("greenroom.toml"));
}

#[test]
fn it_writes_nothing_where_it_cannot_tell() {
    let broken = with_packages(Project::new())
        .file("playwright.config.js", "throw new Error('no database');");
    for (project, code, says) in [
        (Project::new(), 2, "greenroom init --command"),
        (
            Project::new().file("package.json", "{\n\"scripts\": {,}"),
            2,
            "package.json:2",
        ),
        (
            Project::new().file("package.json", ""),
            2,
            "cannot read package.json",
        ),
        (broken, 3, "no database"),
    ] {
        let before = project.files("");
        project.run(["init"]).exits(code).says(says);
        assert_eq!(project.files(""), before);
    }
}
