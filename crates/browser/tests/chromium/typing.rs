//! Text reaches the app's own model.

use greenroom_browser::{Action, Check};

use crate::visit::*;

#[tokio::test]
async fn fills_and_types_into_react_controlled_inputs() {
    let page = visit("typing.html").await;
    let name = || the("Name", "field");
    page.act(name(), Action::Type("er, É😀!".into())).await;
    page.see("Name is [older, É😀!]").await;
    page.act(name(), Action::Fill("新 \"name\"".into())).await;
    page.see("Name is [新 \"name\"]").await;
    page.act(name(), Action::Fill(String::new())).await;
    page.see("Name is []").await;
    page.act(name(), Action::Fill(String::new())).await;
    page.act(the("Due", "field"), Action::Fill("2030-01-02".into()))
        .await;
    page.see("Due is [2030-01-02]").await;
}

#[tokio::test]
async fn fill_replaces_the_content_of_an_editor_that_moves_the_caret() {
    let page = visit("typing.html").await;
    page.act(the("Body", "field"), Action::Fill("Fresh".into()))
        .await;
    page.see("Model is [Fresh]").await;
}

#[tokio::test]
async fn fill_refuses_what_a_field_would_not_take() {
    let page = visit("typing.html").await;
    page.see("Due is").await;
    let fill = || Action::Fill("tomorrow".into());
    assert_says(
        &page.cannot(the("Serial", "field"), fill()).await,
        "read-only",
    );
    assert_says(
        &page.cannot(the("Due", "field"), fill()).await,
        "such as 2030-12-31",
    );
}

#[tokio::test]
async fn compose_exposes_a_box_that_sends_during_composition() {
    let page = visit("typing.html").await;
    page.act(the("Careful", "field"), Action::Compose("你好".into()))
        .await;
    page.expect(!Check::Seen(any("status"))).await;
    page.context
        .press(&"Control+Enter".parse().unwrap(), LONG)
        .await
        .unwrap();
    page.logged("true 你好").await;
    page.act(the("Careless", "field"), Action::Compose("你好".into()))
        .await;
    page.logged("true 你好 sent early").await;
}

#[tokio::test]
async fn passwords_become_secrets_even_when_the_step_fails() {
    let page = visit("typing.html").await;
    page.act(the("Key", "field"), Action::Type("typed-one".into()))
        .await;
    page.cannot(
        the("Locked key", "field"),
        Action::Fill("refused-one".into()),
    )
    .await;
    page.cannot(
        the("Password", "field"),
        Action::Fill("homeless-one".into()),
    )
    .await;
    page.act(the("Name", "field"), Action::Fill("public-one".into()))
        .await;
    let masked =
        ["typed-one", "refused-one", "homeless-one", "public-one"].map(|text| page.masks(text));
    assert_eq!(masked, [true, true, true, false]);
}

#[tokio::test]
async fn a_code_editor_that_loses_the_focus_midway_is_filled_again() {
    let page = visit("stolen.html").await;
    page.act(the("Code", "field"), Action::Fill("return 2".into()))
        .await;
    page.logged("return 2").await;
}
