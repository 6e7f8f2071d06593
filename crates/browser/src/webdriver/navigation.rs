//! Taking a tab to another document.

use std::time::Duration;

use greenroom_core::Diagnostic;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::Driver;
use super::driver::top_of;
use super::evaluate::BETWEEN_DOCUMENTS;
use super::proxy::OWN_PATHS;
use super::session::{NAVIGATE, REFRESH};
use crate::Failure;
use crate::driver::{Frame, Navigation};

/// A page cannot know what lies ahead in its history. If nothing has stirred by then, nothing does.
const STIR_LIMIT: Duration = Duration::from_secs(3);

impl Driver {
    pub(crate) async fn navigate(&self, to: Navigation<'_>) -> Result<(), Failure> {
        let tab = self.current_tab();
        if let Navigation::To(url) = to {
            self.link.can_open(url)?;
        } else if !self.state().tab().shows_a_page() {
            self.top()?;
        }
        if self.go(tab, &to).await? {
            self.watcher.change(|state| state.tabs[tab].opened = true);
            self.top()?;
        }
        Ok(())
    }

    pub(crate) async fn blank_page(&self, tab: usize, origin: &str) -> Result<Frame, Failure> {
        let url = format!("{}{OWN_PATHS}blank", origin.trim_end_matches('/'));
        let url = url
            .parse()
            .map_err(|_| Failure::new(format!("`{origin}` is not an origin")))?;
        self.go(tab, &Navigation::To(&url)).await?;
        Ok(top_of(tab))
    }

    /// Says whether it came to a page, and not to a download.
    async fn go(&self, tab: usize, to: &Navigation<'_>) -> Result<bool, Failure> {
        let top = top_of(tab);
        // A page that is being left need not be one that can be watched.
        let look = || async {
            let seen = self.run::<IgnoredAny>(&top, "0").await;
            seen.or_else(|failure| self.state().lost.clone().map_or(Ok(None), |_| Err(failure)))
        };
        look().await?;
        let standing = || {
            let tab = &self.state().tabs[tab];
            (tab.document().to_owned(), tab.moves, tab.url.clone())
        };
        let before = standing();
        let turned_away = self.state().turned_away.0;
        let loads = self.state().loads_begun;
        let way = match to {
            Navigation::To(url) => {
                self.demand(
                    tab,
                    NAVIGATE,
                    json!({ "url": self.watcher.address_of(url) }),
                )
                .await?;
                if url.fragment().is_some() && before.2 == url.as_str() {
                    return Ok(true);
                }
                None
            }
            Navigation::Reload => self.demand(tab, REFRESH, json!({})).await.map(|_| None)?,
            Navigation::Back => Some("back"),
            Navigation::Forward => Some("forward"),
        };
        if let Some(way) = way {
            // WebDriver's own commands wait for a load, which a step within one document does not have.
            self.execute(&top, &format!("history.{way}()")).await?;
        }
        let no_page = |way| Err(Failure::new(format!("there is no page to go {way} to")));
        let began = Instant::now();
        loop {
            let has_answered = self.run::<IgnoredAny>(&top, "0").await?.is_some();
            let now = standing();
            let stays = way.is_some()
                || matches!(to, Navigation::To(url) if url.fragment().is_some() && now.2 == url.as_str());
            let is_blank = now.2 == "about:blank" || now.2.contains(OWN_PATHS);
            if now.0 != before.0 || (stays && now != before) || self.state().tabs[tab].closed {
                if let (Navigation::To(url), "about:blank") = (to, now.2.as_str())
                    && url.scheme().starts_with("http")
                {
                    return Err(Failure::new(format!(
                        "cannot open {url}: the browser would not go there"
                    )));
                }
                return way.filter(|_| is_blank).map_or(Ok(true), no_page);
            }
            let (count, is_download) = self.state().turned_away;
            match way {
                _ if count > turned_away && is_download => return Ok(false),
                _ if count > turned_away => {
                    return Err(Diagnostic::new("the reply was not a page").into());
                }
                Some(way)
                    if has_answered
                        && began.elapsed() > STIR_LIMIT
                        && self.state().loads_begun == loads =>
                {
                    return no_page(way);
                }
                _ if has_answered => sleep(BETWEEN_DOCUMENTS).await,
                _ => {}
            }
        }
    }
}
