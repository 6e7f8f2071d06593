//! What the last reply should be like.

use greenroom_core::Diagnostic;

use super::api::status;
use super::{Phrase, phrase};
use crate::steps::Operation;
use crate::steps::api::{JsonCheck, JsonPath, ReplyCheck};
use crate::steps::arguments::Arguments;

pub(super) const PHRASES: &[Phrase] = &[
    phrase(
        "[\"$.path\" in] the response should match:",
        "It holds the doc string's JSON. An object may have more keys; a list must have as many items.",
        |step| json(path(step)?, JsonCheck::Matches(step.required_json()?)),
    ),
    phrase(
        "[\"$.path\" in] the response should [not] include:",
        "It is a list, and some item matches the doc string's JSON.",
        |step| {
            json(
                path(step)?,
                JsonCheck::Includes {
                    item: step.required_json()?,
                    wanted: !step.negated(),
                },
            )
        },
    ),
    phrase(
        "[\"$.path\" in] the response should have N item|items",
        "The length of the list, or the number of the path's matches.",
        |step| json(path(step)?, JsonCheck::Length(step.number()?)),
    ),
    phrase(
        "\"$.path\" in the response should [not] be \"value\"",
        "The one value that the JSONPath finds, as text.",
        |step| {
            json(
                path(step)?,
                JsonCheck::Is {
                    text: step.text()?,
                    wanted: !step.negated(),
                },
            )
        },
    ),
    phrase(
        "\"$.path\" in the response should [not] exist",
        "The JSONPath finds something.",
        |step| json(path(step)?, JsonCheck::Exists(!step.negated())),
    ),
    phrase(
        "the response should [not] contain \"text\"",
        "It is part of the body.",
        |step| {
            Ok(Operation::Reply(ReplyCheck::Contains {
                text: step.sought_text()?,
                wanted: !step.negated(),
            }))
        },
    ),
    phrase(
        "the response should have the event \"name\"",
        "A server-sent event, waited for. Its data holds the doc string's JSON, if there is one.",
        |step| {
            Ok(Operation::Reply(ReplyCheck::Event(
                step.text()?,
                step.json()?,
            )))
        },
    ),
    phrase(
        "the response should be the file \"path\"",
        "Byte for byte.",
        |step| Ok(Operation::Reply(ReplyCheck::SameAsFile(step.text()?))),
    ),
    phrase(
        "the response status should be N",
        "Tells one 2xx from another.",
        |step| Ok(Operation::Reply(ReplyCheck::Status(status(step)?))),
    ),
    phrase(
        "the response header \"name\" should contain \"text\"",
        "It is part of the header's value.",
        |step| {
            Ok(Operation::Reply(ReplyCheck::Header(
                step.text()?,
                step.sought_text()?,
            )))
        },
    ),
];

fn path(step: &mut Arguments) -> Result<Option<JsonPath>, Diagnostic> {
    step.after("in", Arguments::json_path)
}

fn json(path: Option<JsonPath>, check: JsonCheck) -> Result<Operation, Diagnostic> {
    Ok(Operation::Reply(ReplyCheck::Json(path, check)))
}
