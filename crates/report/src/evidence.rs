//! `failures/`: a folder for each failed attempt, with its error and its attachments.

use std::collections::HashSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use greenroom_core::diagnostic::inert;
use greenroom_core::event::{Attachment, Case};

use crate::{Attempt, CaseResult, Run, wording};

pub(crate) const FOLDER: &str = "failures";
const ERROR_FILE: &str = "error.txt";

/// Bytes of a name that reach a file name. File systems allow 255, and Windows about as many for a whole path.
const NAME_LIMIT: usize = 60;

pub(crate) fn write(run: &Run, results: &Path) -> io::Result<()> {
    remove_earlier(&results.join(FOLDER))?;
    for result in &run.cases {
        for attempt in result.failures() {
            let folder = results.join(folder(&result.case, attempt));
            fs::create_dir_all(&folder)?;
            fs::write(folder.join(ERROR_FILE), error_text(result, attempt))?;
            for (path, attachment) in files(&result.case, attempt) {
                fs::write(results.join(path), &attachment.bytes)?;
            }
        }
    }
    Ok(())
}

/// Where each attachment of a failed attempt is, from the results folder.
pub(crate) fn files<'a>(case: &Case, attempt: &'a Attempt) -> Vec<(PathBuf, &'a Attachment)> {
    let folder = folder(case, attempt);
    let mut taken = HashSet::from([ERROR_FILE.to_owned()]);
    let mut files = Vec::new();
    for attachment in &attempt.attachments {
        let (stem, extension) = match attachment.name.rsplit_once('.') {
            Some((stem, extension)) => (slug(stem), format!(".{}", slug(extension))),
            None => (slug(&attachment.name), String::new()),
        };
        let mut name = format!("{stem}{extension}");
        let mut copy = 1;
        while !taken.insert(name.clone()) {
            copy += 1;
            name = format!("{stem}-{copy}{extension}");
        }
        files.push((folder.join(name), attachment));
    }
    files
}

/// The case's number makes the name unique, whatever the scenario is called.
fn folder(case: &Case, attempt: &Attempt) -> PathBuf {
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

fn error_text(result: &CaseResult, attempt: &Attempt) -> String {
    let case = &result.case;
    format!(
        "{}\n{}, suite {}, attempt {}\n\n{}\n\nrerun: {}\n",
        inert(&case.name),
        inert(&wording::location(case)),
        inert(&case.suite),
        attempt.number,
        wording::errors(attempt.errors()),
        inert(&wording::rerun(result)),
    )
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
        if number.is_some() && entry.path().join(ERROR_FILE).is_file() {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}
