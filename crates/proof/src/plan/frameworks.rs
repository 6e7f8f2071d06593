//! The runner and the folder of each lane, where the file of obligations does not say.

use std::path::PathBuf;

use serde_json::Value;

use super::written::Runner;
use crate::{Lane, Surroundings};

const PYTHON_PROJECT: [&str; 4] = [
    "pyproject.toml",
    "pytest.ini",
    "setup.py",
    "requirements.txt",
];

/// The one that the project already uses.
pub(super) fn runner(lane: Lane, surroundings: &Surroundings) -> Runner {
    let root = &surroundings.root;
    let package = std::fs::read(root.join("package.json")).unwrap_or_default();
    let package: Value = serde_json::from_slice(&package).unwrap_or_default();
    let uses = |name| {
        let mut lists = ["devDependencies", "dependencies"].into_iter();
        lists.any(|list| package[list].get(name).is_some())
    };
    match lane {
        Lane::Integration if uses("vitest") => Runner::Vitest,
        Lane::Integration if uses("jest") => Runner::Jest,
        Lane::Integration if PYTHON_PROJECT.iter().any(|it| root.join(it).exists()) => {
            Runner::Pytest
        }
        Lane::Integration => Runner::Vitest,
        _ if uses("@playwright/test") && !surroundings.folders.contains_key(&lane) => {
            Runner::Playwright
        }
        _ => Runner::Gherkin,
    }
}

/// Scenarios join a suite of their lane.
pub(super) fn folder(lane: Lane, runner: Runner, surroundings: &Surroundings) -> PathBuf {
    match (runner, surroundings.folders.get(&lane)) {
        (Runner::Gherkin, Some(folder)) => folder.clone(),
        // What is in `features/` runs in the service lane, which refuses stubs.
        (Runner::Gherkin, None) if lane == Lane::Fixture && surroundings.has_stack => {
            "tests/fixture-e2e".into()
        }
        (Runner::Gherkin, None) => "features".into(),
        _ if lane == Lane::Integration => "tests/integration".into(),
        _ => "tests/e2e".into(),
    }
}
