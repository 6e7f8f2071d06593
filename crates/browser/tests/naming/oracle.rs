//! Each role and each name is the one that Playwright gives, but for those in `differences.json`.

use std::collections::{BTreeMap, BTreeSet};

use greenroom_browser::Kind;
use serde::Deserialize;
use tokio::process::Command;

use crate::{HERE, launch};

const NOT_ROLES: &str =
    "field text image element frame area selector document generic none presentation";

#[derive(Deserialize)]
struct Comparison {
    compared: usize,
    differences: BTreeSet<String>,
}

async fn agrees_on(entry: &str) {
    let (browser, _scratch) = launch().await;
    let is_role = |word: &&str| NOT_ROLES.split(' ').all(|other| other != *word);
    let roles: Vec<_> = Kind::words().filter(is_role).collect();
    let output = Command::new("node")
        .args(["compare.js", browser.debugging_url().unwrap()])
        .args([&roles.join(" "), entry])
        .current_dir(HERE)
        .kill_on_drop(true)
        .output()
        .await
        .unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{complaint}");
    let found: Comparison = serde_json::from_slice(&output.stdout).unwrap();
    let mut known: BTreeMap<String, BTreeMap<String, String>> =
        serde_json::from_str(include_str!("differences.json")).unwrap();
    let known = known.remove(entry).unwrap_or_default();
    assert_eq!(found.differences, known.into_keys().collect());
    assert!(found.compared + found.differences.len() > 0);
    println!("{entry}: {} elements", found.compared);
}

#[tokio::test]
async fn mui() {
    agrees_on("libraries/mui.jsx").await;
}

#[tokio::test]
async fn radix() {
    agrees_on("libraries/radix.jsx").await;
}

#[tokio::test]
async fn shoelace() {
    agrees_on("libraries/shoelace.jsx").await;
}

#[tokio::test]
async fn editors() {
    for editor in ["prosemirror", "lexical", "codemirror", "monaco"] {
        agrees_on(&format!("../editors/{editor}.js")).await;
    }
}
