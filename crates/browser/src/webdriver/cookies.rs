//! A context's cookies. WebDriver shows only those of the page that is open, so the proxy keeps track of the rest.

use std::collections::BTreeSet;

use cookie::time::OffsetDateTime;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use url::Url;

use super::Driver;
use super::aliases::is_local;
use super::driver::top_of;
use super::session::COOKIES;
use super::state::Watcher;
use crate::driver::now;
use crate::storage::keep_cookie_secret;
use crate::{Cookie, Failure};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct WireCookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    expiry: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    same_site: Option<String>,
}

impl Driver {
    pub(crate) async fn cookies(&self) -> Result<Vec<Cookie>, Failure> {
        let tab = self.current_tab();
        if self.state().tab().shows_a_page() {
            let top = top_of(tab);
            let url = self.execute(&top, "return location.href").await?;
            let shown = self.command(&top, COOKIES, json!({})).await?.ok();
            let url = url.and_then(|url| Url::parse(url.as_str()?).ok());
            if let Some((url, shown)) =
                url.zip(shown.and_then(|shown| serde_json::from_value(shown).ok()))
            {
                self.watcher.cookies_shown(&url, shown);
            }
        }
        Ok(self
            .state()
            .cookies
            .iter()
            .filter(|cookie| !has_expired(cookie))
            .cloned()
            .collect())
    }

    /// By `Set-Cookie`, which every browser takes alike, on a reply from each of their hosts.
    pub(crate) async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), Failure> {
        let origin_of = |cookie: &Cookie| {
            let scheme = if cookie.secure { "https" } else { "http" };
            format!("{scheme}://{}", cookie.domain.trim_start_matches('.'))
        };
        let mut tab = None;
        // Under aliases, no other host has any.
        let is_kept = |origin: &String| {
            self.watcher.aliases.is_none() || origin.parse().is_ok_and(|url| is_local(&url))
        };
        for origin in cookies
            .iter()
            .map(origin_of)
            .filter(is_kept)
            .collect::<BTreeSet<_>>()
        {
            let here = cookies.iter().filter(|cookie| origin_of(cookie) == origin);
            self.watcher
                .change(|state| state.cookies_to_set = here.cloned().collect());
            let shows_a_page = self.state().tab().shows_a_page();
            let index = match tab {
                Some(index) => index,
                None if shows_a_page => self.open_side_tab().await?,
                None => self.current_tab(),
            };
            let page = self.blank_page(*tab.insert(index), &origin).await?;
            self.run::<IgnoredAny>(&page, "0").await?;
        }
        Ok(())
    }
}

impl Watcher {
    /// Takes note of a `Set-Cookie` header.
    pub(super) fn cookie_set(&self, url: &Url, header: &str) {
        let Ok(set) = cookie::Cookie::parse(header) else {
            return;
        };
        let folder = url
            .path()
            .rsplit_once('/')
            .map(|(folder, _)| folder)
            .filter(|folder| !folder.is_empty());
        let by_age = set
            .max_age()
            .map(|age| (now() / 1000) as f64 + age.as_seconds_f64());
        let by_date = set.expires_datetime().map(|at| at.unix_timestamp() as f64);
        let cookie = Cookie {
            name: set.name().into(),
            value: set.value().into(),
            domain: match (set.domain(), url.domain()) {
                (Some(domain), Some(_)) => format!(".{domain}"),
                _ => url.host_str().unwrap_or_default().into(),
            },
            path: set.path().or(folder).unwrap_or("/").into(),
            expires: by_age.or(by_date).map_or(-1.0, |at| at.max(0.0)),
            http_only: set.http_only().unwrap_or_default(),
            secure: set.secure().unwrap_or_default(),
            same_site: set.same_site().unwrap_or(cookie::SameSite::Lax).to_string(),
        };
        self.keep(cookie);
    }

    /// The `Set-Cookie` headers for one of Greenroom's own replies.
    pub(super) fn cookies_to_set(&self, url: &Url) -> Vec<String> {
        let is_here =
            |cookie: &mut Cookie| Some(cookie.domain.trim_start_matches('.')) == url.host_str();
        let due: Vec<_> =
            self.change(|state| state.cookies_to_set.extract_if(.., is_here).collect());
        due.iter().for_each(|cookie| self.keep(cookie.clone()));
        due.iter()
            .map(|cookie| self.for_the_page(&header(cookie)).into())
            .collect()
    }

    /// The browser has the last word on those that a page at `url` can have.
    fn cookies_shown(&self, url: &Url, shown: Vec<WireCookie>) {
        let is_for_the_page = |cookie: &Cookie| {
            let host = url.host_str().unwrap_or_default();
            let is_for_the_host = cookie.domain == host
                || (cookie.domain.starts_with('.') && format!(".{host}").ends_with(&cookie.domain));
            let rest = url.path().strip_prefix(&cookie.path);
            is_for_the_host
                && rest.is_some_and(|rest| {
                    rest.is_empty() || rest.starts_with('/') || cookie.path.ends_with('/')
                })
        };
        self.change(|state| state.cookies.retain(|cookie| !is_for_the_page(cookie)));
        for WireCookie {
            name,
            value,
            domain,
            path,
            expiry,
            http_only,
            secure,
            same_site,
        } in shown
        {
            // Drivers say `None` of a cookie that did not say.
            let same_site = same_site
                .filter(|said| secure || said != "None")
                .unwrap_or("Lax".into());
            self.keep(Cookie {
                name,
                value: self.as_it_really_is(&value).into(),
                domain,
                path,
                expires: expiry.unwrap_or(-1.0),
                http_only,
                secure,
                same_site,
            });
        }
    }

    fn keep(&self, cookie: Cookie) {
        keep_cookie_secret(&self.secrets, &cookie.value);
        self.change(|state| {
            (state.cookies).retain(|other| {
                (&other.name, &other.domain, &other.path)
                    != (&cookie.name, &cookie.domain, &cookie.path)
            });
            state.cookies.push(cookie);
        });
    }
}

fn has_expired(cookie: &Cookie) -> bool {
    (0.0..=(now() / 1000) as f64).contains(&cookie.expires)
}

fn header(cookie: &Cookie) -> String {
    let mut set = cookie::Cookie::new(&cookie.name, &cookie.value);
    set.set_path(&cookie.path);
    set.set_http_only(cookie.http_only);
    set.set_secure(cookie.secure);
    if cookie.domain.starts_with('.') {
        set.set_domain(&cookie.domain);
    }
    if cookie.expires >= 0.0 {
        set.set_expires(OffsetDateTime::from_unix_timestamp(cookie.expires as i64).ok());
    }
    // Some tools write `None` for a cookie that did not say, and a browser would drop it.
    match cookie.same_site == "None" && !cookie.secure {
        true => set.to_string(),
        false => format!("{set}; SameSite={}", cookie.same_site),
    }
}
