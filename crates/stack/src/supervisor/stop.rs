//! Teardown: each unit as soon as all that need it are gone.

use std::collections::BTreeSet;
use std::time::Instant;

use futures_util::StreamExt;
use futures_util::future::join_all;
use futures_util::stream::FuturesUnordered;
use greenroom_core::event::{Kind, Task};
use greenroom_core::{Diagnostic, duration};

use super::Supervisor;
use crate::watchdog::Watchdog;

impl Supervisor {
    /// Stops all that was started, and gives what went wrong. That includes a service's death that nobody has heard of.
    ///
    /// Nothing can be started afterwards.
    pub async fn stop(&self) -> Vec<Diagnostic> {
        let (commands, has_failed) = {
            let mut state = self.state();
            state.is_stopping = true;
            (std::mem::take(&mut state.commands), state.has_failed)
        };
        let deaths = self.deaths.borrow().clone();
        let unheard = deaths.into_iter().filter(|_| !has_failed);
        let mut errors: Vec<_> = unheard.filter_map(|at| self.death(at)).collect();

        for teardown in join_all(commands.iter().map(Watchdog::stop)).await {
            errors.extend(survivors("a command", &teardown.survivors));
        }
        let mut waiting: BTreeSet<_> = (0..self.outcomes.len()).collect();
        let mut dependants = vec![0_usize; waiting.len()];
        for &need in waiting.iter().flat_map(|&at| self.graph.needs(at)) {
            dependants[need] += 1;
        }
        let mut stopping = FuturesUnordered::new();
        loop {
            waiting.retain(|&at| {
                if dependants[at] == 0 {
                    stopping.push(async move { (at, self.stop_unit(at).await) });
                }
                dependants[at] > 0
            });
            let Some((at, more)) = stopping.next().await else {
                return errors;
            };
            errors.extend(more);
            for &need in self.graph.needs(at) {
                dependants[need] -= 1;
            }
        }
    }

    async fn stop_unit(&self, at: usize) -> Vec<Diagnostic> {
        let Some(watchdog) = self.watchdog(at) else {
            return Vec::new();
        };
        let unit = self.graph.unit(at);
        let has_ended = watchdog.exit().is_some();
        let task = Task::Stop(unit.name.clone());
        let is_shown = !has_ended || unit.keys.stop.is_some();
        if is_shown {
            self.settings.events.emit(Kind::TaskStarted(task.clone()));
        }
        let began = Instant::now();
        let teardown = watchdog.stop().await;

        let mut errors = Vec::from_iter(survivors(&unit.to_string(), &teardown.survivors));
        // That a dead service cannot be stopped is no news.
        let has_died = has_ended && !unit.is_job;
        if let (Some(stop), Some(exit)) = (&unit.keys.stop, &teardown.stop)
            && !exit.success()
            && !has_died
        {
            let message = format!("the stop command of {unit} {exit}");
            errors.push(
                self.graph
                    .error(&stop.span, message)
                    .notes(self.log_note(at)),
            );
        }
        if is_shown && errors.is_empty() {
            let killed = || format!("killed after its grace of {}", duration::show(unit.grace()));
            self.settings.events.emit(Kind::TaskFinished {
                task,
                elapsed: began.elapsed(),
                note: teardown.killed.then(killed),
            });
        }
        self.state().units.swap_remove(&at);
        errors
    }
}

fn survivors(owner: &str, pids: &[u32]) -> Option<Diagnostic> {
    let pids: Vec<_> = pids.iter().map(u32::to_string).collect();
    (!pids.is_empty()).then(|| {
        Diagnostic::new(format!(
            "{owner} left processes that cannot be killed: pid {}",
            pids.join(", ")
        ))
        .note("if they run as another user, give it a `stop` command that ends them")
    })
}
