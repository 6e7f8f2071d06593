//! The one place through which events reach any report, and where they are redacted.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use greenroom_core::Verdict;
use greenroom_core::event::{Emitter, Event, Kind};
use greenroom_core::redact::Secrets;
use greenroom_report::{Run, Terminal};

use super::Folders;

#[derive(Clone)]
pub(super) struct Journal {
    secrets: Secrets,
    pages: Arc<Mutex<Pages>>,
}

struct Pages {
    /// Kept raw. A password is known only once it is typed, and by then the feature that holds it has been announced.
    events: Vec<Event>,
    terminal: Terminal,
}

impl Journal {
    pub(super) fn new(secrets: Secrets) -> Self {
        Self {
            secrets,
            pages: Arc::new(Mutex::new(Pages {
                events: Vec::new(),
                terminal: Terminal::new(),
            })),
        }
    }

    pub(super) fn emitter(&self) -> Emitter {
        let journal = self.clone();
        Emitter::new(move |event| {
            let mut shown = event.clone();
            journal.secrets.redactor().event(&mut shown);
            let mut pages = journal.lock();
            pages.terminal.event(&shown);
            pages.events.push(event);
        })
    }

    /// Writes the result files and the summary. Results that cannot be written make the environment wrong.
    pub(super) fn close(self, mut verdict: Verdict, folders: &Folders) -> Verdict {
        let redactor = self.secrets.redactor();
        let published = folders.publish_logs(&redactor);
        self.emitter().emit(Kind::Finished(verdict));
        let Pages { events, terminal } = &mut *self.lock();
        events.iter_mut().for_each(|event| redactor.event(event));
        let mut run = Run::from_events(events);
        if let Err(problem) = published.and(greenroom_report::write(&run, &folders.results)) {
            verdict = verdict.max(Verdict::Environment);
            run.problems.push(problem);
            run.verdict = Some(verdict);
        }
        terminal.summary(&run, folders.results_as_shown());
        verdict
    }

    fn lock(&self) -> MutexGuard<'_, Pages> {
        self.pages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
