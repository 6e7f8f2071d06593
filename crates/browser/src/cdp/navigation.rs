//! Taking the current tab to another document.

use greenroom_core::Diagnostic;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Driver;
use super::tabs::BLANK_PATH;
use crate::Failure;
use crate::driver::Navigation;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Navigated {
    error_text: Option<String>,
    #[serde(default)]
    is_download: bool,
    /// Absent when the document stays.
    loader_id: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct History {
    current_index: usize,
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    id: u64,
    url: String,
}

impl Driver {
    /// Returns when the new document has arrived, which is before it is parsed.
    pub(crate) async fn navigate(&self, to: Navigation<'_>) -> Result<(), Failure> {
        let session = self.session();
        let (arrivals, documents) = (
            self.state().tab().arrivals,
            self.documents_of(self.current_tab()),
        );
        let replaces_document = match to {
            Navigation::To(url) => {
                let Some(replaces) = self.go(&session, url.as_str()).await? else {
                    return Ok(());
                };
                self.follower
                    .state
                    .send_modify(|state| state.tabs[state.current].opened = true);
                replaces
            }
            Navigation::Reload => {
                if !self.state().tab().shows_a_page() {
                    self.top()?;
                }
                self.command(&session, "Page.reload", json!({})).await?;
                true
            }
            Navigation::Back | Navigation::Forward => {
                let entry = json!({ "entryId": self.neighbour(&session, &to).await? });
                self.command(&session, "Page.navigateToHistoryEntry", entry)
                    .await?;
                false
            }
        };
        self.until(|state| {
            let tab = state.tab();
            let arrived =
                tab.arrivals > arrivals && (!replaces_document || tab.documents > documents);
            (arrived || tab.closed).then_some(())
        })
        .await;
        Ok(())
    }

    /// Says whether the document is replaced; `None` for a download.
    pub(super) async fn go(&self, session: &str, url: &str) -> Result<Option<bool>, Failure> {
        let reply = self
            .connection
            .call(session, "Page.navigate", json!({ "url": url }));
        let navigated: Navigated = reply.await?;
        match navigated.error_text {
            _ if navigated.is_download => Ok(None),
            Some(error) => Err(unreachable(url, &error).into()),
            None => Ok(Some(navigated.loader_id.is_some())),
        }
    }

    pub(super) async fn command(
        &self,
        session: &str,
        method: &'static str,
        params: Value,
    ) -> Result<(), Failure> {
        self.connection
            .call::<IgnoredAny>(session, method, params)
            .await?;
        Ok(())
    }

    /// Of a tab that has just gone to a blank page, which its renderer tells of before the browser knows.
    pub(super) async fn forget_history(&self, session: &str) -> Result<(), Failure> {
        loop {
            let reset = self.command(session, "Page.resetNavigationHistory", json!({}));
            let _ = reset.await;
            let history =
                self.connection
                    .call::<History>(session, "Page.getNavigationHistory", json!({}));
            if matches!(&history.await?.entries[..], [only] if only.url == "about:blank") {
                return Ok(());
            }
        }
    }

    async fn neighbour(&self, session: &str, to: &Navigation<'_>) -> Result<u64, Failure> {
        let history: History = self
            .connection
            .call(session, "Page.getNavigationHistory", json!({}))
            .await?;
        let (step, way) = match to {
            Navigation::Forward => (1, "forward"),
            _ => (-1, "back"),
        };
        (history.current_index.checked_add_signed(step))
            .and_then(|index| history.entries.get(index))
            .filter(|entry| entry.url != "about:blank" && !entry.url.ends_with(BLANK_PATH))
            .map(|entry| entry.id)
            .ok_or_else(|| Failure::new(format!("there is no page to go {way} to")))
    }
}

pub(super) fn unreachable(url: &str, error: &str) -> Diagnostic {
    let meaning = match error.trim_start_matches("net::ERR_") {
        "CONNECTION_REFUSED" => {
            Some("nothing is listening there; is the app running, and on that port?")
        }
        "NAME_NOT_RESOLVED" => Some("that host name is unknown"),
        "EMPTY_RESPONSE" | "CONNECTION_RESET" => Some("the server hung up without answering"),
        "HTTP_RESPONSE_CODE_FAILURE" => {
            Some("the server answered with an error status and no page")
        }
        "TOO_MANY_REDIRECTS" => Some("the server redirects in a circle"),
        "UNSAFE_PORT" => Some("Chromium never connects to that port; give the app another"),
        "ABORTED" => Some("the reply was not a page, or another navigation took over"),
        _ => None,
    };
    Diagnostic::new(format!("cannot open {url}: {error}")).notes(meaning.map(String::from))
}
