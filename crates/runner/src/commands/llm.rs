//! `greenroom llm`: the model mock alone, in the foreground.

use greenroom_core::{Diagnostic, Verdict};
use greenroom_llm::Mock;

use super::{environment_is_wrong, say, with_project};
use crate::project::Project;
use crate::run::{Signals, block_on, start_mock};
use crate::{RunOptions, Selection};

/// Serves until a signal arrives. A miss is printed, and does not end it.
pub fn llm(port: Option<u16>) -> Verdict {
    with_project(&Selection::default(), RunOptions::default(), |project| {
        let no_table = || {
            Diagnostic::new("greenroom.toml has no [llm] table")
                .note("add one, with the `roles` of your model ids")
        };
        let script = project.script()?.ok_or_else(no_table)?;
        let served = block_on(async {
            let mut signals = Signals::listen()?;
            let mock = start_mock(project, &script, port, project.root.clone(), false).await?;
            say(&format!("The model mock is listening on {}", mock.url()));
            mock.base_urls()
                .iter()
                .for_each(|(name, url)| say(&format!("  {name}={url}")));
            tokio::select! {
                verdict = signals.next() => Ok(verdict),
                failed = narrate(project, &mock) => failed,
            }
        });
        Ok(served.unwrap_or_else(environment_is_wrong))
    })
}

async fn narrate(project: &Project, mock: &Mock) -> Result<Verdict, Diagnostic> {
    let (control, redactor) = (mock.control(), project.secrets.redactor());
    let mut mark = Default::default();
    loop {
        let mut lines = Vec::new();
        for call in control.next_calls(mark).await? {
            mark = call.mark;
            lines.push(match call.error.clone() {
                Some(mut error) => {
                    redactor.diagnostic(&mut error);
                    error.to_string()
                }
                None => redactor.text(&call.to_string()).into(),
            });
        }
        // A reader that has stopped must not stop the mock, and a busy mock is read in batches.
        _ = tokio::task::spawn_blocking(move || say(&lines.join("\n"))).await;
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
}
