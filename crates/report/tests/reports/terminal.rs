//! The plain view, as a CI log has it.

use std::io::{self, Write};

use greenroom_core::event::{CaseId, Kind, Outcome, Task};
use greenroom_core::{Diagnostic, Verdict};
use greenroom_report::Terminal;
use insta::assert_snapshot;
use tempfile::NamedTempFile;

use crate::script::{Script, failure};

fn show(script: &Script, out: impl Write + Send + 'static) {
    let mut terminal = Terminal::plain(out);
    script.events.iter().for_each(|event| terminal.event(event));
    terminal.summary(&script.run(), "greenroom-results");
}

pub(crate) fn shown(script: &Script) -> String {
    let file = NamedTempFile::new().unwrap();
    show(script, file.reopen().unwrap());
    std::fs::read_to_string(file).unwrap()
}

#[test]
fn every_status() {
    assert_snapshot!(shown(&Script::of_every_status()));
}

#[test]
fn short_runs() {
    let runs = [
        Script::of(1)
            .attempt(0, &[true, true], Outcome::Passed)
            .finish(Verdict::Passed),
        Script::of(1)
            .emit(Kind::Skipped(CaseId(0)))
            .finish(Verdict::NothingRan),
        Script::of(0).finish(Verdict::NothingRan),
        Script::of(1)
            .attempt(0, &[], Outcome::Cancelled)
            .finish(Verdict::Interrupted),
        Script::default()
            .task(Task::Stop("web".into()), None)
            .finish(Verdict::Passed),
        Script::default()
            .emit(Kind::Problem(Diagnostic::new("no greenroom.toml here")))
            .finish(Verdict::Invalid),
    ];
    assert_snapshot!(runs.map(|script| shown(&script)).join("========\n"));
}

#[test]
fn retries_seeds_and_a_run_that_stops_at_its_first_failure() {
    let prepared = |count| {
        Script::of(count)
            .task(Task::Reset, None)
            .task(Task::Seed("smoke".into()), Some("created"))
            .task(
                Task::Seed("paid".into()),
                Some("blocked: STRIPE_KEY is not set"),
            )
            .retried(0, &[false], failure("no"))
            .retried(0, &[false], failure("no"))
    };
    let runs = [
        prepared(3)
            .attempt(0, &[false], failure("no"))
            .finish(Verdict::Failed),
        prepared(1)
            .attempt(0, &[true, true], Outcome::Passed)
            .finish(Verdict::Passed),
    ];
    assert_snapshot!(runs.map(|script| shown(&script)).join("========\n"));
}

#[test]
fn a_long_note_keeps_its_ends() {
    let trace: String = (1..=500)
        .map(|frame| format!("at frame {frame};\n"))
        .collect();
    let error = Diagnostic::new("no").note(trace);
    let shown = shown(&Script::of(1).attempt(0, &[false], Outcome::Failed(vec![error])));
    for text in ["at frame 1;", "460 more lines", "at frame 500;"] {
        assert!(shown.contains(text), "{text} is not in {shown}");
    }
    assert_eq!(shown.matches("at frame").count(), 40);
}

#[test]
fn the_rerun_command_gives_a_shell_the_path_as_one_word() {
    for path in [
        "my features/a.feature",
        "it's $HOME;*.feature",
        "功能/登录.feature",
        "-a.feature",
    ] {
        let script =
            Script::planning(1, |case| case.path = path.into()).attempt(0, &[false], failure("no"));
        let shown = shown(&script);
        let word = shown
            .split_once("rerun greenroom test ")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap();
        let shell = std::process::Command::new("sh")
            .args(["-c", &format!("printf '<%s>' {word}")])
            .output();
        let dot = if path.starts_with('-') { "./" } else { "" };
        assert_eq!(
            String::from_utf8(shell.unwrap().stdout).unwrap(),
            format!("<{dot}{path}:5>")
        );
    }
}

#[test]
fn control_characters_are_shown_and_not_obeyed() {
    let script = Script::planning(1, |case| case.name = "a\x1b[2Jb".into())
        .emit(Kind::Notice("c\x07d".into()))
        .task(Task::Job("bundle".into()), Some("e\rf"));
    let shown = shown(&script.attempt(0, &[false], failure("no")));
    for expected in ["a␛[2Jb  features", "FAIL a␛[2Jb", "c␇d", "e␍f"] {
        assert!(shown.contains(expected), "{expected} is not in {shown}");
    }
}

#[test]
fn a_closed_output_is_no_panic() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    show(&Script::of_every_status(), writer);
}
