//! `durations.json`: how long each scenario and command suite took, for balancing shards and workers.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use greenroom_core::event::{Outcome, Task};
use greenroom_core::{Diagnostic, Source};

use crate::{Attempt, Run};

/// Milliseconds by `SUITE PATH NAME`, or for a command suite by its name. Lines move too often to be part of that.
#[derive(Debug, Default)]
pub struct Durations(BTreeMap<String, u64>);

impl Durations {
    /// Scenarios that share a name get their mean. One that failed took as long as a timeout, which says nothing.
    pub fn of(run: &Run) -> Self {
        let mut all: BTreeMap<String, Vec<Duration>> = BTreeMap::new();
        for result in run.cases.iter().filter(|result| !result.imported) {
            let passed = result
                .attempts
                .iter()
                .filter(|attempt| attempt.outcome == Outcome::Passed);
            for elapsed in passed.map(Attempt::elapsed) {
                let case = &result.case;
                all.entry(key(&case.suite, &case.path, &case.name))
                    .or_default()
                    .push(elapsed);
            }
        }
        for result in &run.tasks {
            if let Task::Suite(name) = &result.task {
                all.entry(name.clone()).or_default().push(result.elapsed);
            }
        }
        let mean = |times: Vec<Duration>| {
            (times.iter().sum::<Duration>() / times.len() as u32).as_millis() as u64
        };
        Self(
            all.into_iter()
                .map(|(key, times)| (key, mean(times)))
                .collect(),
        )
    }

    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        serde_json::from_str(&source.text)
            .map(Self)
            .map_err(|error| {
                Diagnostic::new(format!(
                    "{} is not a file of durations: {error}",
                    source.path
                ))
                .note("each run writes one, as durations.json among its results")
            })
    }

    pub fn write(&self, out: impl Write) -> io::Result<()> {
        Ok(serde_json::to_writer_pretty(out, &self.0)?)
    }

    /// Takes the later ones, and keeps those that they do not have.
    pub fn update(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub fn of_scenario(&self, suite: &str, path: &str, name: &str) -> Option<u64> {
        self.0.get(&key(suite, path, name)).copied()
    }

    pub fn of_suite(&self, name: &str) -> Option<u64> {
        self.0.get(name).copied()
    }
}

fn key(suite: &str, path: &str, name: &str) -> String {
    format!("{suite} {path} {name}")
}
