//! What Greenroom and a watchdog tell each other, as lines of JSON. The first line is a [`Launch`].

use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

use greenroom_core::duration;
use greenroom_core::template::Script;
use serde::{Deserialize, Serialize};

/// Paths are `OsString`s, since those need not be UTF-8 to be serialised.
#[derive(Serialize, Deserialize)]
pub(crate) struct Launch {
    pub role: Role,
    pub script: Script,
    pub cwd: OsString,
    /// Laid over the watchdog's own, which is Greenroom's.
    pub env: Vec<(String, String)>,
    pub log: Option<OsString>,
    /// A regular expression to look for in the output.
    pub awaited: Option<String>,
    pub stop: Option<Script>,
    pub grace: Duration,
    /// The logs of all that it needs. A shared lock on each keeps the order of stopping when Greenroom is gone.
    pub needs: Vec<OsString>,
    /// The project's folder. An orphaned watchdog locks it, so that the next run waits for it to finish.
    pub root: OsString,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// Meant to keep running.
    Service,
    /// Meant to end.
    Job,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// A stop command that could not be known at launch, since it uses the job's output.
    StopWith(Script),
    Stop,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    /// The awaited line was printed.
    Printed,
    /// The command ended, and was not asked to.
    Ended(Ended),
    /// The last report.
    Finished(Teardown),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Ended {
    pub exit: Exit,
    /// Of a job: the last whole lines of its standard output, and of both streams.
    pub stdout: String,
    pub text: String,
    /// Whether it left nothing running.
    pub is_alone: bool,
}

impl From<Exit> for Ended {
    fn from(exit: Exit) -> Self {
        Self {
            exit,
            stdout: String::new(),
            text: String::new(),
            is_alone: true,
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Teardown {
    /// How the stop command ended, if there was one.
    pub stop: Option<Exit>,
    /// Whether anything outlasted the grace.
    pub killed: bool,
    /// Those that even KILL did not end, such as another user's.
    pub survivors: Vec<u32>,
    /// Of a job that was cut short: the last whole lines that it printed.
    pub text: String,
}

/// How a command ended. It is shown as the rest of a sentence about the command: `exited with status 1`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
    TimedOut(Duration),
    NotStarted(String),
    /// Teardown came first.
    Stopped,
    /// Its watchdog is gone, so nothing is known of it.
    Lost,
}

impl Exit {
    pub fn success(&self) -> bool {
        *self == Self::Code(0)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Code(code) => write!(out, "exited with status {code}"),
            Self::Signal(signal) => write!(out, "was killed by signal {signal}"),
            Self::TimedOut(limit) => write!(out, "did not end within {}", duration::show(*limit)),
            Self::NotStarted(why) => write!(out, "could not be started: {why}"),
            Self::Stopped => out.write_str("was stopped"),
            Self::Lost => out.write_str("lost its watchdog process"),
        }
    }
}

pub(super) fn line(message: &impl Serialize) -> std::io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}
