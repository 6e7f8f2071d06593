//! The suites that a project lacks for its skeletons.

use std::path::Path;

use greenroom_core::diagnostic::inert;

use super::decide::{Decision, Status};
use super::written::PlanFile;
use crate::{Lane, Surroundings};

/// As lines for greenroom.toml, or nothing.
pub(super) fn to_add(
    plan: &PlanFile,
    decisions: &[Decision],
    surroundings: &Surroundings,
) -> String {
    let has_skeleton = |lane| {
        let mut all = decisions.iter();
        all.any(|it| it.lane == Some(lane) && it.status == Status::Pending)
    };
    let mut suites: Vec<_> = (plan.targets.iter())
        .filter(|(lane, target)| target.lacks_suite && has_skeleton(**lane))
        .filter(|(_, target)| surroundings.root.join(&target.folder).is_dir())
        .map(|(lane, target)| suite(*lane, &target.folder))
        .collect();
    if suites.is_empty() {
        return String::new();
    }
    let usual = (surroundings.folders.get(&Lane::Service))
        .filter(|it| !surroundings.has_suites && surroundings.root.join(it).is_dir());
    suites.extend(usual.map(|folder| suite(Lane::Service, folder)));
    format!(
        "\n\nTo run the skeletons in their lane, add to greenroom.toml:\n\n{}",
        suites.join("\n\n")
    )
}

fn suite(lane: Lane, folder: &Path) -> String {
    let folder = toml::Value::from(&*folder.to_string_lossy()).to_string();
    format!(
        "[suites.{lane}]\nfeatures = [{}]\nlane = \"{lane}\"",
        inert(&folder)
    )
}
