//! Matches the steps of scenarios on one core, while another plans those that are matched.

use std::sync::{Arc, mpsc};
use std::thread;

use greenroom_core::Diagnostic;

use super::features::FeatureFile;
use super::planner::Planner;
use super::routine::Matched;
use super::{Pick, Scenario, passwords};
use crate::steps::{Definitions, Reader, Step, Written};

/// So many scenarios are handed over at once, since waking the planner costs more than planning one.
const BATCH: usize = 64;
/// As the main thread's. The planner recurses into defined steps.
const STACK_BYTES: usize = 8 << 20;

impl<'p> Planner<'p> {
    pub(super) fn scenarios(
        &mut self,
        files: &[Arc<FeatureFile>],
        picks: Vec<Pick<'p>>,
    ) -> Result<Vec<Scenario<'p>>, Diagnostic> {
        let (definitions, mut scenarios) =
            (self.definitions.clone(), Vec::with_capacity(picks.len()));
        let (send, batches) = mpsc::channel::<Vec<_>>();
        let plan = || {
            files.iter().for_each(|file| self.file(file));
            let matched = batches.into_iter().flatten();
            scenarios.extend(matched.map(|(pick, steps)| self.scenario(pick, steps)));
        };
        // Matching allocates nearly all that a plan keeps, which is cheapest on the main thread.
        let planned = thread::scope(|scope| {
            let planner = thread::Builder::new().stack_size(STACK_BYTES);
            planner.spawn_scoped(scope, plan)?;
            match_all(picks, &definitions, send);
            std::io::Result::Ok(())
        });
        planned.map_err(|error| Diagnostic::new(format!("cannot start a thread: {error}")))?;
        Ok(scenarios)
    }

    fn file(&mut self, file: &FeatureFile) {
        let definitions = self.definitions.clone();
        for password in passwords::written_in(file, &definitions, &mut self.reader) {
            self.project.secrets.add(&password);
        }
        let is_step = |text: &str| Step::is_defined(text, &definitions);
        self.refuse_all(greenroom_gherkin::check_with_steps(
            &file.document,
            &file.source,
            &is_step,
        ));
    }
}

fn match_all<'p>(
    picks: Vec<Pick<'p>>,
    definitions: &Definitions,
    send: mpsc::Sender<Vec<(Pick<'p>, Matched)>>,
) {
    let mut reader = Reader::default();
    let mut matched = picks.into_iter().map(|pick| {
        let steps = match pick.is_skipped() {
            true => &[][..],
            false => &pick.pickle().steps,
        };
        let written = steps
            .iter()
            .map(|step| Written::in_feature(step, &pick.file.source));
        let steps = written
            .map(|written| reader.step(written, definitions))
            .collect();
        (pick, steps)
    });
    while matched.len() > 0 {
        // It fails only if the planner has panicked, which the scope passes on.
        _ = send.send(matched.by_ref().take(BATCH).collect());
    }
}
