//! The run's browser processes. Each starts when it is first needed.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use greenroom_browser::{Ability, Browser, Launch, Link};
use greenroom_core::Diagnostic;
use tempfile::TempDir;
use tokio::sync::Mutex;

use super::Folders;
use super::folders::cannot_write;
use crate::plan::Routine;
use crate::project::Project;

/// What can be set only for a whole browser, so that the scenarios that need it get one of their own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Outfit {
    microphone: bool,
    debugging_port: bool,
    /// Any page may copy, which must not reach a scenario that looks at the clipboard.
    clipboard: bool,
}

pub(super) struct Browsers<'a> {
    project: &'a Project,
    folders: &'a Folders,
    running: Running,
}

type Running = Arc<Mutex<HashMap<Outfit, Browser>>>;

/// Browsers that stay from one run to the next.
#[derive(Clone)]
pub(crate) struct Kept {
    running: Running,
    /// Each run empties the usual one.
    scratch: Arc<TempDir>,
}

impl Kept {
    pub(crate) fn new() -> Result<Self, Diagnostic> {
        let scratch =
            TempDir::with_prefix("greenroom-").map_err(cannot_write(&std::env::temp_dir()))?;
        Ok(Self {
            running: Running::default(),
            scratch: scratch.into(),
        })
    }

    pub(crate) async fn close(&self) {
        close(&self.running).await;
    }
}

async fn close(running: &Running) {
    for (_, browser) in running.lock().await.drain() {
        browser.close().await;
    }
}

impl<'a> Browsers<'a> {
    pub(super) fn new(project: &'a Project, folders: &'a Folders) -> Self {
        Self {
            project,
            folders,
            running: project
                .kept
                .as_ref()
                .map(|kept| kept.running.clone())
                .unwrap_or_default(),
        }
    }

    pub(super) async fn get(&self, routine: &Routine<'_>) -> Result<Browser, Diagnostic> {
        let outfit = Outfit {
            microphone: routine.has_microphone,
            debugging_port: routine.has_code,
            clipboard: self.gives_the_clipboard(routine),
        };
        let mut running = self.running.lock().await;
        // A service that has dropped its connection is dialled again, where a local browser's death ends the run.
        let is_usable =
            |browser: &&Browser| browser.is_alive() || self.project.link() == Link::Pipe;
        if let Some(browser) = running.get(&outfit).filter(is_usable) {
            return Ok(browser.clone());
        }
        let browser = Browser::launch(self.launch(outfit)?).await?;
        running.insert(outfit, browser.clone());
        if matches!(self.project.link(), Link::Firefox | Link::WebKitGtk) {
            // Starts Firefox or WebKit while the stack does, and shows at once that it cannot be.
            browser.reserve(1).await?;
        }
        Ok(browser)
    }

    pub(super) fn gives_the_clipboard(&self, routine: &Routine<'_>) -> bool {
        routine.uses_the_clipboard && self.project.link().lacks(Ability::Clipboard).is_none()
    }

    /// With a context ready for each who takes part, so that no step waits for a browser. `None` if nobody does.
    pub(super) async fn reserve(
        &self,
        routine: &Routine<'_>,
    ) -> Result<Option<Browser>, Diagnostic> {
        match routine.browsers.len() {
            0 => Ok(None),
            contexts => self.get(routine).await?.reserve(contexts).await.map(Some),
        }
    }

    pub(super) async fn close(&self) {
        if self.project.kept.is_none() {
            close(&self.running).await;
        }
    }

    fn launch(&self, outfit: Outfit) -> Result<Launch, Diagnostic> {
        Ok(Launch {
            microphone: outfit.microphone.then(|| self.sound()).transpose()?,
            debugging_port: outfit.debugging_port,
            ..self.project.launch(self.scratch())?
        })
    }

    fn scratch(&self) -> PathBuf {
        let kept = self.project.kept.as_ref();
        kept.map_or_else(
            || self.folders.scratch(),
            |kept| kept.scratch.path().to_owned(),
        )
    }

    /// The config's file, or else a second of concert pitch.
    fn sound(&self) -> Result<PathBuf, Diagnostic> {
        const RATE: u32 = 16_000;
        if let Some(own) = &self.project.config.browser.microphone {
            return Ok(self.project.root.join(own));
        }
        let path = self.scratch().join("tone.wav");
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let write = || {
            let mut file = hound::WavWriter::create(&path, format)?;
            let wave =
                |at: u32| (f64::from(at) * 440.0 * std::f64::consts::TAU / f64::from(RATE)).sin();
            (0..RATE).try_for_each(|at| file.write_sample((wave(at) * 8000.0) as i16))?;
            file.finalize()
        };
        write().map_err(|error| cannot_write(&path)(std::io::Error::other(error)))?;
        Ok(path)
    }
}
