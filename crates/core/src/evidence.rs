//! What is known of an attempt beyond its errors. Long texts in it were masked before they were cut.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::Suspect;

/// Of an attempt that failed, or that was traced or filmed.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// `None` unless it failed.
    pub cause: Option<Cause>,
    /// As they were at the failure, the one in use first.
    pub pages: Vec<Page>,
    /// In the order in which they began. Of static files, only those that failed.
    pub requests: Vec<Request>,
    pub console: Vec<Complaint>,
    pub logs: Vec<Log>,
    pub model_calls: Vec<ModelCall>,
    pub diagnoses: Vec<Diagnosis>,
    pub trace: Vec<Picture>,
    pub videos: Vec<Video>,
    /// Why something is missing.
    pub trouble: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// `None` where the evidence does not say.
    pub suspect: Option<Suspect>,
    /// One line. Scenarios that fail for one cause have the same, but for ids and names.
    pub reason: String,
    pub clues: Vec<String>,
}

/// One tab.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Page {
    /// `None` is signed out.
    pub actor: Option<String>,
    pub url: String,
    pub title: String,
    /// The name of one of the attempt's attachments.
    pub screenshot: Option<String>,
    pub html: Option<String>,
    /// The accessibility tree, as indented lines.
    pub outline: Option<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Request {
    pub at: SystemTime,
    pub elapsed: Duration,
    pub sender: Sender,
    pub method: String,
    /// Of the app's own, only the path and the query.
    pub url: String,
    pub status: Option<u16>,
    /// The network's failure. With neither this nor a status, it was cancelled or is still waiting.
    pub error: Option<String>,
    /// The app's own code for an error.
    pub code: Option<String>,
    /// The start of an error's body. No other body is kept.
    pub body: Option<String>,
    pub is_stubbed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Sender {
    /// An API step.
    Step,
    /// A page load, or a form.
    Navigation,
    /// The page's `fetch` or XHR.
    Script,
    /// The page, for a script, a style, an image or the like.
    Resource,
}

/// An error or a warning in a page's console.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Complaint {
    pub at: SystemTime,
    pub level: Level,
    pub text: String,
    /// A stack, or a `URL:LINE`.
    pub source: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    Warning,
    Error,
    Uncaught,
}

/// What a service printed during the attempt, for this scenario or for one beside it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Log {
    pub service: String,
    /// The middle of a flood is left out, which shows in their numbers.
    pub lines: Vec<LogLine>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LogLine {
    /// In `services/NAME.log`, counted from 1.
    pub number: usize,
    /// The index of the last step that had begun.
    pub step: usize,
    pub text: String,
}

/// It holds none of the prompt.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ModelCall {
    pub at: SystemTime,
    /// One line: the dialogue, the turn, the model, what it heard and what it answered.
    pub summary: String,
    pub failed: bool,
}

/// One run of a `[diagnose]` command.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diagnosis {
    /// Its name, and what it captured.
    pub title: String,
    pub output: String,
}

/// The window, just before or after a step.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Picture {
    pub at: SystemTime,
    /// A step that is defined from others has a picture before each of them.
    pub step: usize,
    pub is_after: bool,
    /// A JPEG, from the results folder.
    pub path: String,
    /// The step's element as x, y, width and height, in the picture's pixels. It may lie outside.
    pub target: Option<[f64; 4]>,
}

/// One actor's current tab.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Video {
    pub actor: Option<String>,
    /// Each JPEG, from the results folder, shows from its time until the next.
    pub frames: Vec<(SystemTime, String)>,
}

/// The folder of the results that holds pictures and frames, each named by its content.
pub const PICTURES: &str = "pictures";

impl Request {
    pub fn has_failed(&self) -> bool {
        self.error.is_some() || self.status.is_some_and(|status| status >= 400)
    }

    /// Such as `POST /api/pages answered 500 (database_error)`.
    pub fn headline(&self) -> String {
        let Self { method, url, .. } = self;
        let code = self.code.as_ref().map(|code| format!(" ({code})"));
        match (self.status, &self.error) {
            (_, Some(error)) => format!("{method} {url} failed: {error}"),
            (Some(status), _) => format!(
                "{method} {url} answered {status}{}",
                code.unwrap_or_default()
            ),
            (None, None) => format!("{method} {url} has no answer"),
        }
    }
}
