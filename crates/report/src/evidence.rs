//! `failures/`: a folder for each failed attempt, with its `failure.md` and its evidence.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use greenroom_core::event::{Attachment, Case};

use crate::{Attempt, Run, markdown};

pub(crate) const FOLDER: &str = "failures";
pub(crate) const SUMMARY: &str = "failure.md";

/// Goes before a page's HTML, so that opening the file runs none of its scripts and fetches nothing.
const INERT: &str = r#"<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">"#;

pub(crate) enum Content<'a> {
    Picture(&'a Attachment),
    Text(Cow<'a, str>),
}

/// Bytes of a name that reach a file name. File systems allow 255, and Windows about as many for a whole path.
const NAME_LIMIT: usize = 60;

pub(crate) fn write(run: &Run, results: &Path) -> io::Result<()> {
    remove_earlier(&results.join(FOLDER))?;
    for result in &run.cases {
        for attempt in result.failures() {
            let folder = results.join(folder(&result.case, attempt));
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(SUMMARY), markdown::failure(result, attempt))?;
            for (path, content) in files(&result.case, attempt) {
                match content {
                    Content::Picture(picture) => fs::write(results.join(path), &picture.bytes)?,
                    Content::Text(text) => fs::write(results.join(path), &*text)?,
                }
            }
        }
    }
    Ok(())
}

/// Where each attachment of a failed attempt is, from the results folder.
pub(crate) fn pictures<'a>(case: &Case, attempt: &'a Attempt) -> Vec<(PathBuf, &'a Attachment)> {
    let named = attempt
        .attachments
        .iter()
        .map(|picture| (picture.name.clone(), picture));
    placed(case, attempt, named)
}

/// Likewise for all that lies beside its `failure.md`.
pub(crate) fn files<'a>(case: &Case, attempt: &'a Attempt) -> Vec<(PathBuf, Content<'a>)> {
    let pictures = attempt
        .attachments
        .iter()
        .map(|picture| (picture.name.clone(), Content::Picture(picture)));
    let mut texts = Vec::new();
    if let Some(evidence) = &attempt.evidence {
        texts.push(("evidence.md", markdown::evidence(evidence).into()));
        for page in &evidence.pages {
            texts.extend(
                page.html
                    .as_ref()
                    .map(|html| ("page.html", format!("{INERT}\n{html}").into())),
            );
            texts.extend(
                page.outline
                    .as_ref()
                    .map(|outline| ("accessibility.txt", outline.into())),
            );
        }
    }
    let texts = texts
        .into_iter()
        .map(|(name, text)| (name.to_owned(), Content::Text(text)));
    placed(case, attempt, pictures.chain(texts))
}

fn placed<T>(
    case: &Case,
    attempt: &Attempt,
    named: impl Iterator<Item = (String, T)>,
) -> Vec<(PathBuf, T)> {
    let folder = folder(case, attempt);
    let mut taken = HashSet::from([SUMMARY.to_owned()]);
    let mut files = Vec::new();
    for (name, content) in named {
        let (stem, extension) = match name.rsplit_once('.') {
            Some((stem, extension)) => (slug(stem), format!(".{}", slug(extension))),
            None => (slug(&name), String::new()),
        };
        let mut name = format!("{stem}{extension}");
        let mut copy = 1;
        while !taken.insert(name.clone()) {
            copy += 1;
            name = format!("{stem}-{copy}{extension}");
        }
        files.push((folder.join(name), content));
    }
    files
}

/// The case's number makes the name unique, whatever the scenario is called.
pub(crate) fn folder(case: &Case, attempt: &Attempt) -> PathBuf {
    let retry = match attempt.number {
        1 => String::new(),
        number => format!("-attempt-{number}"),
    };
    Path::new(FOLDER).join(format!("{}-{}{retry}", case.id.0 + 1, slug(&case.name)))
}

/// Letters and digits of any script, joined by hyphens. In lower case, since some file systems ignore case.
fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<_> = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut slug = words.join("-");
    while slug.len() > NAME_LIMIT || slug.ends_with('-') {
        slug.pop();
    }
    if slug.is_empty() {
        "unnamed".into()
    } else {
        slug
    }
}

/// Only what looks like our own goes: the user chooses the results folder, and may keep other things in it.
fn remove_earlier(failures: &Path) -> io::Result<()> {
    if !failures.is_dir() {
        return Ok(());
    }
    for entry in fs::read_dir(failures)? {
        let entry = entry?;
        let name = entry.file_name();
        let number = name
            .to_str()
            .and_then(|name| name.split_once('-')?.0.parse::<usize>().ok());
        if number.is_some() && entry.path().join(SUMMARY).is_file() {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}
