//! Going places: pages, tabs and actors.

use greenroom_browser::Tab;

use super::api::status;
use super::{Phrase, phrase};
use crate::steps::{InBrowser, Operation};

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "I open \"/path\" [expecting N]",
        "Opens a path of the base URL, or a whole URL. With `expecting`, the page must have that status after any redirects.",
        |step| Ok(InBrowser::Open(step.url()?, step.after("expecting", status)?).into()),
    ),
    phrase("I reload the page", "Loads the page again.", |_| {
        Ok(InBrowser::Reload.into())
    }),
    phrase("I go back|forward", "In the tab's history.", |step| {
        Ok(if step.says("back") {
            InBrowser::GoBack
        } else {
            InBrowser::GoForward
        }
        .into())
    }),
    phrase(
        "I close the tab",
        "The steps after it use the tab that was used before.",
        |_| Ok(InBrowser::CloseTab.into()),
    ),
    phrase(
        "I wait for the page to settle",
        "Until the requests and short timers of the last action have finished.",
        |_| Ok(InBrowser::Settle.into()),
    ),
    phrase(
        "I switch to the new|first tab",
        "The steps after it use that tab.",
        |step| {
            Ok(
                InBrowser::SwitchTo(step.choice(&[("new", Tab::New), ("first", Tab::First)]))
                    .into(),
            )
        },
    ),
    phrase(
        "I act as \"actor\"",
        "The steps after it use that actor's own browser and credentials.",
        |step| Ok(Operation::ActAs(Some(step.name()?))),
    ),
    phrase(
        "I act as a visitor",
        "The steps after it are signed out, in the browser and in API calls.",
        |_| Ok(Operation::ActAs(None)),
    ),
];
