//! The record of a build that succeeded. It is removed before the build runs again, so no other build leaves one.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use greenroom_core::Diagnostic;
use serde::{Deserialize, Serialize};

use super::Build;
use super::snapshot::{Digests, Snapshot};

/// A file that was cut short does not parse, and so is no stamp.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Stamp {
    /// A digest of the command, its folder and its variables, which may be secret.
    recipe: String,
    inputs: Digests,
    outputs: Digests,
    /// The job's last line.
    output: String,
}

pub(crate) enum Standing {
    UpToDate { inputs: String, output: String },
    Stale(Box<Pending>),
}

/// A build that is about to run.
pub(crate) struct Pending {
    build: Build,
    file: PathBuf,
    recipe: String,
    inputs: Snapshot,
    /// Why the last stamp did not hold, if there was one.
    reason: Option<&'static str>,
}

impl Build {
    /// A stamp in `stamps` spares reading the files that have not been touched since.
    pub(crate) fn inputs_digest(&self, stamps: &Path) -> Result<String, Diagnostic> {
        let stamp = Stamp::read(&self.stamp_file(stamps));
        Ok(self.inputs_now(stamp.as_ref())?.digests.content)
    }

    pub(crate) fn standing(
        self,
        stamps: &Path,
        recipe: String,
        is_forced: bool,
    ) -> Result<Standing, Diagnostic> {
        let file = self.stamp_file(stamps);
        let stamp = Stamp::read(&file).filter(|_| !is_forced);
        let inputs = self.inputs_now(stamp.as_ref())?;
        let mut reason = None;
        if let Some(stamp) = stamp {
            match self.renew(&stamp, &recipe, &inputs) {
                Ok(renewed) => {
                    if renewed != stamp {
                        renewed.write(&file)?;
                    }
                    let (inputs, output) = (renewed.inputs.content, renewed.output);
                    return Ok(Standing::UpToDate { inputs, output });
                }
                Err(why) => reason = Some(why),
            }
        }
        match fs::remove_file(&file) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(unwritable(&file, &error)),
            _ => Ok(Standing::Stale(Box::new(Pending {
                build: self,
                file,
                recipe,
                inputs,
                reason,
            }))),
        }
    }

    /// The stamp with the files' present stats, or why it no longer holds.
    fn renew(&self, stamp: &Stamp, recipe: &str, inputs: &Snapshot) -> Result<Stamp, &'static str> {
        if inputs.digests.content != stamp.inputs.content {
            return Err("its inputs had changed");
        }
        if recipe != stamp.recipe {
            return Err("its command or variables had changed");
        }
        match Snapshot::take(|| self.output_files(), Some(&stamp.outputs)) {
            Ok(outputs) if outputs.digests.content == stamp.outputs.content => Ok(Stamp {
                inputs: inputs.digests.clone(),
                outputs: outputs.digests,
                ..stamp.clone()
            }),
            _ => Err("its outputs had changed"),
        }
    }

    fn inputs_now(&self, stamp: Option<&Stamp>) -> Result<Snapshot, Diagnostic> {
        Snapshot::take(|| self.input_files(), stamp.map(|stamp| &stamp.inputs))
    }

    fn stamp_file(&self, stamps: &Path) -> PathBuf {
        stamps.join(format!("{}.json", self.name))
    }
}

impl Pending {
    /// Of the inputs as they were before the build.
    pub(crate) fn inputs_digest(&self) -> String {
        self.inputs.digests.content.clone()
    }

    /// Stamps a build that succeeded, unless its inputs were touched meanwhile. Gives the note for its event.
    pub(crate) fn finish(self, output: String) -> Result<Option<String>, Diagnostic> {
        let build = &self.build;
        let outputs = Snapshot::take(|| build.output_files(), None)?;
        let inputs = Snapshot::take(|| build.input_files(), Some(&self.inputs.digests))?;
        let touched = inputs.touched_since(&self.inputs);
        if touched.is_some() || inputs.digests.content != self.inputs.digests.content {
            let shown = touched.map(|path| path.strip_prefix(&build.root).unwrap_or(path));
            let what = shown.map_or("an input".into(), Path::to_string_lossy);
            return Ok(Some(format!(
                "{what} changed meanwhile, so it will run again"
            )));
        }
        let stamp = Stamp {
            recipe: self.recipe,
            inputs: inputs.digests,
            outputs: outputs.digests,
            output,
        };
        stamp.write(&self.file)?;
        Ok(self.reason.map(str::to_owned))
    }
}

impl Stamp {
    fn read(file: &Path) -> Option<Self> {
        serde_json::from_slice(&fs::read(file).ok()?).ok()
    }

    fn write(&self, file: &Path) -> Result<(), Diagnostic> {
        let write = || {
            file.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(file, serde_json::to_vec(self)?)
        };
        write().map_err(|error| unwritable(file, &error))
    }
}

fn unwritable(file: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write to {}: {error}", file.display()))
}
