//! Downloads. The proxy keeps them itself, since WebDriver tells of none and a remote browser's disk is out of reach.

use std::path::PathBuf;

use bytes::Bytes;
use percent_encoding::percent_decode_str;
use regex::Regex;
use tokio::fs::File;
use tokio::io::AsyncWriteExt;
use url::Url;

use super::Server;
use crate::Response;
use crate::effects::Transfer;

/// Whether a browser would save this reply and not show it.
pub(super) fn is_one(response: &Response) -> bool {
    let disposition = response.header("content-disposition").unwrap_or_default();
    let media_type = response.media_type();
    let is_shown = match media_type.split_once('/') {
        Some(("text", kind)) => {
            !matches!(kind, "csv" | "calendar" | "vcard" | "tab-separated-values")
        }
        Some(("application", kind)) => ["json", "xml", "javascript"]
            .iter()
            .any(|end| kind.ends_with(end)),
        _ => true,
    };
    (200..204).contains(&response.status)
        && (disposition.to_lowercase().starts_with("attachment") || !is_shown)
}

/// The server's name for it, or else the link's, or else the end of its URL.
pub(super) fn name(url: &Url, response: &Response, by_link: Option<&str>) -> String {
    let disposition = response.header("content-disposition").unwrap_or_default();
    let parameter = |pattern: &str| {
        let found = Regex::new(pattern).ok()?.captures(disposition)?;
        found
            .iter()
            .skip(1)
            .flatten()
            .next()
            .map(|name| name.as_str())
    };
    let name = parameter(r"(?i)filename\*\s*=\s*[^']*'[^']*'([^;\s]+)")
        .or_else(|| parameter(r#"(?i)filename\s*=\s*(?:"([^"]+)"|([^;]+))"#))
        .or(by_link.filter(|name| !name.is_empty()))
        .or_else(|| url.path_segments()?.next_back());
    percent_decode_str(name.unwrap_or_default().trim())
        .decode_utf8_lossy()
        .into()
}

impl Server {
    /// Goes on by itself.
    pub(super) fn save_download(&self, name: String, mut upstream: reqwest::Response) {
        let (server, path) = (self.clone(), self.begin_download(&name));
        self.spawn(async move {
            let saved = async {
                let mut file = File::create(&path).await.ok()?;
                while let Some(chunk) = upstream.chunk().await.ok()? {
                    file.write_all(&chunk).await.ok()?;
                }
                file.flush()
                    .await
                    .ok()
                    .filter(|()| upstream.status().is_success())
            };
            let is_whole = saved.await.is_some();
            server.end_download(path, is_whole);
        });
    }

    /// One that the page has made itself.
    pub(super) async fn keep_download(&self, name: &str, contents: Bytes) {
        let path = self.begin_download(name);
        let is_whole = tokio::fs::write(&path, contents).await.is_ok();
        self.end_download(path, is_whole);
    }

    /// Gives its file, whose name is not the page's to choose.
    fn begin_download(&self, name: &str) -> PathBuf {
        let name = if name.is_empty() {
            "download".into()
        } else {
            name.replace(['/', '\\'], "_")
        };
        let mut file = self.watcher.downloads.path().to_owned();
        self.watcher.effects.send_modify(|effects| {
            file.push(effects.transfers.len().to_string());
            effects.transfers.push(Transfer {
                name,
                file: file.clone(),
                outcome: None,
                taken_after: None,
            });
        });
        file
    }

    fn end_download(&self, file: PathBuf, is_whole: bool) {
        self.watcher.effects.send_modify(|effects| {
            for transfer in effects.transfers.iter_mut().filter(|one| one.file == file) {
                transfer.outcome = Some(is_whole);
            }
        });
    }
}
