//! How long ago a line was written, by git.

use std::path::Path;
use std::process::Command;
use std::time::SystemTime;

/// A hook is given these for its own repository, which need not be the one that holds the file.
const REPOSITORY_VARIABLES: [&str; 3] = ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"];

const SECONDS_A_DAY: u64 = 24 * 60 * 60;

/// The age in days of each of `lines`, which are in order. What is not committed is new.
///
/// `Err` says why git cannot tell.
pub(super) fn ages(file: &Path, lines: &[usize]) -> Result<Vec<u64>, String> {
    let folder = file.parent().unwrap_or(file);
    if lines.is_empty() || !folder.ancestors().any(|above| above.join(".git").exists()) {
        return Ok(vec![0; lines.len()]);
    }
    let mut git = Command::new("git");
    for variable in REPOSITORY_VARIABLES {
        git.env_remove(variable);
    }
    git.current_dir(folder)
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
        return Ok(vec![0; lines.len()]);
    }
    if !output.status.success() {
        return Err(complaint
            .lines()
            .next()
            .unwrap_or("git blame failed")
            .into());
    }
    let now = SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_secs();
    let report = String::from_utf8_lossy(&output.stdout);
    let times = report
        .lines()
        .filter_map(|line| line.strip_prefix("author-time ")?.parse().ok());
    Ok(times
        .map(|then| now.saturating_sub(then) / SECONDS_A_DAY)
        .collect())
}
