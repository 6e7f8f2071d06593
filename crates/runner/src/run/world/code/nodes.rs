//! The run's idle Node processes, and the log of what steps print.

use std::fs::File;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use greenroom_code::Node;
use greenroom_core::Diagnostic;

use crate::run::Stage;

const LOG: &str = "steps-in-code.log";
const LINES_SHOWN: usize = 40;

#[derive(Default)]
pub(in crate::run) struct Nodes(Mutex<Vec<Node>>);

impl Nodes {
    pub(super) async fn take(&self, stage: &Stage<'_>) -> Result<Node, Diagnostic> {
        let idle = self.lock().pop();
        if let Some(node) = idle {
            return Ok(node);
        }
        let env = stage.supervisor.command_environment()?;
        stage.plan.definitions.code().program.start(&env).await
    }

    pub(super) fn give_back(&self, node: Option<Node>) {
        self.lock().extend(node);
    }

    pub(in crate::run) fn close(&self) {
        self.lock().clear();
    }

    /// Moves what `node` has printed to the log, and gives the end of it.
    pub(super) fn log(&self, stage: &Stage<'_>, node: &mut Node, heading: &str) -> String {
        // Two writers at once could split a secret.
        let _alone = self.lock();
        let path = stage.folders.logs().join(LOG);
        let printed = match File::options().create(true).append(true).open(path) {
            Ok(mut log) => {
                _ = writeln!(log, "\n{heading}");
                node.printed(&mut log)
            }
            Err(_) => node.printed(&mut io::sink()),
        };
        let printed = stage.project.secrets.redactor().text(&printed).into_owned();
        let lines: Vec<_> = printed.lines().collect();
        let (earlier, last) = lines.split_at(lines.len().saturating_sub(LINES_SHOWN));
        let whole = stage.folders.results_as_shown().join("services").join(LOG);
        match earlier.is_empty() && !last.is_empty() {
            true => printed,
            false => format!(
                "… (all of it is in {})\n{}",
                whole.display(),
                last.join("\n")
            ),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Node>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
