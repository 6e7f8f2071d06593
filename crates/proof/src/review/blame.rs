//! How long ago a line was written, by git.

use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

/// A hook is given these for its own repository, which need not be the one that holds the file.
const REPOSITORY_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

const SECONDS_A_DAY: u64 = 24 * 60 * 60;

#[derive(Default, Clone)]
pub(super) struct Age {
    pub days: u64,
    /// A shallow clone's history ends there, so the line may be older.
    pub is_cut_off: bool,
}

/// The top folder of the repository that holds a path.
pub(super) fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|above| above.join(".git").exists())
}

/// The age of each of `lines`, which are in order. What is not committed is new.
///
/// `Err` says why git cannot tell.
pub(super) fn ages(file: &Path, lines: &[usize]) -> Result<Vec<Age>, String> {
    let all_new = || Ok(vec![Age::default(); lines.len()]);
    let Some(top) = lines.first().and_then(|_| repository(file)) else {
        return all_new();
    };
    let mut git = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    git.current_dir(top)
        .env("LC_ALL", "C")
        .args(["blame", "-w", "--line-porcelain"]);
    git.args(lines.iter().map(|line| format!("-L{line},{line}")))
        .arg("--")
        .arg(file);
    let output = git
        .output()
        .map_err(|error| format!("cannot run git: {error}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if complaint.contains("no such path") || complaint.contains("no such ref") {
        return all_new();
    }
    if !output.status.success() {
        let first = complaint.lines().next();
        return Err(first.unwrap_or("git blame failed").into());
    }
    let is_shallow = top.join(".git/shallow").exists();
    Ok(read(&String::from_utf8_lossy(&output.stdout), is_shallow))
}

fn read(report: &str, is_shallow: bool) -> Vec<Age> {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    let mut ages: Vec<Age> = Vec::new();
    for line in report.lines() {
        if let Some(Ok(then)) = line.strip_prefix("author-time ").map(str::parse) {
            ages.push(Age {
                days: now.as_secs().saturating_sub(then) / SECONDS_A_DAY,
                is_cut_off: false,
            });
        } else if let ("boundary", Some(age)) = (line, ages.last_mut()) {
            age.is_cut_off = is_shallow;
        }
    }
    ages
}
