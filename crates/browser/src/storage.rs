//! A context's sign-in state, in the format of Playwright's `storageState`.

use greenroom_core::redact::Secrets;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Failure;
use crate::driver::{Driver, Frame};
use crate::script::STORAGE;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StorageState {
    pub cookies: Vec<Cookie>,
    pub origins: Vec<OriginStorage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// With a leading dot if subdomains get the cookie too.
    pub domain: String,
    pub path: String,
    /// Seconds since 1970, or -1 for a session cookie.
    pub expires: f64,
    pub http_only: bool,
    pub secure: bool,
    /// `Strict`, `Lax` or `None`.
    #[serde(default = "lax")]
    pub same_site: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OriginStorage {
    pub origin: String,
    pub local_storage: Vec<StorageItem>,
    /// Restored into the first tab. Playwright ignores it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub session_storage: Vec<StorageItem>,
    /// One for each database. Only the page looks inside.
    #[serde(rename = "indexedDB", skip_serializing_if = "Vec::is_empty")]
    pub indexed_db: Vec<Value>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StorageItem {
    pub name: String,
    pub value: String,
}

fn lax() -> String {
    "Lax".into()
}

impl OriginStorage {
    fn is_empty(&self) -> bool {
        self.local_storage.is_empty()
            && self.session_storage.is_empty()
            && self.indexed_db.is_empty()
    }
}

impl StorageState {
    /// Goes through a blank page at each origin. So nothing of the app runs meanwhile, and nothing stays behind to
    /// restore the state a second time.
    pub(crate) async fn restore(&self, driver: &Driver) -> Result<(), Failure> {
        driver.set_cookies(&self.cookies).await?;
        for stored in self.origins.iter().filter(|stored| !stored.is_empty()) {
            let page = (driver.blank_page(driver.current_tab(), &stored.origin)).await?;
            let call = format!("{}.restore({}).then(() => true)", *STORAGE, json!(stored));
            let restored = driver.run::<IgnoredAny>(&page, &call).await?;
            restored.ok_or_else(|| out_of_reach(&stored.origin))?;
        }
        Ok(())
    }

    pub(crate) async fn save(driver: &Driver) -> Result<Self, Failure> {
        let mut origins = shared_storage(driver).await?;
        for tab in driver.open_tabs() {
            for frame in driver.frames_of(tab) {
                let Some(session) = read(driver, &frame, "saveSession").await? else {
                    continue;
                };
                let unfilled = |stored: &&mut OriginStorage| {
                    stored.origin == session.origin && stored.session_storage.is_empty()
                };
                if let Some(stored) = origins.iter_mut().find(unfilled) {
                    stored.session_storage = session.session_storage;
                }
            }
        }
        origins.retain(|stored| !stored.is_empty());
        let cookies = driver.cookies().await?;
        Ok(Self { cookies, origins })
    }
}

/// An origin that a tab is at is read there, which spares starting a renderer.
async fn shared_storage(driver: &Driver) -> Result<Vec<OriginStorage>, Failure> {
    let mut origins = Vec::new();
    let mut left = Vec::new();
    for (origin, page) in driver.origins() {
        let stored = match page {
            Some(page) => read(driver, &page, "save").await.unwrap_or_default(),
            None => None,
        };
        match stored.filter(|stored| stored.origin == origin) {
            Some(stored) => origins.push(stored),
            None => left.push(origin),
        }
    }
    if !left.is_empty() {
        let side = driver.side_tab().await?;
        for origin in left {
            let page = driver.blank_page(side.index, &origin).await?;
            let stored = read(driver, &page, "save").await?;
            origins.push(stored.ok_or_else(|| out_of_reach(&origin))?);
        }
    }
    Ok(origins)
}

async fn read(driver: &Driver, page: &Frame, how: &str) -> Result<Option<OriginStorage>, Failure> {
    driver.run(page, &format!("{}.{how}()", *STORAGE)).await
}

fn out_of_reach(origin: &str) -> Failure {
    Failure::new(format!("the storage of {origin} cannot be reached"))
}

/// Takes the pairs of a `Cookie` header.
pub(crate) fn keep_cookies_secret(secrets: &Secrets, header: &str) {
    for pair in header.split(';') {
        keep_cookie_secret(
            secrets,
            pair.split_once('=').map_or(pair, |(_, value)| value),
        );
    }
}

pub(crate) fn keep_cookie_secret(secrets: &Secrets, value: &str) {
    secrets.add_token(value.trim().trim_matches('"'));
}
