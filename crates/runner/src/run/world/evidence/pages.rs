//! Evidence from the actors' pages: snapshots, and what their consoles complained of.

use futures_util::future::join_all;
use greenroom_browser::{ConsoleLevel, Snapshot};
use greenroom_core::event::Attachment;
use greenroom_core::evidence::{Complaint, Evidence, Level, Page};
use greenroom_core::redact::Redactor;

use super::World;

const MOST_COMPLAINTS: usize = 100;
const LONGEST_COMPLAINT: usize = 2000;

impl World<'_> {
    /// Adds the pages to the evidence, and gives their screenshots.
    pub(super) async fn snapshots(&self, evidence: &mut Evidence) -> Vec<Attachment> {
        let mut contexts: Vec<_> = self.contexts.iter().collect();
        contexts.sort_by_key(|(actor, _)| **actor != self.cast.browser);
        let taken = join_all(contexts.iter().map(|(_, context)| context.snapshots())).await;
        let mut screenshots = Vec::new();
        for ((actor, _), tabs) in contexts.into_iter().zip(taken) {
            for (tab, snapshot) in tabs.into_iter().enumerate() {
                let whose = match actor {
                    actor if *actor == self.cast.browser => String::new(),
                    other => format!("-{}", other.as_deref().unwrap_or("signed-out")),
                };
                let name = match tab {
                    0 => format!("screenshot{whose}.png"),
                    _ => format!("screenshot{whose}-tab-{}.png", tab + 1),
                };
                let Snapshot {
                    url,
                    title,
                    screenshot,
                    html,
                    outline,
                    trouble,
                } = snapshot;
                evidence.trouble.extend(trouble);
                evidence.pages.push(Page {
                    actor: actor.clone(),
                    url,
                    title,
                    screenshot: screenshot.as_ref().map(|_| name.clone()),
                    html,
                    outline,
                });
                screenshots.extend(screenshot.map(|png| Attachment {
                    name,
                    media_type: "image/png".into(),
                    bytes: png.into(),
                }));
            }
        }
        screenshots
    }

    /// In order of time. A flood loses its warnings first, and then its errors.
    pub(super) fn complaints(&self, redactor: &Redactor) -> Vec<Complaint> {
        let mut all = Vec::new();
        for context in self.contexts.values() {
            all.extend(context.page_errors().into_iter().map(|error| Complaint {
                at: error.at,
                level: Level::Uncaught,
                text: error.message,
                source: Some(error.stack).filter(|stack| !stack.is_empty()),
            }));
            all.extend(context.console().into_iter().map(|entry| Complaint {
                at: entry.at,
                level: match entry.level {
                    ConsoleLevel::Error => Level::Error,
                    ConsoleLevel::Warning => Level::Warning,
                },
                text: entry.text,
                source: entry.source,
            }));
        }
        all.sort_by_key(|complaint| {
            (
                complaint.level != Level::Uncaught,
                complaint.level == Level::Warning,
            )
        });
        all.truncate(MOST_COMPLAINTS);
        all.sort_by_key(|complaint| complaint.at);
        for Complaint { text, source, .. } in &mut all {
            for text in source.iter_mut().chain([text]) {
                *text = redactor.summary(text, LONGEST_COMPLAINT);
            }
        }
        all
    }
}
