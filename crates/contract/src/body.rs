//! Whether a body is of a declared media type, and what that type's schema asks for.

use greenroom_core::Diagnostic;

use crate::Message;
use crate::document::Node;
use crate::fault::{Fault, Faults, either};
use crate::schema::{Checker, Shape};
use crate::wire::{self, Raw, form, media};

/// The `content` of a request body, a response or a parameter.
pub(crate) fn media(owner: Option<Node<'_>>) -> Result<Vec<(&str, Node<'_>)>, Diagnostic> {
    let Some(owner) = owner else {
        return Ok(Vec::new());
    };
    let entries = owner.map("content")?.into_iter();
    entries
        .map(|(name, node)| Ok((name, node.resolved()?)))
        .collect()
}

pub(crate) fn faults<'d>(
    checker: Checker,
    owner: Node<'d>,
    required: bool,
    message: Message,
) -> Faults<'d> {
    let content = media(Some(owner))?;
    let content_type = message.header("content-type").next();
    let is_absent = message
        .body
        .map_or(content_type.is_none(), <[u8]>::is_empty);
    if content.is_empty() || is_absent && !required {
        return Ok(Vec::new());
    }
    let declared = content_type.and_then(|sent| Some((sent, media::best(&content, sent)?)));
    let Some((content_type, declared)) = declared else {
        let expected = either(content.iter().map(|(name, _)| name));
        let what = match content_type {
            None if is_absent => format!("body: expected {expected}, found none"),
            found => format!(
                "Content-Type: expected {expected}, found {}",
                found.unwrap_or("none")
            ),
        };
        return Ok(vec![Fault::new(
            owner.get("content").unwrap_or(owner),
            what,
        )]);
    };
    match message.body {
        Some(body) => content_faults(checker, declared, content_type, body),
        None => Ok(Vec::new()),
    }
}

fn content_faults<'d>(
    checker: Checker,
    declared: Node<'d>,
    content_type: &str,
    body: &[u8],
) -> Faults<'d> {
    let schema = declared.get("schema");
    let shape = Shape::of(schema);
    if shape.is_binary() {
        return Ok(Vec::new());
    }
    if media::is_json(content_type) {
        return checker.json(declared, body, &"body");
    }
    let Some(schema) = schema else {
        return Ok(Vec::new());
    };
    let mut faults = Vec::new();
    let raw = match media::essence(content_type).as_str() {
        "application/x-www-form-urlencoded" => form::fields(declared, &wire::pairs(body), &shape),
        "multipart/form-data" => match form::parts(content_type, body) {
            Ok(parts) => {
                faults.extend(parts.iter().filter_map(|part| part_fault(declared, part)));
                let pairs: Vec<_> = parts.into_iter().map(|part| part.pair(&shape)).collect();
                form::fields(declared, &pairs, &shape)
            }
            Err(error) => {
                return Ok(vec![Fault::new(
                    declared,
                    format!("body: not multipart data: {error}"),
                )]);
            }
        },
        "text/plain" => Raw::Text(String::from_utf8_lossy(body).into_owned()),
        _ => return Ok(Vec::new()),
    };
    faults.extend(checker.raw(schema, &raw, &"body")?);
    Ok(faults)
}

/// A part of another media type than its `encoding` allows.
fn part_fault<'d>(declared: Node<'d>, part: &form::Part) -> Option<Fault<'d>> {
    let rule = declared
        .get("encoding")?
        .get(&part.name)?
        .get("contentType")?;
    let (allowed, found) = (rule.value.as_str()?, part.content_type.as_ref()?);
    let ranges: Vec<_> = allowed.split(',').map(|range| (range, ())).collect();
    let what = format!("part `{}`: expected {allowed}, found {found}", part.name);
    media::best(&ranges, found)
        .is_none()
        .then(|| Fault::new(rule, what))
}
