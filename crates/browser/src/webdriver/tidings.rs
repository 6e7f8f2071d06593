//! What pages tell of: the other side of `page/webdriver/tidings.js`.

use std::time::SystemTime;

use greenroom_core::Diagnostic;
use serde::Deserialize;

use super::state::Watcher;
use crate::element::quoted;
use crate::{ConsoleEntry, ConsoleLevel, PageError};

#[derive(Deserialize)]
pub(super) struct Tiding {
    id: String,
    #[serde(flatten)]
    news: News,
}

#[derive(Deserialize)]
#[serde(tag = "tell", rename_all = "camelCase")]
enum News {
    Error {
        key: String,
        message: String,
        stack: String,
    },
    /// A rejection got its handler late.
    Handled {
        key: String,
    },
    Console {
        level: String,
        text: String,
        source: Option<String>,
    },
    Popup {
        url: String,
    },
    /// A dialog that could not ask for its answer.
    Unanswered {
        kind: String,
        message: String,
    },
}

impl Watcher {
    pub(super) fn hear(&self, tidings: Vec<Tiding>) {
        for Tiding { id, news } in tidings {
            if self.change(|state| state.heard.insert(id)) {
                self.take_in(news);
            }
        }
    }

    fn take_in(&self, news: News) {
        let at = SystemTime::now();
        match news {
            News::Error { key, message, stack } => {
                self.complaints().throw(key, PageError { at, message, stack }, &self.secrets);
            }
            News::Handled { key } => self.complaints().revoke(&key),
            News::Console { level, text, source } => {
                let level = match level.as_str() {
                    "error" => ConsoleLevel::Error,
                    _ => ConsoleLevel::Warning,
                };
                self.complaints().log(ConsoleEntry { at, level, text, source }, &self.secrets);
            }
            News::Popup { url } => self.effects.send_modify(|effects| effects.popup_went_to(&url)),
            News::Unanswered { kind, message } => self.report(
                Diagnostic::new(format!("the page's {kind} cannot be answered: {}", quoted(&message)))
                    .note("under WebDriver a dialog asks the page's own origin for its answer, which this page may not reach"),
            ),
        }
    }
}
