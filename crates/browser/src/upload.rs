//! Giving files to an element that is not a file input: a button that opens a chooser, or a drop zone.
//!
//! A browser is given their paths where it can be. Otherwise it gets their contents, by way of `page/files.js`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::driver::{Driver, Frame};
use crate::script::{FILES, Means, Point, Question};
use crate::step::{Attempt, GLANCE, Step};
use crate::{Action, Element, Failure};

/// How long an element that may instead be a drop zone has to open a chooser.
const CHOOSER_LIMIT: Duration = Duration::from_secs(1);

/// In bytes: what goes by its contents travels in one message, as text.
const LARGEST_SENT: u64 = 50 << 20;

#[derive(Clone, Copy)]
pub(crate) enum DropPhase {
    Enter,
    Drop,
    Cancel,
}

impl Step<'_> {
    pub(crate) async fn upload(&self, element: &Element, paths: &[PathBuf]) -> Result<(), Failure> {
        let files = paths.iter().map(readable).collect::<Result<Vec<_>, _>>()?;
        if files.is_empty() {
            return Err(Failure::new("there is no file to upload"));
        }
        let action = Action::Upload(files.clone());
        let Means::Zone { button, clickable } = self.perform(element, &action).await? else {
            return Ok(());
        };
        let choose = |patience| self.choose(element, &files, patience);
        // Many pages swallow every stray drop, so a drop that is taken proves less than a chooser does.
        let is_taken = match (button, clickable) {
            (true, _) => choose(self.left()).await?,
            (_, true) => choose(CHOOSER_LIMIT).await? || self.drop_on(element, &files).await?,
            _ => self.drop_on(element, &files).await? || choose(self.left()).await?,
        };
        let why = match button {
            true => "a click on it opens no file chooser",
            false => "it takes no dropped files, and a click on it opens no file chooser",
        };
        self.catch_up().await;
        (is_taken.then_some(()))
            .ok_or_else(|| Failure::new(format!("cannot upload to {element}: {why}")))
    }

    async fn choose(
        &self,
        element: &Element,
        files: &[PathBuf],
        patience: Duration,
    ) -> Result<bool, Failure> {
        let patience = patience.min(self.left());
        let fits = |takes_many: bool| {
            let refusal = || {
                Failure::new(format!(
                    "cannot upload to {element}: it takes only one file"
                ))
            };
            (takes_many || files.len() == 1)
                .then_some(())
                .ok_or_else(refusal)
        };
        if let Some(driver) = self.driver.taking_paths() {
            driver.catch_choosers().await?;
            self.perform(element, &Action::Click).await?;
            let Ok(chooser) = timeout(patience.min(self.left()), driver.chooser()).await else {
                return Ok(false);
            };
            fits(chooser.takes_many())?;
            return driver.choose(&chooser, files).await.map(|()| true);
        }
        for frame in self.driver.frames() {
            in_page::<IgnoredAny>(self.driver, &frame, "forgetChooser()").await?;
        }
        self.perform(element, &Action::Click).await?;
        let Ok(chooser) = timeout(patience.min(self.left()), self.chooser_in_page()).await else {
            return Ok(false);
        };
        let (frame, takes_many) = chooser?;
        fits(takes_many)?;
        if let Driver::WebDriver(_) = self.driver {
            let input = format!("{}.chooserInput()", *FILES);
            return Ok(give(self.driver, &frame, &input, files).await?.is_some());
        }
        let call = format!("choose({})", contents(files).await?);
        Ok(in_page(self.driver, &frame, &call).await? == Some(true))
    }

    /// The frame that has opened one, and whether it takes many files.
    async fn chooser_in_page(&self) -> Result<(Frame, bool), Failure> {
        loop {
            for frame in self.driver.frames() {
                if let Some(takes_many) = in_page(self.driver, &frame, "chooser()").await? {
                    return Ok((frame, takes_many));
                }
            }
            sleep(GLANCE).await;
        }
    }

    async fn drop_on(&self, element: &Element, files: &[PathBuf]) -> Result<bool, Failure> {
        let goal = format!("cannot upload to {element}");
        self.retry(&goal, || async {
            let frame = self.route(Some(element)).await?.frame;
            let point = match self.driver.taking_paths() {
                Some(_) => self.spot(element, true).await?,
                None => {
                    self.ask(
                        &frame,
                        Question::Spot {
                            element,
                            free: true,
                        },
                    )
                    .await?
                }
            };
            let send = |phase| self.drag_files(&frame, phase, point, files);
            self.begin_action();
            send(DropPhase::Enter).await?;
            let accepts = self.ask(&frame, Question::Accepts).await?;
            send(if accepts {
                DropPhase::Drop
            } else {
                DropPhase::Cancel
            })
            .await?;
            Ok(accepts)
        })
        .await
    }

    /// `point` is in the tab for a browser that takes paths, and in `frame` for any other.
    async fn drag_files(
        &self,
        frame: &Frame,
        phase: DropPhase,
        point: Point,
        files: &[PathBuf],
    ) -> Attempt<()> {
        if let Some(driver) = self.driver.taking_paths() {
            return Ok(driver.drag_files(phase, point, files).await?);
        }
        let events: &[_] = match phase {
            DropPhase::Enter => &["dragenter", "dragover"],
            DropPhase::Drop => &["drop"],
            DropPhase::Cancel => &["dragleave"],
        };
        if let Driver::WebDriver(driver) = self.driver
            && driver.drag_files(frame, events, point, files).await?
        {
            return Ok(());
        }
        let call = format!(
            "drag(...{})",
            json!([events, point, contents(files).await?])
        );
        Ok(in_page::<IgnoredAny>(self.driver, frame, &call)
            .await
            .map(drop)?)
    }
}

