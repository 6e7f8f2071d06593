//! Why a step failed.

use std::fmt;

use greenroom_core::Diagnostic;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// Has no place: the caller knows the step.
    pub diagnostic: Diagnostic,
    /// The browser that all scenarios share is gone, which is the environment's fault and ends the run.
    pub browser_died: bool,
}

impl Failure {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Diagnostic::new(message).into()
    }
}

pub(crate) fn no_page() -> Diagnostic {
    Diagnostic::new("no page is open").note("begin with a step such as `I open \"/\"`")
}

pub(crate) fn tab_closed() -> Diagnostic {
    Diagnostic::new("this tab has closed").note("go on with `I switch to the first tab`")
}

pub(crate) fn script_failed(cause: String) -> Failure {
    Diagnostic::new("Greenroom's script failed in the page")
        .note(cause)
        .into()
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
