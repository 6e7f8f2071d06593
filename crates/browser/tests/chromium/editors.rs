//! Real editors from npm get the text into their own models.

use greenroom_browser::Action;

use crate::site::esbuild;
use crate::visit::*;

const CODE: &str = "if (a) {\n    你好(\"👩‍👩‍👧\n}";

async fn bundle(editor: &str) {
    let bundled = esbuild(editor)
        .arg(concat!(
            "--outdir=",
            env!("CARGO_TARGET_TMPDIR"),
            "/bundles"
        ))
        .status();
    assert!(bundled.await.unwrap().success());
}

async fn writes_into(page: &Visit, long: &str) {
    page.logged("Old\nwords").await;
    for (action, model) in [
        (Action::Type("! 中😀".into()), "Old\nwords! 中😀"),
        (Action::Fill("新しい 😀 text".into()), "新しい 😀 text"),
        (Action::Type("\n第二 👍🏽".into()), "新しい 😀 text\n第二 👍🏽"),
        (Action::Fill(long.into()), long),
        (Action::Fill(String::new()), ""),
        (Action::Compose("你好".into()), "你好"),
    ] {
        page.act(the("Body", "field"), action).await;
        page.logged(model).await;
    }
}

async fn works_with(editor: &str, long: &str) -> Visit {
    bundle(editor).await;
    let page = visit(&format!("editor.html?{editor}")).await;
    writes_into(&page, long).await;
    page
}

#[tokio::test]
async fn prosemirror() {
    works_with("prosemirror", "一\ntwo").await;
}

#[tokio::test]
async fn lexical() {
    works_with("lexical", "一\ntwo").await;
}

#[tokio::test]
async fn codemirror() {
    works_with("codemirror", CODE).await;
}

#[tokio::test]
async fn monaco() {
    let page = works_with("monaco", CODE).await;
    page.open("failed.html").await;
    page.open("editor.html?monaco#textarea").await;
    writes_into(&page, CODE).await;
}
