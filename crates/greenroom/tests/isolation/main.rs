//! No scenario can tell what the one before it did, in a new context or in a reused one.

use std::collections::BTreeSet;

use greenroom_testkit::Project;

/// Those that `leaks.js` leaves by itself.
const BY_THE_PAGE: &str = "cookie foreign-cookie localStorage sessionStorage framed-storage indexedDB caches opfs bucket \
    lock service-worker shared-worker cached-reply forced-cache redirect private-script http-auth history name timer request beacon";

const BY_A_STEP: [(&str, &str); 8] = [
    ("pointer", "I click the \"Left\" button"),
    ("permission", "the clipboard should not hold \"anything\""),
    ("viewport", "the viewport is 400 by 600"),
    ("scheme", "the colour scheme is dark"),
    ("locale", "the locale is \"zh-CN\""),
    ("zone", "the time zone is \"Pacific/Chatham\""),
    ("clock", "the time is \"1999-06-01T00:00:00Z\""),
    ("offline", "I go offline"),
];

fn project(isolation: &str, scenarios: &str) -> Project {
    let config = format!(
        "base_url = '{{{{web.url}}}}'\nisolation = '{isolation}'\nallow.open_requests = ['/late-cookie']\n\
         [services.web]\ncommand = 'node server.mjs {{{{web.port}}}} {{{{web.ports.other}}}}'\nports = ['other']"
    );
    Project::new()
        .config(&config)
        .file("server.mjs", include_str!("server.mjs"))
        .file("leaks.js", include_str!("leaks.js"))
        .feature(scenarios)
}

fn leave(kind: &str, step: &str) -> String {
    format!("* I open \"/?leave={kind}\"\n* I should see the \"Left\" button\n* {step}\n")
}

fn seek(kind: &str, answer: &str) -> String {
    format!(
        "* I open \"/?seek={kind}\"\n* I should see the button\n* the button should contain \"{answer}\" within 100ms\n"
    )
}

fn kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    let by_the_page = BY_THE_PAGE
        .split(' ')
        .map(|kind| (kind, "I should see \"Left\""));
    by_the_page.chain(BY_A_STEP)
}

fn nothing_leaks(isolation: &str) {
    let pairs = kinds().map(|(kind, step)| {
        format!(
            "Scenario: leave {kind}\n{}Scenario: seek {kind}\n{}",
            leave(kind, step),
            seek(kind, "Nothing")
        )
    });
    let clipboard = "Scenario: copy\n* I open \"/page\"\n* I copy \"left\" to the clipboard\n\
        Scenario: paste\n* I open \"/page\"\n* the clipboard should not hold \"left\" within 100ms\n";
    project(isolation, &(pairs.collect::<String>() + clipboard))
        .run(["test", "--workers", "1"])
        .exits(0)
        .says("62 passed");
}

#[test]
fn nothing_leaks_into_a_new_context() {
    nothing_leaks("context");
}

#[test]
fn nothing_leaks_into_a_reused_context() {
    nothing_leaks("reuse");
}

/// But for those that end with their page, or that would keep the next page from loading.
#[test]
fn each_leak_is_found_when_nothing_comes_between() {
    let lasting =
        kinds().filter(|(kind, _)| !["lock", "shared-worker", "pointer", "offline"].contains(kind));
    let scenarios = lasting.map(|(kind, step)| {
        format!(
            "Scenario: {kind}\n{}{}",
            leave(kind, step),
            seek(kind, "Found")
        )
    });
    project("context", &scenarios.collect::<String>())
        .run(["test"])
        .exits(0)
        .says("26 passed");
}

#[test]
fn only_reuse_keeps_the_renderer() {
    // The browser leads a process group, and has its profile in the project.
    let renderers =
        r#"pgrep -g $(pgrep -o -f \"[u]ser-data-dir=$PWD\") -f type=renderer | xargs >> renderers"#;
    let scenario = format!(
        "Scenario: a\n{}",
        leave("localStorage", &format!("I run \"{renderers}\""))
    );
    for (isolation, is_kept) in [("context", false), ("reuse", true)] {
        let project = project(isolation, &scenario);
        project
            .run(["test", "--workers", "1", "--repeat", "3"])
            .exits(0);
        let pids = project.read("renderers");
        let distinct: BTreeSet<_> = pids.split_whitespace().collect();
        assert_eq!(
            distinct.len(),
            if is_kept { 1 } else { 3 },
            "{isolation}: {pids}"
        );
    }
}
