//! Whose fault a failure likely is. Where several things went wrong, the one furthest upstream is the cause.

use std::sync::LazyLock;

use greenroom_core::evidence::{Cause, Evidence, Level, Request, Sender};
use greenroom_core::{Diagnostic, Suspect};
use regex::Regex;

use super::Recorder;

/// A model's miss makes the backend answer 500, which breaks the contract, which makes the page throw.
const UPSTREAM_FIRST: [Suspect; 6] = [
    Suspect::Environment,
    Suspect::Model,
    Suspect::Backend,
    Suspect::Contract,
    Suspect::FrontEnd,
    Suspect::Test,
];
const MOST_REQUESTS: usize = 3;

static SOUNDS_LIKE_TROUBLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)error|exception|panic|traceback|fatal|failed").expect("it is valid")
});

pub(super) fn likely(errors: &[Diagnostic], evidence: &Evidence, recorder: &Recorder) -> Cause {
    let of_errors = errors
        .iter()
        .filter_map(|error| Some((error.suspect?, error.message.clone())));
    // A neighbour's call may be among them, so one outranks what the errors say only if a failed request waited for it.
    let names_nobody = errors.iter().all(|error| error.suspect.is_none());
    let was_awaited = |at| {
        let mut failed = evidence
            .requests
            .iter()
            .filter(|request| request.has_failed());
        failed.any(|request| (request.at..=request.at + request.elapsed).contains(&at))
    };
    let of_models = evidence
        .model_calls
        .iter()
        .filter(|call| call.failed && (names_nobody || was_awaited(call.at)));
    let of_models = of_models.map(|call| (Suspect::Model, call.summary.clone()));
    let of_requests = evidence
        .requests
        .iter()
        .filter_map(|request| Some((suspect_of(request)?, request.headline())));
    let mut signs: Vec<_> = of_errors.collect();
    // These may be beside the point, so they only explain a failure that names nobody, or only the page.
    if signs
        .iter()
        .all(|(suspect, _)| *suspect == Suspect::FrontEnd)
    {
        signs.extend(of_requests);
    }
    signs.extend(of_models);
    let rank = |suspect: &Suspect| UPSTREAM_FIRST.iter().position(|other| other == suspect);
    let (suspect, reason) = match signs.into_iter().min_by_key(|(suspect, _)| rank(suspect)) {
        Some((suspect, reason)) => (Some(suspect), reason),
        None => (
            None,
            errors
                .first()
                .map(|error| error.message.clone())
                .unwrap_or_default(),
        ),
    };
    let mut clues = clues(suspect, evidence, recorder);
    if suspect.is_none() && clues.is_empty() {
        clues.push("no request failed and nothing threw: the app and the step disagree, and either may be wrong".into());
    }
    Cause {
        suspect,
        reason,
        clues,
    }
}

/// Of what no guard fails a scenario for. An app gets 4xx replies in its normal life, so most say nothing.
fn suspect_of(request: &Request) -> Option<Suspect> {
    let path = request.url.split('?').next().unwrap_or_default();
    let is_code = [".js", ".mjs", ".wasm"]
        .iter()
        .any(|end| path.ends_with(end));
    let is_unreachable = |error: &String| {
        ["REFUSED", "NOT_RESOLVED", "UNREACHABLE", "CERT"]
            .iter()
            .any(|sign| error.to_uppercase().contains(sign))
    };
    let is_own = request.url.starts_with('/');
    match (request.sender, request.status) {
        _ if request.is_stubbed => None,
        (Sender::Resource, Some(400..500)) if is_code => Some(Suspect::FrontEnd),
        (Sender::Resource, _) if !is_code => None,
        _ if request.error.as_ref().is_some_and(is_unreachable) => Some(Suspect::Environment),
        (_, Some(500..)) if !is_own => Some(Suspect::Environment),
        (_, None)
            if is_own
                && request
                    .error
                    .as_ref()
                    .is_some_and(|error| !error.contains("DISCONNECTED")) =>
        {
            Some(Suspect::Backend)
        }
        (Sender::Navigation, Some(404)) if is_own => Some(Suspect::Test),
        _ => None,
    }
}

fn clues(suspect: Option<Suspect>, evidence: &Evidence, recorder: &Recorder) -> Vec<String> {
    let step = |at| recorder.step_at(at) + 1;
    let mut failed: Vec<_> = evidence
        .requests
        .iter()
        .rev()
        .filter(|request| request.has_failed() && !request.url.ends_with("/favicon.ico"))
        .collect();
    failed.sort_by_key(|request| request.status.is_some_and(|status| status < 500));
    failed.dedup_by_key(|request| request.headline());
    let mut clues: Vec<_> = (failed.iter().take(MOST_REQUESTS))
        .map(|request| format!("{} at step {}", request.headline(), step(request.at)))
        .collect();

    // The browser's own line about each failed request adds nothing.
    let complaints = evidence
        .console
        .iter()
        .filter(|it| it.level == Level::Error && !it.text.starts_with("Failed to load resource"));
    clues.extend(complaints.take(1).map(|it| {
        format!(
            "the console at step {}: {}",
            step(it.at),
            it.text.lines().next().unwrap_or_default()
        )
    }));

    if !matches!(suspect, Some(Suspect::Test | Suspect::FrontEnd)) {
        for log in &evidence.logs {
            let mut troubled = log
                .lines
                .iter()
                .filter(|line| SOUNDS_LIKE_TROUBLE.is_match(&line.text));
            // Some languages begin a stack trace with its message, and some end it so.
            let first = troubled.next();
            let last = troubled.rfind(|line| first.is_none_or(|first| first.text != line.text));
            let ends = first.into_iter().chain(last);
            clues.extend(ends.map(|line| {
                format!(
                    "services/{}.log:{}: {}",
                    log.service,
                    line.number,
                    line.text.trim()
                )
            }));
        }
    }
    clues
}
