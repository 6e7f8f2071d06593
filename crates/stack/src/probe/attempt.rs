//! One attempt of a probe, and how it went wrong.

use std::fmt;
use std::time::Duration;

use futures_util::future::select_ok;
use greenroom_core::subset::Difference;
use greenroom_core::{Diagnostic, Values, duration};
use reqwest::{Client, Response, header};
use tokio::net::TcpStream;
use url::Url;

use super::Probe;
use crate::ports::{self, Address};
use crate::{Output, http, log};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const BODY_LIMIT: usize = 8 << 20;

/// Why a probe did not hold.
#[derive(Debug, Clone, PartialEq)]
pub struct Mismatch {
    /// One line, such as `GET http://127.0.0.1:3000/me answered 401, not 2xx`.
    pub summary: String,
    /// Each field of `json` that differs.
    pub differences: Vec<Difference>,
    /// The start of the body, or the end of the command's output, where no field tells more.
    pub evidence: Option<String>,
    /// False if nothing answered at all, as opposed to answering wrongly.
    pub answered: bool,
}

impl Mismatch {
    pub(crate) fn silence(summary: String) -> Self {
        Self {
            answered: false,
            ..Self::answer(summary, None)
        }
    }

    fn answer(summary: String, evidence: Option<String>) -> Self {
        Self {
            summary,
            differences: Vec::new(),
            evidence,
            answered: true,
        }
    }

    /// For [`Diagnostic::notes`].
    pub fn notes(&self) -> Vec<String> {
        let fields = self.differences.iter().map(Difference::to_string);
        let summary = [self.summary.clone()].into_iter();
        summary.chain(fields).chain(self.evidence.clone()).collect()
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.notes().join("\n"))
    }
}

impl Probe {
    /// One attempt of an `http` or `tcp` probe, within its `timeout`: `None` if it holds. A path is taken from `base`.
    ///
    /// An `Err` is a fault of the config, which no later attempt can mend.
    pub async fn check(
        &self,
        base: Option<&str>,
        values: &Values,
        client: &Client,
    ) -> Result<Option<Mismatch>, Diagnostic> {
        self.check_within(self.limit(), base, values, client).await
    }

    /// How long a single attempt may take.
    pub(crate) fn limit(&self) -> Duration {
        self.timeout.map_or(DEFAULT_TIMEOUT, |written| written.0)
    }

    pub(crate) async fn check_within(
        &self,
        limit: Duration,
        base: Option<&str>,
        values: &Values,
        client: &Client,
    ) -> Result<Option<Mismatch>, Diagnostic> {
        if let Some(target) = &self.http {
            let url = http_url(&target.url(values)?, base)?;
            return self.get(url, limit, values, client).await;
        }
        let Some(target) = &self.tcp else {
            return Err(Diagnostic::new(
                "only an `http` or `tcp` probe can be used here",
            ));
        };
        let (host, port) = tcp_address(&target.text(values)?, base)?;
        let failure = connect(&host, port, limit).await.err();
        let summary = |error| format!("nothing accepts connections at {host}:{port}: {error}");
        Ok(failure.map(summary).map(Mismatch::silence))
    }

    async fn get(
        &self,
        url: Url,
        limit: Duration,
        values: &Values,
        client: &Client,
    ) -> Result<Option<Mismatch>, Diagnostic> {
        let mut shown = url.clone();
        _ = shown.set_password(None);
        let request = format!("GET {shown}");
        let unanswered = |error: reqwest::Error| {
            let summary = match error.is_timeout() {
                true => format!("{request} got no answer within {}", duration::show(limit)),
                false => format!("{request} failed: {}", http::cause(&error)),
            };
            Ok(Some(Mismatch::silence(summary)))
        };
        let response = match client.get(url).timeout(limit).send().await {
            Ok(response) => response,
            Err(error) => return unanswered(error),
        };
        if let Some(wrong) = self.wrong_status(&response) {
            let body = body(response).await.ok().flatten();
            let evidence = body.and_then(|body| log::opening(&body));
            return Ok(Some(Mismatch::answer(
                format!("{request} {wrong}"),
                evidence,
            )));
        }
        if self.json.is_none() {
            return Ok(None);
        }
        let answered = format!("{request} answered");
        match body(response).await {
            Ok(Some(body)) => self.compare(&answered, &body, values),
            Ok(None) => {
                let summary = format!("{answered} more than the limit of {} MiB", BODY_LIMIT >> 20);
                Ok(Some(Mismatch::answer(summary, None)))
            }
            Err(error) => unanswered(error),
        }
    }

