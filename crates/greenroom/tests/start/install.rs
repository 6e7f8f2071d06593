//! `greenroom install` against a mirror on loopback, and the completions.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};

use greenroom_testkit::Project;

use crate::{make_executable, with_packages};

const PLATFORM: &str = if cfg!(target_arch = "aarch64") {
    "linux-arm64"
} else {
    "linux64"
};

/// As Chrome for Testing's, but its program is this script.
fn archive(program: &str, script: &str) -> Vec<u8> {
    let folder = format!("chrome-headless-shell-{PLATFORM}");
    let files = Project::new()
        .file(
            &format!("{folder}/{program}"),
            format!("#!/bin/sh\n{script}\n"),
        )
        .file(&format!("{folder}/deb.deps"), "libnss3\n");
    make_executable(&files, &format!("{folder}/{program}"));
    let mut zip = Command::new("python3");
    let zip = zip
        .args(["-m", "zipfile", "-c", "out.zip", &folder])
        .current_dir(files.path(""));
    assert!(zip.status().unwrap().success());
    std::fs::read(files.path("out.zip")).unwrap()
}

/// A project with a cache of its own, whose mirror gives these replies in turn. Also gives the requests' first lines.
fn mirrored(replies: Vec<(u16, Vec<u8>)>) -> (Project, Receiver<String>) {
    let (listener, (asked, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let mirror = format!(
        "http://ann:s3cret-word@{}/cft/",
        listener.local_addr().unwrap()
    );
    std::thread::spawn(move || {
        for (status, body) in replies {
            let (mut stream, _) = listener.accept().unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            _ = asked.send(head[0].clone());
            write!(
                stream,
                "HTTP/1.1 {status} -\r\ncontent-length: {}\r\n\r\n",
                body.len()
            )
            .unwrap();
            _ = stream.write_all(&body);
        }
    });
    let project = with_packages(Project::new());
    let cache = project.path("cache");
    let project = project
        .env("XDG_CACHE_HOME", cache.to_str().unwrap())
        .env("GREENROOM_CHROME_MIRROR", &mirror)
        .env("GREENROOM_CHROMIUM", "");
    (project, requests)
}

#[test]
fn runs_use_the_chrome_that_was_fetched_once() {
    let script = r#"touch "$XDG_CACHE_HOME/used"; exec chromium-headless-shell "$@""#;
    let (project, requests) = mirrored(vec![(200, archive("chrome-headless-shell", script))]);
    project.run(["install"]).exits(0).does_not_say("Fetching");
    project
        .run(["install", "--chrome"])
        .exits(0)
        .says("cache/greenroom/chrome-");
    project
        .run(["install", "--chrome"])
        .exits(0)
        .does_not_say("Fetching");
    let request = requests.recv().unwrap();
    let file = format!("/{PLATFORM}/chrome-headless-shell-{PLATFORM}.zip HTTP/1.1");
    assert!(
        request.starts_with("GET /cft/1") && request.ends_with(&file),
        "{request}"
    );

    std::fs::remove_file(project.path("cache/used")).unwrap();
    project.write("index.html", "Shop");
    project
        .run(["init", "--command", "python3 -m http.server"])
        .exits(0);
    project.run(["test"]).exits(0);
    assert!(project.has("cache/used"));
}

#[test]
fn a_bad_download_leaves_nothing_and_a_missing_library_has_its_mend() {
    let script = "echo 'error while loading shared libraries: libnss3.so' >&2; exit 127";
    let whole = archive("chrome-headless-shell", script);
    let (project, _) = mirrored(vec![
        (404, Vec::new()),
        (200, whole[..whole.len() / 2].to_vec()),
        (200, archive("something-else", "")),
        (200, whole),
    ]);
    for says in ["404", "invalid Zip", "holds no browser"] {
        project
            .run(["install", "--chrome"])
            .exits(3)
            .says(says)
            .does_not_say("s3cret-word");
        assert_eq!(project.files("cache"), [""; 0]);
    }
    project
        .run(["install", "--chrome"])
        .exits(3)
        .says("apt-get satisfy");
}

#[test]
fn bash_completes_commands_and_values() {
    let script = Project::new().run(["completions", "bash"]).exits(0).stdout;
    let project = Project::new().file("completions", script);
    let complete = r#"source ./completions; COMP_WORDS=(greenroom "$@"); COMP_CWORD=$#
        _greenroom greenroom "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    for (typed, completed) in [("doc", "doctor\n"), ("test --browser f", "firefox\n")] {
        let mut bash = Command::new("bash");
        let bash = bash
            .args(["-c", complete, "-"])
            .args(typed.split(' '))
            .current_dir(project.path(""));
        assert_eq!(
            String::from_utf8(bash.output().unwrap().stdout).unwrap(),
            completed
        );
    }
}
