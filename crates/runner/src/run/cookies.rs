//! Cookies for Greenroom's own requests, which can be taken from a browser and handed to one.

use std::sync::{Mutex, MutexGuard, PoisonError};

use cookie::time::OffsetDateTime;
use cookie::{Cookie as RawCookie, SameSite};
use cookie_store::{CookieDomain, CookieExpiration, CookieStore};
use greenroom_browser::Cookie;
use greenroom_core::redact::Secrets;
use reqwest::header::HeaderValue;
use url::Url;

pub(super) struct Jar {
    store: Mutex<CookieStore>,
    secrets: Secrets,
}

impl Jar {
    pub(super) fn new(cookies: &[Cookie], secrets: Secrets) -> Self {
        let mut store = CookieStore::default();
        for cookie in cookies {
            if let Ok(origin) = Url::parse(&format!(
                "https://{}",
                cookie.domain.trim_start_matches('.')
            )) {
                // It refuses only a cookie that has expired.
                _ = store.insert_raw(&from_browser(cookie), &origin);
            }
        }
        Self {
            store: Mutex::new(store),
            secrets,
        }
    }

    /// The cookie of this name that a request to the URL would carry, with a security prefix or without.
    pub(super) fn value(&self, name: &str, url: &Url) -> Option<String> {
        let bare = |name: &str| {
            name.trim_start_matches("__Host-")
                .trim_start_matches("__Secure-")
                .to_owned()
        };
        let store = self.lock();
        let found = store
            .get_request_values(url)
            .find(|(other, _)| bare(other) == bare(name));
        found.map(|(_, value)| value.to_owned())
    }

    /// Those that have not expired.
    pub(super) fn for_browser(&self) -> Vec<Cookie> {
        self.lock().iter_unexpired().map(to_browser).collect()
    }

    fn lock(&self) -> MutexGuard<'_, CookieStore> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl reqwest::cookie::CookieStore for Jar {
    fn set_cookies(&self, headers: &mut dyn Iterator<Item = &HeaderValue>, url: &Url) {
        let cookies = headers.filter_map(|header| {
            RawCookie::parse(String::from_utf8_lossy(header.as_bytes()).into_owned()).ok()
        });
        self.lock().store_response_cookies(
            cookies.inspect(|cookie| self.secrets.add_token(cookie.value())),
            url,
        );
    }

    fn cookies(&self, url: &Url) -> Option<HeaderValue> {
        let pairs: Vec<_> = self
            .lock()
            .get_request_values(url)
            .map(|(name, value)| format!("{name}={value}"))
            .collect();
        HeaderValue::try_from(pairs.join("; "))
            .ok()
            .filter(|header| !header.is_empty())
    }
}

fn from_browser(cookie: &Cookie) -> RawCookie<'static> {
    let mut raw = RawCookie::new(cookie.name.clone(), cookie.value.clone());
    raw.set_path(cookie.path.clone());
    raw.set_http_only(cookie.http_only);
    raw.set_secure(cookie.secure);
    raw.set_same_site(
        [SameSite::Strict, SameSite::None]
            .into_iter()
            .find(|rule| rule.to_string() == cookie.same_site),
    );
    if let Some(domain) = cookie.domain.strip_prefix('.') {
        raw.set_domain(domain.to_owned());
    }
    if cookie.expires > 0.0 {
        raw.set_expires(OffsetDateTime::from_unix_timestamp(cookie.expires.ceil() as i64).ok());
    }
    raw
}

fn to_browser(cookie: &cookie_store::Cookie) -> Cookie {
    Cookie {
        name: cookie.name().to_owned(),
        value: cookie.value().to_owned(),
        domain: match &cookie.domain {
            CookieDomain::Suffix(domain) => format!(".{domain}"),
            host => host.into(),
        },
        path: String::from(&cookie.path),
        expires: match cookie.expires {
            CookieExpiration::AtUtc(at) => at.unix_timestamp() as f64,
            CookieExpiration::SessionEnd => -1.0,
        },
        http_only: cookie.http_only().unwrap_or(false),
        secure: cookie.secure().unwrap_or(false),
        same_site: cookie.same_site().unwrap_or(SameSite::Lax).to_string(),
    }
}
