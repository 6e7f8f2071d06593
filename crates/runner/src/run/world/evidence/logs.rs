//! What the services printed during each step, or during another runner's test.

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

/// The end of one service's log, masked.
pub(super) struct Printed<'a> {
    service: &'a str,
    /// Its place among the [`lengths`].
    at: usize,
    lines: Vec<greenroom_stack::LogLine>,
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
    for Printed { service, at, lines } in read(stage, at_start, redactor, evidence) {
        evidence.logs.extend(excerpt(service, &lines, |offset| {
            let begun = steps.partition_point(|(_, lengths)| lengths[at] <= offset);
            begun.saturating_sub(1)
        }));
    }
}

/// What has been added since the logs had these [`lengths`].
pub(super) fn read<'a>(
    stage: &'a Stage,
    since: &[u64],
    redactor: &Redactor,
    evidence: &mut Evidence,
) -> Vec<Printed<'a>> {
    let mut all = Vec::new();
    for (at, (service, file)) in files(stage)
        .enumerate()
        .filter(|(_, (_, file))| file.exists())
    {
        let mut lines = match greenroom_stack::lines_since(&file, since[at]) {
            Ok(lines) => lines,
            Err(error) => {
                evidence
                    .trouble
                    .push(format!("cannot read the log of {service}: {error}"));
                continue;
            }
        };
        // A private key is told by the lines around it.
        let whole: Vec<_> = lines.iter().map(|line| line.text.as_str()).collect();
        let masked = redactor.lines(&whole);
        lines
            .iter_mut()
            .zip(masked)
            .for_each(|(line, masked)| line.text = masked);
        all.push(Printed { service, at, lines });
    }
    all
}

impl Printed<'_> {
    /// Adds the lines between two [`lengths`], all under one step.
    pub(super) fn add_between(
        &self,
        from: &[u64],
        to: &[u64],
        step: usize,
        evidence: &mut Evidence,
    ) {
        let Self { service, at, lines } = self;
        let (from, to) = (from[*at], to[*at]);
        if from >= to {
            return;
        }
        let before = |length| lines.partition_point(|line| line.offset < length);
        if lines.first().is_some_and(|first| to <= first.offset) {
            evidence.trouble.push(format!(
                "the lines of {service} are too far from the end of services/{service}.log"
            ));
        }
        let own = &lines[before(from)..before(to)];
        evidence.logs.extend(excerpt(service, own, |_| step));
    }
}

fn excerpt(
    service: &str,
    lines: &[greenroom_stack::LogLine],
    step_at: impl Fn(u64) -> usize,
) -> Option<Log> {
    let (start, rest) = lines.split_at(lines.len().min(LINES_AT_EACH_END));
    let end = &rest[rest.len().saturating_sub(LINES_AT_EACH_END)..];
    let kept = start.iter().chain(end).map(|line| LogLine {
        number: line.number,
        step: step_at(line.offset),
        text: cut(&line.text, LONGEST_LINE).into_owned(),
    });
    (!lines.is_empty()).then(|| Log {
        service: service.to_owned(),
        lines: kept.collect(),
    })
}
