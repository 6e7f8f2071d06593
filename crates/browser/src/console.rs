//! What pages complain of: console errors and warnings, and exceptions that nothing caught.

use std::cmp::Ordering;
use std::collections::VecDeque;
use std::time::SystemTime;

use greenroom_core::redact::Secrets;

use crate::Context;

const MOST_KEPT: usize = 1000;
/// So that a flood of one error, which may be an allowed one, cannot hide another.
const MOST_ALIKE: usize = 10;
/// In bytes.
const LONGEST_TEXT: usize = 16 << 10;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConsoleEntry {
    pub at: SystemTime,
    pub level: ConsoleLevel,
    pub text: String,
    /// As `URL:LINE`.
    pub source: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConsoleLevel {
    Error,
    Warning,
}

/// An uncaught exception or an unhandled rejection.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PageError {
    pub at: SystemTime,
    /// Such as `TypeError: x is not a function`.
    pub message: String,
    /// A line for each call, innermost first. May be empty.
    pub stack: String,
}

#[derive(Default)]
pub(crate) struct Complaints {
    console: VecDeque<ConsoleEntry>,
    /// Each with the engine's id for it.
    errors: Vec<(String, PageError)>,
}

impl Complaints {
    pub(crate) fn log(&mut self, mut entry: ConsoleEntry, secrets: &Secrets) {
        if self.console.len() == MOST_KEPT {
            self.console.pop_front();
        }
        shorten(&mut entry.text, secrets);
        self.console.push_back(entry);
    }

    pub(crate) fn throw(&mut self, id: String, mut error: PageError, secrets: &Secrets) {
        shorten(&mut error.message, secrets);
        shorten(&mut error.stack, secrets);
        let alike = (self.errors.iter()).filter(|(_, other)| other.message == error.message);
        if alike.count() == MOST_ALIKE {
            return;
        }
        match self.errors.len().cmp(&MOST_KEPT) {
            Ordering::Less => self.errors.push((id, error)),
            // The others may all be allowed, and must not hide the rest.
            Ordering::Equal => {
                error.message = format!("unknown, since there were more than {MOST_KEPT}");
                self.errors.push((String::new(), error));
            }
            Ordering::Greater => {}
        }
    }

    /// For a rejection that got its handler late.
    pub(crate) fn revoke(&mut self, id: &str) {
        self.errors.retain(|(other, _)| other != id);
    }
}

impl Context {
    /// The latest thousand errors and warnings, the browser's own among them.
    pub fn console(&self) -> Vec<ConsoleEntry> {
        self.driver.complaints().console.iter().cloned().collect()
    }

    /// The first thousand, with at most ten of each message, and then one that stands for the rest.
    pub fn page_errors(&self) -> Vec<PageError> {
        let complaints = self.driver.complaints();
        (complaints.errors.iter().map(|(_, error)| error.clone())).collect()
    }
}

/// Masks first, so that the cut splits no secret.
fn shorten(text: &mut String, secrets: &Secrets) {
    if text.len() > LONGEST_TEXT {
        let redactor = secrets.redactor();
        let masked = redactor.text(text);
        let kept = masked
            .char_indices()
            .take_while(|(at, _)| *at < LONGEST_TEXT);
        *text = kept.map(|(_, character)| character).chain(['…']).collect();
    }
}
