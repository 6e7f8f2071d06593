//! Whether an allowance cites something that can decide what is intended.

use std::path::Path;

use greenroom_core::Source;

use crate::LARGEST_FILE;
use crate::outline::Language;
use crate::text::{mentions, pattern};

/// Endings of what is read as text, and of what is not.
const TEXTS: [&str; 10] = [
    "md", "mdx", "markdown", "txt", "rst", "adoc", "asciidoc", "org", "html", "",
];
const OTHER_DOCUMENTS: [&str; 3] = ["pdf", "docx", "odt"];

pattern!(
    TEST,
    r"(?i)(?:^|/)(?:__tests__|tests?|e2e|fixtures|__snapshots__|greenroom-results)/|[._-](?:test|spec|cy|e2e)\.(?:[cm]?[jt]sx?|py|rs|go|rb)$|(?:^|/)test_[^/]*$|\.feature$"
);

/// Why `PATH` or `PATH#SECTION` permits nothing, if it does not.
pub(super) fn flaw(root: &Path, cited: &str) -> Option<String> {
    let (path, section) = cited.split_once('#').unwrap_or((cited, ""));
    let path = path.trim();
    if path.contains("://") {
        return Some(format!("{path} cannot be checked: cite a file"));
    }
    let Some(file) = root
        .join(path)
        .canonicalize()
        .ok()
        .filter(|it| it.is_file())
    else {
        return Some(format!("there is no file {path}"));
    };
    let inside = root
        .canonicalize()
        .ok()
        .and_then(|root| file.strip_prefix(root).ok());
    if TEST.is_match(&inside.map_or(path.into(), Path::to_string_lossy)) {
        return Some(format!(
            "{path} is part of a test, which records what happens and cannot permit it"
        ));
    }
    let ending = file
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    if OTHER_DOCUMENTS.contains(&&*ending) {
        return None;
    }
    if !TEXTS.contains(&&*ending) {
        let what = Language::of(&file).map_or("no document", |_| "code");
        return Some(format!(
            "{path} is {what}: cite a requirement, a design document or an ADR"
        ));
    }
    match Source::read_at_most(LARGEST_FILE, &file, path) {
        Err(error) => Some(error.message),
        Ok(source) if source.text.trim().is_empty() => Some(format!("{path} is empty")),
        Ok(source) if section.is_empty() || mentions(&source.text, section) => None,
        Ok(_) => Some(format!("{path} does not mention \"{section}\"")),
    }
}
