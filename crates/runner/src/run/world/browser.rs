//! Steps in the current actor's browser.

use std::time::SystemTime;

use greenroom_browser::{Action, Check, Cookie, Exchange, RequestKind, Response};
use greenroom_core::{Diagnostic, duration};
use serde_json::Value;

use super::reply::{self, Reply};
use super::{Fault, World, json};
use crate::request_pattern::RequestPattern;
use crate::steps::{FileCheck, InBrowser};

impl World<'_> {
    pub(in crate::run) async fn open(
        &mut self,
        url: &str,
        patience: std::time::Duration,
    ) -> Result<(), Fault> {
        self.open_context().await?;
        Ok(self.context().open(&self.url(url)?, patience).await?)
    }

    /// Opens a page, and gives the exchange that brought it, after any redirects.
    pub(in crate::run) async fn load(
        &mut self,
        url: &str,
        patience: std::time::Duration,
    ) -> Result<Option<Exchange>, Fault> {
        let began = SystemTime::now();
        self.open(url, patience).await?;
        // The documents of its frames come later.
        let mut loads = self
            .context()
            .exchanges()
            .await
            .into_iter()
            .filter(|it| it.started >= began && it.request.kind == RequestKind::Document);
        let is_final = |it: &Response| !(300..400).contains(&it.status) || it.status == 304;
        Ok(loads.find(|it| it.response.as_ref().is_some_and(is_final)))
    }

    async fn open_expecting(&mut self, url: &str, expected: u16) -> Result<(), Fault> {
        let loaded = self.load(url, self.to_act()).await?;
        let error = match loaded.and_then(Reply::of_page) {
            Some(reply)
                if reply.status() == expected || (reply.status(), expected) == (304, 200) =>
            {
                return Ok(());
            }
            Some(reply) => Diagnostic::new(format!("{}, not {expected}", reply.headline())),
            None => Diagnostic::new(format!(
                "opening {url} loaded no page, so there is no status"
            )),
        };
        Err(error.into())
    }

    pub(super) async fn in_browser(&mut self, operation: InBrowser) -> Result<(), Fault> {
        let (to_act, to_expect) = (self.to_act(), self.to_expect());
        self.browser_operations += 1;
        self.open_context().await?;
        let context = self.context();
        let done = match operation {
            InBrowser::Open(url, None) => return self.open(&url, to_act).await,
            InBrowser::Open(url, Some(status)) => return self.open_expecting(&url, status).await,
            InBrowser::Reload => context.reload(to_act).await,
            InBrowser::GoBack => context.go_back(to_act).await,
            InBrowser::GoForward => context.go_forward(to_act).await,
            InBrowser::CloseTab => context.close_tab(to_act).await,
            InBrowser::Settle => context.settle(to_expect).await,
            InBrowser::Act(element, Action::Upload(files)) => {
                let files = files
                    .iter()
                    .map(|file| self.stage.project.root.join(file))
                    .collect();
                context.act(&element, Action::Upload(files), to_act).await
            }
            InBrowser::SwitchTo(tab) => context.switch_to(tab, to_act).await,
            InBrowser::Act(element, action) => context.act(&element, action, to_act).await,
            InBrowser::Press(chord, times) => {
                for _ in 0..times {
                    context.press(&chord, to_act).await?;
                }
                Ok(())
            }
            InBrowser::FillForm(fields) => {
                for (field, value) in fields {
                    context.act(&field, Action::Enter(value), to_act).await?;
                }
                Ok(())
            }
            InBrowser::AnswerDialog(answer) => {
                context.answer_next_dialog(answer);
                Ok(())
            }
            InBrowser::Set(setting) => context.set(setting, to_act).await,
            InBrowser::SetCookie(name, value) => {
                context.set_cookies(&[self.cookie(name, value)?]).await
            }
            InBrowser::SetClipboard(text) => context.set_clipboard(&text, to_act).await,
            InBrowser::SetClock(time) => context.set_clock(time, to_act).await,
            InBrowser::AdvanceClock(by) => context.advance_clock(by, to_act).await,
            InBrowser::ExpectTab(url) => {
                context
                    .expect(&Check::TabOpened(self.url(&url)?), to_expect)
                    .await
            }
            InBrowser::ExpectCookie {
                name,
                value,
                wanted,
            } => return self.expect_cookie(&name, value, wanted).await,
            InBrowser::ExpectDownload(name, check) => {
                return self.expect_download(&name, check).await;
            }
            InBrowser::Scan(scan) => return self.scan(&scan).await,
            InBrowser::Expect(check) => context.expect(&check, to_expect).await,
            InBrowser::ExpectUrl { url, negated } => {
                let check = Check::Url(self.url(&url)?);
                context
                    .expect(&if negated { !check } else { check }, to_expect)
                    .await
            }
            InBrowser::ExpectRequest(requests, body) => {
                self.reply = Reply::of_page(self.sent(&requests, body.as_ref()).await?);
                Ok(())
            }
            InBrowser::ExpectNoRequest(requests) => return self.never_sent(&requests).await,
        };
        Ok(done?)
    }

    fn cookie(&self, name: String, value: String) -> Result<Cookie, Diagnostic> {
        let site = self.url("/")?;
        Ok(Cookie {
            secure: site.scheme() == "https" || name.starts_with("__"),
            // A time in the past removes it, and none keeps it for the session.
            expires: if value.is_empty() { 1.0 } else { -1.0 },
            name,
            value,
            domain: site.host_str().unwrap_or_default().into(),
            path: "/".into(),
            http_only: false,
            same_site: "Lax".into(),
        })
    }

    async fn expect_cookie(
        &self,
        name: &str,
        value: Option<String>,
        wanted: bool,
    ) -> Result<(), Fault> {
        self.context().settle(self.to_expect()).await?;
        let found = self
            .context()
            .cookies()
            .await?
            .into_iter()
            .find(|cookie| cookie.name == name);
        let subject = format!("the cookie \"{name}\"");
        match (found, value) {
            (Some(cookie), Some(value)) => {
                Ok(json::compare(&subject, &cookie.value, &value, wanted)?)
            }
            (found, _) if found.is_some() == wanted => Ok(()),
            _ => Err(Diagnostic::new(format!(
                "{subject} is {}",
                if wanted { "not set" } else { "set" }
            ))
            .into()),
        }
    }

    async fn expect_download(&self, name: &str, check: Option<FileCheck>) -> Result<(), Fault> {
        let file = self.context().download(name, self.to_expect()).await?;
        let problem = match check {
            Some(FileCheck::Contains(text))
                if !String::from_utf8_lossy(&file.bytes).contains(&text) =>
            {
                format!("does not contain \"{text}\"")
            }
            Some(FileCheck::SameAs(path)) if self.stage.project.read(&path)? != file.bytes => {
                format!("differs from {path}")
            }
            _ => return Ok(()),
        };
        let start = str::from_utf8(&file.bytes).map(|text| {
            format!(
                "it begins:\n{}",
                text.lines().take(10).collect::<Vec<_>>().join("\n")
            )
        });
        Err(Diagnostic::new(format!(
            "the download \"{}\" ({} bytes) {problem}",
            file.name,
            file.bytes.len()
        ))
        .notes(start.ok())
        .into())
    }

    /// The latest such request of the page's, once it has been answered.
    pub(super) async fn sent(
        &self,
        requests: &RequestPattern,
        body: Option<&Value>,
    ) -> Result<Exchange, Fault> {
        let is_named = |it: &Exchange| requests.matches(&it.request.method, &it.request.url);
        let differences = |it: &Exchange| {
            body.map_or(Vec::new(), |body| {
                json::differences(body, &reply::request_body(&it.request))
            })
        };
        let is_sought = |it: &Exchange| is_named(it) && differences(it).is_empty();
        if let Some(exchange) = self.context().exchange(is_sought, self.to_expect()).await {
            return Ok(exchange);
        }
        let (all, waited) = (
            self.context().exchanges().await,
            duration::show(self.to_expect()),
        );
        let error = match all.iter().rfind(|it| is_named(it)) {
            Some(it) if is_sought(it) => Diagnostic::new(format!(
                "the page sent {requests}, but has no answer after {waited}"
            )),
            Some(it) => Diagnostic::new(format!("the page sent {requests}, but with another body"))
                .notes(differences(it)),
            None => {
                let calls = all
                    .iter()
                    .rev()
                    .filter(|it| it.request.kind != RequestKind::Other)
                    .take(8);
                let calls: Vec<_> = calls
                    .map(|it| reply::shown(&it.request.method, &it.request.url))
                    .collect();
                Diagnostic::new(format!("the page has not sent {requests} after {waited}"))
                    .note(format!("its latest requests: {}", calls.join("; ")))
            }
        };
        Err(error.into())
    }

    async fn never_sent(&self, requests: &RequestPattern) -> Result<(), Fault> {
        self.context().settle(self.to_expect()).await?;
        match self
            .context()
            .exchanges()
            .await
            .iter()
            .find(|it| requests.matches(&it.request.method, &it.request.url))
        {
            Some(it) => Err(Diagnostic::new(format!(
                "the page sent {}",
                reply::shown(&it.request.method, &it.request.url)
            ))
            .into()),
            None => Ok(()),
        }
    }
}
