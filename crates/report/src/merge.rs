//! One run from the runs of its shards. It is green only if they are exactly the parts of one selection.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use greenroom_core::event::{CaseId, Covered, Feature, Shard};
use greenroom_core::redact::MASK;
use greenroom_core::{Diagnostic, Source, Verdict};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::{CaseResult, Run, Status, import};

pub(crate) const SHARD: &str = "shard.json";
const VERSION: &str = env!("CARGO_PKG_VERSION");
/// In MiB. It holds the screenshot of every failure.
const LARGEST_SHARD: u64 = 2048;
/// Of the shards that are missing.
const MOST_NAMED: usize = 100;

/// It passes between the jobs of one pipeline, so only the version that wrote it reads it.
#[derive(Serialize, Deserialize)]
struct File<R> {
    version: String,
    run: R,
}

/// A shard's results.
pub struct Part {
    pub folder: PathBuf,
    pub shard: Shard,
    pub run: Run,
}

pub(crate) fn write_shard(run: &Run, out: impl Write) -> io::Result<()> {
    Ok(serde_json::to_writer(
        out,
        &File {
            version: VERSION.into(),
            run,
        },
    )?)
}

impl Part {
    pub fn read(folder: &Path) -> Result<Self, Diagnostic> {
        let unfit = |why: String| {
            Diagnostic::new(format!(
                "{} is not the results of a shard",
                folder.display()
            ))
            .note(why)
        };
        let damaged = |error| unfit(format!("its {SHARD} is damaged: {error}"));
        let file = Source::read_at_most(LARGEST_SHARD, &folder.join(SHARD), format!("its {SHARD}"))
            .map_err(|error| {
                unfit(error.message).note("a run with --shard writes that at its end")
            })?;
        let File::<&RawValue> { version, run } =
            serde_json::from_str(&file.text).map_err(damaged)?;
        if version != VERSION {
            return Err(unfit(format!(
                "Greenroom {version} wrote it, and this is {VERSION}"
            )));
        }
        let mut run: Run = serde_json::from_str(run.get()).map_err(damaged)?;
        let shard = run
            .shard
            .take()
            .filter(|shard| (1..=shard.total).contains(&shard.index))
            .ok_or_else(|| unfit(format!("its {SHARD} names no shard")))?;
        Ok(Self {
            folder: folder.to_owned(),
            shard,
            run,
        })
    }
}

/// `problems` are those of folders that could not be read.
pub fn merge(mut parts: Vec<Part>, mut problems: Vec<Diagnostic>) -> Run {
    parts.sort_by_key(|part| part.shard.index);
    problems.extend(misfits(&parts));
    let mut verdict = if problems.is_empty() {
        Verdict::Passed
    } else {
        Verdict::Environment
    };
    let shared_suites = parts
        .first()
        .map(|part| part.shard.shared_suites.clone())
        .unwrap_or_default();
    let mut whole = Run::from_events(&[]);
    whole.planned = true;
    whole.started = parts
        .iter()
        .map(|part| part.run.started)
        .min()
        .unwrap_or(whole.started);
    let mut cases = Vec::new();
    for Part { shard, mut run, .. } in parts {
        let name = format!("shard {}/{}", shard.index, shard.total);
        verdict = verdict.max(match run.verdict {
            // Other shards may have run something.
            Some(Verdict::NothingRan) => Verdict::Passed,
            Some(verdict @ (Verdict::Passed | Verdict::Failed | Verdict::Environment)) => verdict,
            _ => {
                problems.push(Diagnostic::new(format!(
                    "{name} was stopped before its end"
                )));
                Verdict::Environment
            }
        });
        import::set_apart(&mut run, &format!("shard-{}", shard.index));
        problems.extend(
            run.problems
                .into_iter()
                .map(|problem| problem.note(format!("in {name}"))),
        );
        let position = |(at, result): (usize, CaseResult)| {
            (
                shard
                    .own
                    .get(at)
                    .copied()
                    .filter(|_| !result.imported)
                    .unwrap_or(usize::MAX),
                result,
            )
        };
        cases.extend(run.cases.into_iter().enumerate().map(position));
        whole.finished = whole.finished.max(run.finished);
        whole.features.extend(run.features);
        whole.tasks.extend(run.tasks);
        add_coverage(&mut whole.coverage, run.coverage);
    }
    cases.sort_by_key(|(position, _)| *position);
    for (id, (_, mut result)) in cases.into_iter().enumerate() {
        result.case.id = CaseId(id);
        whole.cases.push(result);
    }
    whole.features = distinct(whole.features);
    for suite in shared_suites.iter().filter(|suite| {
        whole
            .cases
            .iter()
            .all(|result| result.case.suite != **suite || result.attempts.is_empty())
    }) {
        problems.push(Diagnostic::new(format!(
            "the suite `{suite}` ran no test in any shard"
        )));
        verdict = verdict.max(Verdict::Failed);
    }
    if whole.count(Status::Skipped) == whole.cases.len() {
        verdict = verdict.max(Verdict::NothingRan);
    }
    Run {
        problems,
        verdict: Some(verdict),
        ..whole
    }
}

