//! Speaks to GitHub Actions, when that is what runs the command.

use std::env;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use greenroom_report::{Run, github};

pub(crate) struct Github {
    /// Until this is printed, GitHub takes no line of the output for a command.
    password: String,
    /// The project's folder, from the repository's.
    root: PathBuf,
}

impl Github {
    pub(crate) fn begin(root: &Path) -> Option<Self> {
        env::var_os("GITHUB_ACTIONS").filter(|value| value == "true")?;
        let workspace = env::var_os("GITHUB_WORKSPACE")
            .and_then(|folder| Path::new(&folder).canonicalize().ok());
        let root = workspace.and_then(|workspace| root.strip_prefix(workspace).ok());
        let password = format!("{:032x}", fastrand::u128(..));
        _ = writeln!(io::stdout(), "::stop-commands::{password}");
        Some(Self {
            password,
            root: root.unwrap_or(Path::new("")).to_owned(),
        })
    }

    /// Trouble here changes no verdict: the results have all of it.
    pub(crate) fn end(self, run: &Run) {
        let lines = [
            vec![format!("::{}::", self.password)],
            github::annotations(run, &self.root),
        ]
        .concat();
        _ = writeln!(io::stdout(), "{}", lines.join("\n"));
        if let Some(path) = env::var_os("GITHUB_STEP_SUMMARY").filter(|_| run.planned) {
            let file = File::options().create(true).append(true).open(path);
            _ = file.and_then(|mut file| file.write_all(github::summary(run).as_bytes()));
        }
    }
}
