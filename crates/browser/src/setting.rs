//! The device and the circumstances that a context's pages find themselves in.

use std::time::Duration;

use crate::script::Question;
use crate::step::Step;
use crate::{Context, Failure};

/// Holds for all of a context's tabs and frames, now and later.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Setting {
    /// In CSS pixels. The default is 1280 by 720.
    Viewport {
        width: u32,
        height: u32,
    },
    ColorScheme(ColorScheme),
    /// Such as `zh-CN`: the language that is asked of servers, and that of dates and numbers.
    Locale(String),
    /// Such as `Asia/Shanghai`.
    TimeZone(String),
    Offline(bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColorScheme {
    Light,
    Dark,
}

const LARGEST_SIDE: u32 = 10_000;

impl Setting {
    /// Refuses what a browser would ignore.
    pub(crate) fn validate(&self) -> Result<(), Failure> {
        let is_subtag = |part: &str| {
            (1..=8).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        let is_valid = match self {
            Self::Viewport { width, height } => [width, height]
                .iter()
                .all(|side| (1..=LARGEST_SIDE).contains(side)),
            Self::Locale(tag) => {
                tag.split('-').all(is_subtag)
                    && (2..=3).contains(&tag.find('-').unwrap_or(tag.len()))
            }
            Self::TimeZone(zone) => !zone.is_empty(),
            Self::ColorScheme(_) | Self::Offline(_) => true,
        };
        is_valid.then_some(()).ok_or_else(|| self.refusal())
    }

    pub(crate) fn refusal(&self) -> Failure {
        Failure::new(match self {
            Self::Viewport { width, height } => {
                format!(
                    "a window cannot be {width} by {height}: each side is from 1 to {LARGEST_SIDE}"
                )
            }
            Self::Locale(tag) => format!("`{tag}` is not a locale such as en-GB or zh-CN"),
            Self::TimeZone(zone) => {
                format!("`{zone}` is not a time zone such as Europe/Paris or UTC")
            }
            other => format!("this browser does not support {other:?}"),
        })
    }
}

impl Context {
    /// Returns when the page has been told, and has been drawn anew if it looks different.
    pub async fn set(&self, setting: Setting, timeout: Duration) -> Result<(), Failure> {
        let step = Step::new(self, timeout);
        step.run(async {
            step.let_writes_finish().await;
            step.begin_action();
            self.driver.emulate(&setting).await?;
            if let Ok(top) = self.driver.top() {
                let _ = step.ask::<()>(&top, Question::Drawn).await;
            }
            Ok(())
        })
        .await
    }
}
