//! Browsers, contexts and tabs, in good times and bad.

use std::process::Stdio;

use greenroom_browser::{Action, Browser, Check, Launch, Tab};
use rustix::process::{Pid, Signal, getpgrp, kill_process_group};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::net::TcpListener;
use tokio::process::Command;
use tokio::time::{sleep, timeout};

use crate::visit::*;

#[tokio::test]
async fn goes_back_reloads_and_switches_tabs() {
    let page = visit("trouble.html").await;
    let context = &page.context;
    assert_says(&said(context.go_back(LONG).await), "no page to go back to");
    assert_says(
        &said(context.switch_to(Tab::New, SHORT).await),
        "no new tab",
    );
    page.click("Edit").await;
    page.open("failed.html").await;
    context.go_back(LONG).await.unwrap();
    page.act(the("Pop up", "link"), Action::Click).await;
    context.switch_to(Tab::New, LONG).await.unwrap();
    page.expect(Check::Url(page.url("trouble.html?popup")))
        .await;
    page.click("Close").await;
    assert_says(
        &said(context.expect(&Check::Text("never".into()), LONG).await),
        "has closed",
    );
    context.switch_to(Tab::First, LONG).await.unwrap();
    context.reload(LONG).await.unwrap();
    page.expect(Check::Url(page.url("trouble.html"))).await;
    assert!(context.screenshot().await.unwrap().starts_with(b"\x89PNG"));
}

#[tokio::test]
async fn open_says_why_a_page_did_not_come() {
    let page = visit("failed.html").await;
    // Bound, so that it stays ours, but not listening.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let refusing = format!("http://{}/", socket.local_addr().unwrap())
        .parse()
        .unwrap();
    assert_says(
        &said(page.context.open(&refusing, LONG).await),
        "nothing is listening there",
    );
    page.refute(!Check::Text("Welcome".into())).await;
    let slow = page.url("failed.html?delay=600000");
    assert_says(
        &said(page.context.open(&slow, SHORT * 5).await),
        "has not answered",
    );
}

#[tokio::test]
async fn an_unexpected_dialog_fails_this_step_or_the_next() {
    let page = visit("trouble.html").await;
    let alert = page
        .context
        .act(&the("Alert", "button"), Action::Click, LONG)
        .await;
    assert_eq!(
        said(alert),
        "the page opened an unexpected alert: \"Out of paper\""
    );
    let click = page
        .context
        .act(&the("Later", "button"), Action::Click, LONG)
        .await;
    assert_says(
        &said(click.and(page.context.settle(LONG).await)),
        "confirm: \"Sure?\"",
    );
}

#[tokio::test]
async fn an_endless_loop_or_a_crash_costs_only_its_context() {
    let mut page = visit("trouble.html").await;
    assert_says(
        &page.cannot(the("Loop", "button"), Action::Click).await,
        "endless loop",
    );
    assert!(timeout(LONG, page.context.screenshot()).await.is_ok());
    page.renew(Default::default(), "trouble.html").await;
    let crash = page
        .context
        .open(&"chrome://kill".parse().unwrap(), LONG)
        .await;
    let after = page
        .context
        .expect(&Check::Text("never".into()), LONG)
        .await;
    assert_says(&(said(crash) + &said(after)), "the page crashed");
    page.renew(Default::default(), "failed.html").await;
    page.see("It went wrong").await;
}

#[tokio::test]
async fn a_context_closes_after_a_step_was_dropped_in_another_task() {
    let Visit {
        context,
        browser,
        scratch,
        ..
    } = visit("trouble.html").await;
    let dropped = tokio::spawn(async move {
        let button = the("Loop", "button");
        assert!(
            timeout(SHORT, context.act(&button, Action::Click, LONG))
                .await
                .is_err()
        );
        context.close().await;
    });
    timeout(LONG / 2, dropped).await.unwrap().unwrap();
    browser.close().await;
    assert!(!browser.is_alive());
    assert_eq!(scratch.path().read_dir().unwrap().count(), 0);
}

#[tokio::test]
async fn a_browser_that_dies_or_never_starts_says_so() {
    let page = visit("failed.html").await;
    let scratch = page.scratch.path();
    let group = groups_mentioning(scratch.to_str().unwrap()).await[0];
    assert_ne!(group, getpgrp(), "Ctrl-C would reach it");
    kill_process_group(group, Signal::KILL).unwrap();
    let failure = page
        .context
        .expect(&Check::Text("never".into()), LONG)
        .await;
    assert!(failure.unwrap_err().browser_died && !page.browser.is_alive());
    for program in ["false", "/no/such/browser"] {
        let executable = Some(program.into());
        let refused = Browser::launch(Launch {
            executable,
            ..launch(scratch)
        })
        .await;
        assert_says(&refused.err().unwrap().to_string(), "GREENROOM_CHROMIUM");
    }
}

/// Runs itself again as the process to be killed, since only a new process can have another environment.
#[tokio::test]
async fn uses_no_proxy_for_loopback_and_does_not_outlive_a_kill() {
    if std::env::var_os("AS_THE_KILLED_PROCESS").is_some() {
        let page = visit("frames.html").await;
        page.expect(Check::Seen(inside(any("button"), the("Preview", "frame"))))
            .await;
        println!("\nprofile in {}", page.scratch.path().display());
        return sleep(LONG).await;
    }
    let proxy = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = format!("http://{}", proxy.local_addr().unwrap());
    let temporary = tempfile::tempdir().unwrap();
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args(["--nocapture", "uses_no_proxy_for_loopback"])
        .envs(
            ["HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"].map(|name| (name, &address)),
        )
        .envs([
            ("NO_PROXY", ""),
            ("no_proxy", ""),
            ("AS_THE_KILLED_PROCESS", "1"),
        ])
        .env("TMPDIR", temporary.path())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    let profile = loop {
        if let Some(path) = lines
            .next_line()
            .await
            .unwrap()
            .unwrap()
            .strip_prefix("profile in ")
        {
            break path.to_owned();
        }
    };
    if let Ok(Ok((caller, _))) = timeout(SHORT, proxy.accept()).await {
        panic!(
            "the proxy was asked: {:?}",
            BufReader::new(caller).lines().next_line().await
        );
    }
    assert!(!groups_mentioning(&profile).await.is_empty());
    child.kill().await.unwrap();
    eventually(async || groups_mentioning(&profile).await.is_empty()).await;
}

/// The process group of each process with this in its command line.
async fn groups_mentioning(text: &str) -> Vec<Pid> {
    let listing = Command::new("ps")
        .args(["-Aww", "-o", "pgid=,args="])
        .output()
        .await
        .unwrap();
    let listing = String::from_utf8_lossy(&listing.stdout);
    let lines = listing.lines().filter(|line| line.contains(text));
    lines
        .filter_map(|line| Pid::from_raw(line.split_whitespace().next()?.parse().ok()?))
        .collect()
}

#[tokio::test]
async fn a_browser_that_crashes_as_it_starts_is_started_once_more() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let mut settings = launch(folder.path());
    let real = greenroom_browser::find_chromium(settings.executable.as_deref(), false);
    let script = format!(
        "#!/bin/sh\n[ -e \"$0.ran\" ] || {{ touch \"$0.ran\"; exit 139; }}\nexec '{}' \"$@\"\n",
        real.unwrap().display()
    );
    let path = folder.path().join("crasher");
    std::fs::write(&path, script).unwrap();
    std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
    settings.executable = Some(path);
    let browser = greenroom_browser::Browser::launch(settings).await.unwrap();
    assert!(browser.is_alive() && folder.path().join("crasher.ran").exists());
}
