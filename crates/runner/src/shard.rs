//! `--shard I/N`: a split of the selection that depends on nothing but the selection and the durations file.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use greenroom_core::event::Shard;
use greenroom_core::{Diagnostic, Source};
use greenroom_report::Durations;

use crate::Selection;
use crate::config::Suite;
use crate::plan::Selected;
use crate::project::Project;

const MOST_SHARDS: usize = 10_000;

#[derive(Debug, Clone, Copy)]
pub struct Slice {
    /// Counted from 1.
    pub(crate) index: usize,
    pub(crate) total: usize,
}

impl Default for Slice {
    fn default() -> Self {
        Self { index: 1, total: 1 }
    }
}

impl FromStr for Slice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, total)| {
            Some((index.trim().parse().ok()?, total.trim().parse().ok()?))
        });
        match numbers {
            Some((index, total)) if (1..=total).contains(&index) && total <= MOST_SHARDS => {
                Ok(Self { index, total })
            }
            _ => Err(format!(
                "expected I/N such as 2/4, with I from 1 to N, and N at most {MOST_SHARDS}"
            )),
        }
    }
}

/// This run's part of the selection.
pub(crate) struct Share {
    pub shard: Shard,
    /// Whether any shard has something to run.
    pub is_of_something: bool,
}

/// Whether its command takes its own part, by `{{shard.index}}`.
pub(crate) fn shards_itself(suite: &Suite) -> bool {
    let mut names = suite
        .command
        .iter()
        .chain(suite.env.values())
        .flat_map(|template| template.names());
    names.any(|name| name == "shard.index")
}

/// Leaves in `selected` only what this shard runs.
pub(crate) fn take(
    project: &Project,
    selection: &Selection,
    selected: &mut Selected,
) -> Result<Option<Share>, Diagnostic> {
    let Some(Slice { index, total }) = selection.shard else {
        return Ok(None);
    };
    let durations = match &selection.durations {
        Some(file) => Durations::read(&Source::read(file, file.to_string_lossy())?)?,
        None => Durations::default(),
    };
    let (shared, whole): (Vec<_>, Vec<_>) = selected
        .command_suites
        .iter()
        .partition(|(_, suite)| shards_itself(suite));
    let of_scenarios = selected.picks.iter().map(|pick| match pick.is_skipped() {
        true => Some(0),
        false => pick.duration(&durations),
    });
    let weights: Vec<_> = of_scenarios
        .chain(whole.iter().map(|(name, _)| durations.of_suite(name)))
        .collect();
    let owners = split(&weights, total);
    let share = Share {
        is_of_something: !selected.command_suites.is_empty()
            || selected.picks.iter().any(|pick| !pick.is_skipped()),
        shard: Shard {
            index,
            total,
            selection: digest(project, selected),
            units: owners.len(),
            own: (0..owners.len())
                .filter(|unit| owners[*unit] == index)
                .collect(),
            shared_suites: shared.iter().map(|(name, _)| (*name).to_owned()).collect(),
        },
    };
    let mut owners = owners.into_iter();
    selected.picks.retain(|_| owners.next() == Some(index));
    selected
        .command_suites
        .retain(|(_, suite)| shards_itself(suite) || owners.next() == Some(index));
    Ok(Some(share))
}

/// The shard of each unit. The longest goes first, each to the shard that has least. One that is new counts as the mean.
fn split(weights: &[Option<u64>], total: usize) -> Vec<usize> {
    let known: Vec<_> = weights
        .iter()
        .flatten()
        .map(|weight| u128::from(*weight))
        .filter(|weight| *weight > 0)
        .collect();
    let mean = known
        .iter()
        .sum::<u128>()
        .checked_div(known.len() as u128)
        .unwrap_or(1);
    let mut units: Vec<_> = weights
        .iter()
        .map(|weight| weight.map_or(mean, u128::from))
        .enumerate()
        .collect();
    units.sort_by_key(|(_, weight)| Reverse(*weight));
    let mut loads: BinaryHeap<_> = (1..=total).map(|shard| Reverse((0, 0, shard))).collect();
    let mut owners = vec![0; units.len()];
    for (unit, weight) in units {
        if let Some(mut least) = loads.peek_mut() {
            let (load, count, shard) = least.0;
            (owners[unit], least.0) = (shard, (load + weight, count + 1, shard));
        }
    }
    owners
}

fn digest(project: &Project, selected: &Selected) -> String {
    let mut hasher = blake3::Hasher::new();
    let mut add = |text: &str| _ = hasher.update(text.as_bytes()).update(b"\0");
    add(&format!(
        "{:?}",
        project.options.browser.unwrap_or_default()
    ));
    for pick in &selected.picks {
        add(pick.suite_name);
        add(&pick.file.source.path);
        add(&serde_json::json!(pick.pickle()).to_string());
    }
    selected
        .command_suites
        .iter()
        .for_each(|(name, _)| add(name));
    hasher.finalize().to_hex().to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sixteen_shards_of_ten_thousand_skewed_scenarios_are_within_a_thousandth_of_the_ideal() {
        let mut random = fastrand::Rng::with_seed(7);
        // A Pareto distribution from 100 ms, cut off at two minutes.
        let weights: Vec<_> = (0..10_000)
            .map(|_| Some((100.0 / random.f64().powf(0.9)).min(120_000.0) as u64))
            .collect();
        let mut loads = [0; 16];
        for (weight, shard) in weights.iter().flatten().zip(split(&weights, 16)) {
            loads[shard - 1] += weight;
        }
        let (longest, ideal) = (
            loads.into_iter().max().unwrap(),
            loads.iter().sum::<u64>() / 16,
        );
        assert!(longest <= ideal + ideal / 1000, "{longest} against {ideal}");
    }
}
