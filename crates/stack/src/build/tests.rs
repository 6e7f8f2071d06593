//! Which files are a build's, and when its stamp holds.

use super::*;
use crate::scratch::Scratch;

fn build(scratch: &Scratch, inputs: &str, outputs: &str) -> Build {
    let globs = |entries: &str| {
        let entry = |entry: &str| Spanned::new(0..0, entry.to_owned());
        Spanned::new(0..0, entries.split(' ').map(entry).collect())
    };
    let source = Arc::new(Source::new("greenroom.toml", ""));
    Build::new(
        "web",
        (&globs(inputs), &globs(outputs)),
        &scratch.root,
        &source,
    )
}

#[track_caller]
fn assert_inputs(scratch: &Scratch, inputs: &str, expected: &str) {
    let files = build(scratch, inputs, "web/dist").input_files().unwrap();
    let shown = |path: &std::ffi::OsString| {
        let path = Path::new(path).strip_prefix(scratch.root.parent().unwrap());
        let path = path.unwrap().to_str().unwrap();
        path.strip_prefix("项 目/")
            .map_or(format!("../{path}"), str::to_owned)
    };
    let found: Vec<_> = files.keys().map(shown).collect();
    assert_eq!(found.join(" "), expected, "of {inputs}");
}

/// Builds if it must, with `script` as the command, and gives the note.
fn run(scratch: &Scratch, build: &Build, script: &str) -> String {
    let stamps = scratch.root.join(".greenroom/stamps");
    match build
        .clone()
        .standing(&stamps, "recipe".into(), false)
        .unwrap()
    {
        Standing::UpToDate { .. } => "up to date".into(),
        Standing::Stale(pending) => {
            scratch.sh(script);
            pending.finish(String::new()).unwrap().unwrap_or_default()
        }
    }
}

#[test]
fn globs_name_files_and_folders_from_the_root() {
    let scratch = Scratch::with(
        "a.json web/.rc web/b.json web/dist/out web/src/c.ts web/src/c.test.ts app/[user-id]/页.tsx ../lib/d.ts
         .greenroom/lock greenroom-results/junit.xml web/.git/HEAD",
    );
    let web = "web/.rc web/b.json web/src/c.test.ts web/src/c.ts";
    for (inputs, expected) in [
        ("web/**", web),
        ("web", web),
        ("./web/", web),
        ("web/*", web),
        ("*.json", "a.json"),
        ("**/*.json", "a.json web/b.json"),
        ("*/src !**/*.test.ts", "web/src/c.ts"),
        ("{a.json,web/b.json,missing}", "a.json web/b.json"),
        ("app/[user-id]/**", "app/[user-id]/页.tsx"),
        ("../lib/**", "../lib/d.ts"),
        ("** !web !app", "a.json"),
    ] {
        assert_inputs(&scratch, inputs, expected);
    }
}

#[test]
fn what_git_ignores_counts_only_if_it_is_tracked_or_named() {
    let scratch = Scratch::with(
        "web/new web/tracked web/forced.js web/.env web/.env.example web/node_modules/x lib/gen/a.js lib/gen/a.ts lib/b.js",
    );
    scratch.write(".gitignore", ".env\nnode_modules/\ngen/\n*.js\n");
    assert_inputs(&scratch, "web/**", "web/.env.example web/new web/tracked");
    scratch.sh("git init; git add -f web/tracked web/forced.js");
    for (inputs, expected) in [
        (
            "web/**",
            "web/.env.example web/forced.js web/new web/tracked",
        ),
        ("web/* !web/[ft]*", "web/.env web/.env.example web/new"),
        ("web/.env", "web/.env"),
        ("lib/gen/**", "lib/gen/a.js lib/gen/a.ts"),
        ("lib/**/b.*", "lib/b.js"),
    ] {
        assert_inputs(&scratch, inputs, expected);
    }
}

#[test]
fn links_are_followed_and_neither_a_circle_nor_a_pipe_hangs() {
    let scratch = Scratch::with("web/a ../shared/b");
    scratch.sh("cd web; ln -s ../../shared shared; ln -s . circle; ln -s self self; ln -s nowhere lost; mkfifo pipe");
    assert_inputs(&scratch, "web/**", "web/a web/shared/b");
}

#[test]
fn each_input_must_match_a_file() {
    let scratch = Scratch::with("src/a dist/b .greenroom/c");
    for wrong in ["scr/**", "src/*.ts", "src/a/b", "dist/b", ".greenroom/**"] {
        let files = build(&scratch, &format!("src/** {wrong}"), "dist").input_files();
        let expected = format!("the input `{wrong}` of the job `web` matches no file");
        assert_eq!(files.err().unwrap().message, expected);
    }
}

#[test]
fn a_stamp_holds_while_the_content_is_the_same() {
    let scratch = Scratch::with("src/a src/b");
    let build = build(&scratch, "src/**", "dist !dist/cache");
    let make = "rm -rf dist; mkdir dist; echo 1 > dist/a; echo 2 > dist/b; ln -s a dist/link";
    let (inputs, outputs) = ("its inputs had changed", "its outputs had changed");
    for (change, expected) in [
        ("true", ""),
        (
            "touch src/a dist/a; mkdir dist/cache; touch dist/cache/x",
            "up to date",
        ),
        (
            "cp -p src/a old; printf src/A > src/a; touch -r old src/a",
            inputs,
        ),
        ("mv src/b src/c", inputs),
        ("touch src/empty", inputs),
        ("rm src/c", inputs),
        ("chmod +x src/a", inputs),
        ("echo 3 > dist/a", outputs),
        ("rm dist/b", outputs),
        ("touch dist/stray", outputs),
        ("ln -sf b dist/link", outputs),
        ("rm -r dist", outputs),
        ("printf '{\"recipe\"' > .greenroom/stamps/web.json", ""),
        ("true", "up to date"),
    ] {
        scratch.sh(change);
        assert_eq!(run(&scratch, &build, make), expected, "after {change}");
    }
}

#[test]
fn a_build_whose_inputs_were_touched_meanwhile_is_not_stamped() {
    let scratch = Scratch::with("src/a");
    let build = build(&scratch, "src/**", "dist");
    for (edit, file) in [
        ("echo >> src/a", "src/a"),
        ("touch src/new", "src/new"),
        ("rm src/new", "src/new"),
        (
            "mv src/a old; echo > src/a; cp old next; mv next src/a",
            "src/a",
        ),
    ] {
        let note = run(&scratch, &build, &format!("touch dist; {edit}"));
        assert_eq!(
            note,
            format!("{file} changed meanwhile, so it will run again")
        );
        assert!(!scratch.has(".greenroom/stamps/web.json"));
    }
}
