//! What is wrong with a config that parses: names that it does not define, and keys that do not go together.

use std::ops::Range;

use greenroom_core::suggest::did_you_mean;
use greenroom_core::{Diagnostic, Source, Values};
use greenroom_stack::{Probe, Purpose};
use toml::Spanned;

use super::{Config, Diagnose, Lane, Name, Seed, Suite, names};

/// Services, jobs and seeds together. Following their `needs` takes time by the square of their number.
const MOST_TASKS: usize = 1000;

struct Mistakes<'a> {
    source: &'a Source,
    found: Vec<Diagnostic>,
}

impl Config {
    pub(crate) fn require_few_tasks(&self) -> Result<(), Diagnostic> {
        match self.services.len() + self.jobs.len() + self.seeds.len() {
            ..=MOST_TASKS => Ok(()),
            count => Err(Diagnostic::new(format!(
                "the config has {count} services, jobs and seeds, and the limit is {MOST_TASKS}"
            ))),
        }
    }

    pub(crate) fn mistakes(&self, source: &Source) -> Vec<Diagnostic> {
        let mut mistakes = Mistakes {
            source,
            found: Vec::new(),
        };
        let nodes: Vec<_> = names(self.services.keys().chain(self.jobs.keys())).collect();
        let actors: Vec<_> = names(self.actors.keys()).collect();
        let seeds: Vec<_> = names(self.seeds.keys()).collect();
        let suites: Vec<_> = names(self.suites.keys()).collect();

        mistakes.expect("service or job", &nodes, &self.reset.needs);
        mistakes.expect("actor", &actors, &self.api.actor);
        for path in self
            .reset
            .paths
            .iter()
            .filter(|path| path.get_ref().to_string_lossy().contains("{{"))
        {
            mistakes.add(
                path.span(),
                "a reset path cannot hold a placeholder",
                "write it out, from the config's folder",
            );
        }
        for (name, seed) in &self.seeds {
            mistakes.expect(
                "service, job or seed",
                &[&nodes[..], &seeds].concat(),
                &seed.needs,
            );
            mistakes.expect("actor", &actors, &seed.actor);
            mistakes.probe(&seed.verify, Purpose::Verify);
            mistakes.seed(name, seed);
        }
        for actor in self.actors.values() {
            mistakes.expect(
                "service, job or seed",
                &[&nodes[..], &seeds].concat(),
                &actor.needs,
            );
            mistakes.probe(&actor.check, Purpose::Check);
        }
        for (name, suite) in &self.suites {
            mistakes.expect("service or job", &nodes, suite.needs.iter().flatten());
            mistakes.expect("actor", &actors, &suite.actor);
            mistakes.suite(name, suite);
        }
        for tag in self.tags.values() {
            mistakes.expect("service or job", &nodes, &tag.needs);
            mistakes.expect("seed", &seeds, &tag.seeds);
        }
        for profile in self.profiles.values() {
            mistakes.expect("suite", &suites, profile.suites.iter().flatten());
            mistakes.expect("seed", &seeds, profile.seeds.iter().flatten());
        }
        for diagnose in self.diagnose.values() {
            mistakes.diagnose(diagnose, &nodes);
        }
        mistakes.found
    }
}

