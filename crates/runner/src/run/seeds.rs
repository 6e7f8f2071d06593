//! Creates the shared data, or finds that it is there.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use greenroom_core::event::{Kind, Task};
use greenroom_core::{Diagnostic, Suspect, Values};
use greenroom_stack::Mismatch;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::folders::cannot_write;
use super::stage::command;
use super::world::World;
use super::{Folders, Stage, held};
use crate::plan::{Purpose, Seed};

/// Between the looks of a `verify` that has a `timeout`.
const PAUSE: Duration = Duration::from_millis(50);

/// What is known of the seeds. It is kept privately from one command to the next.
#[derive(Default, Serialize, Deserialize)]
struct Ledger {
    /// What each gave when it last ran. They hold until a reset.
    values: BTreeMap<String, Values>,
    /// Those that are in the stack that is running.
    present: BTreeSet<String>,
    /// With the reason.
    blocked: BTreeMap<String, String>,
}

pub(super) struct Seeds(Mutex<Ledger>);

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Created,
    /// It was there already.
    Verified,
    Blocked,
    Failed,
}

impl Seeds {
    pub(super) fn load(folders: &Folders, is_attached: bool) -> Self {
        let kept: Ledger = serde_json::from_slice(&fs::read(file(folders)).unwrap_or_default())
            .unwrap_or_default();
        Self(Mutex::new(if is_attached {
            kept
        } else {
            Ledger {
                values: kept.values,
                ..Ledger::default()
            }
        }))
    }

    pub(super) fn forget(&self, folders: &Folders) -> Result<(), Diagnostic> {
        *self.lock() = Ledger::default();
        self.save(folders)
    }

    pub(super) fn add_values(&self, values: &mut Values) {
        for (seed, own) in &self.lock().values {
            values.extend(
                own.iter()
                    .map(|(key, value)| (format!("seeds.{seed}.{key}"), value.clone())),
            );
        }
    }

    /// The error for whatever needs these seeds, if one is blocked.
    pub(super) fn require(&self, seeds: &BTreeSet<&str>) -> Result<(), Diagnostic> {
        let ledger = self.lock();
        let blocked = seeds
            .iter()
            .find_map(|seed| ledger.blocked.get_key_value(*seed));
        blocked.map_or(Ok(()), |(seed, why)| {
            Err(
                Diagnostic::new(format!("the seed `{seed}` is blocked: {why}"))
                    .suspect(Suspect::Environment),
            )
        })
    }

    fn save(&self, folders: &Folders) -> Result<(), Diagnostic> {
        fs::write(file(folders), json!(*self.lock()).to_string())
            .map_err(cannot_write(&file(folders)))
    }

