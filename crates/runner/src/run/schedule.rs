//! Hands scenarios to workers. This dispatcher alone owns the queue and the verdict.

use std::collections::VecDeque;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use greenroom_core::Verdict;
use greenroom_core::event::{AttemptId, Outcome};

use super::{Stage, attempt};

pub(super) async fn run_all(stage: &Stage<'_>) -> Verdict {
    let mut queue: VecDeque<_> = stage.plan.to_run().collect();
    let mut idle: Vec<_> = (1..=stage.options.workers().min(queue.len()))
        .rev()
        .collect();
    let mut running = FuturesUnordered::new();
    let mut verdict = Verdict::Passed;
    loop {
        while !stage.cancel.is_cancelled()
            && !queue.is_empty()
            && let Some(worker) = idle.pop()
            && let Some((case, scenario)) = queue.pop_front()
        {
            let id = AttemptId { case, number: 1 };
            running.push(async move { (worker, attempt::run(stage, scenario, id, worker).await) });
        }
        let Some((worker, result)) = running.next().await else {
            return verdict;
        };
        idle.push(worker);
        verdict = verdict.max(match result {
            Ok(Outcome::Passed) => Verdict::Passed,
            Ok(Outcome::Failed(_)) => Verdict::Failed,
            Ok(Outcome::Cancelled) => Verdict::NothingRan,
            // The other workers run into the same problem, which is said once.
            Err(_) if stage.cancel.is_cancelled() => Verdict::Environment,
            Err(problem) => stage.abandon(problem),
        });
    }
}
