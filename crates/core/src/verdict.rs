//! How a command ends, and its exit code.

use serde::{Deserialize, Serialize};

/// Ordered so that the greater of two verdicts is the one to report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    /// At least one scenario ran, and everything held.
    Passed,
    /// The selection was empty, or all of it was skipped.
    NothingRan,
    /// A scenario failed or was flaky.
    Failed,
    /// The environment is wrong: a service, job, fingerprint, seed, sign-in, lock, browser or teardown.
    Environment,
    /// The command line, the config or a feature is wrong. Nothing was started.
    Invalid,
    /// SIGINT arrived, and everything was stopped.
    Interrupted,
    /// SIGTERM or SIGHUP arrived, and everything was stopped.
    Terminated,
}

impl Verdict {
    pub fn of_exit_code(code: i32) -> Option<Self> {
        use Verdict::*;
        let all = [
            Passed,
            NothingRan,
            Failed,
            Environment,
            Invalid,
            Interrupted,
            Terminated,
        ];
        all.into_iter()
            .find(|verdict| i32::from(verdict.exit_code()) == code)
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Passed => 0,
            Self::Failed => 1,
            Self::Invalid => 2,
            Self::Environment => 3,
            Self::NothingRan => 4,
            Self::Interrupted => 130,
            Self::Terminated => 143,
        }
    }
}
