//! The paths that the proxy answers itself, for the script that it puts into pages.

use bytes::Bytes;
use hyper::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::{OWN_PATHS, Reply, Server, inject, reply};
use crate::Dialog;
use crate::webdriver::scripts;

#[derive(Default, Deserialize)]
struct Question {
    kind: String,
    message: String,
}

impl Server {
    pub(super) async fn answer_own(&self, url: &Url, sent: Bytes) -> Reply {
        let mut cookies = Vec::new();
        let (media_type, body) = match &url.path()[OWN_PATHS.len()..] {
            "boot.js" => (
                "text/javascript; charset=utf-8",
                scripts::boot(&self.watcher.state.borrow().preloads),
            ),
            "blank" => {
                cookies = self.watcher.cookies_to_set(url);
                ("text/html", inject::own_page(""))
            }
            "tell" => {
                self.watcher
                    .hear(serde_json::from_slice(&sent).unwrap_or_default());
                ("text/plain", String::new())
            }
            "dialog" => (
                "application/json",
                self.dialog(serde_json::from_slice(&sent).unwrap_or_default())
                    .to_string(),
            ),
            "download" => {
                let name = url
                    .query_pairs()
                    .find(|(key, _)| key == "name")
                    .unwrap_or_default()
                    .1;
                self.keep_download(&name, sent).await;
                ("text/plain", String::new())
            }
            question => {
                let answer = self
                    .answer_about_aliases(question, &sent)
                    .unwrap_or_default();
                (
                    "text/plain; charset=utf-8",
                    String::from_utf8_lossy(&answer).into(),
                )
            }
        };
        let headers = [
            ("content-type", media_type),
            ("cache-control", "no-store"),
            // A sandboxed frame has an origin of its own.
            ("access-control-allow-origin", "*"),
            ("cross-origin-resource-policy", "cross-origin"),
        ];
        let cookies = cookies.iter().map(|cookie| ("set-cookie", cookie.as_str()));
        reply(StatusCode::OK, headers.into_iter().chain(cookies), body)
    }

    fn dialog(&self, Question { kind, message }: Question) -> Value {
        let mut answer = Ok(Dialog::Dismiss);
        self.watcher
            .effects
            .send_modify(|effects| answer = effects.dialog_opened(&kind, &message));
        match answer.map_err(|unexpected| self.watcher.report(unexpected)) {
            Ok(Dialog::Accept(text)) => json!({ "accept": true, "text": text }),
            Ok(Dialog::Dismiss) | Err(()) => json!({ "accept": false }),
        }
    }
}
