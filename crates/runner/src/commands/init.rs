//! `greenroom init`: writes a config and a first feature, and overwrites nothing.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use greenroom_core::redact::Secrets;
use greenroom_core::{Diagnostic, Suspect, Verdict};

use super::{environment_is_wrong, refuse, say};
use crate::project::{CONFIG, current_folder};
use crate::scaffold::{InitArgs, Scaffold};

pub fn init(args: &InitArgs) -> Verdict {
    match write(args) {
        Ok(()) => Verdict::Passed,
        Err(problem) if problem.suspect == Some(Suspect::Environment) => {
            environment_is_wrong(problem)
        }
        Err(error) => refuse(error.into(), &Secrets::default()),
    }
}

fn write(args: &InitArgs) -> Result<(), Diagnostic> {
    require_free(CONFIG).map_err(|error| error.note("`greenroom doctor` says what it needs"))?;
    let Scaffold { remarks, files } = Scaffold::of(&current_folder()?, args)?;
    files.iter().try_for_each(|(path, _)| require_free(path))?;
    remarks.iter().for_each(|remark| say(remark));
    // The config is last: with it there, `init` could not be tried again.
    for (path, text) in files.iter().rev() {
        create(path.as_ref(), text).map_err(|error| {
            Diagnostic::new(format!("cannot write {path}: {error}")).suspect(Suspect::Environment)
        })?;
    }
    let paths: Vec<_> = files.iter().map(|(path, _)| path.as_str()).collect();
    say(&format!(
        "Wrote {}.\n\nNext: greenroom test",
        paths.join(", ")
    ));
    Ok(())
}

fn require_free(path: &str) -> Result<(), Diagnostic> {
    match Path::new(path).symlink_metadata() {
        Ok(_) => Err(Diagnostic::new(format!(
            "{path} is already there, so nothing was written"
        ))),
        Err(_) => Ok(()),
    }
}

fn create(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes())
}
