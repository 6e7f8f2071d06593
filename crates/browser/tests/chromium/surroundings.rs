//! The device, the clock, the clipboard, and other ways to launch.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;
use std::time::{Duration, Instant, UNIX_EPOCH};

use greenroom_browser::{
    Action, Browser, Check, ColorScheme, ContextOptions, Launch, Setting, Tab,
};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Command;

use crate::visit::*;

const HOUR: Duration = Duration::from_secs(3600);

#[tokio::test]
async fn settings_hold_in_open_pages_and_later_ones() {
    let options = ContextOptions {
        settings: vec![
            Setting::Locale("de-DE".into()),
            Setting::TimeZone("Asia/Tokyo".into()),
        ],
        ..Default::default()
    };
    let page = visit_with(options, "run.html").await;
    let set = async |setting| page.context.set(setting, LONG).await;
    set(Setting::Viewport {
        width: 400,
        height: 600,
    })
    .await
    .unwrap();
    set(Setting::ColorScheme(ColorScheme::Dark)).await.unwrap();
    let report = "return [innerWidth, matchMedia('(prefers-color-scheme: dark)').matches, navigator.language, \
        (0.5).toLocaleString(), new Date(0).getHours(), navigator.userAgent.includes('Chrome')].join(' ')";
    page.run(report, "400 true de-DE 0,5 9 true").await;
    page.run("open(elsewhere + '/run.html')", "done").await;
    page.context.switch_to(Tab::New, LONG).await.unwrap();
    page.run(report, "400 true de-DE 0,5 9 true").await;
    let reach =
        "return [navigator.onLine, await fetch('log.js').then(() => 'reached', () => 'cut off')]";
    for (offline, result) in [(true, "false,cut off"), (false, "true,reached")] {
        set(Setting::Offline(offline)).await.unwrap();
        page.run(reach, result).await;
    }
    assert_says(
        &said(set(Setting::TimeZone("Mars/Base".into())).await),
        "is not a time zone",
    );
    assert_says(
        &said(set(Setting::Locale("German".into())).await),
        "is not a locale",
    );
}

#[tokio::test]
async fn the_clock_is_set_and_fires_timers_in_order_as_it_advances() {
    let options = ContextOptions {
        clock: true,
        ..Default::default()
    };
    let page = visit_with(options, "run.html").await;
    let new_year = UNIX_EPOCH + Duration::from_secs(1_893_456_000);
    page.context.set_clock(new_year, LONG).await.unwrap();
    let start = "window.seen = []; const note = (name) => seen.push(name + new Date().getUTCHours()); \
        setInterval(note, 2 * 3600e3, 'every'); setTimeout(() => setTimeout(note, 3600e3, 'chained'), 2 * 3600e3); \
        clearTimeout(setTimeout(note, 3600e3, 'cancelled')); setTimeout(note, 6 * 3600e3, 'later'); \
        (function busy() { setTimeout(busy, 1000); })(); return new Date().getUTCFullYear()";
    page.run(start, "2030").await;
    page.context.advance_clock(5 * HOUR, LONG).await.unwrap();
    page.run("return seen", "every2,chained3,every4").await;
    page.open("run.html?next").await;
    let now = "return [new Date().toISOString().slice(0, 13), new Date() instanceof Date, \
        new Intl.DateTimeFormat('en', { year: 'numeric' }).format()]";
    page.run(now, "2030-01-01T05,true,2030").await;
}

#[tokio::test]
async fn a_page_that_began_on_the_real_clock_cannot_be_advanced() {
    let page = visit("run.html").await;
    assert_says(
        &said(page.context.advance_clock(HOUR, LONG).await),
        "set the clock before",
    );
}

#[tokio::test]
async fn the_clipboard_is_written_pasted_and_read() {
    let page = visit("run.html").await;
    page.run("await navigator.clipboard.writeText('copied 😀')", "done")
        .await;
    page.expect(Check::Clipboard("copied 😀".into())).await;
    assert_says(
        &page.refute(Check::Clipboard("copied".into())).await,
        "it is \"copied 😀\"",
    );
    page.context.close_tab(LONG).await.unwrap();
    page.context.set_clipboard("贴", LONG).await.unwrap();
    page.open("run.html").await;
    assert_eq!(page.context.clipboard(LONG).await.unwrap(), "贴");
    page.act(any("textbox"), Action::Click).await;
    page.context
        .press(&"ControlOrMeta+v".parse().unwrap(), LONG)
        .await
        .unwrap();
    page.expect(Check::Value(any("textbox"), "贴".into())).await;
}

