//! Requests as users name them: `GET /api/pages/*`.

use std::str::FromStr;

use greenroom_core::Diagnostic;
use percent_encoding::percent_decode_str;
use regex::Regex;
use url::Url;

pub(crate) const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// `*` stands for any text, slashes included. The query counts only if the pattern has one.
#[derive(Debug, Clone)]
pub(crate) struct RequestPattern {
    /// `None` is any method.
    pub method: Option<String>,
    pub target: String,
    matcher: Regex,
}

impl RequestPattern {
    pub(crate) fn new(method: Option<&str>, target: &str) -> Result<Self, Diagnostic> {
        if !(target.starts_with(['/', '*']) || target.contains("://")) {
            return Err(Diagnostic::new(format!(
                "`{target}` is neither a path that starts with / nor a whole URL"
            )));
        }
        let pieces: Vec<_> = target
            .split('*')
            .map(|piece| regex::escape(&decoded(piece)))
            .collect();
        let matcher = Regex::new(&format!("(?s)^{}$", pieces.join(".*")))
            .map_err(|error| Diagnostic::new(error.to_string()))?;
        Ok(Self {
            method: method.map(String::from),
            target: target.into(),
            matcher,
        })
    }

    pub(crate) fn matches(&self, method: &str, url: &str) -> bool {
        use url::Position::{AfterPath, AfterQuery, BeforePath, BeforeScheme};
        let Ok(url) = Url::parse(url) else {
            return false;
        };
        let start = if self.target.starts_with('/') {
            BeforePath
        } else {
            BeforeScheme
        };
        let end = if self.target.contains('?') {
            AfterQuery
        } else {
            AfterPath
        };
        self.method.as_ref().is_none_or(|wanted| wanted == method)
            && self.matcher.is_match(&decoded(&url[start..end]))
    }
}

impl std::fmt::Display for RequestPattern {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "{} {}",
            self.method.as_deref().unwrap_or("*"),
            self.target
        )
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

impl FromStr for RequestPattern {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        match text.trim().split_once(' ') {
            None => Self::new(None, text.trim()),
            Some(("*", target)) => Self::new(None, target.trim()),
            Some((method, target)) if METHODS.contains(&method) => {
                Self::new(Some(method), target.trim())
            }
            Some(_) => Err(Diagnostic::new(format!(
                "`{text}` is not a method in capitals and a path, as in \"GET /api/pages/*\""
            ))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_method_and_the_whole_path() {
        for (pattern, method, url, matches) in [
            ("GET /api/poll", "GET", "http://a/api/poll?since=3", true),
            ("GET /api/poll", "POST", "http://a/api/poll", false),
            ("GET /api/poll", "GET", "http://a/api/polls", false),
            ("GET /api/poll?a=1", "GET", "http://a/api/poll?a=2", false),
            ("/api/*", "PUT", "http://a/api/pages/1", true),
            (
                "GET /素材/a.b",
                "GET",
                "http://a/%E7%B4%A0%E6%9D%90/a.b",
                true,
            ),
            ("GET /a.b", "GET", "http://a/aXb", false),
            ("* http://b/*", "GET", "http://a/x", false),
        ] {
            assert_eq!(
                pattern
                    .parse::<RequestPattern>()
                    .unwrap()
                    .matches(method, url),
                matches,
                "{pattern} {url}"
            );
        }
    }
}
