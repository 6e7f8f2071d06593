//! The pointer's other uses.

use greenroom_browser::{Action, Check};

use crate::visit::*;

#[tokio::test]
async fn double_clicks_right_clicks_hovers_and_scrolls() {
    let page = visit("gestures.html").await;
    page.act(the("File", "button"), Action::DoubleClick).await;
    page.act(the("File", "button"), Action::RightClick).await;
    page.act(the("Locked", "button"), Action::Hover).await;
    page.see("Ask an admin").await;
    page.act(the("The end", "text"), Action::ScrollTo).await;
    page.context.settle(LONG).await.unwrap();
    let log = Check::Value(the("#log", "selector"), "twice menu more".into());
    page.context.expect(&log, Default::default()).await.unwrap();
    let said = page
        .cannot(the("Locked", "button"), Action::DoubleClick)
        .await;
    assert_says(
        &said,
        "cannot double-click the \"Locked\" button after 400ms: it is not enabled",
    );
}

#[tokio::test]
async fn a_click_outside_closes_a_dialog_and_hits_no_control() {
    let page = visit("gestures.html").await;
    page.act(the("File", "button"), Action::ClickOutside).await;
    page.click("Open").await;
    let said = page.cannot(the("File", "button"), Action::Hover).await;
    assert_says(&said, "not under the pointer");
    page.act(any("dialog"), Action::ClickOutside).await;
    page.logged("closed").await;
}

#[tokio::test]
async fn a_label_in_a_diagram_is_clicked_through_to_the_shape_under_it() {
    let page = visit("gestures.html").await;
    page.act(the("Inject", "text"), Action::Click).await;
    page.logged("node").await;
    let said = page.cannot(the("Buried", "text"), Action::Click).await;
    assert_says(&said, "covered by <rect");
}

#[tokio::test]
async fn drags_by_html_and_by_pointer_events() {
    let page = visit("gestures.html").await;
    let to = |name| Action::DragTo(the(name, "element"));
    page.act(the("knob", "element"), to("bin")).await;
    for source in ["knob", "card"] {
        let missing = page
            .context
            .act(&the(source, "element"), to("nowhere"), SHORT * 2)
            .await;
        assert_says(&said(missing), "no \"nowhere\" element");
    }
    page.act(the("card", "element"), to("done")).await;
    page.logged("knob on bin knob on nothing card dropped")
        .await;
}

#[tokio::test]
async fn selects_just_the_options_given() {
    let page = visit("gestures.html").await;
    let both = || Action::SelectMany(vec!["b".into(), "c".into()]);
    page.act(the("Tags", "field"), both()).await;
    page.logged("b,c").await;
    assert_says(
        &page.cannot(the("One", "field"), both()).await,
        "exactly one option",
    );
}
