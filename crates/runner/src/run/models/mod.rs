//! The model mock during a run, and the watch on its calls.

mod blame;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use greenroom_core::{Diagnostic, Suspect, Values};
use greenroom_llm::{Control, Mark, Mock, Script, Settings, real_keys};
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use self::blame::Suspects;
use super::world::Alarm;
use super::{Folders, Stage};
use crate::plan::Scenario;
use crate::project::Project;

pub(super) struct Models {
    pub handle: Handle,
    /// `None` if the process that holds the stack has it.
    _mock: Option<Mock>,
    /// Where this command began.
    start: Mark,
    watch: Mutex<Watch>,
    is_excused: AtomicBool,
}

/// All that another process needs of the mock.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Handle {
    pub control: Control,
    pub url: String,
    /// For every service, job and command.
    pub variables: BTreeMap<String, String>,
}

struct Watch {
    /// The problems before this have been dealt with.
    seen: Mark,
    suspects: Suspects,
}

pub(crate) async fn start_mock(
    project: &Project,
    script: &Script,
    port: Option<u16>,
    private: std::path::PathBuf,
    fuse: bool,
) -> Result<Mock, Diagnostic> {
    let values = project.environment.values.clone();
    let env = values.iter().filter_map(|(name, value)| {
        Some((
            name.strip_prefix("env.")?.to_owned(),
            value.as_str()?.to_owned(),
        ))
    });
    let env = env.collect();
    // They may still be in a file that the app reads, and with `real_models` they are in use.
    real_keys(&env).for_each(|key| project.secrets.add_token(key));
    Mock::start(
        script,
        Settings {
            port,
            values,
            private,
            env,
            fuse,
        },
    )
    .await
}

impl Models {
    pub(super) async fn new(
        project: &Project,
        script: &Script,
        folders: &Folders,
        held: Option<Handle>,
    ) -> Result<Self, Diagnostic> {
        let (handle, mock) = match held {
            Some(handle) => (handle, None),
            None => {
                let mock = start_mock(
                    project,
                    script,
                    None,
                    folders.held(),
                    !project.profile.real_models,
                )
                .await?;
                (
                    Handle {
                        control: mock.control(),
                        url: mock.url().to_owned(),
                        variables: mock.variables().clone(),
                    },
                    Some(mock),
                )
            }
        };
        let start = handle.control.mark().await?;
        let watch = Watch {
            seen: start,
            suspects: Suspects::default(),
        };
        Ok(Self {
            handle,
            _mock: mock,
            start,
            watch: watch.into(),
            is_excused: AtomicBool::new(false),
        })
    }

    pub(super) async fn load(&self, script: &Script, values: &Values) -> Result<(), Diagnostic> {
        self.handle.control.reload(script, values).await
    }

    /// From now on no call that goes wrong is anyone's fault: an app that is being sabotaged may say anything.
    pub(super) fn excuse(&self) {
        self.is_excused.store(true, Relaxed);
    }

    /// A scenario counts only the calls after the mark that this gives.
    pub(super) async fn enter(
        &self,
        stage: &Stage<'_>,
        scenario: &Scenario<'_>,
        worker: usize,
        alarm: Alarm,
    ) -> Result<Mark, Diagnostic> {
        self.blame(stage).await?;
        let mut watch = self.watch.lock().await;
        watch.suspects.enter(worker, scenario, alarm);
        self.handle.control.mark().await
    }

    /// Its alarm has then been raised for all that it is to blame for.
    pub(super) async fn leave(&self, stage: &Stage<'_>, worker: usize) -> Result<(), Diagnostic> {
        self.blame(stage).await?;
        self.watch.lock().await.suspects.leave(worker);
        Ok(())
    }

    /// Deals with each problem as it comes. It ends only if the mock cannot be reached.
    pub(super) async fn watch(&self, stage: &Stage<'_>) -> Diagnostic {
        loop {
            let seen = self.watch.lock().await.seen;
            let dealt_with = async {
                self.handle.control.next_problem(seen).await?;
                self.blame(stage).await
            };
            if let Err(problem) = dealt_with.await {
                return problem;
            }
        }
    }

    /// Gives each new problem to the scenario that caused it, where that can be told, and otherwise to the run.
    pub(super) async fn blame(&self, stage: &Stage<'_>) -> Result<(), Diagnostic> {
        let mut watch = self.watch.lock().await;
        for call in self.handle.control.calls_since(watch.seen).await? {
            watch.seen = call.mark;
            let Some(error) = call
                .error
                .clone()
                .filter(|_| !self.is_excused.load(Relaxed))
            else {
                continue;
            };
            if let Err(error) = watch.suspects.accuse(&call, error.suspect(Suspect::Model)) {
                stage.fail(error);
            }
            stage.mark_failed();
        }
        Ok(())
    }

    /// The tool calls of these dialogues that the app has not answered, though it was given time.
    pub(super) async fn unanswered(
        &self,
        since: Mark,
        counts: impl Fn(&str) -> bool,
        patience: Duration,
    ) -> Result<Vec<Diagnostic>, Diagnostic> {
        let (control, deadline) = (&self.handle.control, Instant::now() + patience);
        loop {
            let now = control.mark().await?;
            let open = control
                .unanswered(since)
                .await?
                .into_iter()
                .filter(|(dialogue, _)| counts(dialogue));
            let open: Vec<_> = open
                .map(|(_, error)| error.suspect(Suspect::Model))
                .collect();
            if open.is_empty() || timeout_at(deadline, control.next_calls(now)).await.is_err() {
                return Ok(open);
            }
        }
    }

    /// After the last scenario.
    pub(super) async fn finish(
        &self,
        stage: &Stage<'_>,
        all_passed: bool,
    ) -> Result<(), Diagnostic> {
        // A scenario that failed may well have left its dialogue half way.
        if all_passed {
            let settled = self.watch.lock().await.suspects.settled.clone();
            let open = self.unanswered(
                self.start,
                |id| !settled.contains(id),
                stage.project.config.timeouts.expect(),
            );
            open.await?.into_iter().for_each(|error| stage.fail(error));
        }
        self.blame(stage).await
    }
}
