//! A job with `inputs` and `outputs`: which files those are, and the stamp that lets it be skipped.
//!
//! All here blocks.

mod pattern;
mod search;
mod snapshot;
mod stamp;
#[cfg(test)]
mod tests;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use greenroom_core::{Diagnostic, Source};
use toml::Spanned;

use pattern::Pattern;
use search::Search;
use snapshot::Files;
pub(crate) use stamp::Standing;

const OWN_FOLDERS: [&str; 2] = [".greenroom", "greenroom-results"];

/// `inputs` or `outputs`, as written. An entry that starts with `!` leaves files out.
pub(crate) type Globs = Spanned<Vec<Spanned<String>>>;

#[derive(Debug, Clone)]
pub(crate) struct Build {
    name: String,
    inputs: Vec<Spanned<String>>,
    outputs: Vec<Spanned<String>>,
    /// With no link in it, so that `..` leads where it does for the command.
    root: PathBuf,
    source: Arc<Source>,
}

impl Build {
    pub(crate) fn new(
        name: &str,
        (inputs, outputs): (&Globs, &Globs),
        root: &Path,
        source: &Arc<Source>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            inputs: inputs.get_ref().clone(),
            outputs: outputs.get_ref().clone(),
            root: root.canonicalize().unwrap_or_else(|_| root.to_owned()),
            source: source.clone(),
        }
    }

    /// The entries that are no globs.
    pub(crate) fn mistakes(&self) -> impl Iterator<Item = Diagnostic> {
        let entries = self.inputs.iter().chain(&self.outputs);
        entries.filter_map(|entry| self.pattern(entry).err())
    }

    fn input_files(&self) -> Result<Files, Diagnostic> {
        let entries = self.inputs.iter().filter(|entry| is_exclusion(entry));
        let outputs = self.outputs.iter().filter(|entry| !is_exclusion(entry));
        let own = OWN_FOLDERS.map(|folder| Pattern::new(folder, &self.root));
        let excluded = entries.chain(outputs).map(|entry| self.pattern(entry));
        self.gather(&self.inputs, excluded.chain(own), |search, entry| {
            let files = search.inputs()?;
            if !files.is_empty() {
                return Ok(files);
            }
            let name = &self.name;
            Err(Diagnostic::new(format!("the input `{entry}` of the job `{name}` matches no file"))
                .note("it starts from the folder of greenroom.toml, and never matches the job's `outputs`")
                .note("a file that may be missing can share an entry with another, as in \"{package.json,.env.local}\""))
        })
    }

    fn output_files(&self) -> Result<Files, Diagnostic> {
        let entries = self.outputs.iter().filter(|entry| is_exclusion(entry));
        let excluded = entries.map(|entry| self.pattern(entry));
        self.gather(&self.outputs, excluded, |search, entry| {
            let files = search.outputs()?;
            if !files.is_empty() || search.pattern.is_a_folder() {
                return Ok(files);
            }
            let message = format!("the job `{}` did not make `{entry}`", self.name);
            Err(Diagnostic::new(message).note("`outputs` start from the folder of greenroom.toml"))
        })
    }

    fn gather(
        &self,
        entries: &[Spanned<String>],
        excluded: impl Iterator<Item = Result<Pattern, Diagnostic>>,
        find: impl Fn(Search, &str) -> Result<Files, Diagnostic>,
    ) -> Result<Files, Diagnostic> {
        let excluded = &excluded.collect::<Result<Vec<_>, _>>()?;
        let mut files = Files::new();
        for entry in entries.iter().filter(|entry| !is_exclusion(entry)) {
            let pattern = &self.pattern(entry)?;
            let found = find(Search { pattern, excluded }, entry.get_ref());
            files.append(&mut found.map_err(|error| error.at(self.source.place(entry.span())))?);
        }
        Ok(files)
    }

    fn pattern(&self, entry: &Spanned<String>) -> Result<Pattern, Diagnostic> {
        let written = entry.get_ref();
        Pattern::new(written.strip_prefix('!').unwrap_or(written), &self.root)
            .map_err(|error| error.at(self.source.place(entry.span())))
    }
}

pub(crate) fn is_exclusion(entry: &Spanned<String>) -> bool {
    entry.get_ref().starts_with('!')
}

fn unreadable(path_and_cause: &dyn Display) -> Diagnostic {
    Diagnostic::new(format!("cannot read {path_and_cause}"))
        .note("if the build has nothing to do with it, leave it out with an entry \"!PATH\"")
}
