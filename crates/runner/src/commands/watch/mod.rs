//! `test --watch`: one stack and one browser for many runs, each of what a saved file affects.

mod affected;
mod saves;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use greenroom_core::redact::Secrets;
use greenroom_core::{Diagnostic, Verdict};

use super::{environment_is_wrong, hold, load, refuse, say, stop_the_stack};
use crate::plan::{Plan, Purpose, select};
use crate::project::Project;
use crate::run::held::starter::{self, Tie};
use crate::run::{self, Folders, Kept, Signals, block_on};
use crate::{RunOptions, Selection, shard};
use saves::Saves;

struct Watch<'a> {
    selection: &'a Selection,
    options: RunOptions,
    invoked_in: &'a Path,
    /// The browser tells these of what it sees, in any run.
    secrets: Secrets,
    browsers: Kept,
    stack: Option<Tie>,
    saves: Saves,
    /// The files that were saved since the last run. `None` until all has run on this stack.
    saved: Option<BTreeSet<PathBuf>>,
}

/// Ends only with a signal.
pub(super) fn watch(selection: &Selection, options: RunOptions, invoked_in: &Path) -> Verdict {
    if starter::is_holder() {
        return super::up(selection, &[], options, invoked_in);
    }
    let root = match Project::find_root() {
        Ok(root) => root,
        Err(error) => return refuse(error.into(), &Secrets::default()),
    };
    let watched = || {
        let mut signals = block_on(async { Signals::listen() })?;
        let mut watch = Watch {
            selection,
            options,
            invoked_in,
            secrets: Secrets::default(),
            browsers: Kept::new()?,
            stack: None,
            saves: Saves::new(&root)?,
            saved: None,
        };
        let verdict = watch.until_stopped(&mut signals);
        let stopped = watch.stop();
        Ok(verdict?.max(stopped))
    };
    watched().unwrap_or_else(environment_is_wrong)
}

impl Watch<'_> {
    fn until_stopped(&mut self, signals: &mut Signals) -> Result<Verdict, Diagnostic> {
        loop {
            let was_up = self.stack.is_some();
            let mut verdict = self.run();
            // A service may have died, a build's inputs changed, or a new scenario need more of the stack.
            if verdict == Verdict::Environment && was_up {
                say("\nRestarting the stack.");
                self.stop();
                verdict = self.run();
            }
            if verdict >= Verdict::Interrupted {
                return Ok(verdict);
            }
            say("\nWatching for saved features, steps and dialogues. Ctrl-C stops.");
            let saved = block_on(async {
                tokio::select! {
                    saved = self.saves.next() => Ok(Ok(saved)),
                    signal = signals.next() => Ok(Err(signal)),
                }
            });
            match saved? {
                Ok(saved) if self.saves.has_settings(&saved) => _ = self.stop(),
                Ok(saved) => self
                    .saved
                    .iter_mut()
                    .for_each(|earlier| earlier.extend(saved.clone())),
                Err(signal) => return Ok(signal),
            }
            say("");
        }
    }

    fn run(&mut self) -> Verdict {
        self.try_run()
            .unwrap_or_else(|errors| refuse(errors, &self.secrets))
    }

    fn try_run(&mut self) -> Result<Verdict, Vec<Diagnostic>> {
        let mut project = load(self.selection, self.options.clone(), &self.secrets)?;
        project.kept = Some(self.browsers.clone());
        self.saves.follow(&project, self.selection)?;
        let mut selected = select(&project, self.selection)?;
        shard::take(&project, self.selection, &mut selected)?;
        let mut plan = Plan::new(&project, selected, Purpose::Run)?;
        if let Some(saved) = self.saved.replace(BTreeSet::new()) {
            affected::keep(&mut plan, &project, &saved);
            if plan.scenarios.is_empty() {
                say("No selected scenario depends on what was saved.");
                return Ok(Verdict::NothingRan);
            }
        }
        if self.stack.is_none() {
            match hold(self.invoked_in, true) {
                Ok(tie) => self.stack = Some(tie),
                Err(verdict) => {
                    self.saved = None;
                    return Ok(verdict);
                }
            }
        }
        let folders = Folders::open(&project.root, &project.results, "test --watch")?;
        folders.clear_results()?;
        Ok(run::carry_out(&project, &plan, None, &folders))
    }

    fn stop(&mut self) -> Verdict {
        self.saved = None;
        _ = block_on(async {
            self.browsers.close().await;
            Ok(())
        });
        self.stack
            .take()
            .map_or(Verdict::Passed, |_tie| stop_the_stack(|_| {}))
    }
}
