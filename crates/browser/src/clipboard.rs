//! The clipboard's text. There is one clipboard for a whole browser, so contexts that use it must not run side by side.

use std::time::Duration;

use serde_json::json;

use crate::obstacle::Obstacle;
use crate::step::{Attempt, Step};
use crate::{Ability, Context, Failure};

/// Only a secure page has a clipboard API. This one is answered by Greenroom, and no request leaves for it.
const SECURE_ORIGIN: &str = "https://greenroom.invalid";

impl Context {
    /// Once the page has settled.
    pub async fn clipboard(&self, timeout: Duration) -> Result<String, Failure> {
        let step = Step::new(self, timeout);
        step.run(async {
            step.settle().await?;
            step.retry("cannot read the clipboard", || step.read_clipboard())
                .await
        })
        .await
    }

    pub async fn set_clipboard(&self, text: &str, timeout: Duration) -> Result<(), Failure> {
        let step = Step::new(self, timeout);
        let call = format!("writeText({}).then(() => '')", json!(text));
        let written = step.retry("cannot write to the clipboard", || {
            step.use_clipboard(&call)
        });
        step.run(written).await.map(drop)
    }
}

impl Step<'_> {
    pub(crate) async fn read_clipboard(&self) -> Attempt<String> {
        self.use_clipboard("readText()").await
    }

    async fn use_clipboard(&self, call: &str) -> Attempt<String> {
        self.driver
            .cdp_for(Ability::Clipboard)?
            .allow_clipboard()
            .await?;
        let call = format!("navigator.clipboard?.{call}");
        if let Ok(top) = self.driver.top()
            && let Ok(Some(text)) = self.driver.run(&top, &call).await
        {
            return Ok(text);
        }
        let side = self.driver.side_tab().await?;
        let page = self.driver.blank_page(side.index, SECURE_ORIGIN).await?;
        Ok((self.driver.run(&page, &call).await?).ok_or(Obstacle::Loading)?)
    }
}
