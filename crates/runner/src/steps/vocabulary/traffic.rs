//! What the page should have sent, and errors that a scenario means to cause.

use super::{Phrase, phrase};
use crate::steps::{InBrowser, Operation, Tolerated};

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "the page should have sent METHOD \"/path/*\"",
        "With a body that holds the doc string's JSON, if there is one. Its reply becomes \"the response\".",
        |step| Ok(InBrowser::ExpectRequest(step.request_pattern()?, step.json()?).into()),
    ),
    phrase(
        "the page should not have sent METHOD \"/path/*\"",
        "Looked at once the page has settled.",
        |step| Ok(InBrowser::ExpectNoRequest(step.request_pattern()?).into()),
    ),
    phrase(
        "I expect a server error from METHOD \"/path/*\"",
        "A 5xx reply to such a request does not fail this scenario.",
        |step| {
            Ok(Operation::Tolerate(Tolerated::ServerError(
                step.request_pattern()?,
            )))
        },
    ),
    phrase(
        "I expect a page error containing \"text\"",
        "Such an uncaught exception does not fail this scenario.",
        |step| {
            Ok(Operation::Tolerate(Tolerated::PageError(
                step.sought_text()?,
            )))
        },
    ),
];
