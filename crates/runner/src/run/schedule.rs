//! Hands scenarios to workers. This dispatcher alone owns the queue and the verdict.

use std::cmp::Reverse;
use std::collections::{BTreeMap, VecDeque};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use greenroom_core::event::{AttemptId, CaseId, Kind, Outcome};
use greenroom_core::{Diagnostic, Verdict};

use super::{Stage, attempt, command_suite};
use crate::history::{self, Key};
use crate::plan::Scenario;

type Queue<'s> = VecDeque<(AttemptId, &'s Scenario<'s>)>;

/// How a scenario or a command suite ended, after any retries.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ending {
    NotRun,
    Passed,
    Flaky,
    Failed,
}

/// What two scenarios cannot use at once.
#[derive(PartialEq)]
pub(super) enum Exclusive {
    Dialogue(String),
    /// A browser has one for all of its contexts.
    Clipboard,
}

pub(super) fn exclusive(scenario: &Scenario) -> impl Iterator<Item = Exclusive> {
    let dialogues = scenario
        .routine
        .dialogues
        .iter()
        .cloned()
        .map(Exclusive::Dialogue);
    dialogues.chain(
        scenario
            .routine
            .uses_the_clipboard
            .then_some(Exclusive::Clipboard),
    )
}

/// The workers, and what each busy one has to itself.
pub(super) struct Crew {
    size: usize,
    busy: BTreeMap<usize, Vec<Exclusive>>,
}

impl Crew {
    pub(super) fn new(size: usize) -> Self {
        Self {
            size,
            busy: BTreeMap::new(),
        }
    }

    fn has_room(&self) -> bool {
        self.busy.len() < self.size
    }

    pub(super) fn can_take(&self, mut things: impl Iterator<Item = Exclusive>) -> bool {
        self.has_room() && things.all(|thing| self.busy.values().all(|held| !held.contains(&thing)))
    }

    /// Gives the number of a worker that was idle.
    pub(super) fn take(&mut self, things: impl Iterator<Item = Exclusive>) -> Option<usize> {
        let worker = (1..=self.size).find(|it| !self.busy.contains_key(it))?;
        self.busy.insert(worker, things.collect());
        Some(worker)
    }

    pub(super) fn release(&mut self, worker: usize) {
        self.busy.remove(&worker);
    }
}

struct Dispatcher<'s> {
    stage: &'s Stage<'s>,
    worst: Ending,
    environment_failed: bool,
    results: Vec<(Key, bool)>,
}

/// Parallel scenarios first, then each `@serial` one alone, then each command suite alone.
pub(super) async fn run_all(stage: &Stage<'_>) -> Verdict {
    let first = |(case, scenario)| (AttemptId { case, number: 1 }, scenario);
    let (serial, mut parallel): (Queue, Queue) = (stage.plan.to_run().map(first))
        .partition(|(_, scenario)| scenario.pick.has_tag("@serial"));
    if let Some(seed) = stage
        .project
        .options
        .shuffle
        .and_then(|shuffle| shuffle.seed())
    {
        stage.events.emit(Kind::Notice(format!(
            "Shuffled with seed {seed}. For this order again: --shuffle={seed}"
        )));
        fastrand::Rng::with_seed(seed).shuffle(parallel.make_contiguous());
    } else if stage.project.options.workers() > 1 {
        // The longest go first, so that no worker is left alone with one at the end. A new one may be the longest.
        let durations = history::durations(&stage.folders.private);
        parallel
            .make_contiguous()
            .sort_by_cached_key(|(_, scenario)| {
                Reverse(scenario.pick.duration(&durations).unwrap_or(u64::MAX))
            });
    }
    let mut dispatcher = Dispatcher {
        stage,
        worst: Ending::NotRun,
        environment_failed: false,
        results: Vec::new(),
    };
    dispatcher
        .scenarios(parallel, stage.project.options.workers())
        .await;
    dispatcher.scenarios(serial, 1).await;
    dispatcher.command_suites().await;
    history::record(&stage.project.root, &dispatcher.results);
    dispatcher.verdict()
}

impl<'s> Dispatcher<'s> {
    async fn scenarios(&mut self, mut queue: Queue<'s>, workers: usize) {
        let stage = self.stage;
        let retries = usize::from(stage.project.options.retries.unwrap_or(0));
        let mut crew = Crew::new(workers);
        let mut running = FuturesUnordered::new();
        loop {
            // A retry that was promised is made even when no more scenarios start.
            while crew.has_room()
                && let Some(next) = queue
                    .iter()
                    .position(|(_, scenario)| crew.can_take(exclusive(scenario)))
                && (self.goes_on() || (queue[next].0.number > 1 && !stage.cancel.is_cancelled()))
                && let Some((id, scenario)) = queue.remove(next)
                && let Some(worker) = crew.take(exclusive(scenario))
            {
                let attempt = attempt::run(stage, scenario, id, worker, id.number <= retries);
                running.push(async move { (id, scenario, worker, attempt.await) });
            }
            let Some((id, scenario, worker, result)) = running.next().await else {
                return;
            };
            crew.release(worker);
            let ending = match result {
                Ok(Outcome::Failed(_)) if id.number <= retries => {
                    queue.push_front((
                        AttemptId {
                            number: id.number + 1,
                            ..id
                        },
                        scenario,
                    ));
                    continue;
                }
                Ok(Outcome::Failed(_)) => Ok(Ending::Failed),
                Ok(Outcome::Passed) if id.number > 1 => Ok(Ending::Flaky),
                Ok(Outcome::Passed) => Ok(Ending::Passed),
                Ok(Outcome::Cancelled) => Ok(Ending::NotRun),
                Err(problem) => Err(problem),
            };
            self.ended(scenario.pick.key(), ending);
        }
    }

    async fn command_suites(&mut self) {
        let stage = self.stage;
        let mut next = CaseId(stage.plan.cases().count());
        for suite in &stage.plan.command_suites {
            if self.goes_on() {
                let ending = stage
                    .cancel
                    .run_until_cancelled(command_suite::run(stage, suite, &mut next))
                    .await;
                self.ended(
                    Key::of_suite(suite.name),
                    ending.unwrap_or(Ok(Ending::NotRun)),
                );
            } else {
                stage.events.emit(Kind::Notice(format!(
                    "The suite {} was not run.",
                    suite.name
                )));
            }
        }
    }

    fn ended(&mut self, key: Key, ending: Result<Ending, Diagnostic>) {
        match ending {
            Ok(Ending::NotRun) => {}
            Ok(ending) => {
                self.worst = self.worst.max(ending);
                self.results.push((key, ending > Ending::Passed));
            }
            Err(problem) => {
                self.environment_failed = true;
                self.stage.give_up(problem);
            }
        }
    }

    fn goes_on(&self) -> bool {
        let has_failed = self.stage.project.options.fail_fast && self.verdict() == Verdict::Failed;
        !has_failed && !self.stage.cancel.is_cancelled()
    }

    fn verdict(&self) -> Verdict {
        match self.worst {
            _ if self.environment_failed => Verdict::Environment,
            Ending::NotRun => Verdict::NothingRan,
            Ending::Passed => Verdict::Passed,
            Ending::Flaky if self.stage.project.options.allow_flaky => Verdict::Passed,
            Ending::Flaky | Ending::Failed => Verdict::Failed,
        }
    }
}
