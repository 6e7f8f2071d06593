//! Running a build, or skipping it.

use std::collections::BTreeMap;

use greenroom_core::{Diagnostic, Template};

use super::Supervisor;
use crate::build::{Build, Standing};

impl Supervisor {
    /// For each build that ran or was skipped, the digest of its inputs: see [`Graph::inputs_digest`](crate::Graph::inputs_digest).
    pub fn built(&self) -> BTreeMap<String, String> {
        self.state().built.clone()
    }

    /// Gives the note for its event.
    pub(super) async fn run_build(
        &self,
        at: usize,
        command: &Template,
        build: Build,
    ) -> Result<Option<String>, Diagnostic> {
        let unit = self.graph.unit(at);
        // After a start that was dropped half way, nobody knows the inputs with which the command began.
        let was_running = self.watchdog(at).is_some();
        let recipe = self.recipe(at, command)?;
        let (stamps, is_forced) = (self.settings.stamps.clone(), self.settings.force_build);
        let standing = blocking(move || build.standing(&stamps, recipe, is_forced));
        let (inputs, note) = match standing.await? {
            Standing::UpToDate { inputs, output } => {
                self.change_values(|values| values.insert(unit.output_name(), output));
                (inputs, Some("up to date".to_owned()))
            }
            Standing::Stale(pending) => {
                let output = self.run_job(at, command).await?;
                let inputs = pending.inputs_digest();
                match was_running {
                    true => (inputs, None),
                    false => (inputs, blocking(move || pending.finish(output)).await?),
                }
            }
        };
        self.state().built.insert(unit.name.clone(), inputs);
        Ok(note)
    }

    /// What Greenroom adds to the variables is left out: the overrides hold ports, which differ from run to run.
    fn recipe(&self, at: usize, command: &Template) -> Result<String, Diagnostic> {
        let script = self.fill(command, Template::script)?;
        let cwd = self.graph.unit(at).keys.cwd.as_ref();
        let cwd = cwd.map(|cwd| self.fill(cwd, Template::text)).transpose()?;
        let variables = BTreeMap::from_iter(self.variables(Some(at))?);
        let recipe = serde_json::json!([script, cwd, variables]);
        Ok(blake3::hash(recipe.to_string().as_bytes()).to_string())
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Diagnostic> + Send + 'static,
) -> Result<T, Diagnostic> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|error| Diagnostic::new(format!("cannot read a build's files: {error}")))?
}
