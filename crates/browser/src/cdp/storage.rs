//! Saving and restoring cookies and localStorage.
//!
//! An origin's storage is reached through a blank page at that origin, which is answered here and not by the app. So
//! nothing of the app runs meanwhile, and nothing stays behind to restore the state a second time.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Driver;
use super::connection::ROOT;
use crate::{Cookie, Failure, OriginStorage, StorageState};

pub(super) const BLANK_PATH: &str = "/.greenroom-storage";

/// Takes items to store, and gives all that are stored.
const EXCHANGE: &str = include_str!("../../page/storage.js");

#[derive(Deserialize)]
struct Jar {
    cookies: Vec<Cookie>,
}

impl Driver {
    pub(crate) async fn restore(&self, state: &StorageState) -> Result<(), Failure> {
        if !state.cookies.is_empty() {
            let cookies: Vec<_> = state
                .cookies
                .iter()
                .map(|cookie| self.to_set(cookie))
                .collect();
            let jar = json!({ "cookies": cookies, "browserContextId": self.context });
            self.command(ROOT, "Storage.setCookies", jar).await?;
        }
        let origins = state
            .origins
            .iter()
            .filter(|origin| !origin.local_storage.is_empty());
        self.exchange(&self.session(), origins.cloned().collect())
            .await
            .map(drop)
    }

    pub(crate) async fn save(&self) -> Result<StorageState, Failure> {
        let empty = |origin: &String| OriginStorage {
            origin: origin.clone(),
            local_storage: Vec::new(),
        };
        let origins = self.state().origins.iter().map(empty).collect();
        self.follower.state.send_modify(|state| state.saving = true);
        let tab = self.open_tab().await;
        self.follower
            .state
            .send_modify(|state| state.saving = false);
        let session = self.state().tabs[tab?].session.clone();
        self.connection.send(
            &session,
            "Network.setBypassServiceWorker",
            json!({ "bypass": true }),
        );
        let origins = self.exchange(&session, origins).await;
        self.connection.send(&session, "Page.close", json!({}));
        let mut origins = origins?;
        origins.retain(|origin| !origin.local_storage.is_empty());
        let cookies = self.cookies().await?;
        Ok(StorageState { cookies, origins })
    }

    /// Their values become secrets.
    pub(crate) async fn cookies(&self) -> Result<Vec<Cookie>, Failure> {
        let context = json!({ "browserContextId": self.context });
        let Jar { cookies } = self
            .connection
            .call(ROOT, "Storage.getCookies", context)
            .await?;
        for cookie in &cookies {
            self.follower.keep_cookie_secret(&cookie.value);
        }
        Ok(cookies)
    }

    fn to_set(&self, cookie: &Cookie) -> Value {
        self.follower.keep_cookie_secret(&cookie.value);
        let mut fields = json!(cookie);
        if let Some(fields) = fields.as_object_mut() {
            if cookie.expires < 0.0 {
                fields.remove("expires");
            }
            // Some tools write `None` for a cookie that did not say, and Chromium would drop it.
            if cookie.same_site == "None" && !cookie.secure {
                fields.remove("sameSite");
            }
        }
        fields
    }

    /// Stores each origin's items, and replaces them with all that it then has.
    async fn exchange(
        &self,
        session: &str,
        mut origins: Vec<OriginStorage>,
    ) -> Result<Vec<OriginStorage>, Failure> {
        if origins.is_empty() {
            return Ok(origins);
        }
        self.connection.send(session, "Fetch.enable", json!({}));
        for OriginStorage {
            origin,
            local_storage,
        } in &mut origins
        {
            self.go(
                session,
                &format!("{}{BLANK_PATH}", origin.trim_end_matches('/')),
            )
            .await?;
            let call = format!(
                "({})({})",
                EXCHANGE.replace("export ", ""),
                json!(local_storage)
            );
            *local_storage = self.evaluate(session, &call).await?.unwrap_or_default();
        }
        self.command(session, "Fetch.disable", json!({})).await?;
        Ok(origins)
    }
}
