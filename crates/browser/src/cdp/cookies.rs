//! A context's cookies. Every value that passes becomes a secret.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Driver;
use super::connection::ROOT;
use super::events::Follower;
use crate::storage::{keep_cookie_secret, keep_cookies_secret};
use crate::{Cookie, Failure};

#[derive(Deserialize)]
struct Jar {
    cookies: Vec<Cookie>,
}

#[derive(Deserialize)]
pub(super) struct WireHeaders {
    headers: CookieHeaders,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CookieHeaders {
    #[serde(alias = "Cookie")]
    cookie: String,
    /// One cookie to a line.
    #[serde(
        rename = "set-cookie",
        alias = "Set-Cookie",
        alias = "Set-cookie",
        alias = "SET-COOKIE"
    )]
    set_cookie: String,
}

impl Driver {
    pub(crate) async fn cookies(&self) -> Result<Vec<Cookie>, Failure> {
        let context = json!({ "browserContextId": self.context });
        let Jar { cookies } = self
            .connection
            .call(ROOT, "Storage.getCookies", context)
            .await?;
        for cookie in &cookies {
            keep_cookie_secret(&self.follower.secrets, &cookie.value);
        }
        Ok(cookies)
    }

    pub(crate) async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), Failure> {
        if cookies.is_empty() {
            return Ok(());
        }
        let cookies: Vec<_> = cookies.iter().map(|cookie| self.to_set(cookie)).collect();
        let jar = json!({ "cookies": cookies, "browserContextId": self.context });
        self.command(ROOT, "Storage.setCookies", jar).await
    }

    fn to_set(&self, cookie: &Cookie) -> Value {
        keep_cookie_secret(&self.follower.secrets, &cookie.value);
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
}

impl Follower {
    pub(super) fn cookies_passed(&self, _: &str, WireHeaders { headers }: WireHeaders) {
        let set = headers
            .set_cookie
            .lines()
            .filter_map(|line| line.split(';').next());
        for pairs in set.chain([headers.cookie.as_str()]) {
            keep_cookies_secret(&self.secrets, pairs);
        }
    }
}
