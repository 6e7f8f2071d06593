//! Which files may hold tests.

use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use ignore::WalkBuilder;

use crate::Lane;
use crate::outline::Language;
use crate::text::pattern;

/// Other people's code, where no ignore file says so.
const FOREIGN: &[&str] = &["node_modules", "site-packages", "greenroom-results"];

pattern!(
    SCRIPT,
    r"(?:[._-](?:test|spec|cy|e2e)|(?:^|/)test)\.\w+$|(?:^|/)(?:__tests__|tests?|specs?|e2e)/"
);
pattern!(MODULE, r"(?:(?:^|/)(?:test_[^/]*|tests)|[._]test)\.py$");

pub(super) struct TestFile {
    pub path: PathBuf,
    /// From the root, if it is under it.
    pub shown: String,
    pub language: Language,
}

/// A file that is named is read whatever it is called.
pub(super) fn find(root: &Path, paths: &[PathBuf]) -> (Vec<TestFile>, Vec<Diagnostic>) {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    let whole = [root.to_owned()];
    for written in if paths.is_empty() { &whole } else { paths } {
        match written.canonicalize() {
            Ok(folder) if folder.is_dir() => walk(root, &folder, &mut files, &mut errors),
            Ok(file) => match test_file(root, file) {
                Some(file) => files.push(file),
                None => errors.push(
                    Diagnostic::new(format!("cannot review {}", written.display()))
                        .note("`review` reads TypeScript, JavaScript, Python and Gherkin"),
                ),
            },
            Err(_) => errors.push(Diagnostic::new(format!(
                "there is no file or folder {}",
                written.display()
            ))),
        }
    }
    files.sort_by(|a, b| a.shown.cmp(&b.shown));
    files.dedup_by(|a, b| a.shown == b.shown);
    (files, errors)
}

fn walk(root: &Path, folder: &Path, files: &mut Vec<TestFile>, errors: &mut Vec<Diagnostic>) {
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false);
    walk.filter_entry(|entry| FOREIGN.iter().all(|name| entry.file_name() != *name));
    for entry in walk.build() {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|it| it.is_file()) => {
                files.extend(test_file(root, entry.into_path()).filter(is_named_like_a_test));
            }
            Ok(_) => {}
            Err(error) => errors.push(Diagnostic::new(format!("cannot look for files: {error}"))),
        }
    }
}

fn test_file(root: &Path, path: PathBuf) -> Option<TestFile> {
    Some(TestFile {
        shown: path
            .strip_prefix(root)
            .unwrap_or(&path)
            .to_string_lossy()
            .into(),
        language: Language::of(&path)?,
        path,
    })
}

fn is_named_like_a_test(file: &TestFile) -> bool {
    let has_lane =
        || Lane::of_file(file.shown.rsplit('/').next().unwrap_or_default(), false).is_some();
    match file.language {
        // The scenarios in `steps/` define steps.
        Language::Gherkin => !file.shown.starts_with("steps/"),
        Language::Python => MODULE.is_match(&file.shown) || has_lane(),
        _ => SCRIPT.is_match(&file.shown) || has_lane(),
    }
}
