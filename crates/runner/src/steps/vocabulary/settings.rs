//! The browser's surroundings. Each holds for the current actor until the scenario ends.

use std::time::Duration;

use greenroom_browser::{ColorScheme, Setting, StorageItem};
use greenroom_core::Diagnostic;

use super::{Phrase, phrase};
use crate::steps::arguments::Arguments;
use crate::steps::{InBrowser, Operation};

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "the viewport is N by|x N",
        "In CSS pixels. It starts at 1280 by 720.",
        |step| {
            set(Setting::Viewport {
                width: pixels(step)?,
                height: pixels(step)?,
            })
        },
    ),
    phrase(
        "the colour|color scheme is light|dark",
        "What `prefers-color-scheme` says.",
        |step| {
            set(Setting::ColorScheme(step.choice(&[
                ("light", ColorScheme::Light),
                ("dark", ColorScheme::Dark),
            ])))
        },
    ),
    phrase(
        "the locale is \"zh-CN\"",
        "The language that is asked for, and that of dates and numbers.",
        |step| set(Setting::Locale(step.text()?)),
    ),
    phrase(
        "the time zone is \"Asia/Shanghai\"",
        "By its IANA name.",
        |step| set(Setting::TimeZone(step.text()?)),
    ),
    phrase(
        "I go offline|online",
        "While offline, every request fails.",
        |step| set(Setting::Offline(step.says("offline"))),
    ),
    phrase(
        "the time is \"2030-01-31T09:00:00Z\"",
        "The page's clock runs on from there. With no offset, it is UTC.",
        |step| {
            let time = step.text_if_known()?.map(|text| time(&text)).transpose()?;
            Ok(InBrowser::SetClock(time.unwrap_or(std::time::UNIX_EPOCH)).into())
        },
    ),
    phrase(
        "N millisecond|milliseconds|second|seconds|minute|minutes|hour|hours|day|days pass|passes",
        "On the page's clock, at once. The timers that fall due fire in order.",
        |step| Ok(InBrowser::AdvanceClock(span(step)?).into()),
    ),
    phrase(
        "I copy \"text\" to the clipboard",
        "`I press \"Control+V\"` pastes it.",
        |step| Ok(InBrowser::SetClipboard(step.text()?).into()),
    ),
    phrase(
        "I set the cookie \"name\" to \"value\"",
        "For the base URL. An empty value removes it.",
        |step| Ok(InBrowser::SetCookie(step.text()?, step.text()?).into()),
    ),
    phrase(
        "localStorage|sessionStorage has \"key\" set to \"value\"",
        "For the base URL, before the first page is opened. A sign-in by API can hand its token to the browser so.",
        |step| {
            Ok(Operation::Store {
                per_tab: step.says("sessionStorage"),
                item: StorageItem {
                    name: step.text()?,
                    value: step.text()?,
                },
            })
        },
    ),
];

fn set(setting: Setting) -> Result<Operation, Diagnostic> {
    Ok(InBrowser::Set(setting).into())
}

fn pixels(step: &mut Arguments) -> Result<u32, Diagnostic> {
    Ok(step.number()?.try_into().unwrap_or(u32::MAX))
}

/// Nobody waits for it, so it may be longer than any timeout.
fn span(step: &mut Arguments) -> Result<Duration, Diagnostic> {
    const DAY: u64 = 86_400_000;
    let units = [
        ("millisecond", 1),
        ("second", 1000),
        ("minute", 60_000),
        ("hour", 3_600_000),
    ];
    let said = |unit: &str| step.says(unit) || step.says(&format!("{unit}s"));
    let unit = units
        .iter()
        .find(|(unit, _)| said(unit))
        .map_or(DAY, |(_, millis)| *millis);
    match unit.saturating_mul(step.number()? as u64) {
        millis if millis > 36_500 * DAY => Err(Diagnostic::new("at most 36500 days can pass")),
        millis => Ok(Duration::from_millis(millis)),
    }
}

fn time(text: &str) -> Result<std::time::SystemTime, Diagnostic> {
    let in_utc = || {
        text.parse::<jiff::civil::DateTime>()
            .and_then(|time| jiff::tz::Offset::UTC.to_timestamp(time))
    };
    let time = text.parse::<jiff::Timestamp>().or_else(|_| in_utc());
    time.and_then(TryInto::try_into).map_err(|_| {
        Diagnostic::new(format!(
            "\"{text}\" is not a time such as 2030-01-31T09:00:00Z"
        ))
    })
}