impl Mistakes<'_> {
    fn add(&mut self, span: Range<usize>, message: impl Into<String>, advice: impl Into<String>) {
        self.found.push(
            Diagnostic::new(message)
                .at(self.source.place(span))
                .note(advice),
        );
    }

    fn expect<'n>(&mut self, what: &str, known: &[&str], used: impl IntoIterator<Item = &'n Name>) {
        for name in used {
            if !known.contains(&name.get_ref().as_str()) {
                self.found
                    .push(unknown(what, name.get_ref(), known).at(self.source.place(name.span())));
            }
        }
    }

    /// Its variables need not be set until a scenario fails.
    fn diagnose(&mut self, diagnose: &Diagnose, nodes: &[&str]) {
        let own: Vec<_> = diagnose.captured_names().chain(["root"]).collect();
        let templates = [&diagnose.command].into_iter().chain(&diagnose.cwd);
        for template in templates.chain(diagnose.env.values()) {
            for name in template.names() {
                let is_known = match name.split_once('.') {
                    Some(("env" | "jobs" | "seeds" | "llm", _)) => true,
                    Some((node, _)) => nodes.contains(&node),
                    None => own.contains(&name),
                };
                if !is_known {
                    let error =
                        Values::unknown(name, &own).at(self.source.place(template.span.clone()));
                    self.found.push(error.note(format!(
                        "`capture` gives it a value with a group such as (?<{name}>[^/?]+)"
                    )));
                }
            }
        }
    }

    fn probe(&mut self, probe: &Option<Spanned<Probe>>, purpose: Purpose) {
        if let Some(probe) = probe
            && let Err(error) = probe.get_ref().validate(purpose)
        {
            self.found.push(error.at(self.source.place(probe.span())));
        }
    }

    /// Such a name is part of placeholders and of a log's file name.
    fn plain_name(&mut self, name: &Name) {
        if !greenroom_core::template::is_name(name.get_ref()) || name.get_ref().contains('.') {
            self.add(
                name.span(),
                format!("`{name}` cannot be a name"),
                "use letters, digits, `-` and `_`",
            );
        }
    }

    fn seed(&mut self, name: &Name, seed: &Seed) {
        self.plain_name(name);
        let for_a_command = seed.cwd.is_some() || !seed.env.is_empty() || seed.timeout.is_some();
        let (problem, advice) = match (&seed.command, seed.steps.is_empty()) {
            (None, true) => ("does nothing", "give it a `command` or `steps`"),
            (Some(_), false) => (
                "has both a `command` and `steps`",
                "make two seeds, of which one `needs` the other",
            ),
            (Some(_), true) if seed.actor.is_some() => (
                "has an `actor` but no `steps`",
                "a command signs in by itself",
            ),
            (None, false) if for_a_command => (
                "has no `command`",
                "`cwd`, `env` and `timeout` go only with one",
            ),
            _ => return,
        };
        self.add(name.span(), format!("the seed `{name}` {problem}"), advice);
    }

    fn suite(&mut self, name: &Name, suite: &Suite) {
        let for_a_command = suite.results.is_some()
            || suite.cwd.is_some()
            || !suite.env.is_empty()
            || suite.timeout.is_some()
            || suite.lane == Lane::Integration;
        let add_features = format!("add: features = [\"features/{name}\"]");
        let (problem, advice) = match (&suite.command, suite.features.is_empty()) {
            (None, true) => ("has no `features`", add_features.as_str()),
            (Some(_), false) => ("has both `features` and a `command`", "make two suites"),
            (None, false) if for_a_command => (
                "has no `command`",
                "`results`, `cwd`, `env`, `timeout` and the lane `integration` go only with one",
            ),
            (Some(_), true) if suite.results.is_none() => (
                "has no `results`",
                "an exit status cannot show that any test ran: name the JUnit XML or Cucumber Messages file that the command writes",
            ),
            (Some(_), true) if suite.actor.is_some() => (
                "is a command, which cannot have an `actor`",
                "hand it the sign-in: env = { STORAGE_STATE = \"{{actors.NAME.storage_state}}\" }",
            ),
            (Some(_), true) if suite.read_only => (
                "is a command, which cannot be `read_only`",
                "Greenroom does not see another runner's traffic",
            ),
            (Some(_), true) => return self.plain_name(name),
            (None, false) => return,
        };
        self.add(name.span(), format!("the suite `{name}` {problem}"), advice);
    }
}

/// The error for a name that is none of `known`.
pub(crate) fn unknown<S: AsRef<str>>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> Diagnostic {
    Diagnostic::new(format!("there is no {what} called `{name}`")).notes(did_you_mean(name, known))
}
