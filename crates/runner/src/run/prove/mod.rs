//! `prove`, after its green run: each scenario again, with one fault at a time.

mod faults;
mod trial;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Instant;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use greenroom_core::{Diagnostic, Place};
use greenroom_proof::prove::{self, Obstacle, Outcome, Proof, report};

use super::Stage;
use super::journal::Journal;
use super::schedule::{self, Crew, Exclusive};
use super::world::{Record, Trial};
use crate::plan::{Remarked, Scenario};

/// A scenario, with what its green run showed.
struct Subject<'s> {
    scenario: &'s Scenario<'s>,
    remarked: &'s Remarked,
    green: Record,
    /// How its control ended, once it has had one.
    control: Option<Control>,
}

enum Control {
    Passed,
    /// It passes only with its full waits.
    Slow,
    Failed(String),
}

/// Gives the proofs in the order of the plan. Those of a run that is stopped are missing.
pub(super) async fn all(stage: &Stage<'_>, journal: &Journal) -> Vec<Proof> {
    let mut records = stage.records.take();
    let planned = stage.plan.cases().zip(&stage.plan.remarks);
    let mut subjects: Vec<_> = planned
        .filter_map(|((case, scenario), remarked)| {
            Some(Subject {
                scenario,
                remarked,
                green: records.remove(&case)?,
                control: None,
            })
        })
        .collect();
    journal.say(&report::opening(subjects.len()));
    for suite in &stage.plan.command_suites {
        journal.say(&report::passed_over(suite.name));
    }
    let proofs = RefCell::new(Vec::new());
    let tried = async {
        // Nothing in a model call names its scenario, so only a run with no other beside it shows whose dialogues are whose.
        for subject in subjects
            .iter_mut()
            .filter(|it| !it.green.dialogues.is_empty())
        {
            subject.control(stage, 1).await?;
        }
        let (serial, parallel) = (subjects.into_iter().enumerate())
            .partition(|(_, it)| it.scenario.pick.has_tag("@serial"));
        let done = |index, proof: Proof| {
            let proof = proof.redacted(&stage.project.secrets.redactor());
            journal.say(&report::scenario(&proof));
            proofs.borrow_mut().push((index, proof));
        };
        spread(stage, parallel, stage.project.options.workers(), &done).await;
        spread(stage, serial, 1, &done).await;
        Ok(())
    };
    tried.await.unwrap_or_else(|problem| stage.give_up(problem));
    let mut proofs = proofs.into_inner();
    proofs.sort_by_key(|(index, _)| *index);
    proofs.into_iter().map(|(_, proof)| proof).collect()
}

/// One scenario's runs never overlap, since it may not bear a twin.
async fn spread<'s>(
    stage: &'s Stage<'s>,
    mut queue: VecDeque<(usize, Subject<'s>)>,
    workers: usize,
    done: &impl Fn(usize, Proof),
) {
    let (mut crew, mut running) = (Crew::new(workers), FuturesUnordered::new());
    loop {
        while !stage.cancel.is_cancelled()
            && let Some(next) = queue
                .iter()
                .position(|(_, it)| crew.can_take(it.exclusive()))
            && let Some((index, subject)) = queue.remove(next)
            && let Some(worker) = crew.take(subject.exclusive())
        {
            running.push(async move { (index, worker, subject.prove(stage, worker).await) });
        }
        let Some((index, worker, proof)) = running.next().await else {
            return;
        };
        crew.release(worker);
        match proof {
            Ok(proof) => proof.into_iter().for_each(|proof| done(index, proof)),
            Err(problem) => stage.give_up(problem),
        }
    }
}

impl<'s> Subject<'s> {
    /// A wrong answer goes to everyone who plays that dialogue.
    fn exclusive(&self) -> impl Iterator<Item = Exclusive> {
        let played = self
            .green
            .dialogues
            .iter()
            .cloned()
            .map(Exclusive::Dialogue);
        schedule::exclusive(self.scenario).chain(played)
    }

    /// Shows that running again, and with shorter waits, does not by itself fail the scenario.
    async fn control(&mut self, stage: &'s Stage<'s>, worker: usize) -> Result<(), Diagnostic> {
        let is_alone = !self.green.dialogues.is_empty();
        for (is_hasty, if_green) in [(true, Control::Passed), (false, Control::Slow)] {
            let trial = Trial::new(&self.green, None, is_hasty);
            let Some(ended) = trial::run(stage, self.scenario, worker, trial).await? else {
                self.control = None;
                break;
            };
            let Some((index, error)) = ended.failure else {
                self.green.learn_from(ended.record, is_alone);
                self.control = Some(if_green);
                break;
            };
            self.control = Some(Control::Failed(self.at_step(index, &error)));
        }
        Ok(())
    }

    /// `None` if the run was stopped.
    async fn prove(
        mut self,
        stage: &'s Stage<'s>,
        worker: usize,
    ) -> Result<Option<Proof>, Diagnostic> {
        let (started, pick) = (Instant::now(), &self.scenario.pick);
        let mut proof = Proof {
            suite: pick.suite_name.into(),
            name: pick.pickle().name.clone(),
            place: pick.place(),
            remarks: self.remarked.remarks.clone(),
            obstacle: None,
            trials: Vec::new(),
            notes: faults::limits(&self.green),
            elapsed: started.elapsed(),
        };
        if self.green.actions().is_empty() {
            proof.obstacle = Some(Obstacle::NoWhen);
            return Ok(Some(proof));
        }
        if self.control.is_none() {
            self.control(stage, worker).await?;
        }
        let mut faults = faults::choose(&self.green, &self.remarked.declared);
        match &self.control {
            None => return Ok(None),
            Some(Control::Passed) => {}
            Some(Control::Slow) => proof
                .notes
                .push("shorter waits fail it, so it was given its full ones".into()),
            Some(Control::Failed(error)) => {
                proof.obstacle = Some(Obstacle::ControlFailed(error.clone()));
                faults.clear();
            }
        }
        for (fault, sabotage) in faults {
            let is_hasty = matches!(self.control, Some(Control::Passed));
            let trial = Trial::new(&self.green, Some(sabotage), is_hasty);
            let Some(ended) = trial::run(stage, self.scenario, worker, trial).await? else {
                return Ok(None);
            };
            let of_cleanup = ended.of_cleanup.iter();
            proof
                .notes
                .extend(of_cleanup.map(|error| format!("with {fault}, {}", error.message)));
            let outcome = match (ended.failure, ended.has_struck) {
                (Some((index, error)), true) => Outcome::Noticed {
                    step: self.step(index),
                    error: error.message,
                },
                (Some((index, error)), false) => Outcome::Missed(format!(
                    "it failed before the fault, {}",
                    self.at_step(index, &error)
                )),
                (None, true) if ended.has_doubt => Outcome::Missed(faults::NO_BODY.into()),
                (None, true) => Outcome::Slept,
                (None, false) => Outcome::Missed(faults::missed(&fault, &self.green)),
            };
            proof.trials.push(prove::Trial { fault, outcome });
        }
        proof.elapsed = started.elapsed();
        Ok(Some(proof))
    }

    /// With an outline's values in it.
    fn step(&self, index: usize) -> Place {
        let pick = &self.scenario.pick;
        let step = &pick.pickle().steps[index];
        Place {
            text: format!("{}{}", step.keyword, step.text),
            marked: 0..0,
            ..pick.file.source.line(step.line)
        }
    }

    fn at_step(&self, index: usize, error: &Diagnostic) -> String {
        let line = self.step(index).line;
        format!("on line {line}: {}", error.message)
    }
}
