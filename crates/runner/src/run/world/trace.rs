//! `--trace` and `--video`: pictures of the page as the attempt goes, written out only if they are to be kept.

use std::time::{Duration, Instant, SystemTime};
use std::{fs, io};

use greenroom_browser::{Element, Rect};
use greenroom_core::evidence::{Evidence, PICTURES, Picture, Video};

use super::World;
use crate::options::Recording;
use crate::steps::{InBrowser, Operation};

/// How long the picture before an action waits for the action's element.
const TARGET_LIMIT: Duration = Duration::from_secs(1);

pub(super) struct Trace {
    when: Recording,
    /// Each with its JPEG, and no path yet.
    pictures: Vec<(Picture, Vec<u8>)>,
    /// Of the step's last operation in the browser, if it has had one.
    target: Option<Option<Element>>,
    trouble: Option<String>,
}

impl Trace {
    pub(super) fn new(when: Recording) -> Self {
        Self {
            when,
            pictures: Vec::new(),
            target: None,
            trouble: None,
        }
    }
}

impl World<'_> {
    pub(super) async fn trace_before(&mut self, operation: &Operation) {
        let Some(trace) = self
            .recorder
            .trace
            .as_mut()
            .filter(|_| operation.uses_the_browser() && !self.is_cleaning_up)
        else {
            return;
        };
        let (target, patience) = match operation {
            Operation::Browser(InBrowser::Act(element, _)) => (Some(element), TARGET_LIMIT),
            Operation::Browser(InBrowser::Expect(check)) => (check.element(), Duration::ZERO),
            _ => (None, Duration::ZERO),
        };
        trace.target = Some(target.cloned());
        self.take_picture(target, patience, false).await;
    }

    pub(in crate::run) async fn trace_after(&mut self) {
        let trace = self.recorder.trace.as_mut();
        let target = trace.and_then(|trace| {
            trace
                .target
                .take()
                .or(self.routine.has_code.then_some(None))
        });
        if let Some(target) = target {
            self.take_picture(target.as_ref(), Duration::ZERO, true)
                .await;
        }
    }

    /// It asks nothing of the page that a step would, so it cannot change how the step ends.
    async fn take_picture(&mut self, target: Option<&Element>, patience: Duration, is_after: bool) {
        let (step, started) = (self.recorder.step_at(SystemTime::now()), Instant::now());
        let (Some(context), Some(trace)) = (
            self.contexts.get(&self.cast.browser),
            &mut self.recorder.trace,
        ) else {
            return;
        };
        let taken = loop {
            match context.picture(target).await {
                Ok(picture) if picture.target.is_none() && started.elapsed() < patience => {}
                taken => break taken,
            }
        };
        match taken {
            Ok(taken) => {
                let target = taken.target.map(
                    |Rect {
                         x,
                         y,
                         width,
                         height,
                     }| [x, y, width, height],
                );
                let picture = Picture {
                    at: SystemTime::now(),
                    step,
                    is_after,
                    path: String::new(),
                    target,
                };
                trace.pictures.push((picture, taken.jpeg));
            }
            Err(failure) => {
                trace.trouble = Some(format!(
                    "the trace lacks a picture of step {}: {}",
                    step + 1,
                    failure.diagnostic.message
                ))
            }
        }
    }

    pub(super) async fn keep_recordings(&mut self, has_failed: bool, evidence: &mut Evidence) {
        if let Err(error) = self.write_recordings(has_failed, evidence).await {
            evidence
                .trouble
                .push(format!("cannot write to {PICTURES}/: {error}"));
        }
    }

    async fn write_recordings(
        &mut self,
        has_failed: bool,
        evidence: &mut Evidence,
    ) -> io::Result<()> {
        if let Some(trace) = self
            .recorder
            .trace
            .take()
            .filter(|trace| trace.when.keeps(has_failed))
        {
            evidence.trouble.extend(trace.trouble);
            for (picture, jpeg) in trace.pictures {
                evidence.trace.push(Picture {
                    path: self.write_picture(&jpeg)?,
                    ..picture
                });
            }
        }
        if self
            .recorder
            .video
            .is_some_and(|when| when.keeps(has_failed))
        {
            for (actor, context) in &self.contexts {
                let frames = context
                    .frames()
                    .await
                    .into_iter()
                    .map(|(at, jpeg)| Ok((at, self.write_picture(&jpeg)?)));
                evidence.videos.push(Video {
                    actor: actor.clone(),
                    frames: frames.collect::<io::Result<_>>()?,
                });
            }
        }
        Ok(())
    }

    /// Under a name made of its content, since most pictures come many times.
    fn write_picture(&self, jpeg: &[u8]) -> io::Result<String> {
        let path = format!("{PICTURES}/{:.24}.jpg", blake3::hash(jpeg).to_hex());
        let results = &self.stage.folders.results;
        fs::create_dir_all(results.join(PICTURES))?;
        fs::write(results.join(&path), jpeg)?;
        Ok(path)
    }
}
