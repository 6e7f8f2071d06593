//! Runs the `[diagnose]` commands for the ids in a failed attempt's traffic.

use std::time::Duration;

use greenroom_browser::Exchange;
use greenroom_core::Diagnostic;
use greenroom_core::evidence::{Diagnosis, Evidence, Sender};
use greenroom_stack::{Command, Output};
use indexmap::IndexSet;
use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::config::Diagnose;
use crate::run::Stage;
use crate::run::stage::command;

const USUAL_TIMEOUT: Duration = Duration::from_secs(10);
/// Of each command. The latest ids are the likeliest to matter.
const MOST_RUNS: usize = 5;
const LONGEST_OUTPUT: usize = 20_000;

/// The value of each named group.
type Captured<'a> = Vec<(&'a str, String)>;

pub(super) async fn run(
    stage: &Stage<'_>,
    exchanges: &[(Sender, Exchange)],
    evidence: &mut Evidence,
) {
    for (name, diagnose) in &stage.project.config.diagnose {
        let found = match &diagnose.capture {
            Some(capture) => captures(&capture.0.0, exchanges),
            None => IndexSet::from([Vec::new()]),
        };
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

/// In the URLs that were asked for, and those that a reply pointed to.
fn captures<'a>(capture: &'a Regex, exchanges: &[(Sender, Exchange)]) -> IndexSet<Captured<'a>> {
    let urls = exchanges.iter().flat_map(
        |(
            _,
            Exchange {
                request, response, ..
            },
        )| {
            let location = response
                .as_ref()
                .and_then(|response| response.header("location"));
            [request.url.as_str()].into_iter().chain(location)
        },
    );
    let found = urls.filter_map(|url| capture.captures(url)).map(|groups| {
        let value = |name| {
            percent_decode_str(groups.name(name).map_or("", |group| group.as_str()))
                .decode_utf8_lossy()
        };
        capture
            .capture_names()
            .flatten()
            .map(|name| (name, value(name).into_owned()))
            .collect()
    });
    found.collect()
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
