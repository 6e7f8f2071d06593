//! Giving files to a page by their paths, as the browser's own chooser does.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::input::refused;
use super::session::{ELEMENT, KEEP_FILE};
use super::{Driver, scripts, session};
use crate::driver::Frame;
use crate::script::{FILES, Point};
use crate::upload::{fit_to_send, unreadable};
use crate::{Failure, Link};

impl Driver {
    /// Their paths on the browser's machine, a line each. `None` if it cannot be given them so.
    pub(crate) async fn paths_of(&self, files: &[PathBuf]) -> Result<Option<String>, Failure> {
        let mut paths = Vec::new();
        if let Link::Endpoint(_) = self.link {
            fit_to_send(files)?;
        }
        for file in files {
            paths.push(match self.link {
                Link::Endpoint(_) => self.send_file(file).await?,
                // Its driver gives them by way of the chooser, which `page/chooser.js` keeps shut.
                Link::Safari => None,
                _ => file.to_str().map(String::from),
            });
        }
        let paths: Option<Vec<_>> = (paths.into_iter())
            .map(|path| path.filter(|path| !path.contains('\n')))
            .collect();
        Ok(paths.map(|paths| paths.join("\n")))
    }

    /// `input` is an expression for a file input. `None` if that has gone.
    pub(crate) async fn set_files(
        &self,
        frame: &Frame,
        input: &str,
        files: &[PathBuf],
        paths: &str,
    ) -> Result<Option<()>, Failure> {
        let ready = scripts::value_of(&format!("{}.ready({input}, {})", *FILES, json!(files)));
        let found = self.execute(frame, &ready).await?.unwrap_or_default();
        let Some(element) = found[ELEMENT].as_str() else {
            return Ok(found.as_bool().map(drop));
        };
        let keys = json!({ "id": element, "text": paths });
        match self.give(frame, session::SEND_KEYS, keys).await? {
            Err(error) if error.is("stale element reference") => Ok(None),
            // The files may have taken the page away.
            Err(error) if !error.is("no such frame") && !error.is("no such window") => {
                Err(refused(&error))
            }
            _ => Ok(Some(())),
        }
    }

    /// Sends these events of a drag from the desktop. Says whether this browser can.
    pub(crate) async fn drag_files(
        &self,
        frame: &Frame,
        events: &[&str],
        point: Point,
        files: &[PathBuf],
    ) -> Result<bool, Failure> {
        if self.link == Link::Firefox {
            self.in_firefox(frame, "dragFiles", json!([events, point, files]))
                .await?;
        }
        Ok(self.link == Link::Firefox)
    }

    /// Gives the path at which the remote end keeps it, if that keeps files.
    async fn send_file(&self, file: &Path) -> Result<Option<String>, Failure> {
        let archive = zipped(file)
            .await
            .map_err(|error| unreadable(file, &error))?;
        let sent = json!({ "file": BASE64_STANDARD.encode(archive) });
        let path = self.ask_vendor(KEEP_FILE, sent).await?;
        Ok(path.and_then(|path| path.as_str().map(String::from)))
    }
}

async fn zipped(file: &Path) -> std::io::Result<Vec<u8>> {
    let contents = tokio::fs::read(file).await?;
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file(name, stored)?;
    archive.write_all(&contents)?;
    Ok(archive.finish()?.into_inner())
}
