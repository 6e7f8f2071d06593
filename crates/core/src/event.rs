//! The one stream of events that a run emits. Every report is a function of it.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::evidence::Evidence;
use crate::{Diagnostic, Verdict};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Event {
    pub at: SystemTime,
    pub kind: Kind,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Kind {
    /// Scenarios join the run, before any event about them. A later `Planned` adds more.
    Planned {
        features: Vec<Feature>,
        cases: Vec<Case>,
    },
    /// How the run was asked for. It comes before `Planned`.
    Invoked(Arc<Invocation>),
    /// The run is one part of a larger one.
    Sharded(Shard),
    TaskStarted(Task),
    /// The task is done or, if it is a service, ready. A task that fails ends with a `Problem` instead.
    TaskFinished {
        task: Task,
        elapsed: Duration,
        note: Option<String>,
    },
    /// Something that the user should know, and that changes no verdict.
    Notice(String),
    /// The case is tagged `@skip`, and has no attempt. A case with neither was never reached.
    Skipped(CaseId),
    AttemptStarted {
        attempt: AttemptId,
        worker: usize,
    },
    /// A step ran, `index` being its place in [`Case::steps`]. The steps after one that failed have no event.
    StepFinished {
        attempt: AttemptId,
        index: usize,
        elapsed: Duration,
        passed: bool,
    },
    AttemptFinished {
        attempt: AttemptId,
        outcome: Outcome,
        will_retry: bool,
        attachments: Vec<Attachment>,
        evidence: Option<Arc<Evidence>>,
    },
    /// Every operation of the API's contract, if it has one.
    Coverage(Vec<Covered>),
    /// A failure that belongs to no scenario.
    Problem(Diagnostic),
    /// The last event.
    Finished(Verdict),
}

/// What a command has to repeat to run a scenario as this run did.
#[derive(Debug, Default, Clone, Serialize, Deserialize)]
pub struct Invocation {
    /// Flags and their values, word by word. They are printed, so none may hold a credential.
    pub flags: Vec<String>,
    /// The suites that were named in place of the profile's.
    pub suites: Vec<String>,
}

/// A feature file with at least one scenario in the run.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Feature {
    pub path: String,
    pub source: String,
    /// A `GherkinDocument` of Cucumber Messages.
    pub document: Message,
}

/// A Cucumber Message. It is kept as text, since the tree of it is twenty times as large.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Message(Arc<RawValue>);

impl Message {
    pub fn of(message: &impl Serialize) -> Self {
        let text = serde_json::value::to_raw_value(message);
        Self(text.expect("a message's keys are strings").into())
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }

    pub fn tree(&self) -> Value {
        serde_json::from_str(self.text()).unwrap_or_default()
    }
}

/// The position of a case among all that were planned.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CaseId(pub usize);

/// One scenario, or one row of an outline, in one suite.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Case {
    pub id: CaseId,
    pub suite: String,
    pub path: String,
    pub line: usize,
    pub name: String,
    /// Each with its `@`.
    pub tags: Vec<String>,
    /// Each with its keyword, the background's first.
    pub steps: Vec<String>,
    /// A `Pickle` of Cucumber Messages, with one step for each of `steps`. Two cases may share one.
    pub pickle: Message,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct AttemptId {
    pub case: CaseId,
    /// Counted from 1.
    pub number: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    /// The first error is the cause. It is a step's if a step failed; otherwise it came before or after the steps.
    Failed(Vec<Diagnostic>),
    /// The run was stopped under it, so it proved nothing either way.
    Cancelled,
}

/// A picture, which no redaction can reach.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attachment {
    /// A file name, such as `screenshot.png`.
    pub name: String,
    pub media_type: String,
    #[serde(serialize_with = "to_base64", deserialize_with = "from_base64")]
    pub bytes: Arc<[u8]>,
}

fn to_base64<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn from_base64<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<[u8]>, D::Error> {
    let bytes = BASE64_STANDARD.decode(String::deserialize(from)?);
    bytes.map(Arc::from).map_err(D::Error::custom)
}

/// One part of a selection, whose units are its scenarios and then its command suites.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub total: usize,
    /// A digest of the whole selection, which is the same on every machine.
    pub selection: String,
    /// How many units the whole selection has.
    pub units: usize,
    /// The positions of this shard's among them, in the order of its cases.
    pub own: Vec<usize>,
    /// The command suites that every shard runs, each taking its part by a flag of its own.
    pub shared_suites: Vec<String>,
}

/// An operation of the API, and how often the run called it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Covered {
    pub method: String,
    pub path: String,
    pub id: Option<String>,
    pub calls: usize,
}

/// Work around the scenarios.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Task {
    Job(String),
    Service(String),
    /// Of the actor with this name.
    SignIn(String),
    WarmUp,
    /// Clearing the reset paths, or the reset command.
    Reset,
    Seed(String),
    /// A suite that is run by a command of its own.
    Suite(String),
    /// Of the service or job with this name.
    Stop(String),
}

/// Where events are sent.
#[derive(Clone)]
pub struct Emitter(Arc<dyn Fn(Event) + Send + Sync>);

impl Emitter {
    pub fn new(receive: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(receive))
    }

    pub fn emit(&self, kind: Kind) {
        self.send(Event {
            at: SystemTime::now(),
            kind,
        });
    }

    /// For an event that happened earlier, or in another process.
    pub fn send(&self, event: Event) {
        (self.0)(event);
    }
}
