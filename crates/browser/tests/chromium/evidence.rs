//! Snapshots, pictures and video. Pages that differ only in a covered secret must give the very same picture.

use std::collections::HashSet;

use greenroom_browser::{Action, ContextOptions, Tab};
use tokio::time::timeout;

use crate::visit::*;

const SECRETS: [&str; 2] = ["key-1111-end", "key-2222-end"];

async fn show(page: &Visit, secret: &str) {
    page.open(&format!("secret.html?{secret}#{secret}")).await;
    page.context.settle(LONG).await.unwrap();
}

fn png_size(png: &[u8]) -> [u32; 2] {
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

fn recording() -> ContextOptions<'static> {
    ContextOptions {
        video: true,
        ..Default::default()
    }
}

#[tokio::test]
async fn a_snapshot_of_each_tab_has_the_whole_page_and_no_password() {
    let page = visit("run.html").await;
    let code = "document.body.insertAdjacentHTML('beforeend', '<input type=password aria-label=Key value=' + 'pre' + 'filled>' \
        + '<nav aria-label=Pages><a href=/>Home</a><p hidden>Admin</p><input type=checkbox checked></nav>'); open('frames.html')";
    page.run(code, "done").await;
    page.context.switch_to(Tab::New, LONG).await.unwrap();
    page.context.settle(LONG).await.unwrap();
    let [frames, run] = &page.context.snapshots().await[..] else {
        panic!("there are two tabs");
    };
    assert_eq!((&run.trouble[..], &frames.trouble[..]), (&[][..], &[][..]));
    assert_eq!(
        (run.url.as_str(), run.title.as_str()),
        (page.url("run.html").as_str(), "run")
    );
    assert_eq!(png_size(run.screenshot.as_ref().unwrap()), [1280, 720]);
    assert_eq!(png_size(frames.screenshot.as_ref().unwrap()), [1280, 8000]);
    let (html, outline) = (run.html.as_ref().unwrap(), run.outline.as_ref().unwrap());
    assert_says(html, "<input type=\"password\" aria-label=\"Key\">");
    assert_says(
        outline,
        "textbox \"Key\"\nnavigation \"Pages\"\n  link \"Home\"\n  checkbox [checked]",
    );
    assert!(!html.contains("prefilled") && !outline.contains("prefilled"));
    assert_says(
        frames.outline.as_ref().unwrap(),
        "\n  paragraph\n    text \"Dear customer\"",
    );
}

#[tokio::test]
async fn a_page_that_hangs_still_gives_its_url_and_says_why_no_more() {
    let page = visit("trouble.html").await;
    let _ = timeout(SHORT * 3, page.click("Loop")).await;
    let snapshot = page.context.snapshots().await.remove(0);
    assert_eq!(snapshot.url, page.url("trouble.html").as_str());
    assert_eq!(snapshot.trouble, ["the page is not responding after 2s"]);
}

#[tokio::test]
async fn secrets_are_covered_in_every_kind_of_picture() {
    let page = visit("failed.html").await;
    let pictures = async |secret| {
        show(&page, secret).await;
        [
            page.context.screenshot().await.unwrap(),
            page.context.picture(None).await.unwrap().jpeg,
            page.context.snapshots().await.remove(0).screenshot.unwrap(),
        ]
    };
    let plain = pictures(SECRETS[0]).await;
    SECRETS.iter().for_each(|secret| page.secrets.add(secret));
    let covered = [pictures(SECRETS[0]).await, pictures(SECRETS[1]).await];
    assert!(covered[0] == covered[1] && covered[0] != plain);
    assert!(pictures("key-3333-end").await != pictures("key-4444-end").await);
}

#[tokio::test]
async fn a_picture_has_its_targets_box_through_frames() {
    let page = visit("run.html").await;
    let code = "await embed(elsewhere + '/failed.html'); \
        Object.assign(document.querySelector('iframe'), { title: 'Inner', style: 'position: fixed; left: 100px; top: 200px; border: 5px solid' })";
    page.run(code, "done").await;
    let text = inside(any("paragraph"), the("Inner", "frame"));
    let picture = page.context.picture(Some(&text)).await.unwrap();
    assert!(picture.jpeg.starts_with(b"\xff\xd8"));
    let target = picture.target.unwrap();
    assert_eq!((target.x, target.y, target.width), (113.0, 221.0, 284.0));
    assert_eq!(
        page.context
            .picture(Some(&any("dialog")))
            .await
            .unwrap()
            .target,
        None
    );
}

#[tokio::test]
async fn a_video_never_shows_a_secret_that_is_known() {
    let page = visit_with(recording(), "failed.html").await;
    SECRETS.iter().for_each(|secret| page.secrets.add(secret));
    // A frame with no scripts is blurred as well if it was still loading, so a covered page has more than one look.
    let mut endings = [HashSet::new(), HashSet::new()];
    for _ in 0..8 {
        for (secret, seen) in SECRETS.iter().zip(&mut endings) {
            let before = page.context.frames().await.len();
            show(&page, secret).await;
            eventually(async || page.context.frames().await.len() > before).await;
            seen.insert(still(&page).await);
        }
        if !endings[0].is_disjoint(&endings[1]) {
            break;
        }
    }
    assert!(!endings[0].is_disjoint(&endings[1]));
    show(&page, "key-3333-end").await;
    assert!(!endings[0].contains(&still(&page).await));
}

#[tokio::test]
async fn a_video_drops_what_showed_a_secret_before_it_was_known() {
    let page = visit_with(recording(), "run.html").await;
    page.act(any("textbox"), Action::Hover).await;
    let harmless = still(&page).await;
    show(&page, SECRETS[0]).await;
    let exposed = still(&page).await;
    page.secrets.add(SECRETS[0]);
    let covered = still(&page).await;
    let frames: HashSet<_> = (page
        .context
        .frames()
        .await
        .into_iter()
        .map(|(_, jpeg)| jpeg))
    .collect();
    assert!(frames.contains(&harmless));
    assert!(covered != harmless);
    assert!(!frames.contains(&exposed));
}

/// The video's last frame, once no more are coming.
async fn still(page: &Visit) -> Vec<u8> {
    let mut last = page.context.frames().await.pop();
    loop {
        tokio::time::sleep(SHORT).await;
        let before = std::mem::replace(&mut last, page.context.frames().await.pop());
        if let Some((_, jpeg)) = before.filter(|before| Some(before) == last.as_ref()) {
            return jpeg;
        }
    }
}
