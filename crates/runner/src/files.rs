//! The files that a path in the config stands for.

use std::path::{Component, Path, PathBuf};

use globset::GlobBuilder;
use greenroom_core::Diagnostic;
use ignore::WalkBuilder;

/// What comes before the first wildcard.
pub(crate) fn literal_part(written: &Path) -> PathBuf {
    let is_literal =
        |part: &Component| !part.as_os_str().to_string_lossy().contains(['*', '?', '{']);
    written.components().take_while(is_literal).collect()
}

/// The file itself, or those in a folder or matching a glob that have one of `endings`, in the order of their names.
pub(crate) fn find(
    root: &Path,
    written: &Path,
    endings: &[&str],
) -> Result<Vec<PathBuf>, Diagnostic> {
    let literal = literal_part(written);
    let start = root.join(&literal);
    if !start.exists() {
        return Err(Diagnostic::new(format!(
            "there is no file or folder {}",
            literal.display()
        )));
    }
    let glob = written
        .strip_prefix(&literal)
        .unwrap_or(written)
        .to_string_lossy();
    let glob = GlobBuilder::new(if glob.is_empty() { "**" } else { &glob })
        .literal_separator(true)
        .build();
    let glob = glob
        .map_err(|error| Diagnostic::new(error.to_string()))?
        .compile_matcher();

    let mut walk = WalkBuilder::new(&start);
    walk.standard_filters(false)
        .hidden(true)
        .follow_links(true)
        .sort_by_file_path(Ord::cmp);
    walk.filter_entry(|entry| entry.file_name() != "node_modules");
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry =
            entry.map_err(|error| Diagnostic::new(format!("cannot look for files: {error}")))?;
        let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
        let is_sought = entry.path().extension().is_some_and(|ending| {
            endings
                .iter()
                .any(|sought| ending.eq_ignore_ascii_case(sought))
        });
        let inside = entry.path().strip_prefix(&start).unwrap_or(entry.path());
        if is_file
            && (entry.depth() == 0
                || is_sought && inside.ancestors().any(|path| glob.is_match(path)))
        {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
