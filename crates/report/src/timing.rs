//! What `timing` measures and saves: medians by phase, and how they compare with a baseline.

use std::time::Duration;

use greenroom_core::diagnostic::inert;
use greenroom_core::{Diagnostic, Source, duration};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::{Run, Status, phases};

/// The whole command, as its caller waits for it.
const TOTAL: &str = "Total";
/// In percent.
const TOLERANCE: u64 = 20;
/// In milliseconds. A short run varies by more than the tolerance for no reason.
const LEAST_REGRESSION: u64 = 100;

/// Milliseconds by phase.
type Phases = IndexMap<String, u64>;

/// One run.
pub struct Sample {
    scenarios: usize,
    phases: Phases,
}

#[derive(Serialize, Deserialize)]
pub struct Timing {
    scenarios: usize,
    cold: Phases,
    warm: Phases,
}

impl Sample {
    pub fn of(run: &Run, total: Duration) -> Self {
        let phases = phases::of(run).into_iter();
        let phases = phases.map(|phase| {
            (
                phase.name,
                phase.spans.iter().map(|(_, took)| *took as u64).sum(),
            )
        });
        Self {
            scenarios: run.cases.len() - run.count(Status::Skipped),
            phases: phases
                .chain([(TOTAL.into(), total.as_millis() as u64)])
                .collect(),
        }
    }
}

impl Timing {
    pub fn of(cold: &[Sample], warm: &[Sample]) -> Self {
        Self {
            scenarios: cold.first().map_or(0, |sample| sample.scenarios),
            cold: medians(cold),
            warm: medians(warm),
        }
    }

    pub fn read(source: &Source) -> Result<Self, Diagnostic> {
        let unfit = |why: String| {
            Diagnostic::new(format!("{} is no baseline: {why}", source.path))
                .note("`greenroom timing --save` writes a new one")
        };
        let timing: Self =
            serde_json::from_str(&source.text).map_err(|error| unfit(error.to_string()))?;
        match timing.cold.contains_key(TOTAL) && timing.warm.contains_key(TOTAL) {
            true => Ok(timing),
            false => Err(unfit(format!("it lacks a {TOTAL}"))),
        }
    }

    pub fn json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// For each kind of run whose total has grown by more than the tolerance, and than noise. A single phase is too noisy to judge.
    pub fn regressions(&self, baseline: &Self) -> Vec<Diagnostic> {
        let pairs = self.kinds().into_iter().zip(baseline.kinds());
        let slower = pairs.filter_map(|((kind, now), (_, before))| {
            let (now, before) = (*now.get(TOTAL)?, *before.get(TOTAL)?);
            let is_noise = now.saturating_sub(before) < LEAST_REGRESSION;
            (!is_noise && now * 100 > before.saturating_mul(100 + TOLERANCE)).then(|| {
                format!(
                    "a {kind} run takes {}, more than {TOLERANCE}% over the baseline's {}",
                    shown(now),
                    shown(before)
                )
            })
        });
        let counts = (self.scenarios != baseline.scenarios).then(|| {
            format!(
                "the baseline has {} scenarios, and this run {}",
                baseline.scenarios, self.scenarios
            )
        });
        slower
            .map(|message| {
                Diagnostic::new(message)
                    .notes(counts.clone())
                    .note("if that is intended, save a new baseline with --save")
            })
            .collect()
    }

    pub fn table(&self, baseline: Option<&Self>) -> String {
        let mut lines = Vec::new();
        for (at, (kind, phases)) in self.kinds().into_iter().enumerate() {
            let before = baseline.map(|baseline| baseline.kinds()[at].1);
            let heading = if before.is_some() {
                "  baseline  change"
            } else {
                ""
            };
            lines.push(format!(
                "\n{:32}    median{heading}",
                format!("A {kind} run")
            ));
            for (name, now) in phases {
                let compared = before.and_then(|before| before.get(name)).map(|before| {
                    let change = (*now as f64 / (*before).max(1) as f64 - 1.0) * 100.0;
                    format!("{:>10}{change:>+7.0}%", shown(*before))
                });
                lines.push(format!(
                    "  {:30}{:>10}{}",
                    inert(name),
                    shown(*now),
                    compared.unwrap_or_default()
                ));
            }
        }
        lines.join("\n")
    }

    fn kinds(&self) -> [(&str, &Phases); 2] {
        [("cold", &self.cold), ("warm", &self.warm)]
    }
}

/// A phase that a run did not have took no time in it.
fn medians(samples: &[Sample]) -> Phases {
    let names = samples.iter().flat_map(|sample| sample.phases.keys());
    let median = |name: &String| {
        let mut times: Vec<_> = samples
            .iter()
            .map(|sample| sample.phases.get(name).copied().unwrap_or(0))
            .collect();
        times.sort_unstable();
        (name.clone(), times[times.len() / 2])
    };
    names.map(median).collect()
}

fn shown(milliseconds: u64) -> String {
    duration::show(Duration::from_millis(milliseconds))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_regression_is_over_a_fifth_and_at_least_100_ms() {
        let timing = |total| Timing {
            scenarios: 1,
            cold: [(TOTAL.into(), total)].into(),
            warm: Phases::new(),
        };
        let regresses = |before, now| !timing(now).regressions(&timing(before)).is_empty();
        assert!(!regresses(54, 153) && regresses(54, 154));
        assert!(!regresses(1000, 1200) && regresses(1000, 1201));
    }
}