/// To the input that the page has handed over. `None` if that has gone.
pub(crate) async fn set_files(
    driver: &Driver,
    frame: &Frame,
    files: &[PathBuf],
) -> Result<Option<()>, Failure> {
    match driver.taking_paths() {
        Some(driver) => driver.set_files(frame, files).await,
        None => Box::pin(give(driver, frame, "greenroom.handed()", files)).await,
    }
}

/// `input` is an expression for a file input. `None` if that has gone.
async fn give(
    driver: &Driver,
    frame: &Frame,
    input: &str,
    files: &[PathBuf],
) -> Result<Option<()>, Failure> {
    if let Driver::WebDriver(driver) = driver
        && let Some(paths) = driver.paths_of(files).await?
    {
        return driver.set_files(frame, input, files, &paths).await;
    }
    let call = format!("give({input}, {})", contents(files).await?);
    Ok(in_page::<IgnoredAny>(driver, frame, &call).await?.map(drop))
}

async fn in_page<T: serde::de::DeserializeOwned>(
    driver: &Driver,
    frame: &Frame,
    call: &str,
) -> Result<Option<T>, Failure> {
    driver.run(frame, &format!("{}.{call}", *FILES)).await
}

pub(crate) fn fit_to_send(files: &[PathBuf]) -> Result<(), Failure> {
    let size: u64 = files
        .iter()
        .flat_map(|file| file.metadata())
        .map(|found| found.len())
        .sum();
    if size > LARGEST_SENT {
        let (size, most) = (size >> 20, LARGEST_SENT >> 20);
        return Err(Failure::new(format!(
            "cannot upload {size} MB: this browser cannot be sent more than {most} MB"
        )));
    }
    Ok(())
}

async fn contents(files: &[PathBuf]) -> Result<Value, Failure> {
    fit_to_send(files)?;
    let mut all = Vec::new();
    for file in files {
        let bytes = (tokio::fs::read(file).await).map_err(|error| unreadable(file, &error))?;
        all.push(json!({
            "path": file,
            "name": file.file_name().unwrap_or_default().to_string_lossy(),
            "type": mime_guess::from_path(file).first_raw().unwrap_or_default(),
            "base64": BASE64_STANDARD.encode(bytes),
        }));
    }
    Ok(all.into())
}

/// The browser would take a file that is not there for an empty one.
fn readable(path: &PathBuf) -> Result<PathBuf, Failure> {
    let whole = std::path::absolute(path).map_err(|error| unreadable(path, &error))?;
    match whole.metadata() {
        Err(error) => Err(unreadable(path, &error)),
        Ok(found) if !found.is_file() => Err(unreadable(path, &"it is not a file")),
        Ok(_) if whole.to_str().is_none() => Err(unreadable(path, &"its path is not UTF-8")),
        Ok(_) => Ok(whole),
    }
}

pub(crate) fn unreadable(file: &Path, why: &impl std::fmt::Display) -> Failure {
    Failure::new(format!("cannot upload {}: {why}", file.display()))
}
