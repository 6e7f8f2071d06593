//! Cucumber Messages: a stream of JSON lines, which refer to earlier ones by id.

mod attempt;
mod envelope;
mod gherkin;

use std::collections::HashMap;

use greenroom_core::{Diagnostic, Source};
use indexmap::IndexMap;

use self::attempt::{Played, error};
use self::envelope::{Envelope, Hook, RunFinished, TestStep};
use self::gherkin::{Gherkin, Scenario};
use super::{Ending, Report, Test, unknown_format, unreadable};

pub(super) fn read(source: &Source, id_prefix: &str) -> Result<Report, Diagnostic> {
    let first = source.text.trim_start().lines().next().unwrap_or_default();
    if !serde_json::from_str(first).is_ok_and(|first: Envelope| first.may_open_a_stream()) {
        return Err(unknown_format(source));
    }
    let mut report = Report::default();
    let mut run = Run::new(id_prefix.into());
    let mut metas = 0;
    let mut offset = 0;
    for line in source.text.split_inclusive('\n') {
        let start = offset;
        offset += line.len();
        if line.trim().is_empty() {
            continue;
        }
        let envelope: Envelope = serde_json::from_str(line)
            .map_err(|error| unreadable(source, start, error.to_string()))?;
        // A run has one `meta`. A file has several where the reports of shards were joined.
        metas += usize::from(envelope.meta.is_some());
        if envelope.meta.is_some() && metas > 1 {
            let next = Run::new(format!("{id_prefix}.{metas}"));
            std::mem::replace(&mut run, next).close(&source.path, &mut report);
        }
        run.add(envelope)
            .map_err(|why| unreadable(source, start, why))?;
    }
    run.close(&source.path, &mut report);
    Ok(report)
}

#[derive(Default)]
struct Run {
    gherkin: Gherkin,
    hooks: HashMap<String, Hook>,
    cases: IndexMap<String, Case>,
    /// The case of each attempt, and the attempt's place in it.
    attempts: HashMap<String, (usize, usize)>,
    problems: Vec<Diagnostic>,
    finished: Option<RunFinished>,
}

struct Case {
    scenario: Scenario,
    /// With its hooks.
    steps: Vec<TestStep>,
    attempts: Vec<Played>,
}

impl Run {
    fn new(id_prefix: String) -> Self {
        Self {
            gherkin: Gherkin::new(id_prefix),
            ..Self::default()
        }
    }

    fn add(&mut self, envelope: Envelope) -> Result<(), String> {
        if let Some(source) = envelope.source {
            self.gherkin.add_source(source);
        } else if let Some(document) = envelope.gherkin_document {
            self.gherkin.add_document(document);
        } else if let Some(pickle) = envelope.pickle {
            self.gherkin.add_pickle(pickle);
        } else if let Some(error) = envelope.parse_error {
            let path = error.source.uri.as_deref().unwrap_or("a feature");
            self.problems
                .push(Diagnostic::new(format!("Cucumber cannot read {path}")).note(error.message));
        } else if let Some(hook) = envelope.hook {
            self.hooks.insert(hook.id.clone(), hook);
        } else if let Some(case) = envelope.test_case {
            let scenario = self
                .gherkin
                .scenario(&case.pickle_id)
                .ok_or(unknown("scenario", &case.pickle_id))?;
            let added = Case {
                scenario,
                steps: case.test_steps,
                attempts: Vec::new(),
            };
            if self.cases.insert(case.id, added).is_some() {
                return Err("two test cases have one id".into());
            }
        } else if let Some(started) = envelope.test_case_started {
            let id = &started.test_case_id;
            let (index, _, case) = self
                .cases
                .get_full_mut(id)
                .ok_or(unknown("test case", id))?;
            self.attempts
                .insert(started.id, (index, case.attempts.len()));
            case.attempts.push(Played::default());
        } else if let Some(attached) = envelope.attachment {
            if let Some(id) = &attached.test_case_started_id {
                self.attempt(id)?.attached.push(attached);
            }
        } else if let Some(step) = envelope.test_step_finished {
            let attempt = self.attempt(&step.test_case_started_id)?;
            attempt
                .results
                .insert(step.test_step_id, step.test_step_result);
        } else if let Some(finished) = envelope.test_case_finished {
            self.attempt(&finished.test_case_started_id)?.finished = true;
        } else if let Some(hook) = envelope.test_run_hook_finished {
            let failure = attempt::failure(&hook.result);
            self.problems
                .extend(failure.map(|failure| failure.note("in a hook of the whole run")));
        } else if let Some(finished) = envelope.test_run_finished {
            if self.finished.is_some() {
                return Err("the run finishes twice".into());
            }
            self.finished = Some(finished);
        }
        Ok(())
    }

    fn attempt(&mut self, id: &str) -> Result<&mut Played, String> {
        let &(case, attempt) = self.attempts.get(id).ok_or(unknown("attempt", id))?;
        Ok(&mut self.cases[case].attempts[attempt])
    }

    fn close(mut self, file: &str, report: &mut Report) {
        let tests: Vec<_> = self
            .cases
            .into_values()
            .map(|case| case.into_test(&self.hooks))
            .collect();
        let last_endings = || {
            tests
                .iter()
                .map(|test| test.attempts.last().map(|last| &last.ending))
        };
        let explained = !self.problems.is_empty()
            || last_endings().any(|ending| matches!(ending, Some(Ending::Failed(_))));
        let unfinished =
            last_endings().any(|ending| matches!(ending, None | Some(Ending::Unfinished)));
        let problem = match self.finished {
            None => Some(
                Diagnostic::new(format!("{file} ends before its run did"))
                    .note("it has no `testRunFinished`, so Cucumber crashed or was stopped"),
            ),
            Some(run) if run.exception.is_some() || !(run.success || explained) => {
                let failure = error(
                    run.message.as_deref(),
                    run.exception.as_ref(),
                    "the run failed outside its scenarios",
                );
                Some(failure.note(format!("from the `testRunFinished` in {file}")))
            }
            Some(_) => {
                unfinished.then(|| Diagnostic::new(format!("{file} has scenarios with no result")))
            }
        };
        self.problems.extend(problem);
        report.features.extend(self.gherkin.into_features());
        report.tests.extend(tests);
        report.problems.extend(self.problems);
    }
}

impl Case {
    fn into_test(self, hooks: &HashMap<String, Hook>) -> Test {
        let judge = |played: Played| played.judge(&self.steps, &self.scenario.places, hooks);
        Test {
            attempts: self.attempts.into_iter().map(judge).collect(),
            ..self.scenario.test
        }
    }
}

fn unknown(what: &str, id: &str) -> String {
    format!("no earlier message tells of the {what} {id}")
}
