//! Sign-in state, saved and restored.

use greenroom_browser::{ContextOptions, Cookie, StorageState};

use crate::visit::*;

const DATABASE: &str =
    "the database has 1 by mail, 1970, 7,8, 9, a set of 2, itself, null and no file";

fn starting_from(state: &StorageState) -> ContextOptions<'_> {
    ContextOptions {
        state: Some(state),
        ..Default::default()
    }
}

async fn signed_in() -> Visit {
    let page = visit("session.html").await;
    page.click("Sign in").await;
    page.see("Signed in").await;
    page
}

#[tokio::test]
async fn state_is_restored_once_and_its_cookies_are_secrets() {
    let mut page = signed_in().await;
    let saved = serde_json::to_value(page.context.storage_state().await.unwrap()).unwrap();
    assert!(page.masks("from-the-server") && page.masks("from-a-script"));
    assert_eq!(saved["origins"][0]["localStorage"][0]["value"], "admin");
    let state: StorageState = serde_json::from_value(saved).unwrap();
    page.renew(starting_from(&state), "session.html").await;
    page.see("admin with script=from-a-script").await;
    assert_says(
        &said(page.context.go_back(LONG).await),
        "no page to go back to",
    );
    page.click("Sign out").await;
    page.context.reload(LONG).await.unwrap();
    page.see("nobody with script").await;
    page.renew(Default::default(), "session.html").await;
    page.see("nobody with no cookie").await;
}

#[tokio::test]
async fn a_cookie_is_a_secret_as_soon_as_it_is_sent() {
    let page = visit("session.html").await;
    page.click("Sign in").await;
    eventually(async || page.masks("from-the-server")).await;
}

#[tokio::test]
async fn session_storage_and_databases_are_there_before_the_first_script() {
    let mut page = signed_in().await;
    let state = page.context.storage_state().await.unwrap();
    page.renew(starting_from(&state), "session.html").await;
    page.see("this tab has a-tab-token").await;
    page.see(DATABASE).await;
}

#[tokio::test]
async fn an_origin_that_was_left_is_saved_too() {
    let mut page = signed_in().await;
    let mut elsewhere = page.url("failed.html");
    elsewhere.set_host(Some("127.0.0.1")).unwrap();
    page.context.open(&elsewhere, LONG).await.unwrap();
    let state = page.context.storage_state().await.unwrap();
    page.see("It went wrong").await;
    page.renew(starting_from(&state), "session.html").await;
    page.see("admin with").await;
    page.see(DATABASE).await;
}

#[tokio::test]
async fn playwright_reads_the_saved_state() {
    let page = signed_in().await;
    let state = serde_json::to_string(&page.context.storage_state().await.unwrap()).unwrap();
    let shown = node("restore.js", &[&state, page.url("session.html").as_str()]).await;
    assert_says(&shown, "admin with script=from-a-script");
    assert_says(&shown, DATABASE);
}

#[tokio::test]
async fn cookies_can_be_read_replaced_and_removed() {
    let page = signed_in().await;
    let cookies = page.context.cookies().await.unwrap();
    let named = |name| cookies.iter().find(|cookie| cookie.name == name).unwrap();
    assert!(named("id").http_only);
    for (expires, shown) in [(-1.0, "with script=other"), (1.0, "with no cookie")] {
        let changed = Cookie {
            value: "other".into(),
            expires,
            ..named("script").clone()
        };
        page.context.set_cookies(&[changed]).await.unwrap();
        page.context.reload(LONG).await.unwrap();
        page.see(shown).await;
    }
}
