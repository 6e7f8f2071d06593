//! The scripts that stand in for what CDP has and WebDriver lacks: `page/webdriver/`.

use std::sync::LazyLock;

use greenroom_core::modules::join;
use regex::bytes::Regex;
use serde_json::Value;

use super::proxy::OWN_PATHS;
use crate::driver::Preload;
use crate::script::{ACTIVITY, ISOLATED, TREE};

const WORLD: &str = "window[Symbol.for('greenroom')].world";

const NATIVES: &str = include_str!("../../page/webdriver/natives.js");
const CALLS: &str = include_str!("../../page/webdriver/calls.js");

static HOST: LazyLock<String> = LazyLock::new(|| {
    join(&[
        TREE,
        NATIVES,
        include_str!("../../page/webdriver/world.js"),
        include_str!("../../page/webdriver/tidings.js"),
        include_str!("../../page/webdriver/complaints.js"),
        include_str!("../../page/webdriver/frames.js"),
        include_str!("../../page/webdriver/effects.js"),
        CALLS,
        include_str!("../../page/webdriver/aliases.js"),
        include_str!("../../page/webdriver/signs.js"),
        include_str!("../../page/webdriver/drag.js"),
        include_str!("../../page/webdriver/focus.js"),
        include_str!("../../page/webdriver/menus.js"),
        include_str!("../../page/webdriver/typing.js"),
        include_str!("../../page/webdriver/host.js"),
    ])
});

static ENTER: LazyLock<String> = LazyLock::new(|| {
    join(&[
        include_str!("../../page/webdriver/call.js"),
        "return enter;",
    ])
});

pub(super) static FIREFOX_INPUT: LazyLock<String> = LazyLock::new(|| {
    join(&[
        include_str!("../../page/webdriver/firefox-input.js"),
        "return input;",
    ])
});

/// To follow a worker's own script, which may begin with a directive.
pub(super) static FOR_WORKERS: LazyLock<String> = LazyLock::new(|| {
    format!(
        "\n;{}",
        join(&[include_str!("../../page/webdriver/worker.js")])
    )
});

/// A worker's script whose calls go to aliases from its start. Its lines keep their numbers.
pub(super) fn aliased_worker(script: &[u8]) -> Vec<u8> {
    /// What must stay first.
    static OPENING: LazyLock<Regex> = LazyLock::new(|| {
        let strict = r#"(\s|//.*\n|(?s:/\*.*?\*/))*["']use strict["']"#;
        Regex::new(&format!(r"(?-u)\A(\xEF\xBB\xBF)?(#!.*\n)?({strict})?"))
            .expect("the pattern is valid")
    });
    let follow = format!("followCalls(origin + '{OWN_PATHS}alias-url', () => location.href);");
    let prelude = format!(";{};", join(&[NATIVES, CALLS, &follow]).replace('\n', " "));
    let (opening, rest) = script.split_at(OPENING.find(script).map_or(0, |found| found.end()));
    [opening, prelude.as_bytes(), rest].concat()
}

/// All that a document runs before the app.
pub(super) fn boot(preloads: &[Preload]) -> String {
    let own = [
        Preload::beside_the_app(&HOST),
        Preload::beside_the_app(&ACTIVITY),
        Preload::isolated(&ISOLATED),
        Preload::isolated("host.listenForKeys()"),
    ];
    let all: String = own.iter().chain(preloads).map(statement).collect();
    // Without the name that is meant for CDP, so that stack traces show the script's real one.
    format!("if (!window[Symbol.for('greenroom')]) {{\n{all}}}").replace("//# sourceURL=", "// ")
}

pub(super) fn statement(script: &Preload) -> String {
    match script.is_isolated {
        true => format!("with ({WORLD}) {{ {}\n}}\n", script.source),
        false => format!("{}\n;", script.source),
    }
}

/// The body of a function that gives an expression's value as the driver would, such as a reference to an element.
pub(super) fn value_of(expression: &str) -> String {
    format!("with ({WORLD}) return ({expression}\n)")
}

/// The body of a function that evaluates `expression` in Greenroom's world. `how` is a `Call` of `call.d.ts`.
pub(super) fn call(how: &Value, expression: &str) -> String {
    format!(
        "return {}({how}, function (world) {{ with (world) return ({expression}\n); }})",
        *ENTER
    )
}
