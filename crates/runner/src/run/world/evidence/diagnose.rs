//! Runs the `[diagnose]` commands for the ids in a failed attempt's traffic.

use std::time::Duration;

use greenroom_browser::{Exchange, Response};
use greenroom_core::Diagnostic;
use greenroom_core::evidence::{Diagnosis, Evidence, Sender};
use greenroom_stack::{Command, Output};
use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};

use crate::config::Diagnose;
use crate::run::Stage;
use crate::run::stage::command;

const USUAL_TIMEOUT: Duration = Duration::from_secs(10);
/// Of each command. The latest ids are the likeliest to matter.
const MOST_RUNS: usize = 5;
const LONGEST_OUTPUT: usize = 20_000;
/// In bytes, as is the next.
const LONGEST_BODY: usize = 1 << 20;
const LONGEST_ID: usize = 200;

/// The value of each named group.
type Captured<'a> = Vec<(&'a str, String)>;

/// There are no `exchanges` where another runner made the requests.
pub(super) async fn run(
    stage: &Stage<'_>,
    exchanges: Option<&[(Sender, Exchange)]>,
    evidence: &mut Evidence,
) {
    for (name, diagnose) in &stage.project.config.diagnose {
        let found = match &diagnose.capture {
            Some(capture) => captures(&capture.0.0, exchanges.unwrap_or_default()),
            None => IndexSet::from([Vec::new()]),
        };
        if found.is_empty() {
            let why = match exchanges {
                Some(_) => "matched nothing",
                None => "cannot see the requests of a command suite",
            };
            evidence
                .trouble
                .push(format!("diagnose {name} was not run: its `capture` {why}"));
        }
        let left_out = found.len().saturating_sub(MOST_RUNS);
        evidence.trouble.extend(
            (left_out > 0)
                .then(|| format!("diagnose {name} was not run for {left_out} earlier ids")),
        );
        for captured in found.iter().skip(left_out) {
            let ids = captured.iter().map(|(_, value)| value.as_str());
            let title = [name.get_ref().as_str()]
                .into_iter()
                .chain(ids)
                .collect::<Vec<_>>()
                .join(" ");
            match stage
                .cancel
                .run_until_cancelled(once(stage, diagnose, captured))
                .await
            {
                Some(Ok(output)) => {
                    evidence.trouble.extend(
                        (!output.success()).then(|| format!("diagnose {title} {}", output.exit)),
                    );
                    let output = stage
                        .project
                        .secrets
                        .redactor()
                        .summary(output.text.trim_end(), LONGEST_OUTPUT);
                    evidence.diagnoses.push(Diagnosis { title, output });
                }
                Some(Err(problem)) => evidence
                    .trouble
                    .push(format!("diagnose {title}: {}", problem.message)),
                None => return,
            }
        }
    }
}

/// In the URLs that were asked for, those that a reply pointed to, and the bodies of replies.
fn captures<'a>(capture: &'a Regex, exchanges: &[(Sender, Exchange)]) -> IndexSet<Captured<'a>> {
    let named = |groups: Captures, read: fn(&str) -> String| -> Captured<'a> {
        let names = capture.capture_names().flatten();
        let value = |name| read(groups.name(name).map_or("", |group| group.as_str()));
        names.map(|name| (name, value(name))).collect()
    };
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (mut in_urls, mut in_bodies) = (IndexSet::new(), IndexSet::new());
    for (_, exchange) in exchanges {
        let response = exchange.response.as_ref();
        let location = response.and_then(|response| response.header("location"));
        let urls = [exchange.request.url.as_str()].into_iter().chain(location);
        let found = urls.filter_map(|url| capture.captures(url));
        in_urls.extend(found.map(|groups| named(groups, decoded)));

        let body = response.and_then(searched_body);
        let found = body.into_iter().flat_map(|it| capture.captures_iter(it));
        let found = found.map(|groups| named(groups, str::to_owned));
        in_bodies.extend(found.filter(|captured| captured.iter().all(|(_, it)| is_id(it))));
    }
    // A reply may list many that the scenario never touched, so those that it asked for come last, and are kept.
    in_bodies.retain(|captured| !in_urls.contains(captured));
    in_bodies.extend(in_urls);
    in_bodies
}

pub(super) fn searched_body(response: &Response) -> Option<&str> {
    let body = response.body.as_deref();
    str::from_utf8(body.filter(|body| body.len() <= LONGEST_BODY)?).ok()
}

/// A pattern that was written for URLs, such as `[^/?]+`, runs on past the id in a body.
fn is_id(text: &str) -> bool {
    let is_outside = |c: char| c.is_whitespace() || c.is_control() || "\"<>".contains(c);
    text.len() <= LONGEST_ID && !text.contains(is_outside)
}

async fn once(
    stage: &Stage<'_>,
    diagnose: &Diagnose,
    captured: &Captured<'_>,
) -> Result<Output, Diagnostic> {
    let mut values = stage.values();
    values.extend(captured.iter().cloned());
    let command = command(&diagnose.command, &diagnose.cwd, &diagnose.env, &values)?;
    let timeout = Some(diagnose.timeout.map_or(USUAL_TIMEOUT, |written| written.0));
    stage.supervisor.run(Command { timeout, ..command }).await
}