fn misfits(parts: &[Part]) -> Vec<Diagnostic> {
    let Some(Part {
        folder,
        shard: first,
        ..
    }) = parts.first()
    else {
        return Vec::new();
    };
    let foreign = parts.iter().filter(|part| {
        (&part.shard.selection, part.shard.total) != (&first.selection, first.total)
    });
    let mut misfits: Vec<_> = foreign
        .map(|part| {
            Diagnostic::new(format!(
                "{} is a shard of another selection than {}",
                part.folder.display(),
                folder.display()
            ))
            .note("all shards need the same features, filters, browser and number of shards")
        })
        .collect();
    if !misfits.is_empty() {
        return misfits;
    }
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for part in parts {
        let folder = part.folder.display().to_string();
        folders.entry(part.shard.index).or_default().push(folder);
    }
    let misfit = |index, what| Diagnostic::new(format!("shard {index}/{} is {what}", first.total));
    let missing = (1..=first.total).filter(|index| !folders.contains_key(index));
    misfits.extend(
        missing
            .take(MOST_NAMED)
            .map(|index| misfit(index, "missing")),
    );
    let repeated = folders.into_iter().filter(|(_, folders)| folders.len() > 1);
    misfits.extend(repeated.map(|(index, folders)| misfit(index, "repeated").notes(folders)));
    let mut units: Vec<_> = parts
        .iter()
        .flat_map(|part| part.shard.own.iter().copied())
        .collect();
    units.sort_unstable();
    if misfits.is_empty() && !units.into_iter().eq(0..first.units) {
        misfits.push(
            Diagnostic::new("the shards do not hold each scenario exactly once")
                .note("all of them need the same --durations file, or none"),
        );
    }
    misfits
}

fn add_coverage(whole: &mut Vec<Covered>, part: Vec<Covered>) {
    let key = |operation: &Covered| (operation.method.clone(), operation.path.clone());
    let mut all: IndexMap<_, _> = whole
        .drain(..)
        .map(|operation| (key(&operation), operation))
        .collect();
    for operation in part {
        all.entry(key(&operation))
            .and_modify(|known| known.calls += operation.calls)
            .or_insert(operation);
    }
    whole.extend(all.into_values());
}

/// Only the shard that typed a password knows it for one, so of a file's copies the most masked is kept.
fn distinct(features: Vec<Feature>) -> Vec<Feature> {
    let masks = |feature: &Feature| feature.source.matches(MASK).count();
    let mut kept: IndexMap<_, Feature> = IndexMap::new();
    for feature in features {
        let key = (
            feature.path.clone(),
            import::first_id(&feature.document.tree()),
        );
        if kept
            .get(&key)
            .is_none_or(|known| masks(known) < masks(&feature))
        {
            kept.insert(key, feature);
        }
    }
    kept.into_values().collect()
}
