//! What a request is for, as far as its headers say.

use hyper::HeaderMap;
use url::Url;

use crate::RequestKind;
use crate::webdriver::state::LoadKind;

/// Marks the request for a link with a `download` attribute, and holds that attribute.
pub(super) const DOWNLOAD: &str = "x-greenroom-download";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Load(LoadKind),
    Api,
    Download,
    Other,
    /// The browser's, and no page's: an update, say.
    Errand,
}

impl Purpose {
    pub(super) fn of(url: &Url, headers: &HeaderMap) -> Self {
        let header = |name| headers.get(name).and_then(|value| value.to_str().ok());
        match header("sec-fetch-dest") {
            _ if headers.contains_key(DOWNLOAD) => Self::Download,
            _ if headers.contains_key("upgrade") => Self::Other,
            Some("document") => Self::Load(LoadKind::Page),
            Some("iframe" | "frame") => Self::Load(LoadKind::Frame),
            _ if header("sec-fetch-site") == Some("none") => Self::Errand,
            Some("script" | "style") => Self::Load(LoadKind::Code),
            Some("empty") => Self::Api,
            Some(_) => Self::Other,
            None => Self::guess(url, header("accept"), headers),
        }
    }

    /// Browsers say nothing to a plain `http` host other than loopback. In doubt it is the API's, which is watched most.
    fn guess(url: &Url, accept: Option<&str>, headers: &HeaderMap) -> Self {
        let file = mime_guess::from_path(url.path())
            .first_raw()
            .unwrap_or_default();
        let is_any = |text: &str, kinds: &[&str]| kinds.iter().any(|kind| text.starts_with(kind));
        match accept {
            None if !headers.contains_key("origin") && !headers.contains_key("referer") => {
                Self::Errand
            }
            Some(accept)
                if accept.starts_with("text/html")
                    && headers.contains_key("upgrade-insecure-requests") =>
            {
                Self::Load(LoadKind::Page)
            }
            Some(accept) if accept.starts_with("text/css") => Self::Load(LoadKind::Code),
            Some("*/*") if file.ends_with("/javascript") => Self::Load(LoadKind::Code),
            Some(accept)
                if is_any(accept, &["image/", "video/", "audio/"]) || file.contains("font") =>
            {
                Self::Other
            }
            _ => Self::Api,
        }
    }

    pub(super) fn is_document(self) -> bool {
        matches!(self, Self::Load(LoadKind::Page | LoadKind::Frame))
    }

    pub(super) fn kind(self) -> RequestKind {
        match self {
            Self::Api => RequestKind::Api,
            _ if self.is_document() || self == Self::Download => RequestKind::Document,
            _ => RequestKind::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_that_does_not_say_what_it_is_for_is_told_by_what_it_accepts() {
        let cases = [
            ("/", "text/html,*/*", true, Purpose::Load(LoadKind::Page)),
            ("/fragment", "text/html", false, Purpose::Api),
            ("/app.js", "*/*", false, Purpose::Load(LoadKind::Code)),
            ("/api/users/a.js", "application/json", false, Purpose::Api),
            ("/logo", "image/avif,*/*", false, Purpose::Other),
            ("/api/users", "*/*", false, Purpose::Api),
        ];
        for (path, accept, navigates, purpose) in cases {
            let mut headers = HeaderMap::new();
            headers.insert("accept", accept.parse().unwrap());
            if navigates {
                headers.insert("upgrade-insecure-requests", 1.into());
            }
            let url = Url::parse(&format!("http://staging.test{path}")).unwrap();
            assert!(Purpose::of(&url, &headers) == purpose, "{path}");
        }
    }
}
