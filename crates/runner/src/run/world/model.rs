//! Steps that wait on the model mock.

use greenroom_browser::Check;
use greenroom_core::{Diagnostic, duration};
use tokio::time::timeout;

use super::{Fault, World};
use crate::steps::{InBrowser, ModelStep};

impl World<'_> {
    pub(super) async fn with_model(&mut self, what: ModelStep, id: &str) -> Result<(), Fault> {
        let models = self
            .stage
            .models
            .as_ref()
            .ok_or_else(|| Diagnostic::new("there is no model mock"))?;
        let (control, mark, patience) = (&models.handle.control, self.model_mark, self.to_expect());
        let reached = timeout(patience, async {
            match what {
                ModelStep::Outcome | ModelStep::Finished => control.finished(id, mark).await,
                ModelStep::Held | ModelStep::Release => control.held(id, mark).await.map(|()| None),
                ModelStep::Abandoned => control.abandoned(id, mark).await.map(|()| None),
            }
        });
        let Ok(shows) = reached.await else {
            let calls = control
                .calls_since(mark)
                .await
                .map_err(Fault::Environment)?;
            let last = calls
                .iter()
                .rfind(|call| call.dialogue.as_deref() == Some(id));
            let progress = last.map_or("the app has not begun it".into(), |call| {
                format!(
                    "its last turn heard {} and answered with {}",
                    call.heard, call.answered
                )
            });
            let state = match what {
                ModelStep::Outcome | ModelStep::Finished => "finished",
                ModelStep::Held | ModelStep::Release => "been held",
                ModelStep::Abandoned => "been abandoned",
            };
            return Err(Diagnostic::new(format!(
                "the \"{id}\" dialogue has not {state} after {}",
                duration::show(patience)
            ))
            .note(progress)
            .into());
        };
        match (what, shows.map_err(Fault::Environment)?) {
            (ModelStep::Outcome, Some(text)) => {
                self.in_browser(InBrowser::Expect(Check::Text(text))).await
            }
            (ModelStep::Release, _) => control
                .release(id)
                .await
                .map(drop)
                .map_err(Fault::Environment),
            _ => Ok(()),
        }
    }

    /// The app has to answer the tool calls of the dialogues that the scenario names.
    pub(in crate::run) async fn finish_dialogues(&self) -> Result<(), Fault> {
        let Some(models) = self
            .stage
            .models
            .as_ref()
            .filter(|_| !self.routine.dialogues.is_empty())
        else {
            return Ok(());
        };
        let open = models
            .unanswered(
                self.model_mark,
                |id| self.routine.dialogues.contains(id),
                self.to_expect(),
            )
            .await;
        open.map_err(Fault::Environment)?
            .into_iter()
            .next()
            .map_or(Ok(()), |error| Err(error.into()))
    }
}
