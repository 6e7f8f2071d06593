//! The guards. Every path here, even one that leads out of the project, stays inside a temporary folder.

use super::*;
use crate::scratch::Scratch;

fn check(scratch: &Scratch, paths: &[&str]) -> Result<Paths, Vec<Diagnostic>> {
    let paths: Vec<_> = paths
        .iter()
        .map(|path| Spanned::new(0..0, path.into()))
        .collect();
    let keep = [
        "config/.env".into(),
        scratch.root.join("e2e/features"),
        ".greenroom".into(),
    ];
    Paths::check(
        &scratch.root,
        &paths,
        &keep,
        &Source::new("greenroom.toml", ""),
    )
}

#[track_caller]
fn assert_refused(scratch: &Scratch, cases: &[(&str, &str)]) {
    for (path, expected) in cases {
        let errors = check(scratch, &[path]).expect_err(path);
        assert!(errors[0].message.contains(expected), "{}", errors[0]);
    }
}

#[test]
fn refuses_what_is_not_a_part_of_the_project() {
    let scratch = Scratch::with("data/a ../outside/b");
    scratch.sh("ln -s ../outside out; ln -s ../nowhere lost; ln -s data in");
    let outside = scratch.root.with_file_name("outside");
    let cases = [
        ("", "the whole project"),
        ("./", "the whole project"),
        (scratch.root.to_str().unwrap(), "the whole project"),
        ("..", "leads out"),
        ("data/..", "leads out"),
        ("data/../../outside", "leads out"),
        (outside.to_str().unwrap(), "leads out"),
        ("out", "a link out of the project"),
        ("out/", "a link out of the project"),
        ("out/.", "a link out of the project"),
        ("lost", "a link out of the project"),
        ("out/b", "through the link `out`"),
        ("in/a", "through the link `in`"),
        ("data/*", "not a plain path"),
        ("~/data", "not a plain path"),
        ("{{env.DATA}}", "not a plain path"),
    ];
    assert_refused(&scratch, &cases);
}

#[test]
fn refuses_what_holds_or_lies_in_a_kept_path() {
    let scratch = Scratch::with("e2e/features/a.feature secrets/env config/other");
    scratch.sh("ln -s ../secrets/env config/.env");
    let cases = [
        ("e2e", "`e2e/features`"),
        ("e2e/features/a.feature", "`e2e/features`"),
        (".greenroom/stamps", "`.greenroom`"),
        ("config", "`config/.env`"),
        ("secrets", "`config/.env`"),
    ];
    assert_refused(&scratch, &cases);
    assert!(check(&scratch, &["e2e/features-old", "config/other"]).is_ok());
}

#[test]
fn refuses_what_git_holds() {
    let scratch = Scratch::with("src/deep/a [x]/b x/data vendor/clone/c broken/d gone/deep/e");
    scratch.sh("git init ..; git add src gone ':(literal)[x]'; rm -r gone
         git -C vendor/clone init; git -C vendor/clone add c; echo nonsense > broken/.git");
    let cases = [
        ("src", "`src/deep/a`, which is tracked by git"),
        ("src/deep/a", "tracked by git"),
        ("[x]", "tracked by git"),
        ("gone/deep", "tracked by git"),
        ("vendor/clone/c", "tracked by git"),
        ("vendor", "holds the git repository `vendor/clone/.git`"),
        ("vendor/clone/.git/objects", "git's own"),
        ("broken/d", "cannot be asked"),
    ];
    assert_refused(&scratch, &cases);
    assert!(check(&scratch, &["x", "src/cache"]).is_ok());
}

#[test]
fn every_wrong_path_is_named() {
    let errors = check(&Scratch::with(""), &["..", "data", "."]).unwrap_err();
    assert_eq!(errors.len(), 2);
}

#[test]
fn clears_folders_files_and_links_and_follows_none() {
    let scratch = Scratch::with("data/e2e/deep/a data/dev app.db real/b ../outside/c");
    scratch.sh("ln -s ../../../outside data/e2e/out; ln -s real current");
    let whole = scratch.root.join("app.db");
    let paths = [
        "data/e2e/",
        "data/e2e/deep",
        whole.to_str().unwrap(),
        "current",
        "missing/too",
    ];
    check(&scratch, &paths).unwrap().clear().unwrap();
    assert!(
        !["data/e2e", "app.db", "current"]
            .iter()
            .any(|path| scratch.has(path))
    );
    assert!(
        ["data/dev", "real/b", "../outside/c"]
            .iter()
            .all(|path| scratch.has(path))
    );
}

#[test]
fn a_link_that_appears_after_the_check_stops_all_clearing() {
    let scratch = Scratch::with("first data/e2e/a ../outside/e2e/b");
    let paths = check(&scratch, &["first", "data/e2e"]).unwrap();
    scratch.sh("mv data old; ln -s ../outside data");
    let error = paths.clear().unwrap_err();
    assert!(error.message.contains("through the link `data`"), "{error}");
    assert!(scratch.has("first") && scratch.has("../outside/e2e/b"));
}
