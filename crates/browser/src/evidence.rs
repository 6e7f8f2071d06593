//! Pictures and snapshots of pages, with secrets covered. A page whose secrets cannot be covered gives no picture.

use std::time::Duration;

use futures_util::future::join_all;
use greenroom_core::duration::show;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::time::timeout;

use crate::context::chore;
use crate::driver::{Frame, Shot};
use crate::script::{COVER, Question, SNAPSHOT};
use crate::step::Step;
use crate::{Context, Element, Failure};

/// How long a page may take to give a sign of life.
const PULSE_LIMIT: Duration = Duration::from_secs(2);
/// For each piece of evidence from a page that has given one.
const PIECE_LIMIT: Duration = Duration::from_secs(10);

/// One tab. Its texts are whole, and still to be redacted.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Snapshot {
    pub url: String,
    pub title: String,
    /// A PNG of the whole page, or of as much as fits in 4,000 by 8,000 pixels. Most WebDrivers give only the window.
    pub screenshot: Option<Vec<u8>>,
    /// With open shadow roots, and without the values of password fields and CSRF tokens.
    pub html: Option<String>,
    /// The accessibility tree as indented `role "name"` lines, followed by that of each frame.
    pub outline: Option<String>,
    /// Why something is missing.
    pub trouble: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Picture {
    /// Of the window, with a pixel for each CSS pixel.
    pub jpeg: Vec<u8>,
    /// Where the target is, which may be outside the window. `None` unless there is exactly one.
    pub target: Option<Rect>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Deserialize)]
struct Document {
    url: String,
    html: Option<String>,
    outline: String,
}

impl Context {
    /// One for each open tab, the current one first. A page that hangs costs two seconds.
    pub async fn snapshots(&self) -> Vec<Snapshot> {
        let tabs = self.driver.open_tabs().into_iter();
        join_all(tabs.map(|tab| self.snapshot(tab))).await
    }

    /// A PNG of the current tab's window.
    pub async fn screenshot(&self) -> Result<Vec<u8>, Failure> {
        let tab = self.driver.current_tab();
        self.pulse(tab).await?;
        self.shoot(tab, Shot::Window).await
    }

    /// Neither waits for the target nor scrolls to it.
    pub async fn picture(&self, target: Option<&Element>) -> Result<Picture, Failure> {
        let tab = self.driver.current_tab();
        self.driver.top()?;
        self.pulse(tab).await?;
        let target = match target {
            Some(element) => timeout(PULSE_LIMIT, self.place_of(element))
                .await
                .ok()
                .flatten(),
            None => None,
        };
        let jpeg = self.shoot(tab, Shot::Glimpse).await?;
        Ok(Picture { jpeg, target })
    }

    async fn snapshot(&self, tab: usize) -> Snapshot {
        let mut snapshot = Snapshot::default();
        let described = chore("name the page", PIECE_LIMIT, self.driver.url_and_title(tab)).await;
        (snapshot.url, snapshot.title) = snapshot.noting(described).unwrap_or_default();
        if snapshot.noting(self.pulse(tab).await).is_none() {
            return snapshot;
        }
        let frames = self.driver.frames_of(tab);
        let documents = frames
            .iter()
            .enumerate()
            .map(|(index, frame)| self.document(frame, index == 0));
        for (index, document) in join_all(documents).await.into_iter().enumerate() {
            match snapshot.noting(document) {
                Some(document) if index == 0 => snapshot.begin_with(document),
                Some(document) => snapshot.add_frame(&document),
                None => {}
            }
        }
        snapshot.screenshot = snapshot.noting(self.shoot(tab, Shot::WholePage).await);
        snapshot
    }

    /// Fails quickly for a tab that would answer nothing.
    async fn pulse(&self, tab: usize) -> Result<(), Failure> {
        let Some(top) = self.driver.frames_of(tab).into_iter().next() else {
            let crash = self.driver.cdp().and_then(|driver| driver.crash_of(tab));
            return crash.map_or(Ok(()), Err);
        };
        let answered = timeout(PULSE_LIMIT, self.insist::<IgnoredAny>(&top, "true")).await;
        answered.map(|answer| answer.map(drop)).unwrap_or_else(|_| {
            Err(Failure::new(match self.driver.destination_of(tab) {
                Some(url) => format!("the page is still waiting for {url}"),
                None => format!("the page is not responding after {}", show(PULSE_LIMIT)),
            }))
        })
    }

