//! Following dialogs, pop-ups and downloads.

use serde::Deserialize;
use serde_json::json;

use super::events::Follower;
use crate::Dialog;
use crate::effects::Transfer;

/// The fields of all these events. Each has a few of them.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Effect {
    #[serde(rename = "type")]
    kind: String,
    message: String,
    default_prompt: String,
    url: String,
    frame_id: String,
    guid: String,
    suggested_filename: String,
    state: String,
}

impl Follower {
    pub(super) fn dialog_opened(&self, session: &str, dialog: Effect) {
        let mut answer = Ok(Dialog::Accept(None));
        if dialog.kind != "beforeunload" {
            (self.effects).send_modify(|effects| {
                answer = effects.dialog_opened(&dialog.kind, &dialog.message)
            });
        }
        if answer.is_err() && self.effects.borrow().leaves_dialogs {
            return;
        }
        let reply = match answer.map_err(|unexpected| self.report(unexpected)) {
            Ok(Dialog::Accept(text)) => {
                json!({ "accept": true, "promptText": text.unwrap_or(dialog.default_prompt) })
            }
            Ok(Dialog::Dismiss) | Err(()) => json!({ "accept": false }),
        };
        self.connection
            .send(session, "Page.handleJavaScriptDialog", reply);
    }

    /// Told by the opener, and so before the step that caused it ends.
    pub(super) fn window_opened(&self, _: &str, opened: Effect) {
        self.popup_went_to(&opened.url);
    }

    pub(super) fn popup_went_to(&self, url: &str) {
        self.effects
            .send_modify(|effects| effects.popup_went_to(url));
    }

    /// Every context hears of every download.
    pub(super) fn download_began(&self, _: &str, download: Effect) {
        let frame = &download.frame_id;
        let is_ours = (self.state.borrow().tabs.iter())
            .any(|tab| tab.id == *frame || tab.frames.contains_key(frame));
        if is_ours {
            let transfer = Transfer {
                name: download.suggested_filename,
                file: self.downloads.join(download.guid),
                outcome: None,
                taken_after: None,
            };
            self.effects
                .send_modify(|effects| effects.transfers.push(transfer));
        }
    }

    pub(super) fn download_progressed(&self, _: &str, download: Effect) {
        if download.state != "inProgress" {
            self.effects.send_modify(|effects| {
                let transfers = effects.transfers.iter_mut();
                for transfer in transfers.filter(|one| one.file.ends_with(&download.guid)) {
                    transfer.outcome = Some(download.state == "completed");
                }
            });
        }
    }
}