    fn wrong_status(&self, response: &Response) -> Option<String> {
        let status = response.status();
        let expected = match &self.status {
            Some(statuses) if statuses.contains(status.as_u16()) => return None,
            Some(statuses) => statuses.to_string(),
            None if status.is_success() => return None,
            None => "2xx".into(),
        };
        let mut wrong = format!("answered {}, not {expected}", status.as_u16());
        let location = response.headers().get(header::LOCATION);
        if let Some(location) = location.and_then(|location| location.to_str().ok()) {
            wrong += &format!("; its redirect to {location} is not followed");
        }
        Some(wrong)
    }

    /// The verdict of a `command` probe on what its command did.
    pub(crate) fn judge(
        &self,
        output: &Output,
        values: &Values,
    ) -> Result<Option<Mismatch>, Diagnostic> {
        if output.success() {
            return self.compare("the probe's command printed", &output.stdout, values);
        }
        let summary = format!("the probe's command {}", output.exit);
        Ok(Some(Mismatch::answer(summary, output.tail())))
    }

    fn compare(
        &self,
        said: &str,
        text: &str,
        values: &Values,
    ) -> Result<Option<Mismatch>, Diagnostic> {
        let Some(expected) = &self.json else {
            return Ok(None);
        };
        let Ok(found) = serde_json::from_str(text.trim_start_matches('\u{feff}')) else {
            let summary = format!("{said} something that is not JSON");
            return Ok(Some(Mismatch::answer(summary, log::opening(text))));
        };
        let differences = expected.differences(&found, values)?;
        Ok((!differences.is_empty()).then(|| Mismatch {
            differences,
            ..Mismatch::answer(format!("{said} JSON that differs"), None)
        }))
    }
}

/// `None` if it is past the limit.
async fn body(response: Response) -> reqwest::Result<Option<String>> {
    let body = http::body_within(BODY_LIMIT, response).await?;
    Ok(body.map(|body| String::from_utf8_lossy(&body).into_owned()))
}

pub(super) fn http_url(target: &str, base: Option<&str>) -> Result<Url, Diagnostic> {
    let url = match target.starts_with('/') {
        true => Url::parse(require(base)?).and_then(|base| base.join(target)),
        false => Url::parse(target),
    };
    let is_http = |url: &Url| matches!(url.scheme(), "http" | "https");
    url.ok().filter(is_http).ok_or_else(|| {
        Diagnostic::new(format!("`{target}` cannot be probed over HTTP")).note(
            "give a whole http:// or https:// URL, or a path that starts with `/` on a service that has one",
        )
    })
}

pub(super) fn tcp_address(target: &str, base: Option<&str>) -> Result<(String, u16), Diagnostic> {
    if let Ok(port) = ports::parse(target) {
        return Ok(("localhost".into(), port));
    }
    let address = match target {
        "true" => Address::outside(require(base)?),
        url if url.contains("://") => Address::outside(url),
        pair => Address::outside(&format!("tcp://{pair}")),
    };
    let address = address.map_err(|_| {
        Diagnostic::new(format!("`{target}` is not an address to connect to"))
            .note("`tcp` takes `true` for the service's own port, a port, or \"HOST:PORT\"")
    })?;
    Ok((address.host, address.port))
}

fn require(base: Option<&str>) -> Result<&str, Diagnostic> {
    base.ok_or_else(|| {
        Diagnostic::new("the probe has no address to start from").note("give it a whole URL")
    })
}

/// Whether any address of the host accepts a connection.
pub(crate) async fn connect(host: &str, port: u16, limit: Duration) -> std::io::Result<()> {
    let attempt = async {
        let addresses = http::resolve(host, port).await?;
        let attempts = addresses.into_iter().rev().map(|address| {
            Box::pin(async move {
                let stream = TcpStream::connect(address).await?;
                // With no listener, the system may give our end the very port that we dial, and connect it to itself.
                if stream.local_addr()? == address {
                    stream.set_zero_linger()?;
                    return Err(std::io::ErrorKind::ConnectionRefused.into());
                }
                Ok::<_, std::io::Error>(())
            })
        });
        select_ok(attempts).await.map(drop)
    };
    tokio::time::timeout(limit, attempt).await?
}
