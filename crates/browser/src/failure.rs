//! Why a step failed.

use std::fmt;

use greenroom_core::Diagnostic;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// Has no place: the caller knows the step.
    pub diagnostic: Diagnostic,
    /// The browser itself is gone, which is the environment's fault and not the scenario's.
    pub browser_died: bool,
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self {
            diagnostic,
            browser_died: false,
        }
    }
}

impl From<Failure> for Diagnostic {
    fn from(failure: Failure) -> Self {
        failure.diagnostic
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagnostic.fmt(out)
    }
}

impl std::error::Error for Failure {}
