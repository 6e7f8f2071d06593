//! The one place through which events reach any report, and where they are redacted.

use std::fs::{self, File};
use std::io::Write;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use greenroom_core::event::{Emitter, Event, Kind};
use greenroom_core::redact::Secrets;
use greenroom_core::{Diagnostic, Verdict};
use greenroom_report::{Run, Terminal};

use super::{Folders, Github, held};
use crate::history;
use crate::plan::Purpose;
use crate::project::Project;

#[derive(Clone)]
pub(super) struct Journal {
    secrets: Secrets,
    /// Whether standard output is kept for the command's result.
    is_aside: bool,
    pages: Arc<Mutex<Pages>>,
}

struct Pages {
    /// Kept raw. A password is known only once it is typed, and by then the feature that holds it has been announced.
    events: Vec<Event>,
    terminal: Terminal,
    github: Option<Github>,
    /// Of a held stack: its file of secrets, and how many of ours are in it.
    shared: Option<(File, usize)>,
    /// Once an audit has begun, whose report takes the place of the run's.
    is_hushed: bool,
}

impl Journal {
    pub(super) fn new(project: &Project, purpose: Purpose) -> Self {
        let is_aside = purpose.keeps_stdout();
        let pages = Pages {
            events: Vec::new(),
            terminal: if is_aside {
                Terminal::plain(std::io::stderr())
            } else {
                Terminal::new()
            },
            github: (!is_aside).then(|| Github::begin(&project.root)).flatten(),
            is_hushed: false,
            shared: None,
        };
        Self {
            secrets: project.secrets.clone(),
            is_aside,
            pages: Arc::new(Mutex::new(pages)),
        }
    }

    pub(super) fn emitter(&self) -> Emitter {
        let journal = self.clone();
        Emitter::new(move |event| {
            let shown = journal.secrets.redactor().brief(&event);
            let mut pages = journal.lock();
            if pages.is_hushed
                && matches!(event.kind, Kind::TaskStarted(_) | Kind::TaskFinished { .. })
            {
                return;
            }
            pages.terminal.event(&shown);
            pages.events.push(event);
            if let Some((file, written)) = &mut pages.shared {
                for secret in journal.secrets.after(*written) {
                    _ = writeln!(file, "{}", serde_json::json!(secret));
                    *written += 1;
                }
            }
        })
    }

    /// Ends the view of the run's progress. Sign-ins and the like are no longer told of.
    pub(super) fn hush(&self) {
        let mut pages = self.lock();
        pages.is_hushed = true;
        let (at, kind) = (SystemTime::now(), Kind::Finished(Verdict::Passed));
        pages.terminal.event(&Event { at, kind });
    }

    /// Prints an audit's lines, which it has redacted.
    pub(super) fn say(&self, text: &str) {
        _ = match self.is_aside {
            true => writeln!(anstream::stderr(), "{text}"),
            false => writeln!(anstream::stdout(), "{text}"),
        };
    }

    /// A held stack's logs outlive this command, so the secrets that any command meets are kept beside them.
    pub(super) fn share_secrets(&self, folders: &Folders) -> Result<(), Diagnostic> {
        let path = folders.held().join(held::SECRETS);
        let file = File::options().create(true).append(true).open(&path);
        self.lock().shared = Some((file.map_err(super::folders::cannot_write(&path))?, 0));
        Ok(())
    }

    pub(super) fn publish_held_logs(&self, folders: &Folders) -> Result<(), Diagnostic> {
        let known = fs::read_to_string(folders.held().join(held::SECRETS)).unwrap_or_default();
        known
            .lines()
            .flat_map(serde_json::from_str::<String>)
            .for_each(|secret| self.secrets.add(&secret));
        folders.publish_logs(&folders.held_logs(), &self.secrets.redactor())
    }

    /// Writes the result files and the summary. Results that cannot be written make the environment wrong.
    pub(super) fn close(&self, mut verdict: Verdict, folders: &Folders) -> Verdict {
        let is_held = self.lock().shared.is_some();
        let held = if is_held {
            self.publish_held_logs(folders)
        } else {
            Ok(())
        };
        let redactor = self.secrets.redactor();
        if let Err(problem) = held.and(folders.publish_logs(&folders.logs(), &redactor)) {
            verdict = verdict.max(Verdict::Environment);
            self.emitter().emit(Kind::Problem(problem));
        }
        _ = fs::remove_dir_all(folders.logs());
        self.emitter().emit(Kind::Finished(verdict));
        let Pages {
            events,
            terminal,
            github,
            is_hushed,
            ..
        } = &mut *self.lock();
        events.iter_mut().for_each(|event| redactor.event(event));
        let mut run = Run::from_events(&std::mem::take(events));
        let reported = if run.planned {
            history::record_durations(&folders.private, &run);
            greenroom_report::write(&run, &folders.results)
        } else {
            Ok(())
        };
        if let Err(problem) = reported {
            verdict = verdict.max(Verdict::Environment);
            run.problems.push(problem);
            run.verdict = Some(verdict);
            // The files that could be written hold the earlier verdict.
            _ = greenroom_report::write(&run, &folders.results);
        }
        // The green run's "PASSED" must not stand beside an audit's findings.
        let shown = is_hushed.then(|| Run {
            problems: run.problems.clone(),
            ..Run::from_events(&[])
        });
        terminal.summary(shown.as_ref().unwrap_or(&run), folders.results_as_shown());
        if let Some(github) = github.take() {
            github.end(&run);
        }
        verdict
    }

    fn lock(&self) -> MutexGuard<'_, Pages> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
