//! What can be expected of a reply.

use std::time::Duration;

use greenroom_core::template::plain;
use greenroom_core::{Diagnostic, subset};
use serde_json::Value;

use super::Reply;
use crate::project::Project;
use crate::run::world::json;
use crate::steps::api::{JsonCheck, ReplyCheck};

impl Reply {
    pub(in crate::run::world) async fn expect(
        &mut self,
        check: &ReplyCheck,
        project: &Project,
        patience: Duration,
    ) -> Result<(), Diagnostic> {
        // Of a stream, these hold for good once they hold. The others can be judged only at its end.
        let may_hold_early = matches!(
            check,
            ReplyCheck::Event(..)
                | ReplyCheck::Contains { wanted: true, .. }
                | ReplyCheck::Json(
                    _,
                    JsonCheck::Exists(true) | JsonCheck::Includes { wanted: true, .. }
                )
        );
        match check {
            ReplyCheck::Status(_) | ReplyCheck::Header(..) => self.judge(check, project),
            _ => {
                self.when_ready(may_hold_early, patience, |reply| {
                    reply.judge(check, project)
                })
                .await
            }
        }
    }

    fn judge(&mut self, check: &ReplyCheck, project: &Project) -> Result<(), Diagnostic> {
        let unless = |holds: bool, message: String| {
            if holds {
                Ok(())
            } else {
                Err(Diagnostic::new(message))
            }
        };
        match check {
            ReplyCheck::Status(status) => unless(
                self.status() == *status,
                format!("{}, not {status}", self.headline()),
            ),
            ReplyCheck::Header(name, part) => {
                let value = self.header(name)?;
                unless(
                    value.contains(part),
                    format!("the header {name} is \"{value}\", which does not contain \"{part}\""),
                )
            }
            ReplyCheck::Contains { text, wanted } => {
                let verb = if *wanted {
                    "does not contain"
                } else {
                    "contains"
                };
                unless(
                    self.contains(text)? == *wanted,
                    format!("the response {verb} \"{text}\""),
                )
            }
            ReplyCheck::SameAsFile(path) => {
                let file = project.read(path)?;
                let body = self.body()?;
                unless(
                    body == file,
                    format!(
                        "the response ({} bytes) differs from {path} ({} bytes)",
                        body.len(),
                        file.len()
                    ),
                )
            }
            ReplyCheck::Event(name, data) => {
                let is_sought = |event: &Value| {
                    event["event"] == *name
                        && data
                            .as_ref()
                            .is_none_or(|data| subset::differences(data, &event["data"]).is_empty())
                };
                let with = if data.is_some() {
                    " with that data"
                } else {
                    ""
                };
                unless(
                    self.parsed()?
                        .as_array()
                        .into_iter()
                        .flatten()
                        .any(is_sought),
                    format!("the response has no event \"{name}\"{with}"),
                )
            }
            ReplyCheck::Json(path, check) => json::judge(self.parsed()?, path.as_ref(), check),
        }
    }

    /// JSON may have written the text with escapes.
    fn contains(&mut self, text: &str) -> Result<bool, Diagnostic> {
        fn holds(value: &Value, text: &str) -> bool {
            match value {
                Value::Array(items) => items.iter().any(|item| holds(item, text)),
                Value::Object(fields) => fields
                    .iter()
                    .any(|(key, value)| key.contains(text) || holds(value, text)),
                other => plain(other).contains(text),
            }
        }
        match self.parsed().map(|json| holds(json, text)) {
            Ok(found) if found || self.body().is_err() => Ok(found),
            _ => Ok(String::from_utf8_lossy(self.body()?).contains(text)),
        }
    }
}
