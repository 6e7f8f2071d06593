//! An absence counts only once the page has settled.

use std::sync::Arc;

use greenroom_browser::{Check, ContextOptions};

use crate::visit::*;

fn no_error() -> Check {
    !Check::Text("It went wrong".into())
}

#[tokio::test]
async fn waits_for_all_that_a_click_causes() {
    let page = visit("settle.html").await;
    for button in ["Fetch", "Chain", "Body", "Stream", "Leave"] {
        page.open("settle.html").await;
        page.click(button).await;
        page.context.settle(LONG).await.unwrap();
        let error = Check::Text("It went wrong".into());
        let at_once = page.context.expect(&error, Default::default());
        assert_eq!(at_once.await, Ok(()), "{button}");
    }
}

#[tokio::test]
async fn an_error_that_follows_a_request_is_not_missed() {
    let page = visit("settle.html#long-poll").await;
    page.click("Fetch").await;
    let said = said(page.context.expect(&no_error(), SHORT * 8).await);
    assert_says(&said, "the page shows \"It went wrong\"");
}

#[tokio::test]
async fn what_is_about_to_be_animated_in_is_not_absent() {
    let page = visit("entrance.html").await;
    page.expect(no_error()).await;
    for button in ["Fade", "Slide", "Grow", "Late"] {
        for absence in [no_error(), !Check::Seen(any("alert"))] {
            page.click(button).await;
            let verdict = page.context.expect(&absence, SHORT / 2).await;
            assert!(verdict.is_err(), "{button}: {absence:?}");
        }
    }
}

#[tokio::test]
async fn streams_polls_and_endless_timers_do_not_block() {
    let page = visit("settle.html#busy").await;
    page.expect(no_error()).await;
    page.open("settle.html?again#long-poll").await;
    page.click("Succeed").await;
    page.expect(no_error()).await;
}

#[tokio::test]
async fn a_stream_that_stays_open_fails_no_step_however_short() {
    let page = visit("run.html").await;
    page.run("await fetch('/events')", "done").await;
    let short = std::time::Duration::from_millis(600);
    assert_eq!(page.context.settle(short).await, Ok(()));
}

#[tokio::test]
async fn a_request_that_never_ends_is_named_unless_it_may_stay_open() {
    let mut page = visit("settle.html").await;
    page.click("Hang").await;
    let request = format!("GET {} has not finished", page.url("log.js?delay=600000"));
    assert_says(&page.refute(no_error()).await, &request);
    let options = ContextOptions {
        open_requests: Some(Arc::new(|method, url| {
            method == "GET" && url.ends_with("600000")
        })),
        ..Default::default()
    };
    page.renew(options, "settle.html").await;
    page.click("Hang").await;
    page.expect(no_error()).await;
}

#[tokio::test]
async fn nothing_is_absent_from_a_blank_page() {
    let page = visit("settle.html").await;
    page.click("Unmount").await;
    page.context.settle(LONG).await.unwrap();
    assert_says(&page.refute(no_error()).await, "the page is blank");
    let unopened = page.browser.new_context(Default::default()).await.unwrap();
    assert_says(
        &said(unopened.expect(&no_error(), LONG).await),
        "no page is open",
    );
}
