//! Why a step did not pass.

use greenroom_browser::Failure;
use greenroom_core::Diagnostic;

pub(in crate::run) enum Fault {
    Scenario(Diagnostic),
    /// No scenario could do better, so the run ends.
    Environment(Diagnostic),
}

impl Fault {
    /// Changes a scenario's fault, and leaves the environment's as it is.
    pub(in crate::run) fn map(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Self {
        match self {
            Self::Scenario(error) => Self::Scenario(change(error)),
            other => other,
        }
    }

    /// For steps that prepare a run: any fault of theirs is the environment's. `what` says what did not work.
    pub(in crate::run) fn of_preparation(self, what: &str) -> Diagnostic {
        match self {
            Self::Scenario(error) => Diagnostic {
                message: format!("{what}: {}", error.message),
                ..error
            },
            Self::Environment(problem) => problem,
        }
    }
}

impl From<Diagnostic> for Fault {
    fn from(error: Diagnostic) -> Self {
        Self::Scenario(error)
    }
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        if failure.browser_died {
            Self::Environment(failure.diagnostic)
        } else {
            Self::Scenario(failure.diagnostic)
        }
    }
}
