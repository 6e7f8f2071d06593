//! Accessibility scans with axe-core. It runs in Greenroom's own world, where the page's security policy has no say.

use std::time::Duration;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Value, json};

use crate::driver::Frame;
use crate::obstacle::Obstacle;
use crate::script::{Question, SCANNER};
use crate::step::{Attempt, Setback, Step};
use crate::{Context, Element, Failure};

const SCAN_LIMIT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Violation {
    /// Such as `image-alt`.
    pub rule: String,
    pub help: String,
    pub help_url: String,
    /// Each as `SELECTOR: REASON`, with ` >> ` where the selector enters a frame or a shadow root.
    pub elements: Vec<String>,
}

#[derive(Deserialize)]
struct Scanned {
    partial: String,
    frames: Vec<Inner>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Inner {
    frame_selector: Value,
    frame_context: Value,
}

struct Scan<'a> {
    step: &'a Step<'a>,
    axe: &'a str,
    tags: Vec<&'a str>,
    excluded: &'a [Element],
}

impl Context {
    /// Scans the settled page and its frames by the rules that have one of `tags`, such as `wcag2a`. Every match of
    /// each of `excluded` is left out, with all that is in it.
    pub async fn scan(
        &self,
        axe_source: &str,
        tags: &[impl AsRef<str>],
        excluded: &[Element],
    ) -> Result<Vec<Violation>, Failure> {
        let step = Step::new(self, SCAN_LIMIT);
        let scan = Scan {
            step: &step,
            axe: axe_source,
            tags: tags.iter().map(AsRef::as_ref).collect(),
            excluded,
        };
        step.run(async {
            step.settle().await?;
            step.retry("cannot scan the page", || scan.attempt()).await
        })
        .await
    }
}

impl Scan<'_> {
    async fn attempt(&self) -> Attempt<Vec<Violation>> {
        let top = self.step.driver.top()?;
        let exclusions = self.exclusions().await?;
        let mut partials = Vec::new();
        // axe wants the documents depth first.
        let mut ahead = vec![(top.clone(), Value::Null, false)];
        while let Some((frame, context, has_source)) = ahead.pop() {
            let here = exclusions.iter().filter(|(place, _)| *place == frame);
            let gather = Question::Gather {
                elements: here.map(|(_, element)| *element).collect(),
                embedded: frame != top,
            };
            self.step.ask::<()>(&frame, gather).await?;
            self.load_axe(&frame).await?;
            let arguments = json!([self.tags, context, has_source]);
            let scanned: Scanned = self.call(&frame, "scan", arguments).await?;
            partials.push(scanned.partial);
            for inner in scanned.frames.into_iter().rev() {
                let has_source = self
                    .call(&frame, "enter", json!([inner.frame_selector]))
                    .await?;
                let entered = self.step.driver.entered(&frame).await?;
                ahead.push((
                    entered.ok_or(Obstacle::Loading)?,
                    inner.frame_context,
                    has_source,
                ));
            }
        }
        let unknown: Vec<String> = self.call(&top, "unknownTags", json!([self.tags])).await?;
        if self.tags.is_empty() || !unknown.is_empty() {
            let why = format!(
                "axe-core has no rule with the tag `{}`",
                unknown.join("`, `")
            );
            return Err(Obstacle::Unfit { why }.into());
        }
        self.call(&top, "finish", json!([self.tags, partials]))
            .await
    }

    /// Each with its frame. One in a frame that is not there excludes nothing.
    async fn exclusions(&self) -> Attempt<Vec<(Frame, &Element)>> {
        let at_once = Step::new(self.step.context, Duration::ZERO);
        let mut exclusions = Vec::new();
        for element in self.excluded {
            match at_once.route(Some(element)).await {
                Ok(route) => exclusions.push((route.frame, element)),
                Err(Setback::Blocked(Obstacle::Missing { .. })) => {}
                Err(setback) => return Err(setback),
            }
        }
        Ok(exclusions)
    }

    async fn load_axe(&self, frame: &Frame) -> Attempt<()> {
        let source = format!(
            "(() => {{{}\n;return typeof (globalThis.axe = window.axe).runPartial}})()",
            self.axe
        );
        let loaded = self.step.driver.run::<IgnoredAny>(frame, &source).await?;
        Ok(loaded.map(drop).ok_or(Obstacle::Loading)?)
    }

    async fn call<T: DeserializeOwned>(
        &self,
        frame: &Frame,
        method: &str,
        arguments: Value,
    ) -> Attempt<T> {
        let call = format!("{}.{method}(...{arguments})", *SCANNER);
        Ok((self.step.driver.run(frame, &call).await?).ok_or(Obstacle::Loading)?)
    }
}
