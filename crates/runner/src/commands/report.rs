//! `report` and `report merge`.

use std::path::{Path, PathBuf};
use std::process::Command;

use greenroom_core::redact::Secrets;
use greenroom_core::{Diagnostic, Verdict};
use greenroom_report::{Part, REPORT, Terminal};

use super::{environment_is_wrong, refuse, say};
use crate::project::Project;
use crate::run::{Folders, Github, results_folder};

const OPENER: &str = if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};

/// Says where the last run's report is.
pub fn report(results: Option<&Path>, open: bool) -> Verdict {
    let file = match results_folder(&root(), results) {
        Ok(folder) => folder.join(REPORT),
        Err(error) => return refuse(error.into(), &Secrets::default()),
    };
    if !file.exists() {
        let error = Diagnostic::new(format!("there is no {}", file.display()))
            .note("`greenroom test` writes it");
        return refuse(error.into(), &Secrets::default());
    }
    say(&file.display().to_string());
    if open
        && !Command::new(OPENER)
            .arg(&file)
            .status()
            .is_ok_and(|status| status.success())
    {
        return environment_is_wrong(Diagnostic::new(format!(
            "{OPENER} could not open it; any browser can"
        )));
    }
    Verdict::Passed
}

/// Writes one set of results for these shards', and gives their verdict.
pub fn merge(shards: &[PathBuf], results: Option<&Path>) -> Verdict {
    let root = root();
    let is_among_them = |results: &Path| {
        shards.iter().any(|shard| {
            shard
                .canonicalize()
                .is_ok_and(|shard| results.canonicalize().is_ok_and(|results| shard == results))
        })
    };
    match results_folder(&root, results) {
        Ok(results) if is_among_them(&results) => {
            let error = Diagnostic::new(format!(
                "{} is one of the shards, and would be replaced",
                results.display()
            ));
            refuse(
                error
                    .note("give the merge a folder of its own with --results")
                    .into(),
                &Secrets::default(),
            )
        }
        Ok(results) => merge_into(shards, &root, &results).unwrap_or_else(environment_is_wrong),
        Err(error) => refuse(error.into(), &Secrets::default()),
    }
}

fn merge_into(shards: &[PathBuf], root: &Path, results: &Path) -> Result<Verdict, Diagnostic> {
    let folders = Folders::open(root, results, "report merge")?;
    folders.clear_results()?;
    let (mut parts, mut problems) = (Vec::new(), Vec::new());
    for shard in shards {
        match Part::read(shard) {
            Ok(part) => {
                folders.adopt(&part.folder, part.shard.index)?;
                parts.push(part);
            }
            Err(problem) => problems.push(problem),
        }
    }
    let run = greenroom_report::merge(parts, problems);
    greenroom_report::write(&run, results)?;
    let github = Github::begin(root);
    Terminal::new().summary(&run, folders.results_as_shown());
    if let Some(github) = github {
        github.end(&run);
    }
    Ok(run.verdict.unwrap_or(Verdict::Environment))
}

/// The job that merges may have no checkout.
fn root() -> PathBuf {
    Project::find_root().unwrap_or_else(|_| std::env::current_dir().unwrap_or_default())
}
