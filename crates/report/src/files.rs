//! The results folder: which files it gets, and what is said when one cannot be written.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use greenroom_core::Diagnostic;

use crate::{Durations, Run, evidence, html, junit, merge, messages};

pub const REPORT: &str = "report.html";
pub const DURATIONS: &str = "durations.json";

/// All that is written here, each in place of an earlier run's.
pub const FILES: [&str; 6] = [
    REPORT,
    "junit.xml",
    "messages.ndjson",
    DURATIONS,
    merge::SHARD,
    evidence::FOLDER,
];

/// Writes the [`FILES`] into `folder`.
pub fn write(run: &Run, folder: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
    // All are tried, so that trouble with one leaves no earlier run's verdict in another.
    let written = [
        create(&folder.join("junit.xml"), |out| junit::write(run, out)),
        create(&folder.join("messages.ndjson"), |out| {
            messages::write(run, out)
        }),
        create(&folder.join(REPORT), |out| html::write(run, out)),
        create(&folder.join(DURATIONS), |out| Durations::of(run).write(out)),
        evidence::write(run, folder)
            .map_err(|error| cannot_write(&folder.join(evidence::FOLDER), &error)),
    ];
    written.into_iter().collect::<Result<(), _>>()?;
    match run.shard {
        Some(_) => create(&folder.join(merge::SHARD), |out| {
            merge::write_shard(run, out)
        }),
        None => Ok(()),
    }
}

fn create(
    path: &Path,
    fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> Result<(), Diagnostic> {
    let written = File::create(path).and_then(|file| {
        let mut out = BufWriter::new(file);
        fill(&mut out)?;
        out.flush()
    });
    written.map_err(|error| cannot_write(path, &error))
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {error}", path.display()))
        .note("the results need a folder that can be written to, on a disk with room")
}