/// One second of a square wave at 500 Hz.
fn tone() -> Vec<u8> {
    let samples = (0..16_000).flat_map(|at| [9000_i16, -9000][at / 16 % 2].to_le_bytes());
    let format = [16, 0x1_0001, 16_000, 32_000, 0x10_0002]
        .map(u32::to_le_bytes)
        .concat();
    let sizes = [32_036, 32_000].map(u32::to_le_bytes);
    let head = [
        b"RIFF",
        &sizes[0][..],
        b"WAVEfmt ",
        &format,
        b"data",
        &sizes[1],
    ]
    .concat();
    head.into_iter().chain(samples).collect()
}

#[tokio::test]
async fn the_microphone_plays_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("100%.wav");
    let with_it = |launch| Launch {
        microphone: Some(path.clone()),
        ..launch
    };
    std::fs::write(&path, "ID3").unwrap();
    let refused = Browser::launch(with_it(launch(folder.path()))).await;
    assert_says(&refused.err().unwrap().message, "not a WAV file");
    std::fs::write(&path, tone()).unwrap();
    let page = visit_in(with_it, Default::default(), "run.html").await;
    let listen = "const audio = new AudioContext({ sampleRate: 16000 }); const ear = new AnalyserNode(audio, { fftSize: 256 }); \
        audio.createMediaStreamSource(await navigator.mediaDevices.getUserMedia({ audio: true })).connect(ear); \
        const bins = new Float32Array(128); \
        do { await sleep(50); ear.getFloatFrequencyData(bins); } while (bins.indexOf(Math.max(...bins)) * 62.5 !== 500); \
        return (await navigator.permissions.query({ name: 'microphone' })).state";
    page.run(listen, "granted").await;
}

#[tokio::test]
async fn a_microphone_that_does_not_loop_falls_silent() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tone.wav");
    let mut sound = tone();
    // Its last tenth of a second, which is less than the page takes for the end.
    sound.iter_mut().rev().take(3200).for_each(|byte| *byte = 0);
    std::fs::write(&path, sound).unwrap();
    let once = |launch| Launch {
        microphone: Some(path),
        microphone_loops: false,
        ..launch
    };
    let page = visit_in(once, Default::default(), "run.html").await;
    // Unprocessed, or the browser would take a steady tone for noise and silence it itself.
    let listen = "const audio = new AudioContext(); const ear = new AnalyserNode(audio); const samples = new Float32Array(2048); \
        const raw = { echoCancellation: false, noiseSuppression: false, autoGainControl: false }; \
        audio.createMediaStreamSource(await navigator.mediaDevices.getUserMedia({ audio: raw })).connect(ear); \
        const hears = async () => (await sleep(20), ear.getFloatTimeDomainData(samples), samples.some(Boolean)); \
        while (!(await hears())); \
        for (let silent = 0; silent < 50; ) silent = (await hears()) ? 0 : silent + 1";
    page.run(listen, "done").await;
}

#[tokio::test]
async fn playwright_drives_the_live_page_through_the_debugging_port() {
    let with_port = |launch| Launch {
        debugging_port: true,
        ..launch
    };
    let page = visit_in(with_port, Default::default(), "framed.html").await;
    node(
        "attach.js",
        &[
            page.browser.debugging_url().unwrap(),
            &page.context.target_id(),
        ],
    )
    .await;
    page.click("Publish").await;
    page.logged("published published").await;
}

#[tokio::test]
async fn a_browser_with_a_window_works_in_slow_motion() {
    // It ends with its last client.
    let mut screen = Command::new("Xvfb")
        .args(["-displayfd", "1", "-terminate", "-nolisten", "tcp"])
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(screen.stdout.take().unwrap()).lines();
    let display = lines.next_line().await.unwrap().unwrap();
    let headed = |launch: Launch| {
        let program = launch.scratch.join("chromium");
        std::fs::write(
            &program,
            format!("#!/bin/sh\nDISPLAY=:{display} exec chromium \"$@\""),
        )
        .unwrap();
        std::fs::set_permissions(&program, PermissionsExt::from_mode(0o755)).unwrap();
        Launch {
            executable: Some(program),
            headed: true,
            slow_mo: SHORT,
            ..launch
        }
    };
    let page = visit_in(headed, Default::default(), "run.html").await;
    let began = Instant::now();
    page.run(
        "return [innerWidth, navigator.userAgent.includes('Headless')]",
        "1280,false",
    )
    .await;
    assert!(began.elapsed() >= 2 * SHORT);
    page.open("gestures.html").await;
    page.act(
        the("card", "element"),
        Action::DragTo(the("done", "element")),
    )
    .await;
    page.logged("card dropped").await;
    page.browser.close().await;
}