    fn lock(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn file(folders: &Folders) -> PathBuf {
    folders.private.join("seeds.json")
}

/// Sees to each planned seed in turn, and writes how each ended to `seeds.json`.
pub(super) async fn prepare(stage: &Stage<'_>) -> Result<(), Diagnostic> {
    let mut rows = Vec::new();
    let mut result = Ok(());
    for seed in &stage.plan.seeds {
        let (task, started) = (Task::Seed(seed.name.to_owned()), Instant::now());
        stage.events.emit(Kind::TaskStarted(task.clone()));
        let (status, reason) = see_to(stage, seed).await.unwrap_or_else(|problem| {
            let reason = problem.message.clone();
            result = Err(problem);
            (Status::Failed, Some(reason))
        });
        let redactor = stage.project.secrets.redactor();
        rows.push(json!({ "name": seed.name, "status": status, "reason": reason.as_ref().map(|reason| redactor.text(reason)) }));
        if result.is_err() {
            break;
        }
        let word = greenroom_core::template::plain(&json!(status)).into_owned();
        let note = [Some(word), reason]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(": ");
        stage.events.emit(Kind::TaskFinished {
            task,
            elapsed: started.elapsed(),
            note: Some(note),
        });
    }
    stage.seeds.save(stage.folders)?;
    stage
        .folders
        .publish("seeds.json", &format!("{:#}\n", Value::Array(rows)))?;
    result?;
    if stage.project.options.allow_blocked {
        return Ok(());
    }
    let advice =
        "with --allow-blocked the run goes on, and only the scenarios that need this seed fail";
    require_all(stage).map_err(|problem| problem.note(advice))
}

/// The error for a planned seed that is blocked, if one is.
pub(super) fn require_all(stage: &Stage) -> Result<(), Diagnostic> {
    let planned = stage.plan.seeds.iter().map(|seed| seed.name).collect();
    stage.seeds.require(&planned)
}

/// A scenario that damaged shared data is not green.
pub(super) async fn verify_again(stage: &Stage<'_>) {
    for seed in &stage.plan.seeds {
        if stage.cancel.is_cancelled() || !stage.seeds.lock().present.contains(seed.name) {
            continue;
        }
        if let Err(problem) = verify(stage, seed, "no longer holds after the tests").await {
            let problem =
                problem.note("a test has changed shared data; give that test data of its own");
            stage.fail(problem);
        }
    }
}

async fn see_to(
    stage: &Stage<'_>,
    seed: &Seed<'_>,
) -> Result<(Status, Option<String>), Diagnostic> {
    if stage.plan.purpose == Purpose::Run {
        return find(stage, seed).await.map_err(held::not_prepared);
    }
    if let Some(why) = obstacle(stage, seed) {
        stage
            .seeds
            .lock()
            .blocked
            .insert(seed.name.to_owned(), why.clone());
        return Ok((Status::Blocked, Some(why)));
    }
    let status = if is_there(stage, seed).await {
        Status::Verified
    } else {
        let values = create(stage, seed).await?;
        stage
            .seeds
            .lock()
            .values
            .insert(seed.name.to_owned(), values);
        verify(stage, seed, "ran, but its `verify` does not hold").await?;
        Status::Created
    };
    let mut ledger = stage.seeds.lock();
    ledger.blocked.remove(seed.name);
    ledger.present.insert(seed.name.to_owned());
    Ok((status, None))
}

/// Changes nothing.
async fn find(stage: &Stage<'_>, seed: &Seed<'_>) -> Result<(Status, Option<String>), Diagnostic> {
    if let Some(why) = stage.seeds.lock().blocked.get(seed.name) {
        return Ok((Status::Blocked, Some(why.clone())));
    }
    if seed.settings.verify.is_none() && !stage.seeds.lock().present.contains(seed.name) {
        return Err(Diagnostic::new(format!(
            "the stack is up without the seed `{}`",
            seed.name
        )));
    }
    if let Some(mismatch) = look(stage, seed).await? {
        return Err(unverified(
            stage,
            seed,
            "is not as its `verify` expects",
            &mismatch,
        ));
    }
    stage.seeds.lock().present.insert(seed.name.to_owned());
    Ok((Status::Verified, None))
}

fn obstacle(stage: &Stage, seed: &Seed) -> Option<String> {
    let ledger = stage.seeds.lock();
    let blocked = seed
        .needs
        .seeds
        .iter()
        .find(|need| ledger.blocked.contains_key(**need));
    match (seed.missing.as_slice(), blocked) {
        ([], None) => None,
        ([], Some(need)) => Some(format!("it needs the seed `{need}`, which is blocked")),
        ([variable], _) => Some(format!("the variable {variable} is not set")),
        (variables, _) => Some(format!(
            "the variables {} are not set",
            variables.join(", ")
        )),
    }
}

/// Data that is there is of no use if values of it are wanted, and they were given to another checkout.
async fn is_there(stage: &Stage<'_>, seed: &Seed<'_>) -> bool {
    let (own, values) = (format!("seeds.{}.", seed.name), stage.values());
    let mut wanted = stage
        .plan
        .placeholders
        .iter()
        .filter(|name| name.starts_with(&own));
    seed.settings.verify.is_some()
        && wanted.all(|name| values.get(name).is_some())
        && matches!(look(stage, seed).await, Ok(None))
}

/// Gives the values that it hands on.
async fn create(stage: &Stage<'_>, seed: &Seed<'_>) -> Result<Values, Diagnostic> {
    let (settings, what) = (seed.settings, format!("the seed `{}`", seed.name));
    let Some(script) = &settings.command else {
        let world = World::prepare(stage, &seed.routine, 1, &format!("{what} failed")).await?;
        let remembered = world.remembered.clone();
        world.close().await;
        return Ok(remembered);
    };
    let mut command = command(script, &settings.cwd, &settings.env, &stage.values())?;
    command.timeout = settings.timeout.map(|timeout| timeout.0);
    let output = stage
        .run_to_success(&what, format!("seed-{}", seed.name), command, script)
        .await?;
    let last_line = output
        .stdout
        .trim_end()
        .lines()
        .next_back()
        .unwrap_or_default();
    let mut values = Values::default();
    if let Ok(Value::Object(printed)) = serde_json::from_str(last_line) {
        printed
            .into_iter()
            .for_each(|(key, value)| values.insert_with_fields(&key, value));
    }
    Ok(values)
}

async fn verify(stage: &Stage<'_>, seed: &Seed<'_>, otherwise: &str) -> Result<(), Diagnostic> {
    let patience = seed
        .settings
        .verify
        .as_ref()
        .and_then(|probe| probe.get_ref().timeout);
    let started = Instant::now();
    while let Some(mismatch) = look(stage, seed).await? {
        if patience.is_none_or(|patience| started.elapsed() >= patience.0) {
            return Err(unverified(stage, seed, otherwise, &mismatch));
        }
        tokio::time::sleep(PAUSE).await;
    }
    Ok(())
}

async fn look(stage: &Stage<'_>, seed: &Seed<'_>) -> Result<Option<Mismatch>, Diagnostic> {
    let Some(probe) = &seed.settings.verify else {
        return Ok(None);
    };
    let values = stage.values();
    stage
        .supervisor
        .probe(probe.get_ref(), stage.app().origin().as_deref(), &values)
        .await
}

fn unverified(stage: &Stage, seed: &Seed, how: &str, mismatch: &Mismatch) -> Diagnostic {
    let place = seed
        .settings
        .verify
        .iter()
        .map(|probe| stage.project.source.place(probe.span()));
    let problem = Diagnostic::new(format!("the seed `{}` {how}", seed.name));
    place.fold(problem, Diagnostic::at).notes(mismatch.notes())
}
