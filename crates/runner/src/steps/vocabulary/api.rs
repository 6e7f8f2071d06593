//! Calling the API, and standing in for it.

use greenroom_core::Diagnostic;

use super::{Phrase, phrase};
use crate::steps::Operation;
use crate::steps::api::{Content, Field, Request, Stub, Target};
use crate::steps::arguments::Arguments;

pub(super) const CALLS: &[Phrase] = &[
    phrase(
        "I send METHOD \"/path\" [with \"{}\"] [as multipart] [expecting N]",
        "The string or a doc string is a JSON body. A table is a form, in which `@path` is a file.",
        |step| {
            let target = Target::Url {
                method: step.method(),
                url: step.url()?,
            };
            let inline = step.after("with", Arguments::json_text)?;
            let request = request(step, target, inline, Vec::new())?;
            if request.content.is_some() && !request.fields.is_empty() {
                return Err(Diagnostic::new(
                    "a request has one body: JSON or a table, not both",
                ));
            }
            Ok(Operation::Send(request))
        },
    ),
    phrase(
        "I call the \"operationId\" operation [with \"name\" set to \"value\"] [expecting N]",
        "A table gives more parameters and form fields. A missing path parameter is the remembered value of its name.",
        |step| {
            let target = Target::Operation(step.name()?);
            let parameter =
                step.after("with", |step| Ok((step.text()?, Field::Text(step.text()?))))?;
            request(step, target, None, Vec::from_iter(parameter)).map(Operation::Send)
        },
    ),
    phrase(
        "I set the request header \"name\" to \"value\"",
        "For the scenario's later API steps. An empty value removes it, even if it is the actor's own.",
        |step| Ok(Operation::Header(step.text()?, step.text()?)),
    ),
    phrase(
        "GET \"/path\" should eventually match:",
        "Asks again until the reply holds the doc string's JSON.",
        |step| {
            let request = Request::get(step.url()?);
            Ok(Operation::Poll(request, step.required_json()?))
        },
    ),
];

pub(super) const STUBS: &[Phrase] = &[
    phrase(
        "the API answers METHOD \"/path/*\" with N [after N milliseconds|ms|second|seconds]",
        "The doc string, if any, is the body. The latest stub that matches a request answers it.",
        |step| {
            let (requests, status) = (step.request_pattern()?, status(step)?);
            let content = step.content()?.map(Content::validated).transpose()?;
            let delay = step
                .after("after", Arguments::duration)?
                .unwrap_or_default();
            Ok(Operation::Stub(Stub {
                requests,
                reply: Some((status, content)),
                delay,
            }))
        },
    ),
    phrase(
        "the API fails METHOD \"/path/*\" [after N milliseconds|ms|second|seconds]",
        "The request ends in a network error.",
        |step| {
            let requests = step.request_pattern()?;
            let delay = step
                .after("after", Arguments::duration)?
                .unwrap_or_default();
            Ok(Operation::Stub(Stub {
                requests,
                reply: None,
                delay,
            }))
        },
    ),
];

fn request(
    step: &mut Arguments,
    target: Target,
    inline: Option<Content>,
    mut fields: Vec<(String, Field)>,
) -> Result<Request, Diagnostic> {
    let expecting = step.after("expecting", status)?;
    let mut content = match inline {
        None => step.content()?,
        inline => inline,
    };
    // A body may be broken on purpose.
    if expecting.is_none_or(|status| (200..400).contains(&status)) {
        content = content.map(Content::validated).transpose()?;
    }
    for (row, (name, value)) in step.pairs()?.into_iter().enumerate() {
        let field = match value.strip_prefix('\\') {
            Some(escaped) if step.row_is_marked(row, '\\') && escaped.starts_with('@') => {
                Field::Text(escaped.into())
            }
            _ if step.row_is_marked(row, '@') => Field::File(value[1..].into()),
            _ => Field::Text(value),
        };
        fields.push((name, field));
    }
    Ok(Request {
        target,
        content,
        fields,
        multipart: step.says("multipart"),
        expecting,
    })
}

pub(super) fn status(step: &mut Arguments) -> Result<u16, Diagnostic> {
    let number = step.number()?;
    let status = u16::try_from(number)
        .ok()
        .filter(|status| (100..600).contains(status));
    status.ok_or_else(|| Diagnostic::new(format!("{number} is not an HTTP status")))
}
