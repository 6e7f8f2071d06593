//! The evidence of one attempt, which the page parses only when it is looked at.

use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use greenroom_core::Diagnostic;
use greenroom_core::evidence::{Cause, Evidence, Page, Request};
use serde_json::{Value, json};

use super::store::Store;
use super::summary::{millis, number};
use crate::{Attempt, CaseResult, evidence, markdown};

/// What every browser can show. Another runner may attach anything.
const PICTURES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

/// Nothing, for one that neither failed nor was recorded.
pub(super) fn write<'a>(
    result: &CaseResult,
    attempt: &'a Attempt,
    store: &mut Store<'a, impl Write>,
) -> io::Result<()> {
    let has_failed = !attempt.errors().is_empty();
    if !has_failed && attempt.evidence.is_none() {
        return Ok(());
    }
    let mut attachments = Vec::new();
    for (path, attachment) in evidence::pictures(&result.case, attempt) {
        let is_picture = PICTURES.contains(&attachment.media_type.as_str());
        let inside = match is_picture {
            true => store.picture(&attachment.media_type, &attachment.bytes)?,
            false => None,
        };
        attachments.push(json!({ "name": attachment.name, "isPicture": is_picture, "path": slashed(&path), "inside": inside }));
    }
    let pages = attempt.evidence.iter().flat_map(|evidence| &evidence.pages);
    let pages: Value = pages
        .map(|one| page(one, store))
        .collect::<io::Result<_>>()?;

    let none = Evidence::default();
    let found = attempt.evidence.as_deref().unwrap_or(&none);
    let is_abridged = !store.has_room_for_evidence();
    let texts = if is_abridged { &none } else { found };
    let at = |time: SystemTime| millis(attempt.started, time);
    let console = texts.console.iter().map(
        |it| json!({ "at": at(it.at), "level": it.level, "text": it.text, "source": it.source }),
    );
    let calls = texts
        .model_calls
        .iter()
        .map(|it| json!({ "at": at(it.at), "summary": it.summary, "failed": it.failed }));
    let trace = found.trace.iter().map(|it| json!({ "step": it.step, "isAfter": it.is_after, "path": it.path, "target": it.target }));
    let videos = found.videos.iter().map(|video| {
        let frames = video
            .frames
            .iter()
            .map(|(time, path)| json!([at(*time), path]));
        json!({ "actor": video.actor, "frames": frames.collect::<Value>() })
    });
    let block = json!({
        "cause": found.cause.as_ref().map(cause),
        "errors": attempt.errors().iter().map(problem).collect::<Value>(),
        "isAbridged": is_abridged,
        "markdown": (has_failed && !is_abridged).then(|| markdown::failure(result, attempt)),
        "folder": slashed(&evidence::folder(&result.case, attempt)),
        "attachments": attachments,
        "pages": pages,
        "requests": texts.requests.iter().map(|one| request(one, at(one.at))).collect::<Value>(),
        "console": console.collect::<Value>(),
        "logs": texts.logs,
        "modelCalls": calls.collect::<Value>(),
        "diagnoses": texts.diagnoses,
        "trace": trace.collect::<Value>(),
        "videos": videos.collect::<Value>(),
        "trouble": found.trouble,
    });
    store.evidence(
        &format!("evidence-{}-{}", number(result), attempt.number),
        &block,
    )
}

pub(super) fn cause(cause: &Cause) -> Value {
    let suspect = cause.suspect.map(|suspect| suspect.to_string());
    json!({ "suspect": suspect, "reason": cause.reason, "clues": cause.clues })
}

pub(super) fn problem(problem: &Diagnostic) -> Value {
    let place = problem.place.as_ref().map(|place| {
        let parts = (place.text.split_at_checked(place.marked.end)).and_then(|(rest, after)| {
            let (before, marked) = rest.split_at_checked(place.marked.start)?;
            Some([before, marked, after])
        });
        json!({ "path": place.path, "line": place.line, "parts": parts.unwrap_or([&place.text, "", ""]) })
    });
    json!({ "message": problem.message, "place": place, "notes": problem.notes })
}

fn page<'a>(page: &'a Page, store: &mut Store<'a, impl Write>) -> io::Result<Value> {
    let mut keep = |text: &'a Option<String>| match text {
        Some(text) => store
            .page(text)
            .map(|id| id.map_or(json!(false), Value::from)),
        None => Ok(Value::Null),
    };
    Ok(json!({
        "actor": page.actor,
        "url": page.url,
        "title": page.title,
        "screenshot": page.screenshot,
        "outline": keep(&page.outline)?,
        "html": keep(&page.html)?,
    }))
}

fn request(request: &Request, at: u128) -> Value {
    json!({
        "at": at,
        "elapsed": request.elapsed.as_millis(),
        "sender": request.sender,
        "method": request.method,
        "url": request.url,
        "status": request.status,
        "error": request.error,
        "code": request.code,
        "body": request.body,
        "isStubbed": request.is_stubbed,
        "failed": request.has_failed(),
    })
}

fn slashed(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}
