//! What `prove` and `parity` do on a prepared stack, and their last word once it has stopped.

use std::io::Write;
use std::time::Instant;

use greenroom_core::Verdict;
use greenroom_proof::parity::{self, Comparison};
use greenroom_proof::prove::{self, Proof};

use super::journal::Journal;
use super::{Stage, seeds};
use crate::plan::Plan;
use crate::project::Project;

#[derive(Default)]
pub(super) struct Audit<'p> {
    /// `None` if the run did not get so far.
    began: Option<Instant>,
    proofs: Vec<Proof>,
    comparisons: Vec<Comparison<'p>>,
}

impl<'p> Audit<'p> {
    /// After the scenarios, if there were any, and only if all has held.
    pub(super) async fn hold(&mut self, stage: &Stage<'_>, plan: &Plan<'p>, journal: &Journal) {
        if plan.purpose.audit_as_json().is_none() {
            return;
        }
        self.began = Some(Instant::now());
        journal.hush();
        match &plan.routes {
            Some(routes) => self.comparisons = super::parity::all(stage, routes, journal).await,
            None => {
                stage.models.iter().for_each(super::models::Models::excuse);
                self.proofs = super::prove::all(stage, journal).await;
            }
        }
        seeds::verify_again(stage).await;
    }

    /// Adds its own verdict to that of the run.
    pub(super) fn conclude(self, project: &Project, plan: &Plan, of_run: Verdict) -> Verdict {
        let Some(as_json) = plan.purpose.audit_as_json() else {
            return of_run;
        };
        let Self {
            began,
            proofs,
            comparisons,
        } = &self;
        let (elapsed, redactor) = (began.map(|it| it.elapsed()), project.secrets.redactor());
        let parity = plan.routes.as_ref().map(|routes| routes.parity);
        let verdict = match parity {
            _ if began.is_none() => of_run,
            Some(file) => of_run.max(parity::report::verdict(file, comparisons)),
            None => of_run.max(prove::report::verdict(proofs)),
        };
        let text = match (parity, elapsed) {
            (Some(file), _) if as_json => {
                parity::report::json(file, comparisons, verdict, &redactor)
            }
            (None, _) if as_json => prove::report::json(proofs, verdict),
            (Some(file), Some(elapsed)) => {
                parity::report::summary(file, comparisons, elapsed, verdict, &redactor)
            }
            (None, Some(elapsed)) => prove::report::summary(proofs, elapsed, verdict),
            (None, None) if verdict == Verdict::Failed => prove::report::not_green(),
            (_, None) => return verdict,
        };
        _ = writeln!(anstream::stdout(), "{text}");
        verdict
    }
}