    /// Waits out the gap between two documents.
    async fn insist<T: serde::de::DeserializeOwned>(
        &self,
        frame: &Frame,
        expression: &str,
    ) -> Result<T, Failure> {
        loop {
            if let Some(result) = self.driver.run(frame, expression).await? {
                return Ok(result);
            }
        }
    }

    async fn document(&self, frame: &Frame, is_top: bool) -> Result<Document, Failure> {
        let call = format!("{}({is_top})", *SNAPSHOT);
        let (what, limit) = if is_top {
            ("read the page", PIECE_LIMIT)
        } else {
            ("read a frame", PULSE_LIMIT)
        };
        chore(what, limit, self.insist(frame, &call)).await
    }

    async fn place_of(&self, element: &Element) -> Option<Rect> {
        let step = Step::new(self, Duration::ZERO);
        let route = step.route(Some(element)).await.ok()?;
        let mut inner = None;
        for (frame, element) in route
            .outer
            .iter()
            .chain([&(route.frame.clone(), element)])
            .rev()
        {
            inner = Some(
                step.ask(frame, Question::Place { element, inner })
                    .await
                    .ok()?,
            );
        }
        inner
    }

    async fn shoot(&self, tab: usize, shot: Shot) -> Result<Vec<u8>, Failure> {
        let covered = async {
            // A script may have set one that no request has carried yet.
            self.driver.cookies().await?;
            self.learn_keys(tab).await?;
            let secrets = self.secrets.after(0);
            loop {
                let documents = self.driver.documents_of(tab);
                let is_covered = secrets.is_empty() || self.cover(tab, &secrets).await?.is_some();
                if is_covered {
                    let picture = self.driver.screenshot(tab, shot).await?;
                    // A document that came meanwhile has no cover.
                    if secrets.is_empty() || self.driver.documents_of(tab) == documents {
                        return Ok(picture);
                    }
                }
            }
        };
        let picture = chore(
            "take a picture with its secrets covered",
            PIECE_LIMIT,
            covered,
        )
        .await;
        if self.video.is_none() && !self.secrets.after(0).is_empty() {
            let frames = self.driver.frames_of(tab);
            let lift = |frame| {
                self.driver
                    .run::<IgnoredAny>(frame, "globalThis.cover?.lift?.()")
            };
            let _ = timeout(PULSE_LIMIT, join_all(frames.iter().map(lift))).await;
        }
        picture
    }

    /// Takes what looks like a key on the page for a secret.
    pub(crate) async fn learn_keys(&self, tab: usize) -> Result<(), Failure> {
        let call = format!("{};cover.text()", *COVER);
        for frame in self.driver.frames_of(tab) {
            let text: Option<String> = self.driver.run(&frame, &call).await?;
            self.secrets.add_keys_in(&text.unwrap_or_default());
        }
        Ok(())
    }

    /// Says whether the tab has any of `secrets`. `None` if one of its frames is between documents.
    pub(crate) async fn cover(
        &self,
        tab: usize,
        secrets: &[String],
    ) -> Result<Option<bool>, Failure> {
        let call = format!("({}, cover.add({}))", *COVER, json!(secrets));
        let frames = self.driver.frames_of(tab);
        let answers = join_all(
            frames
                .iter()
                .map(|frame| self.driver.run::<bool>(frame, &call)),
        )
        .await;
        let answers: Option<Vec<_>> = answers.into_iter().collect::<Result<_, _>>()?;
        let has_any = answers.map(|answers| answers.contains(&true));
        if has_any == Some(true) && frames.len() > 1 {
            // A frame in another process reaches the screen later, and one without scripts cannot wait for that.
            self.driver
                .run::<IgnoredAny>(&frames[0], "cover.drawn()")
                .await?;
        }
        Ok(has_any)
    }
}

impl Snapshot {
    fn noting<T>(&mut self, result: Result<T, Failure>) -> Option<T> {
        (result.map_err(|failure| self.trouble.push(failure.diagnostic.message))).ok()
    }

    fn begin_with(&mut self, document: Document) {
        if document.html.is_none() {
            self.trouble
                .push("the page's HTML is empty, or too large to keep".into());
        }
        self.html = document.html;
        self.outline = Some(document.outline);
    }

    fn add_frame(&mut self, document: &Document) {
        if let Some(outline) = self
            .outline
            .as_mut()
            .filter(|_| !document.outline.is_empty())
        {
            outline.extend(["\ndocument \"", &document.url, "\""]);
            outline.extend(document.outline.lines().flat_map(|line| ["\n  ", line]));
        }
    }
}
