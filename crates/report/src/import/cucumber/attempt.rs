//! One attempt at a scenario, from the results of its steps and hooks.

use std::collections::HashMap;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use greenroom_core::event::Attachment;
use greenroom_core::{Diagnostic, Place};

use super::envelope::{Attached, Exception, Hook, StepResult, TestStep};
use crate::import::{Attempt, Ending, text};

#[derive(Default)]
pub(super) struct Played {
    /// By the id of the test step.
    pub(super) results: HashMap<String, StepResult>,
    pub(super) attached: Vec<Attached>,
    pub(super) finished: bool,
}

impl Played {
    /// `places` has an entry for each of `steps` that is no hook.
    pub(super) fn judge(
        self,
        steps: &[TestStep],
        places: &[Option<Place>],
        hooks: &HashMap<String, Hook>,
    ) -> Attempt {
        let (mut ran, mut errors) = (Vec::new(), Vec::new());
        let mut elapsed = Duration::ZERO;
        // Cucumber passes a scenario of no steps, which proves nothing.
        let mut skipped = places.is_empty();
        let mut complete = self.finished;
        let mut places = places.iter();
        for step in steps {
            let Some(result) = self.results.get(&step.id) else {
                complete = false;
                continue;
            };
            elapsed = elapsed.saturating_add(result.duration.elapsed());
            skipped |= result.status == "SKIPPED";
            let failure = failure(result);
            if let Some(hook) = &step.hook_id {
                errors.extend(failure.map(|failure| failure.note(in_hook(hooks.get(hook)))));
                continue;
            }
            if errors.is_empty() && !skipped {
                ran.push((result.duration.elapsed(), failure.is_none()));
            }
            let place = places.next().cloned().flatten().map(Box::new);
            errors.extend(failure.map(|failure| Diagnostic { place, ..failure }));
        }
        let (attachments, notes) = evidence(self.attached);
        let ending = match errors.last_mut() {
            Some(last) => {
                last.notes.extend(notes);
                Ending::Failed(errors)
            }
            None if !complete => Ending::Unfinished,
            None if skipped => Ending::Skipped,
            None => Ending::Passed,
        };
        Attempt {
            ending,
            elapsed,
            steps: ran,
            attachments,
        }
    }
}

/// `None` unless the result is a failure, as any status is that is not known to be harmless.
pub(super) fn failure(result: &StepResult) -> Option<Diagnostic> {
    let meaning = match result.status.as_str() {
        "PASSED" | "SKIPPED" => return None,
        "UNDEFINED" => "no definition matches this step".into(),
        "PENDING" => "this step is pending".into(),
        "AMBIGUOUS" => "several definitions match this step".into(),
        status => format!("the status is {status}, and the report does not say why"),
    };
    Some(error(
        result.message.as_deref(),
        result.exception.as_ref(),
        &meaning,
    ))
}

pub(super) fn error(
    message: Option<&str>,
    exception: Option<&Exception>,
    otherwise: &str,
) -> Diagnostic {
    let summary = exception.and_then(|exception| exception.message.as_deref());
    let trace = exception.and_then(|exception| exception.stack_trace.as_deref());
    // Which of the two holds everything depends on the implementation and its version.
    let detail = message
        .into_iter()
        .chain(trace)
        .max_by_key(|text| text.len());
    text::error(
        summary.or(message).unwrap_or_default(),
        detail.unwrap_or_default(),
        otherwise,
    )
}

fn in_hook(hook: Option<&Hook>) -> String {
    match hook.map(|hook| (&hook.name, &hook.source_reference.uri)) {
        Some((Some(name), _)) => format!("in the hook \"{name}\""),
        Some((None, Some(file))) => format!("in a hook in {file}"),
        _ => "in a hook".into(),
    }
}

/// Pictures become attachments, and text becomes notes, so that it is redacted. The rest cannot be, and a trace holds
/// cookies: it is only named.
fn evidence(attached: Vec<Attached>) -> (Vec<Attachment>, Vec<String>) {
    let (mut attachments, mut notes) = (Vec::new(), Vec::new());
    for item in attached {
        let bytes = match item.content_encoding.as_str() {
            "BASE64" => BASE64_STANDARD.decode(&item.body).ok(),
            _ => Some(item.body.into_bytes()),
        };
        let title = format!(
            "attached {}",
            item.file_name.as_ref().unwrap_or(&item.media_type)
        );
        match (
            bytes.map(String::from_utf8),
            item.media_type.split_once('/'),
        ) {
            (Some(Ok(text)), _) => notes.extend(text::output(&title, &text)),
            (Some(Err(binary)), Some((kind @ ("image" | "video"), extension))) => {
                attachments.push(Attachment {
                    name: item.file_name.unwrap_or(format!("{kind}.{extension}")),
                    media_type: item.media_type,
                    bytes: binary.into_bytes().into(),
                })
            }
            _ => notes.push(format!("{title}, which is left in the suite's own report")),
        }
    }
    (attachments, notes)
}
