//! What the services printed during each step.

use std::path::PathBuf;
use std::time::SystemTime;

use greenroom_core::diagnostic::cut;
use greenroom_core::evidence::{Evidence, Log, LogLine};
use greenroom_core::redact::Redactor;

use crate::run::Stage;

/// Of more than twice this many, the middle is left out.
const LINES_AT_EACH_END: usize = 150;
const LONGEST_LINE: usize = 1000;

fn files<'a>(stage: &'a Stage) -> impl Iterator<Item = (&'a str, PathBuf)> {
    let folder = match stage.is_attached() {
        true => stage.folders.held_logs(),
        false => stage.folders.logs(),
    };
    stage
        .plan
        .nodes
        .iter()
        .map(move |name| (name.as_str(), folder.join(format!("{name}.log"))))
}

pub(super) fn lengths(stage: &Stage) -> Vec<u64> {
    files(stage)
        .map(|(_, file)| file.metadata().map_or(0, |file| file.len()))
        .collect()
}

/// `steps` has the [`lengths`] at the start of each.
pub(super) fn gather(
    stage: &Stage,
    steps: &[(SystemTime, Vec<u64>)],
    redactor: &Redactor,
    evidence: &mut Evidence,
) {
    let Some((_, at_start)) = steps.first() else {
        return;
    };
    for (at, (service, file)) in files(stage)
        .enumerate()
        .filter(|(_, (_, file))| file.exists())
    {
        let mut found = match greenroom_stack::lines_since(&file, at_start[at]) {
            Ok(found) if found.is_empty() => continue,
            Ok(found) => found,
            Err(error) => {
                evidence
                    .trouble
                    .push(format!("cannot read the log of {service}: {error}"));
                continue;
            }
        };
        // A private key is told by the lines around it.
        let whole: Vec<_> = found.iter().map(|line| line.text.as_str()).collect();
        let masked = redactor.lines(&whole);
        found
            .iter_mut()
            .zip(masked)
            .for_each(|(line, masked)| line.text = masked);
        if found.len() > 2 * LINES_AT_EACH_END {
            found.drain(LINES_AT_EACH_END..found.len() - LINES_AT_EACH_END);
        }
        let lines = found.into_iter().map(|line| LogLine {
            number: line.number,
            step: steps
                .partition_point(|(_, lengths)| lengths[at] <= line.offset)
                .saturating_sub(1),
            text: cut(&line.text, LONGEST_LINE).into_owned(),
        });
        evidence.logs.push(Log {
            service: service.to_owned(),
            lines: lines.collect(),
        });
    }
}
