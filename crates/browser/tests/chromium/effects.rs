//! Uploads, downloads, dialogs and tabs.

use std::path::PathBuf;

use greenroom_browser::{Action, Check, Dialog, Tab};

use crate::visit::*;

const AWKWARD: &str = "素材 中文 @#$%.txt";

fn file(page: &Visit, name: &str, content: &str) -> PathBuf {
    let path = page.scratch.path().join(name);
    std::fs::write(&path, content).unwrap();
    path
}

#[tokio::test]
async fn uploads_to_inputs_choosers_and_drop_zones_in_any_frame() {
    let page = visit("files.html?framing").await;
    for frame in [None, Some(the("Inner", "frame"))] {
        let placed = |element| frame.iter().cloned().fold(element, inside);
        let mut log = Vec::new();
        for (name, kind) in [
            ("Photo", "field"),
            ("Unseen", "field"),
            ("Attach", "button"),
            ("Pick", "button"),
            ("Drop here", "text"),
            ("Browse", "text"),
        ] {
            let upload = Action::Upload(vec![file(&page, AWKWARD, name)]);
            page.act(placed(the(name, kind)), upload).await;
            log.push(format!("{AWKWARD}={name}"));
            page.expect(Check::Value(placed(any("status")), log.join(" ")))
                .await;
        }
    }
}

#[tokio::test]
async fn an_upload_that_nothing_takes_fails() {
    let page = visit("files.html").await;
    let two = vec![file(&page, "a", "1"), file(&page, "b", "2")];
    for (name, kind, files, why) in [
        ("Photo", "field", &two[..], "it takes only one file"),
        ("Idle", "button", &two[..1], "opens no file chooser"),
        (
            "Photo",
            "field",
            &["none.txt".into()],
            "cannot upload none.txt: No such file",
        ),
    ] {
        assert_says(
            &page
                .cannot(the(name, kind), Action::Upload(files.into()))
                .await,
            why,
        );
    }
    page.act(the("Unseen", "field"), Action::Upload(two)).await;
    page.logged("a=1 b=2").await;
}

#[tokio::test]
async fn a_download_is_seen_afterwards_by_its_own_context_and_not_after_the_next_action() {
    let page = visit("files.html").await;
    let other = page.browser.new_context(Default::default()).await.unwrap();
    page.act(the("Report", "link"), Action::Click).await;
    page.act(the("Notes", "link"), Action::Click).await;
    let notes = page.context.download("no*s *.txt", LONG).await.unwrap();
    assert_eq!(
        (notes.name.as_str(), &notes.bytes[..]),
        ("notes 2030.txt", &b"notes"[..])
    );
    for _ in 0..2 {
        assert_eq!(
            page.context.download("报告.csv", LONG).await.unwrap().bytes,
            b"a,b"
        );
    }
    assert_says(
        &said(other.download("*", SHORT).await),
        "nothing was downloaded",
    );
    assert_says(
        &said(page.context.download("notes", SHORT).await),
        "\"notes 2030.txt\"",
    );
    page.click("Idle").await;
    assert_says(
        &said(page.context.download("报告.csv", SHORT).await),
        "has not come again",
    );
}

#[tokio::test]
async fn dialogs_get_their_answers_in_order() {
    let page = visit("run.html").await;
    for answer in [
        Dialog::Dismiss,
        Dialog::Accept(Some("名".into())),
        Dialog::Accept(None),
        Dialog::Dismiss,
    ] {
        page.context.answer_next_dialog(answer);
    }
    page.run(
        "return [confirm('Delete it?'), prompt('Name', 'a'), prompt('Name', 'b')]",
        "false,名,b",
    )
    .await;
    assert_eq!(page.context.unused_dialog_answers(), 1);
    page.expect(Check::Dialog("Delete".into())).await;
    assert_says(
        &page.refute(Check::Dialog("Keep".into())).await,
        "dialogs said \"Delete it?\"",
    );
}

#[tokio::test]
async fn a_tab_that_closed_itself_is_still_known_to_have_opened() {
    let page = visit("run.html").await;
    page.expect(!Check::TabOpened(page.url("run.html"))).await;
    let code = "const tab = open('run.html?state=x#close()'); while (!tab.closed) await sleep(10); open('/moved')";
    page.run(code, "done").await;
    for url in ["run.html", "run.html?state=x", "moved", "echo/200"] {
        page.expect(Check::TabOpened(page.url(url))).await;
    }
    let said = page
        .refute(Check::TabOpened(page.url("run.html?state=y")))
        .await;
    assert_says(&said, "run.html?state=x");
    assert_says(
        &page.refute(!Check::TabOpened(page.url("moved"))).await,
        "a tab has opened at",
    );
}

#[tokio::test]
async fn goes_forward_and_closes_tabs() {
    let page = visit("failed.html").await;
    let context = &page.context;
    page.open("run.html").await;
    assert_says(
        &said(context.go_forward(LONG).await),
        "no page to go forward to",
    );
    context.go_back(LONG).await.unwrap();
    context.go_forward(LONG).await.unwrap();
    page.run(
        "sessionStorage.kept = 1; open().document.write('Written by the opener')",
        "done",
    )
    .await;
    context.switch_to(Tab::New, LONG).await.unwrap();
    context.close_tab(LONG).await.unwrap();
    page.see("Result: done").await;
    context.close_tab(LONG).await.unwrap();
    page.open("run.html").await;
    page.run("return sessionStorage.length", "0").await;
}

#[tokio::test]
async fn a_pop_up_can_be_used_at_once_however_it_was_opened() {
    let page = visit("run.html").await;
    for code in [
        "open('failed.html?delay=200')",
        "open(elsewhere + '/failed.html?delay=200', '', 'noopener')",
        "open().document.body.append('It went wrong')",
        "const { document } = open(); document.write('It went wrong'); document.close()",
    ] {
        page.run(code, "done").await;
        page.context.switch_to(Tab::New, LONG).await.unwrap();
        page.refute(!Check::Text("It went wrong".into())).await;
        page.see("It went wrong").await;
        page.context.switch_to(Tab::First, LONG).await.unwrap();
    }
}
