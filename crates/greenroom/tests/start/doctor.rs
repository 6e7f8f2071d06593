//! `greenroom doctor`.

use greenroom_testkit::Project;

use crate::{make_executable, with_packages};

const CODE: &str = "import { When } from 'greenroom'; When('I draw', async ({ page }) => {});";

fn shop(config: &str) -> Project {
    let project = Project::new()
        .config(&format!("base_url = 'http://localhost:3000'\n{config}"))
        .file("steps/canvas.js", CODE)
        .feature(
            "Scenario: a\n When I open \"/\"\n And I draw\n Then the page should meet WCAG AA",
        );
    let cache = project.path("cache");
    project.env("XDG_CACHE_HOME", cache.to_str().unwrap())
}

#[test]
fn it_finds_what_is_there_and_starts_nothing_of_the_app() {
    let config = r#"
        jobs.build.command = "cd . && touch started"
        services.api = { command = "out/api", needs = ["build"] }
        services.web.command = "MODE='a b' exec touch started"
        services.rare.command = "not-installed"
        tags.rare = { opt_in = true, needs = ["rare"] }"#;
    let project = with_packages(shop(config));
    (project.run(["doctor"]).exits(0))
        .says("Chromium starts: ")
        .says("touch is at /")
        .says("Node v")
        .says("Playwright is at")
        .says("axe-core is at")
        .says("Nothing is missing.");
    assert!(!project.has("started"));
}

#[test]
fn it_says_all_that_is_missing_with_the_mend() {
    let config = r#"
        browser.executable = "./no-chrome"
        services.db = { command = "A=1 redis-server", env = { PATH = "/nowhere" } }
        services.api.command = '"{{root}}/bin/my api" --quiet'
        services.web.command = "npm run dev"
        seeds.shop = { command = "true", requires_env = ["SHOP_KEY"] }"#;
    let project = shop(config)
        .file("package.json", r#"{"devDependencies":{"vite":"1"}}"#)
        .file("yarn.lock", "");
    (project.run(["doctor"]).exits(3))
        .says("no-chrome` is not a program")
        .says("`redis-server` is not on PATH")
        .says("apt-get install redis-server")
        .says("bin/my api")
        .says("yarn install")
        .says("yarn add --dev @playwright/test")
        .says("greenroom install")
        .says("the variable SHOP_KEY is not set")
        .says("7 problems to mend.");
}

#[test]
fn an_error_of_the_plan_hides_nothing_else() {
    let project = shop("services.web.command = 'not-installed {{env.SHOP_KEY}}'")
        .file("bin/node", "#!/bin/sh\necho v25.9.1")
        .env("GREENROOM_FIREFOX", "/no/firefox");
    // The phrases are cached, so that only `doctor` asks the old Node.
    project.run(["check"]).exits(2);
    make_executable(&project, "bin/node");
    let path = format!("{}:/usr/bin:/bin", project.path("bin").display());
    (project
        .env("PATH", &path)
        .run(["doctor", "--browser", "firefox"])
        .exits(2))
    .says("the variable SHOP_KEY is not set")
    .says("`not-installed` is not on PATH")
    .says("and this is v25.9.1")
    .says("/no/firefox");
}

#[test]
fn outside_a_project_it_tries_the_browser() {
    Project::new()
        .run(["doctor"])
        .exits(0)
        .says("Chromium starts")
        .says("greenroom init");
}
